/** What any client may ask of its own player. It says where and at whom; the zone decides whether, and how hard. */
import { z } from 'zod';
import { distanceSquared } from '../../shared/geometry.ts';
import { NO_FLOOR } from '../../shared/terrain/layout.ts';
import { PLAYER_EYES, Sight } from '../../shared/terrain/sight.ts';
import { floorNear } from '../../shared/terrain/standing.ts';
import { Line } from '../../shared/terrain/walk.ts';
import { secondsToTicks } from '../../shared/time.ts';
import { templateOf } from '../creatures/states.ts';
import { locate } from '../positions.ts';
import { coordinate, type Position } from '../schema/fields.ts';
import type { Sim } from '../sim.ts';
import type { World } from '../world.ts';
import type { Guest } from './guest.ts';
import type { Settings } from './options.ts';

const BODY = { height: 2, stepHeight: 1, dropHeight: 3, swims: true };
const line = new Line(0);
const sight = new Sight();

export const moveSchema = z.strictObject({ to: z.tuple([coordinate, coordinate]) });
export const attackSchema = z.strictObject({ creature: z.int().min(1) });

/** Where a player who is put at a place comes to stand, or null if there is no floor. */
export function ground({ state: { terrain } }: Sim, at: Position): Position | null {
  const floor = floorNear(terrain, terrain.columnUnder(locate(at)), at[1], BODY);
  return floor === NO_FLOOR ? null : [at[0], floor, at[2]];
}

/** Returns why not, if it cannot. */
export function move(world: World, sim: Sim, guest: Guest, [x, z]: [number, number]): string | undefined {
  if (!guest.isAlive) return 'dead';
  [line.fromX, line.y, line.fromZ] = guest.at;
  line.toX = x;
  line.toZ = z;
  const dx = x - line.fromX;
  const dz = z - line.fromZ;
  // First, since it bounds the work of the walk.
  if (!guest.stride.spend(Math.sqrt(dx * dx + dz * dz))) return 'speed';
  if (!line.walk(sim.state.terrain, BODY)) return 'blocked';
  guest.at = [x, line.y, z];
  guest.lastInput = world.movePlayer(guest.key, x, line.y, z);
  return undefined;
}

export function attack(
  world: World,
  sim: Sim,
  guest: Guest,
  id: number,
  rules: Settings['players'],
): string | undefined {
  if (!guest.isAlive) return 'dead';
  if (sim.tick < guest.attackTick) return 'cooldown';
  const creature = world.creature(id);
  // One answer for all, so that a client learns nothing of creatures that it cannot see.
  if (!creature || creature.state === 'dead') return 'reach';
  const { radius, eyeHeight } = templateOf(sim, sim.state.creatures.byId(id)!);
  const reach = rules.attackRange + radius;
  if (distanceSquared(locate(creature.at), locate(guest.at)) > reach * reach) return 'reach';
  Object.assign(sight.from, locate(guest.at)).y += PLAYER_EYES;
  Object.assign(sight.to, locate(creature.at)).y += eyeHeight;
  if (!sight.isClear(sim.state.terrain)) return 'reach';

  guest.attackTick = sim.tick + Math.max(1, secondsToTicks(rules.attackIntervalMs / 1000, sim.content.tickRate));
  const { attackDamage } = rules;
  const damage = typeof attackDamage === 'number' ? attackDamage : attackDamage(world.player(guest.key)!);
  world.send({ type: 'hit', creature: id, by: guest.key, damage });
  return undefined;
}
