/** An input's `by`: whether it names anyone, and what it costs that player to attack or heal. */
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { fightersOf, makeHealingThreat } from '../../systems/combat/change-threat.ts';
import { endRespawn } from '../../systems/players/respawns.ts';

/** Whether an input's `by`, if it has one, names someone. */
export function isKnown({ roster, state }: Sim, by: Actor | undefined): boolean {
  return by === undefined || (typeof by === 'string' ? roster.byKey.has(by) : state.creatures.slotById.get(by) >= 0);
}

/** The same, for a blow or a heal, which may outlast its maker: a player who has just left, or a removed creature. */
export function wasKnown(sim: Sim, by: Actor | undefined): boolean {
  return typeof by === 'number' ? by < sim.nextId : isKnown(sim, by) || sim.roster.departed.has(by!);
}

/** To heal someone who is in a fight is to join it. */
export function noteHeal(sim: Sim, healed: Actor, by: Actor | undefined, amount: number): void {
  if (by === undefined || amount === 0) return;
  if (typeof by === 'string' && sim.roster.byKey.get(by)?.isProtected && fightersOf(sim, healed).length > 0)
    noteAttack(sim, by);
  makeHealingThreat(sim, healed, by, amount);
}

/** Attacking ends a player's protection. */
export function noteAttack(sim: Sim, by: Actor | undefined): void {
  const player = typeof by === 'string' ? sim.roster.byKey.get(by) : undefined;
  if (player?.isProtected) endRespawn(sim, player);
}
