/** Carries hits, messages and threat from the main thread to the hooks of the next think. */
import type { CalledHook, CreatureScript } from '../../../shared/scripting/script-api.ts';
import { playerTarget } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { InboxRow, unitsOf, writeText } from '../../../shared/tables/script-facts.ts';
import { isCurrent, toTarget } from '../../state/actors.ts';
import type { PendingCall, PendingHit } from '../../state/side-tables.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf, templateOf, wake } from './states.ts';

export function hasHook(sim: Sim, creature: Creature, hook: keyof CreatureScript): boolean {
  const { customScript } = templateOf(sim, creature);
  return customScript !== null && sim.loaded.code.script(customScript)?.[hook] !== undefined;
}

export const hearsHits = (sim: Sim, creature: Creature): boolean => hasHook(sim, creature, 'onHit');

export function postHit({ hits }: Sim, id: number, hit: PendingHit | PendingCall): void {
  if (!hits.get(id)?.push(hit)) hits.set(id, [hit]);
}

/** Has a hook called when the creature next thinks, if its script has that hook. */
export function postCall(sim: Sim, creature: Creature, hook: CalledHook, ...given: unknown[]): void {
  if (!hasHook(sim, creature, hook)) return;
  postHit(sim, creature.id, JSON.stringify([hook, ...given]));
  wake(sim, creature);
}

/** Its other calls still come, once it is home. */
export function forgetHits({ hits }: Sim, id: number): void {
  const calls = hits.get(id)?.filter((each) => typeof each === 'string');
  if (calls?.length) hits.set(id, calls);
  else hits.delete(id);
}

/** Call when it has begun to fight, or has a new script, so that the script can read its threat. */
export function noteFighter(sim: Sim, creature: Creature): void {
  if (templateOf(sim, creature).customScript !== null && isFighting(stateOf(sim, creature)))
    sim.scriptReads.fighters.add(creature.id);
}

/** Puts in shared memory what the scripts that are about to run may read. */
export function deliverHits(sim: Sim): void {
  if (sim.loaded.scriptUrls.length === 0) return;
  const inbox = new Inbox(sim);
  sim.scriptReads.sharePlayers(sim.roster);
  deliverThreat(sim, inbox);
  const { creatures } = sim.state;
  for (const [id, hits] of sim.hits) {
    const creature = creatures.byId(id)!;
    const state = stateOf(sim, creature);
    if (creatures.hot.wakeTick[creature.slot] > sim.tick || state === State.returning || state === State.parked)
      continue;
    for (const hit of hits.toReversed()) inbox.addPending(creature, hit);
    sim.scriptReads.heard.push(id);
  }
}

function deliverThreat(sim: Sim, inbox: Inbox): void {
  const { fighters } = sim.scriptReads;
  const { creatures, players } = sim.state;
  const { state, wakeTick, chases } = creatures.hot;
  for (const id of fighters) {
    const slot = creatures.slotById.get(id);
    if (slot < 0 || !isFighting(state[slot])) fighters.delete(id);
    else if (wakeTick[slot] <= sim.tick || players.turns.hasTurned[chases[slot]] === 1) {
      const threats = sim.fights.get(id)?.threats;
      if (!threats) continue;
      const creature = creatures.at(slot);
      for (const [actor, threat] of threats) {
        if (isCurrent(sim, actor, threat)) inbox.add(creature, InboxRow.threat, toTarget(sim, actor), threat.amount);
      }
    }
  }
}

/** Each row goes at the head of its creature's chain. */
class Inbox {
  private readonly sim: Sim;
  private rows = 0;
  private units = 0;

  constructor(sim: Sim) {
    this.sim = sim;
  }

  add(creature: Creature, kind: number, by: number, amount = 0): void {
    const { memory, scriptFacts } = this.sim.state;
    const { inbox } = scriptFacts;
    const row = this.rows++;
    memory.reserve(inbox, this.rows);
    inbox.kind[row] = kind;
    inbox.by[row] = by;
    inbox.amount[row] = amount;
    inbox.next[row] = creature.firstHit;
    if (creature.firstHit === 0) this.sim.scriptReads.briefed.push(creature.id);
    creature.firstHit = row + 1;
  }

  addPending(creature: Creature, pending: PendingHit | PendingCall): void {
    const { roster, state } = this.sim;
    if (typeof pending === 'string') {
      this.add(creature, InboxRow.call, this.units);
      state.memory.reserve(state.scriptFacts.calls, this.units + unitsOf(pending));
      writeText(state.scriptFacts.calls, this.units, pending);
      this.units += unitsOf(pending);
      return;
    }
    const { by, damage } = pending;
    const player = typeof by === 'string' ? roster.byKey.get(by) : undefined;
    this.add(creature, InboxRow.hit, player ? playerTarget(player.row) : typeof by === 'number' ? by : 0, damage);
  }
}

/** Call when think has ended. */
export function clearDeliveredHits({ state, hits, scriptReads: { briefed, heard } }: Sim): void {
  for (const id of briefed) state.creatures.byId(id)!.firstHit = 0;
  for (const id of heard) hits.delete(id);
  briefed.length = heard.length = 0;
}
