import type { Input, Position, WorldEvent, WorldOptions } from '../../../../src/index.ts';
import { FLAT, stage } from '../../../support/world.ts';

export type Template = NonNullable<WorldOptions['templates']>[string];
export type Patch = NonNullable<NonNullable<WorldOptions['terrain']>['patches']>[number];

/** The middle of a column. */
export const at = (x: number, z = 0, y = 64): Position => [x + 0.5, y, z + 0.5];

export const flatWith = (...patches: Patch[]) => ({ ...FLAT, patches });
export const wall = (min: [number, number], max: [number, number]): Patch => ({ min, max, solid: true });

export const join = (player: string, where: Position, more = {}): Input => ({
  type: 'join',
  player,
  at: where,
  ...more,
});
export const move = (player: string, where: Position): Input => ({ type: 'move', player, at: where });
export const hit = (by: string | number, damage = 1, creature = 1): Input => ({ type: 'hit', creature, by, damage });
export const kill = (by?: string | number, creature = 1): Input => ({ type: 'kill', creature, by });
export const taunt = (by: string, durationMs: number): Input => ({ type: 'taunt', creature: 1, by, durationMs });
export const stun = (durationMs: number, creature = 1): Input => ({
  type: 'control',
  creature,
  stun: true,
  durationMs,
});

export const ticksOf = (events: WorldEvent[]) => events.map(({ tick }) => tick);
export const typesOf = (events: WorldEvent[]) => events.map(({ type }) => type);

/** Tick 1 has run: wolf 1 stands still at `at(0)`, and the players have joined. By default that is Ada, beside it. */
export async function den(
  wolf: Template = {},
  options: WorldOptions = {},
  players: Record<string, Position> = { ada: at(1) },
) {
  const scene = await stage({
    spawnPoints: [{ name: 'den', template: 'Wolf', at: at(0) }],
    ...options,
    templates: { Wolf: { roamRadius: 0, ...wolf }, ...options.templates },
  });
  await scene.step(...Object.entries(players).map(([key, where]) => join(key, where)));
  const creature = (id = 1) => scene.world.creature(id)!;

  /** Runs some ticks, and returns where a creature was after each. */
  async function trail(ticks: number, id = 1) {
    const places: Position[] = [];
    await scene.run(ticks, () => places.push(creature(id).at));
    return places;
  }

  return { ...scene, creature, trail };
}

/** The length along the ground of each step of a trail. */
export const strides = (places: Position[]) =>
  places.slice(1).map(([x, , z], i) => Math.hypot(x - places[i][0], z - places[i][2]));

/** Corridors one column wide, joined at alternate ends. It starts at column [0, 0] and ends on its last row. */
export function serpentine(width: number, corridors: number) {
  const shut = '#'.repeat(width - 1);
  return Array.from({ length: corridors * 2 - 1 }, (_, z) =>
    z % 2 === 0 ? '.'.repeat(width) : z % 4 === 1 ? `${shut}.` : `.${shut}`,
  );
}
