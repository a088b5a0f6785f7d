import { minimumEnemyDistance, notOccupied, outOfSight, presets, SpawnDirector } from 'teeming/director';
import seedrandom from 'seedrandom';
import { Bench } from 'tinybench';

const SITES = 100;
const ENEMIES = 64;
/** Enemies move between requests, so that no branch predictor learns one layout. */
const LAYOUTS = 64;
const TICK_RATE = 64;
/** One request every eighth tick is a 64-player match in which everybody dies every eight seconds. */
const TICKS_APART = 8;
const TARGET_RATIO = 3;

const random = seedrandom('director');
const position = () => [random() * 400 - 200, random() * 8, random() * 400 - 200];
const positions = Array.from({ length: SITES }, position);
const layouts = Array.from({ length: LAYOUTS }, () => Array.from({ length: ENEMIES }, position));
const points = positions.map((at, index) => ({ id: `site-${index}`, at }));
const areas = positions.map((center, index) => ({ id: `site-${index}`, sphere: { center, radius: 4 } }));

/** The least that any director must do: find each site's nearest enemy. */
function findNearest(sites, enemies, nearest) {
  for (let site = 0; site < sites.length; site++) {
    const x = sites[site][0];
    const y = sites[site][1];
    const z = sites[site][2];
    let least = Infinity;
    for (let index = 0; index < enemies.length; index++) {
      const enemy = enemies[index];
      const dx = enemy[0] - x;
      const dy = enemy[1] - y;
      const dz = enemy[2] - z;
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared < least) least = squared;
    }
    nearest[site] = Math.sqrt(least);
  }
}

function plainLoop() {
  let calls = 0;
  const nearest = new Float64Array(SITES);
  const step = () => findNearest(positions, layouts[calls++ % LAYOUTS], nearest);
  return { step, work: () => ({ calls, chosen: 0, canSeePerCall: 0 }) };
}

function choosing(options) {
  let calls = 0;
  let chosen = 0;
  let looks = 0;
  const director = new SpawnDirector({
    tickRate: TICK_RATE,
    rules: presets.teamDeathmatch,
    sites: points,
    enemies: () => layouts[calls % LAYOUTS],
    // A stand-in for a ray: enemies see 30 blocks.
    canSee: (from, to) => {
      looks++;
      const dx = from[0] - to[0];
      const dz = from[2] - to[2];
      return dx * dx + dz * dz < 900;
    },
    ...options,
  });
  const keys = Array.from({ length: ENEMIES }, (_, index) => `player-${index}`);
  const step = () => {
    calls++;
    if (director.choose({ key: keys[calls % keys.length], team: 'blue', tick: calls * TICKS_APART }).ok) chosen++;
  };
  return { step, work: () => ({ calls, chosen, canSeePerCall: looks / calls }) };
}

/** Times `choose` beside the plain loop. Times are microseconds a call; `ratio` compares medians. */
export async function run({ brief = false } = {}) {
  const conditions = [minimumEnemyDistance(12), notOccupied(1), outOfSight()];
  const cases = [
    ['plain nearest-enemy loop', plainLoop()],
    ['choose: safest', choosing({})],
    ['choose: safest, three conditions', choosing({ conditions })],
    ['choose: safest, areas', choosing({ sites: areas })],
    ['choose: furthest', choosing({ rules: { mode: 'furthest' } })],
    ['choose: random, three conditions', choosing({ rules: presets.deathmatch, conditions })],
  ];
  const bench = new Bench({ time: brief ? 100 : 2000, warmupTime: brief ? 100 : 500, throws: true });
  for (const [name, { step }] of cases) bench.add(name, step);
  await bench.run();

  const floor = bench.tasks[0].result.latency.p50;
  return bench.tasks.map(({ name, result: { latency } }, index) => ({
    name,
    p50Us: latency.p50 * 1000,
    p99Us: latency.p99 * 1000,
    maxUs: latency.max * 1000,
    sites: SITES,
    enemies: ENEMIES,
    ...cases[index][1].work(),
    ratio: latency.p50 / floor,
    targetRatio: TARGET_RATIO,
  }));
}
