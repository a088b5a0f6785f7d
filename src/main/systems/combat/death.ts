import { toPosition } from '../../../shared/base/geometry.ts';
import { Pending } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Actor } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import { Fight } from '../../state/fights.ts';
import type { Sim } from '../../state/sim.ts';
import { clearEffects } from '../creatures/effect-lists.ts';
import { creditedFor } from '../creatures/owners.ts';
import { dropCorpse } from '../creatures/pushes.ts';
import { Due, endLife } from '../creatures/removal.ts';
import { freeze, setState, templateOf, wake } from '../creatures/states.ts';
import { queueRespawn } from '../players/respawns.ts';
import { listDamage, reward } from './rewards.ts';

/** Everything that follows from a death, at once, so that a creature can die only one time. */
export function settleKill(sim: Sim, creature: Creature, by: Actor | null): void {
  const { id } = creature;
  const template = templateOf(sim, creature);
  const fight = sim.fights.get(id) ?? new Fight(id);
  // First, since a pet that the host has made hit itself has no owner once it is dead.
  const credited = by === null ? null : creditedFor(sim, by);
  clearEffects(sim, creature, 'death');
  endLife(sim, creature);
  stopScript(sim, creature);
  dropCorpse(sim, creature);
  sim.timers.set({ due: sim.moment.timerTick + template.corpseTicks, id, kind: Due.corpse, point: null });
  sim.counts.killed++;
  sim.log.emit({
    type: 'killed',
    creature: id,
    template: template.name,
    source: sim.sources.of(creature)?.name ?? null,
    at: toPosition(sim.state.creatures.position(creature.slot)),
    by,
    damageBy: listDamage(fight),
  });
  if (sim.pays.get(id) !== false) reward(sim, { id, template, fight, by, credited });
}

/** A custom script gets one last turn, for its `onDeath`. */
function stopScript(sim: Sim, creature: Creature): void {
  setState(sim, creature, State.dead);
  freeze(sim, creature);
  if (templateOf(sim, creature).customScript === null) return;
  creature.pending |= Pending.death;
  wake(sim, creature);
}

export function killPlayer(sim: Sim, player: Player, by: Actor | null): void {
  player.alive = false;
  clearEffects(sim, player, 'death');
  if (player.health !== null) player.health = 0;
  sim.roster.update(player);
  sim.log.emit({ type: 'playerDied', player: player.key, by });
  queueRespawn(sim, player);
}
