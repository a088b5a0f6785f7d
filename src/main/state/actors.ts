/** Players and creatures, as users name them and as a creature's record does. */
import { type Located, rowPoint } from '../../shared/base/geometry.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { playerTarget, targetRow } from '../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import { isAttackable } from '../../shared/tables/creatures/states.ts';
import type { Actor } from './events.ts';
import type { Player, Roster } from './roster.ts';

export interface Actors {
  readonly state: SharedState;
  readonly roster: Roster;
}

/** An actor as a target, or 0 if it cannot be one now. */
export function toTarget({ roster, state }: Actors, actor: Actor): number {
  if (typeof actor === 'string') {
    const player = roster.byKey.get(actor);
    return player && roster.table.life[player.row] !== 0 ? playerTarget(player.row) : 0;
  }
  const slot = state.creatures.slotById.get(actor);
  return slot >= 0 && isAttackable(state.creatures.hot.state[slot]) ? actor : 0;
}

export function toActor({ roster }: Actors, target: number): Actor {
  return target > 0 ? target : roster.byRow[targetRow(target)]!.key;
}

/** Null if it has none, or a player that has since died or left. */
export function targetOf(sim: Actors, creature: Creature): Actor | null {
  const { target } = creature;
  if (target === 0 || (target < 0 && lifeOf(sim, target) !== creature.targetLife)) return null;
  return toActor(sim, target);
}

/** The same, and null too for a creature that has died or gone, which it learns only when it next thinks. */
export function liveTargetOf(sim: Actors, creature: Creature): Actor | null {
  const target = targetOf(sim, creature);
  return target !== null && toTarget(sim, target) !== 0 ? target : null;
}

export function lifeOf({ roster }: Actors, target: number): number {
  return target < 0 ? roster.table.life[targetRow(target)] : 0;
}

export function targetPosition({ roster, state }: Actors, target: number): Located {
  return target < 0
    ? rowPoint(roster.table, targetRow(target))
    : state.creatures.position(state.creatures.slotById.get(target));
}

export function isCurrent(sim: Actors, actor: Actor, threat: { life: number }): boolean {
  const target = toTarget(sim, actor);
  return target !== 0 && lifeOf(sim, target) === threat.life;
}

export function linkedPlayerOf({ roster }: Actors, creature: Creature): Player | undefined {
  const player = creature.linkedPlayer === 0 ? undefined : roster.byRow[creature.linkedPlayer - 1];
  return player?.serial === creature.linkedSerial ? player : undefined;
}
