/** Finding or making the template that a `with` asks for. */
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { carryTags, templateTags } from '../../../shared/tables/creatures/tags.ts';
import { problemWith } from '../../content/checks/overrides.ts';
import { compileTemplate } from '../../content/compile/templates.ts';
import { overridesJson, overridesOf, templateKey } from '../../content/compile/variants.ts';
import type { Overrides } from '../../content/schema/templates.ts';
import type { Sim } from '../../state/sim.ts';
import { noteStatus } from './states.ts';

/** Its index, or -1 if it has not been made. */
export function findVariant({ catalogue }: Sim, name: string, given: Overrides | undefined): number {
  return catalogue.templates.find(templateKey({ name, overrides: overridesJson(given) }));
}

/** Its index, or why there can be none. It is made once, and kept for the world's life. */
export function variantOf(sim: Sim, name: string, given: Overrides | undefined): number | 'unknown' | 'limit' {
  const base = sim.content.templateByName.get(name);
  if (base === undefined || given === undefined) return base ?? 'unknown';
  const known = findVariant(sim, name, given);
  if (known >= 0) return known;
  const problem = problemWith(given, sim.loaded);
  if (problem) return problem === 'limit' ? 'limit' : 'unknown';
  if (sim.content.templates.length >= LIMITS.templates || !sim.terrain.names.hasRoomFor(given.avoids ?? []))
    return 'limit';
  return addVariant(sim, base, compileTemplate(name, sim.loaded, sim.terrain.names, overridesJson(given)));
}

function addVariant(sim: Sim, base: number, variant: Template): number {
  const before = sim.content;
  const index = sim.catalogue.templates.of(templateKey(variant));
  const tags = templateTags(before);
  // In place, or many variants would cost their number squared. A new `content` is what tells the workers.
  (before.templates as Template[])[index] = variant;
  sim.content = { ...before };
  sim.templateData[index] = dataOf(sim, variant);
  if (sidesOf(variant) === sidesOf(before.templates[base])) carryTags(before, sim.content, base);
  else if (JSON.stringify(tags) !== JSON.stringify(templateTags(sim.content).slice(0, index))) {
    const cursor = sim.state.creatures.at(0);
    for (const slot of sim.regions.slots()) noteStatus(sim, cursor.select(slot));
  }
  return index;
}

/** All that tags depend on. */
function sidesOf({ groups, hostileTo, friendlyTo, spells, ownSpells }: Template): string {
  return JSON.stringify([groups, hostileTo, friendlyTo, spells, ownSpells]);
}

export function dataOf({ catalogue, templateData }: Sim, variant: Template): unknown {
  const overrides = overridesOf(variant);
  return 'data' in overrides ? overrides.data : templateData[catalogue.templates.find(variant.name)];
}
