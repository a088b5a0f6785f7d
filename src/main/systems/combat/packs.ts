/** A pack is a flock, an encounter, and those who answer a call for help. It lasts as long as their fight. */
import { areAllies, isFriendlyTo, isPet } from '../../../shared/tables/creatures/hostility.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isAtPeace, isFighting, isPresent, State } from '../../../shared/tables/creatures/states.ts';
import { rewindStuck } from '../../../shared/tables/creatures/stuck.ts';
import { targetRow } from '../../../shared/tables/creatures/codes.ts';
import { isCurrent, liveTargetOf } from '../../state/actors.ts';
import type { Actor, ReturnReason } from '../../state/events.ts';
import type { Pack } from '../../state/fights.ts';
import type { Sim } from '../../state/sim.ts';
import { encounterOf } from '../../state/sources.ts';
import { stateOf, templateOf } from '../creatures/states.ts';
import { listEnemy } from './enemies.ts';
import { hasWaited, hasWayTo, secondTicks } from './evade.ts';

const NOBODY: readonly number[] = [];

export function isFriend(sim: Sim, creature: Creature, target: number): boolean {
  const template = templateOf(sim, creature);
  if (template.friendlyTo.length === 0) return false;
  const other = target < 0 ? sim.roster.byRow[targetRow(target)]! : templateOf(sim, sim.state.creatures.byId(target)!);
  return isFriendlyTo(template, other.groups);
}

/**
 * Those who take up its fight with a target, in order of id. It may be among them. A friend of the target comes only
 * from its own flock or encounter, and only if the target began it.
 */
export function matesOf(
  sim: Sim,
  creature: Creature,
  target: number,
  calls: boolean,
  isProvoked: boolean,
): readonly number[] {
  const called = calls && templateOf(sim, creature).helpRange > 0 ? alliesInSight(sim, creature) : NOBODY;
  const isInEncounter = sim.sources.encounters.size > 0 && encounterOf(sim.sources.of(creature)) !== undefined;
  if ((called.length === 0 && creature.leader === 0 && !isInEncounter) || sim.pets.has(creature.id)) return NOBODY;
  const { creatures } = sim.state;
  const ids = new Set<number>();
  const seen = new Set<string | number>();
  function addWithGroup(one: Creature, mayBeFriend: boolean): void {
    const group = encounterOf(sim.sources.of(one)) ?? (one.leader || one.id);
    if (seen.has(group)) return;
    seen.add(group);
    for (const mate of membersOf(sim, one)) {
      if (mate.id === target || !isPresent(stateOf(sim, mate)) || isPet(creatures, mate.slot)) continue;
      if (mayBeFriend || mate.id === creature.id || !isFriend(sim, mate, target)) ids.add(mate.id);
    }
  }
  addWithGroup(creature, isProvoked);
  for (const id of called) {
    const helper = creatures.byId(id)!;
    if (id !== target && !isFriend(sim, helper, target)) addWithGroup(helper, false);
  }
  return [...ids].sort((a, b) => a - b);
}

/** Its encounter or its flock, or else itself alone. */
function* membersOf(sim: Sim, creature: Creature): Generator<Creature> {
  const encounter = encounterOf(sim.sources.of(creature));
  if (encounter !== undefined) {
    for (const point of sim.sources.encounters.get(encounter)!) yield* sim.sources.membersOf(point);
  } else if (creature.leader === 0) yield creature;
  else for (const id of sim.flocks.of(creature)) yield sim.state.creatures.byId(id)!;
}

/** One that is still on its way home hears too, or a pull timed to its return would leave it out. */
function alliesInSight(sim: Sim, creature: Creature): number[] {
  const { creatures, navigation } = sim.state;
  const template = templateOf(sim, creature);
  const at = creatures.position(creature.slot);
  return sim.regions.idsNear(at, template.helpRange, (slot) => {
    const other = sim.content.templates[creatures.hot.template[slot]];
    const state = creatures.hot.state[slot];
    if (slot === creature.slot || (!isAtPeace(state) && state !== State.returning) || !areAllies(template, other))
      return false;
    return (
      !isPet(creatures, slot) &&
      navigation.seeBetween(at, template.eyeHeight, creatures.position(slot), other.eyeHeight)
    );
  });
}

