/** Every kind of body on random, changing ground. The checks read the test's own record of that ground. */
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import type { Input, Position, WorldOptions } from '../../../../src/index.ts';
import { isLong } from '../../../support/long.ts';
import { only, stage } from '../../../support/world.ts';
import { hit, join, move, type Patch, type Template } from './support.ts';

const SIZE = 48;
const TICKS = 600;
const HAIR = 1e-4;
const PLAYERS = ['ada', 'bo', 'cy'];
const TEMPLATES = {
  Wolf: { moves: ['walk', 'swim'], height: 2, stepHeight: 0.6, speedSwim: 4, detectionRange: 12 },
  Goat: { moves: ['walk'], height: 1.25, avoids: ['Lava', 'Thorns'], whenHit: 'flee', speedRun: 12 },
  Ogre: { moves: ['walk', 'swim'], height: 2.5, width: 2, radius: 1, detectionRange: 10 },
  Pike: { moves: ['swim'], height: 0.5, speedSwim: 5, detectionRange: 10, fleeBelow: 0.5 },
  Bat: { moves: ['fly'], height: 0.5, flyHeight: [2, 5], detectionRange: 12, hostileTo: ['ducks'], speedRun: 8 },
  Duck: { moves: ['walk', 'swim', 'fly'], height: 1, whenHit: 'flee', groups: ['ducks'] },
  Drake: { moves: ['fly'], height: 2, width: 3, script: 'patrol', detectionRange: 10 },
} satisfies Record<string, Template>;
type Span = { floor: number; ceiling?: number; block?: string; fluid?: { tag: string; depth: number } };

function landscape(random: () => number) {
  const upTo = (n: number) => Math.floor(random() * n);
  const columns = Array.from({ length: SIZE * SIZE }, (): Span[] => [{ floor: 64 }]);
  const water = (floor: number, surface = 64) => ({ floor, fluid: { tag: 'Water', depth: surface - floor } });
  const kinds: (() => Span[])[] = [
    () => [],
    () => [{ floor: 56 + upTo(20) }],
    () => [{ floor: 63 + upTo(32) / 16 }],
    () => [{ floor: 64, ceiling: 65 + upTo(8) / 2 }, { floor: 70 }],
    () => [{ floor: 61, ceiling: 64 }, { floor: 64.5 }],
    () => [water(56 + upTo(8))],
    () => [water(58 + upTo(5), 63 + upTo(3))],
    () => [water(57)],
    () => [{ ...water(57), ceiling: 60 + upTo(7) }, { floor: 67 }],
    () => [{ floor: 63 - upTo(3), fluid: { tag: 'Lava', depth: 1 + upTo(3) } }],
    () => [{ floor: 64, block: 'Thorns' }],
  ];
  function edit(): Patch {
    const [x, z, spans] = [
      upTo(SIZE),
      upTo(SIZE),
      kinds[upTo(kinds.length)]().map((span) => ({ block: 'Soil', ...span })),
    ];
    const max: [number, number] = [Math.min(SIZE, x + 1 + upTo(9)), Math.min(SIZE, z + 1 + upTo(9))];
    for (let row = z; row < max[1]; row++) columns.fill(spans, row * SIZE + x, row * SIZE + max[0]);
    return { min: [x, z], max, spans };
  }
  const columnAt = (x: number, z: number) =>
    (x >= 0 && x < SIZE && columns[Math.floor(z) * SIZE + Math.floor(x)]) || [];
  const spanAt = ([x, y, z]: Position) => columnAt(x, z).findLast(({ floor }) => floor <= y + HAIR);
  // Whole coordinates lie on the edges of columns, where rounding matters.
  const spot = (): Position =>
    upTo(2) ? [upTo(SIZE), 64, upTo(SIZE)] : [random() * SIZE, 58 + upTo(14), random() * SIZE];
  return { upTo, edit, columnAt, spanAt, spot };
}

