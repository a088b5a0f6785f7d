/** A host may let its process end without closing its world. What has not been written is written first. */
type LastAct = () => Promise<void> | undefined;

const acts = new Set<LastAct>();

function runAll(): void {
  for (const act of acts) {
    act()?.catch((error: Error) => {
      process.emitWarning(error.message);
      process.exitCode ||= 1;
    });
  }
}

/** Runs the act each time that the process has nothing left to do. Returns a way to cancel that. */
export function atIdleExit(act: LastAct): () => void {
  if (acts.size === 0) process.on('beforeExit', runAll);
  acts.add(act);
  return () => {
    if (acts.delete(act) && acts.size === 0) process.off('beforeExit', runAll);
  };
}
