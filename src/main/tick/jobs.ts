/** Presents a world to the thread pool, as jobs. */
import type { WorkerSetup } from '../../shared/jobs/protocol.ts';
import { Runner } from '../../workers/run/runner.ts';
import { preloadsFor } from '../content/checks/scripts.ts';
import type { Sim } from '../state/sim.ts';
import type { JobSource } from '../threads/job-source.ts';

export function jobSourceOf(sim: Sim): JobSource {
  const { state, moment, stoppedScripts } = sim;
  const { code, scriptUrls, options } = sim.loaded;
  const hasUserCode = scriptUrls.length > 0;
  let current = makeSetup(sim, 0);
  let stopsVersion = stoppedScripts.version;
  let runner: Runner | undefined;

  function setup(): WorkerSetup {
    const namesAreStale = hasUserCode && current.terrainNames.length !== sim.terrain.names.list.length;
    if (current.content === sim.content && stopsVersion === stoppedScripts.version && !namesAreStale) return current;
    stopsVersion = stoppedScripts.version;
    return (current = makeSetup(sim, current.version + 1));
  }

  return {
    threads: options.threads,
    workers: options.pool?.workers,
    timeouts: options.limits,
    hasUserCode,
    logger: sim.logger,
    moment,
    state,
    setup,
    runInline(task) {
      if (runner?.version !== task.version) runner = new Runner(state, current, code.select(current.exports));
      return runner.run(task);
    },
    nameOf(userCode) {
      // Not by its URL, which differs between machines.
      if (userCode < 0) return `module scripts[${-userCode - 1}]`;
      const { kind, name } = code.exports[userCode - 1];
      return `${kind} "${name}"`;
    },
  };
}

function makeSetup({ state, content, terrain, loaded, stoppedScripts }: Sim, version: number): WorkerSetup {
  const { code, scriptUrls, options } = loaded;
  return {
    version,
    shape: state.shape,
    buffers: state.memory.buffers,
    content,
    terrainNames: [...terrain.names.list],
    scriptUrls,
    exports: code.exports.map(({ kind, name, module }) => ({
      kind,
      name,
      module,
      isStopped: stoppedScripts.has(kind, name),
    })),
    preloads: preloadsFor(scriptUrls),
    checkDeterminism: options.checkDeterminism,
  };
}
