/** What suites share. `row(label, settings)` measures one row. */
export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

/** Gives the rows inline and on two workers, or the one row on `threads`. */
export async function onEachThreadCount(row, label, settings, threads) {
  if (threads !== undefined) return [await row(label, { ...settings, threads })];
  const inline = await row(label, { ...settings, threads: 0 });
  const onTwo = await row(label, { ...settings, threads: 2 });
  if (inline.hash !== onTwo.hash) throw new Error(`${label}: the hash on two workers is not the hash inline`);
  onTwo.note = `${ratio(inline.p50, onTwo.p50)} as fast as inline`;
  return [inline, onTwo];
}

export function againstPeer(ours, peer) {
  peer.note = `Teeming ${ours.threads > 0 ? 'on workers' : 'inline'} is ${ratio(peer.p50 / peer.creatures, ours.p50 / ours.creatures)} as fast`;
}

export function againstFloor(inline, floor) {
  return `${ratio(inline.p50 / inline.creatures, floor.p50 / floor.creatures)} the floor`;
}
