/** Spell cooldowns, then script memory. A creature whose template has neither has no extras. */
import type { Template } from '../../../shared/content/compiled.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { Sim } from '../../state/sim.ts';

export const extrasLength = ({ spells, memory }: Template): number => spells.length + memory.length;

export function giveExtras(sim: Sim, creature: Creature, template: Template): void {
  if (extrasLength(template) === 0) return;
  creature.extras = sim.extraRows.take(extrasLength(template));
  const { values } = sim.state.creatures.extras;
  template.memory.forEach(({ initial }, i) => (values[creature.extras + template.spells.length + i] = initial));
}

export function takeExtras(sim: Sim, creature: Creature, template: Template): void {
  if (extrasLength(template) > 0) sim.extraRows.release(creature.extras, extrasLength(template));
  creature.extras = 0;
}

/** What each value means, in order. */
function extrasNames({ spells, memory, customScript }: Template): string[] {
  return [...spells.map(({ id }) => `spell ${id}`), ...memory.map(({ name }) => `${customScript}.${name}`)];
}

/** Lays a creature's extras out for a changed template, keeping each value whose name is still there. */
export function migrateExtras(sim: Sim, creature: Creature, from: Template, to: Template): void {
  const { extras } = sim.state.creatures;
  const kept = new Map(extrasNames(from).map((name, i) => [name, extras.values[creature.extras + i]]));
  takeExtras(sim, creature, from);
  giveExtras(sim, creature, to);
  extrasNames(to).forEach((name, i) => kept.has(name) && (extras.values[creature.extras + i] = kept.get(name)!));
}