/** Why a body cannot be there, if it cannot. One that was pushed may be in the air, or on ground that it avoids. */
function faultAt(
  land: ReturnType<typeof landscape>,
  template: Template,
  at: Position,
  how: { pushed: boolean; falls: boolean },
) {
  const { moves, height, width = 1, avoids = ['Lava'] } = template;
  const [x, y, z] = at;
  const span = land.spanAt(at);
  if (!span || y + height! > (span.ceiling ?? Infinity) + HAIR) return 'is in a block';
  const depth = span.fluid?.depth ?? 0;
  const isWet = y < span.floor + depth - HAIR;
  if (!moves!.includes('swim') && isWet && depth >= 2) return 'cannot swim';
  if (moves!.join() === 'swim' && y + height! > span.floor + depth + HAIR) return 'is out of the water';
  if (!moves!.includes('fly') && y > span.floor + HAIR && !isWet && !how.falls) return 'is in the air';
  const touched = [isWet && span.fluid!.tag, y < span.floor + HAIR && span.block];
  if (!how.pushed && avoids.some((name) => touched.includes(name))) return 'is on what it avoids';
  const offsets = [0, -1, 1].slice(0, width);
  if (offsets.some((dx) => offsets.some((dz) => land.columnAt(x + dx, z + dz).length === 0))) return 'is too wide';
  return null;
}

test.each(Array.from({ length: isLong ? 30 : 2 }, (_, seed) => seed))(
  'seed %d: no body is where it cannot be, and the hash holds across threads, regions and restores',
  async (seed) => {
    const random = seedrandom(`bodies ${seed}`);
    const land = landscape(random);
    const { upTo, edit, spot } = land;
    const options: WorldOptions = {
      seed,
      tickRate: [20, 20, 5][seed % 3],
      terrain: { min: [0, 0], max: [SIZE, SIZE], patches: Array.from({ length: 50 }, edit) },
      templates: Object.fromEntries(
        Object.entries(TEMPLATES).map(([name, own]) => [
          name,
          { ...own, maxChaseDistance: 20, respawnTimerMs: 500, bodyRemoveTimerMs: 3000 },
        ]),
      ),
      spawnPoints: Object.keys(TEMPLATES).map((name) => ({
        name,
        template: name,
        min: [0, 0],
        max: [SIZE, SIZE],
        count: 5,
        ...(name === 'Drake' && { waypoints: [spot(), spot(), spot()] }),
      })),
    };
    const { world, step } = await stage(options);
    const history: { inputs: Input[]; hash: string }[] = [];
    const pushed = new Set<number>();
    const faults: string[] = [];
    const attackers = new Set<string>();
    const savedAt = 100 + upTo(TICKS - 200);
    let snapshot: WorldOptions['restore'];

    for (let tick = 0; tick < TICKS; tick++) {
      const ids = world.creatures().map(({ id }) => id);
      const inputs: Input[] = tick === 0 ? PLAYERS.map((key) => join(key, spot())) : [];
      for (const { key, at } of world.players()) {
        const drift = at.map((part) => part + (random() - 0.5) / 3) as Position;
        if (upTo(80) === 0 || key === 'ada') inputs.push(move(key, upTo(80) === 0 || key !== 'ada' ? spot() : drift));
      }
      if (tick > 0 && upTo(4) === 0) inputs.push(hit(PLAYERS[upTo(3)], upTo(70), ids[upTo(ids.length)]));
      if (tick > 0 && upTo(10) === 0) {
        const creature = ids[upTo(ids.length)];
        pushed.add(creature);
        inputs.push({ type: 'push', creature, offset: [upTo(17) - 8, 0, upTo(17) - 8] });
      }
      if (upTo(15) === 0) inputs.push({ type: 'patch', ...edit() });
      const events = await step(...inputs);
      history.push({ inputs, hash: tick % 20 === 19 ? world.hash() : '' });
      if (tick === savedAt) snapshot = await world.save();
      for (const { creature } of only(events, 'attack')) attackers.add(world.creature(creature!)?.template ?? '');
      for (const { id, at, state, template } of world.creatures()) {
        if (state === 'parked') continue;
        const how = { pushed: pushed.has(id) || state === 'dead', falls: world.internals.sim.pushes.has(id) };
        const fault = faultAt(land, TEMPLATES[template as keyof typeof TEMPLATES], at, how);
        if (fault) faults.push(`tick ${tick}: ${template} ${id}, ${state} at ${at.join()}, ${fault}`);
      }
    }
    expect(faults.slice(0, 5)).toEqual([]);
    expect(attackers.size).toBeGreaterThanOrEqual(3);

    for (const [from, changes] of [
      [0, { threads: 2, regionSize: 1 }],
      [savedAt + 1, { restore: snapshot }],
    ] as const) {
      const again = await stage({ ...options, ...changes });
      for (const [i, { inputs, hash }] of history.slice(from).entries()) {
        await again.step(...inputs);
        expect(hash && again.world.hash(), `tick ${from + i}`).toBe(hash);
      }
    }
  },
);