/** Makes one pack of these, and of any packs that they are in. The timid run and calm down singly, and are left out. */
export function formPack(sim: Sim, ids: readonly number[], enemy: Actor): void {
  const { fights, state } = sim;
  const members = ids
    .map((id) => state.creatures.byId(id)!)
    .filter((member) => {
      const { whenHit } = templateOf(sim, member);
      const code = stateOf(sim, member);
      return isFighting(code) ? whenHit !== 'flee' : code === State.returning && whenHit === 'fight';
    });
  if (members.length === 0) return;
  const key = members.map(({ id }) => fights.get(id)?.pack?.key).find(Boolean) ?? `${sim.tick} ${members[0].id}`;
  const enemies = new Set([enemy]);
  const read = new Set<Pack>();
  for (const member of members) {
    const { threats, pack } = fights.open(member.id);
    const target = liveTargetOf(sim, member);
    if (target !== null) enemies.add(target);
    if (pack && read.has(pack)) continue;
    if (pack) read.add(pack);
    for (const [actor, threat] of threats) if (isCurrent(sim, actor, threat)) enemies.add(actor);
  }
  for (const pack of read) if (pack.key !== key) for (const fight of pack.members) fights.joinPack(fight, key);
  for (const { id } of members) fights.joinPack(fights.get(id)!, key);
  for (const fight of fights.packs.get(key)!.members) {
    for (const actor of enemies) if (actor !== fight.id) listEnemy(sim, fight, actor);
  }
}

/** Puts a creature that has just spawned in the pack of its encounter, if that is fighting. Returns whether it did. */
export function enlist(sim: Sim, creature: Creature): boolean {
  const encounter = encounterOf(sim.sources.of(creature));
  if (encounter === undefined || sim.fights.packs.size === 0 || templateOf(sim, creature).whenHit !== 'fight')
    return false;
  let first = Infinity;
  for (const point of sim.sources.encounters.get(encounter)!) {
    const id = sim.sources.representative(point)?.id ?? Infinity;
    if (id < first && sim.fights.get(id)?.pack) first = id;
  }
  const mate = sim.fights.get(first);
  if (!mate) return false;
  const fight = sim.fights.open(creature.id);
  sim.fights.joinPack(fight, mate.pack!.key);
  for (const [actor, threat] of mate.threats) if (isCurrent(sim, actor, threat)) listEnemy(sim, fight, actor);
  return true;
}

/**
 * A member that has no way to anyone, or has run and calmed down, stays while another is still in the fight. Returns
 * whether it does, having put off the time at which it asks again.
 */
export function waitsForPack(sim: Sim, creature: Creature, reason: ReturnReason): boolean {
  const pack = sim.fights.get(creature.id)?.pack;
  if (!pack || reason === 'leash') return false;
  let lastActiveTick = 0;
  for (const { id } of pack.members) {
    const mate = sim.state.creatures.byId(id)!;
    const state = stateOf(sim, mate);
    if (id === creature.id || !isFighting(state)) continue;
    // One that flees counts for as long as it is hit.
    const tick = state === State.fleeing ? mate.sinceTick : canAnswer(sim, mate) ? sim.tick : 0;
    if ((lastActiveTick = Math.max(lastActiveTick, tick)) === sim.tick) break;
  }
  if (reason === 'unreachable') {
    if (lastActiveTick === 0 || sim.tick - lastActiveTick > secondTicks(sim)) return false;
    rewindStuck(creature, sim.tick, secondTicks(sim) + 1);
  } else if (lastActiveTick > creature.sinceTick) creature.sinceTick = lastActiveTick;
  else return false;
  return true;
}

function canAnswer(sim: Sim, creature: Creature): boolean {
  if (!hasWaited(sim, creature)) return true;
  return liveTargetOf(sim, creature) !== null && hasWayTo(sim, creature, creature.target);
}
