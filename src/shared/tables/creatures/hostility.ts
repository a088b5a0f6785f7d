/** Who starts a fight with whom, and who helps whom. */
import { DEFAULT_DETECTION_RANGE, Script } from '../../content/built-in-scripts.ts';
import type { Content, Template } from '../../content/compiled.ts';
import { Trait } from './codes.ts';
import type { Creatures } from './creatures.ts';
import type { Creature } from './record.ts';
import { isPresent, State } from './states.ts';

function sharesGroup(a: readonly string[], b: readonly string[]): boolean {
  for (let i = 0; i < a.length; i++) if (b.includes(a[i])) return true;
  return false;
}

/** Whether one helps and heals the other: they share a group, or are the same kind of creature. */
export function areAllies(a: Template, b: Template): boolean {
  return a.name === b.name || sharesGroup(a.groups, b.groups);
}

/** What these rules need of a world. */
interface Population {
  readonly creatures: Creatures;
  readonly content: Content;
}

export const isPet = ({ hot }: Creatures, slot: number): boolean => (hot.traits[slot] & Trait.pet) !== 0;

/** How far off it attacks a player of no group on sight; 0 if it never does. */
export function playerRangeOf({ creatures, content }: Population, creature: Creature): number {
  const { slot } = creature;
  const { playerRange, customScript } = content.templates[creatures.hot.template[slot]];
  const standsGuard = customScript !== null && creature.routine === Script.rangeDetector;
  return isPet(creatures, slot) ? 0 : playerRange || (standsGuard ? DEFAULT_DETECTION_RANGE : 0);
}

/** How far off it attacks a player of these groups on sight; 0 if it never does. */
export function rangeAgainstGroups(world: Population, creature: Creature, groups: readonly string[]): number {
  const template = world.content.templates[world.creatures.hot.template[creature.slot]];
  if (isFriendlyTo(template, groups) || isPet(world.creatures, creature.slot)) return 0;
  const range = playerRangeOf(world, creature);
  return sharesGroup(template.hostileTo, groups) ? Math.max(range, template.creatureRange) : range;
}

/** Whether its area spells strike a player of these groups who is not fighting it. */
export function isHostileToPlayer(template: Template, groups: readonly string[]): boolean {
  return !isFriendlyTo(template, groups) && (template.attacksPlayers || sharesGroup(template.hostileTo, groups));
}

/** Whether it never starts a fight with one who has these groups. That outweighs `hostileTo`. */
export function isFriendlyTo({ friendlyTo }: Template, groups: readonly string[]): boolean {
  return sharesGroup(friendlyTo, groups);
}

/** Whether it attacks the other on sight. Members of one flock never do, nor pets of one owner. */
export function isHostileTo({ creatures, content }: Population, one: Creature, other: Creature): boolean {
  const { template } = creatures.hot;
  const own = content.templates[template[one.slot]];
  const { groups } = content.templates[template[other.slot]];
  if (!sharesGroup(own.hostileTo, groups) || isFriendlyTo(own, groups)) return false;
  if (one.leader !== 0 && one.leader === other.leader) return false;
  return !(isPet(creatures, one.slot) && isPet(creatures, other.slot) && one.linkedSerial === other.linkedSerial);
}

/** Whether a player who comes back near it is in danger. */
export function threatensPlayers({ creatures, content }: Population, slot: number): boolean {
  const { state, template } = creatures.hot;
  if (!isPresent(state[slot]) || isPet(creatures, slot)) return false;
  return (
    content.templates[template[slot]].playerRange > 0 || (state[slot] === State.combat && creatures.at(slot).target < 0)
  );
}
