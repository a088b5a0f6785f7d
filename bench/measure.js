import { Bench } from 'tinybench';

export function percentiles(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
  return { p50: at(0.5), p99: at(0.99), max: at(1) };
}

/** The usual `warmUp` and `ticks`, unless the command line gave others. */
export const lengths = (usual) => ({ ...usual, ...JSON.parse(process.env.TEEMING_BENCH_LENGTHS ?? '{}') });

/** Times `count` calls, one by one. `prepare` runs before each, off the clock. */
export async function timeCalls(count, call, prepare) {
  const bench = new Bench({ iterations: count, time: 0, warmup: false, retainSamples: true, throws: true });
  bench.add('call', call, { beforeEach: prepare, async: true });
  const [task] = await bench.run();
  return percentiles(task.result.latency.samples);
}

const megabytes = (bytes) => Math.round(bytes / 2 ** 20);
const NO_BOTS = { think: () => Promise.resolve(), send() {} };

/**
 * Times a world's ticks. Sending the bots' inputs, going through the events and `serve`, which follows each tick, are
 * on the clock; the bots' thinking is not. The world is closed afterwards.
 */
export async function measureTicks(world, { bots = NO_BOTS, serve = () => {}, afterWarmUp = () => {}, ...usual }) {
  const { warmUp, ticks } = lengths(usual);
  let events = [];
  let counts = {};
  const tick = async () => {
    bots.send();
    ({ events } = await world.tick());
    for (const { type } of events) counts[type] = (counts[type] ?? 0) + 1;
    serve();
  };
  for (let i = 0; i < warmUp; i++) {
    await bots.think(events);
    await tick();
  }
  counts = {};
  afterWarmUp();
  const before = world.stats();
  const samples = [];
  const watched = watchSome(world, before.spawned);
  const tickMs = await timeCalls(
    ticks,
    async () => {
      const start = performance.now();
      await tick();
      samples.push({ ms: performance.now() - start });
    },
    () => {
      const moving = watched.shareThatMoved();
      if (samples.length > 0) samples.at(-1).stats = { ...summarise(world.stats()), moving };
      return bots.think(events);
    },
  );
  const after = world.stats();
  const seen = samples.filter(({ stats }) => stats);
  const mean = (pick) => seen.reduce((sum, sample) => sum + pick(sample.stats), 0) / seen.length;
  const searches = after.paths.searches - before.paths.searches;
  const row = {
    ...tickMs,
    creatures: Math.round(mean(({ alive }) => alive)),
    threads: after.threads,
    mainShare: percentiles(seen.map(({ ms, stats }) => 1 - stats.phaseMs.think / ms)).p50,
    phases: medianPhases(seen),
    ...(before.alive > 0 && {
      moving: mean(({ moving }) => moving),
      leastMoving: Math.min(...seen.map(({ stats }) => stats.moving)),
    }),
    inCombat: mean(({ inCombat }) => inCombat),
    searches,
    promptSearches: searches === 0 ? 1 : 1 - (after.paths.late - before.paths.late) / searches,
    attacks: counts.attack ?? 0,
    kills: counts.killed ?? 0,
    spawns: counts.spawned ?? 0,
    memoryMb: megabytes(process.memoryUsage.rss()),
    peakMemoryMb: megabytes(process.resourceUsage().maxRSS * 1024),
    jobsPerWorker: after.jobsPerWorker,
    hash: world.hash(),
  };
  await world.close();
  return row;
}

function summarise({ alive, byState, phaseMs }) {
  const share = (count) => (alive === 0 ? 0 : count / alive);
  return { alive, inCombat: share(byState.combat), phaseMs: { ...phaseMs } };
}

/** `host` is the rest of the timed tick: sending inputs, going through events and taking feeds. */
function medianPhases(samples) {
  const ticks = samples.map(({ ms, stats: { phaseMs } }) => {
    const { intake, think, commit, publish } = phaseMs;
    return [intake, think, commit, publish, ms - intake - think - commit - publish];
  });
  const names = ['intake', 'think', 'commit', 'publish', 'host'];
  return Object.fromEntries(names.map((name, i) => [name, percentiles(ticks.map((phases) => phases[i])).p50]));
}

/** Follows a thousand creatures, spread over the ids, as any host could: by where they are from tick to tick. */
function watchSome(world, spawned) {
  const ids = Array.from({ length: 1000 }, (_, i) => Math.ceil(((i + 0.5) * spawned) / 1000));
  let places = [];
  return {
    shareThatMoved() {
      const now = ids.map((id) => world.creature(id)).map((creature) => creature?.state !== 'dead' && creature?.at);
      const pairs = now.flatMap((at, i) => (at && places[i] ? [[at, places[i]]] : []));
      places = now;
      return pairs.filter(([a, b]) => a[0] !== b[0] || a[2] !== b[2]).length / pairs.length;
    },
  };
}
