import { minimumEnemyDistance, notOccupied, outOfSight, SpawnDirector, type Site } from '../../../src/director.ts';
import { MODES } from './support.ts';

const COUNT = 10_000;

function directorFor(mode: (typeof MODES)[number], dimensions: number, now: () => number): SpawnDirector {
  const place = (n: number): number[] => [37, 53, 11].slice(0, dimensions).map((step) => ((n * step) % 101) / 1.7);
  const shapes = [
    (at: number[]) => ({ at }),
    (min: number[]) => ({ box: { min, max: min.map((low) => low + 7.3) } }),
    (center: number[]) => ({ sphere: { center, radius: 4.1 } }),
  ];
  const sites = Array.from({ length: 12 }, (_, n): Site => ({
    id: `é${n}`,
    ...shapes[n % 3](place(n)),
    priority: n % 2,
    team: n % 4 === 0 ? 'blue' : undefined,
  }));
  const crowd = (offset: number) => (): number[][] => [1, 2, 3, 4].map((n) => place(now() * n + offset));
  return new SpawnDirector({
    seed: 'match-7',
    rules: { mode, protectionSeconds: 0.3, waveSeconds: 0.2, respawnSeconds: 0.1 },
    sites,
    conditions: [
      minimumEnemyDistance(14),
      notOccupied(3),
      outOfSight(),
      { name: 'east', bonus: ({ at }) => at[0] * 3.3 - 80 },
    ],
    enemies: crowd(0),
    friends: crowd(17),
    canSee: (from, to) => Math.abs(from[0] - to[0]) < 6,
  });
}

/** Ten thousand answers as text, over every mode in 2D and 3D. The same code runs in Node and in a browser. */
export function answers(): string[] {
  let tick = 0;
  const directors = MODES.flatMap((mode) => [2, 3].map((dimensions) => directorFor(mode, dimensions, () => tick)));
  return Array.from({ length: COUNT }, (_, n) => {
    tick = Math.floor(n / 17);
    const director = directors[n % directors.length];
    const key = `🙂${n % 29}`;
    director.queueRespawn(key, tick);
    return JSON.stringify([director.choose({ key, tick, team: n % 5 < 2 ? 'blue' : 'red' }), director.advance(tick)]);
  });
}
