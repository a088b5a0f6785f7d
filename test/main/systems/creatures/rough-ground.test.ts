import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import type { Input, Position } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { hit, join, move, type Patch, stun } from './support.ts';

const SIZE = 40;
const PLAYERS = ['ada', 'bo', 'cy'];
const TEMPLATES = {
  Wolf: { height: 2, speedRun: 5, detectionRange: 12, maxChaseDistance: 15, helpRange: 6 },
  Ogre: { height: 3, speedRun: 3, detectionRange: 8, stepHeight: 2, radius: 1, hostileTo: ['game'] },
  Hare: { height: 1, speedRun: 30, whenHit: 'flee' as const, speedSwim: 0, groups: ['game'] },
  Scout: { height: 2, speedRun: 9, script: 'patrol', detectionRange: 6, fleeBelow: 0.5 },
};
type Span = { floor: number; ceiling?: number; fluid?: { tag: string; depth: number } };

/** Random ground, with its own record of what is where for the checks to read. */
function landscape(random: () => number) {
  const upTo = (n: number) => Math.floor(random() * n);
  const columns = Array.from({ length: SIZE * SIZE }, (): Span[] => [{ floor: 64 }]);
  const kinds: (() => Span[])[] = [
    () => [],
    () => [{ floor: 61 + upTo(7) }],
    () => [{ floor: 63 + upTo(3) }],
    () => [{ floor: 64, ceiling: 65 + upTo(3) }],
    () => [{ floor: 62, ceiling: 64 }, { floor: 65 }],
    () => [{ floor: 63, fluid: { tag: 'Water', depth: 2 } }],
  ];

  function edit(): Patch {
    const [x, z, spans] = [upTo(SIZE), upTo(SIZE), kinds[upTo(kinds.length)]()];
    const max: [number, number] = [Math.min(SIZE, x + 1 + upTo(5)), Math.min(SIZE, z + 1 + upTo(5))];
    for (let row = z; row < max[1]; row++) columns.fill(spans, row * SIZE + x, row * SIZE + max[0]);
    return { min: [x, z], max, spans };
  }

  const spanAt = ([x, y, z]: Position, isFalling = false) =>
    x >= 0 && x < SIZE
      ? columns[Math.floor(z) * SIZE + Math.floor(x)]?.find(
          ({ floor, ceiling = Infinity, fluid }) =>
            floor === y || (y > floor && y < (isFalling ? ceiling : floor + (fluid?.depth ?? 0))),
        )
      : undefined;
  // Whole coordinates lie on the edges of columns, where rounding matters.
  const spot = (): Position => (upTo(2) ? [upTo(SIZE), 64, upTo(SIZE)] : [random() * SIZE, 64, random() * SIZE]);
  return { upTo, edit, spanAt, spot };
}

test.each(Array.from({ length: 9 }, (_, seed) => seed))(
  'seed %d: on changing ground no creature is in a block, too fast, or returning for ever',
  async (seed) => {
    const random = seedrandom(`rough ${seed}`);
    const { upTo, edit, spanAt, spot } = landscape(random);
    const tickRate = [20, 20, 5][seed % 3];
    const { world, step } = await stage({
      seed,
      tickRate,
      regionSize: 1,
      terrain: { min: [0, 0], max: [SIZE, SIZE], patches: Array.from({ length: 90 }, edit) },
      templates: Object.fromEntries(
        Object.entries(TEMPLATES).map(([name, own]) => [name, { ...own, respawnTimerMs: 500 }]),
      ),
      spawnPoints: Object.keys(TEMPLATES).map((name) => ({
        name,
        template: name,
        min: [0, 0],
        max: [SIZE, SIZE],
        count: 8,
        waypoints: [spot(), spot(), spot()],
      })),
      limits: { pathNodesPerTick: 4096 },
    });
    await step(...PLAYERS.map((key) => join(key, spot())));
    const faults: string[] = [];
    const returningSince = new Map<number, number>();
    let returns = 0;

    for (let tick = 2; tick < 1500; tick++) {
      const before = new Map(world.creatures().map((creature) => [creature.id, creature]));
      const anyone = () => [...before.keys()][upTo(before.size)];
      const inputs: Input[] = [];
      const { pushes } = world.internals.sim;
      const excused = new Set(pushes.keys());
      for (const {
        key,
        at: [x, , z],
      } of world.players()) {
        inputs.push(move(key, upTo(120) === 0 ? spot() : [x + random() - 0.5, 64, z + random() - 0.5]));
      }
      if (upTo(4) === 0) inputs.push(hit(PLAYERS[upTo(3)], upTo(30), anyone()));
      if (upTo(20) === 0) inputs.push(stun(upTo(1000), anyone()));
      if (upTo(20) === 0)
        inputs.push({ type: 'control', creature: anyone(), speedFactor: upTo(3) / 2, durationMs: 900 });
      if (upTo(10) === 0) {
        const creature = anyone();
        excused.add(creature);
        inputs.push({ type: 'push', creature, offset: [upTo(17) - 8, 0, upTo(17) - 8] });
      }
      if (upTo(15) === 0) {
        const patch = edit();
        inputs.push({ type: 'patch', ...patch });
        for (const {
          id,
          at: [x, , z],
        } of before.values()) {
          if (x >= patch.min[0] && x < patch.max[0] && z >= patch.min[1] && z < patch.max[1]) excused.add(id);
        }
      }

      const events = await step(...inputs);
      for (const { creature } of only(events, 'returned')) excused.add(creature);
      returns += only(events, 'returned').length;
      if (world.stats().paths.budgetUsed > 4096) faults.push(`tick ${tick}: over budget`);
      for (const { id, at, state, template } of world.creatures()) {
        const { height, speedRun } = TEMPLATES[template as keyof typeof TEMPLATES];
        const fault = (what: string) =>
          faults.push(`tick ${tick}: ${template} ${id}, ${state} at ${at.join()}, ${what}`);
        const span = spanAt(at, pushes.has(id));
        if (!span || (span.ceiling ?? Infinity) - span.floor < height) fault('is in a block');
        if (span?.fluid && template === 'Hare') fault('cannot swim');
        const from = before.get(id)?.at;
        if (from && !excused.has(id)) {
          const speed = spanAt(from)?.fluid ? 1.5 : speedRun;
          if (Math.hypot(at[0] - from[0], at[2] - from[2]) > speed / tickRate + 1e-6) fault('is too fast');
        }
        if (state !== 'returning') returningSince.delete(id);
        else if (!returningSince.has(id)) returningSince.set(id, tick);
        else if (tick - returningSince.get(id)! > 45 * tickRate) fault('is still returning');
      }
    }
    expect(faults.slice(0, 5)).toEqual([]);
    expect(returns).toBeGreaterThan(20);
  },
);
