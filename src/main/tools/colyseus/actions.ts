/** What any client may ask of its own player. It says where and at whom; the zone decides whether, and how hard. */
import { z } from 'zod';
import { secondsToTicks } from '../../../shared/base/time.ts';
import { speedFactorOf } from '../../../shared/content/effects.ts';
import { coordinate } from '../../content/schema/fields.ts';
import type { World } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import type { ZonesSettings } from './options.ts';

export const moveSchema = z.strictObject({ to: z.tuple([coordinate, coordinate]) });
export const attackSchema = z.strictObject({ creature: z.int().min(1) });

/** Returns why not, if it cannot. */
export function move(world: World, connection: Connection, [x, z]: [number, number]): string | undefined {
  const dx = x - connection.at[0];
  const dz = z - connection.at[2];
  const factor = speedFactorOf(connection.player.effects);
  // First, since it bounds the work of the walk.
  if (factor === 0 || !connection.moveBudget.spend(Math.sqrt(dx * dx + dz * dz) / factor)) return 'speed';
  const at = world.queries.walk(connection.at, x, z);
  if (!at) return 'blocked';
  connection.at = at;
  connection.lastInput = world.movePlayer(connection.key, ...at);
  return undefined;
}

export function attackIntervalTicks({ queries }: World, { attackIntervalMs }: ZonesSettings['players']): number {
  return Math.max(1, secondsToTicks(attackIntervalMs / 1000, queries.options.tickRate));
}

export function attack(
  world: World,
  connection: Connection,
  id: number,
  rules: ZonesSettings['players'],
): string | undefined {
  const { queries } = world;
  if (queries.tick < connection.attackTick) return 'cooldown';
  const creature = world.creature(id);
  // One answer for all, so that a client learns nothing of creatures that it cannot see.
  if (!creature || creature.state === 'dead' || !queries.canReach(connection.at, id, rules.attackRange)) return 'reach';

  connection.attackTick = queries.tick + attackIntervalTicks(world, rules);
  const { attackDamage } = rules;
  const damage = typeof attackDamage === 'number' ? attackDamage : attackDamage(world.player(connection.key)!);
  world.send({ type: 'hit', creature: id, by: connection.key, damage });
  return undefined;
}
