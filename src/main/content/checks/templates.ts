/** Checks that what templates and spells name is there, and that their fields agree. */
import { either, quote } from '../../../shared/base/text.ts';
import { builtInScript, Script } from '../../../shared/content/built-in-scripts.ts';
import { CONTROL } from '../../../shared/content/effects.ts';
import type { SpawnRules } from '../../../shared/content/rules.ts';
import type { UserCode } from '../../../shared/scripting/user-code.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean, suggester } from '../problems/suggest.ts';
import type { Options } from '../schema/options.ts';
import { checkScriptSpells } from './scripts.ts';

export function checkTemplates(
  options: Options,
  code: UserCode,
  spawnRules: SpawnRules,
  top: FieldLocation,
  report: ProblemList,
): void {
  const scripts = [...Object.keys(Script), ...code.names('script')];
  const groups = new Set([...spawnRules.groupsByRole.values()].flat());
  const suggestSpell = suggester(Object.keys(options.spells));
  const suggestGroup = suggester(groups);
  for (const [name, { script, spellIds, hostileTo }] of Object.entries(options.templates)) {
    const at = (...path: PropertyKey[]): FieldLocation => within(top, 'templates', name, ...path);
    if (builtInScript(script) === undefined && !code.script(script)) {
      const fix = didYouMean(script.replace(/^Creature|Script$/g, ''), scripts) ?? `Use ${either(scripts)}.`;
      report.error(at('script'), 'unknown-script', `unknown script ${quote(script)}`, fix);
    }
    checkScriptSpells(script, { options, code }, at('script'), report);
    spellIds.forEach((id, i) => {
      if (id in options.spells) return;
      report.error(
        at('spellIds', i),
        'unknown-spell',
        `unknown spell ${quote(id)}`,
        suggestSpell(id, 'Add it to spells.'),
      );
    });
    hostileTo.forEach((group, i) => {
      if (groups.has(group)) return;
      const fix = suggestGroup(group, "Add it to a template's groups.");
      report.warn(at('hostileTo', i), 'unknown-group', `group ${quote(group)} has no members`, fix);
    });
  }
}

/** A creature that is hit while it idles outside its leash returns at once, and heals, so it cannot be fought there. */
export function checkLeashes(options: Options, names: string[], top: FieldLocation, report: ProblemList): void {
  for (const name of names) {
    const { script, roamRadius, maxChaseDistance, speedWalk, whenHit } = options.templates[name];
    const roams = builtInScript(script) === Script.idle && speedWalk > 0;
    if (!roams || whenHit === 'ignore' || roamRadius <= maxChaseDistance) continue;
    const message = `is ${maxChaseDistance} and roamRadius is ${roamRadius}, so one that is hit further out goes home and heals`;
    const fix = 'Make it larger than roamRadius.';
    report.warn(within(top, 'templates', name, 'maxChaseDistance'), 'short-leash', message, fix);
  }
}

export function checkEffects({ effects, templates, spells }: Options, top: FieldLocation, report: ProblemList): void {
  const suggest = suggester(Object.keys(effects));
  const check = (names: string | string[] | undefined, path: string[], builtIn?: string): void => {
    [names ?? []].flat().forEach((name, i) => {
      if (Object.hasOwn(effects, name) || name === builtIn) return;
      const place = within(top, ...path, ...(Array.isArray(names) ? [i] : []));
      report.error(place, 'unknown-effect', `unknown effect ${quote(name)}`, suggest(name, 'Add it to effects.'));
    });
  };
  if (Object.hasOwn(effects, CONTROL)) {
    const message = `${quote(CONTROL)} is the name of the effect that the control input makes`;
    report.error(within(top, 'effects', CONTROL), 'duplicate-name', message, 'Give yours another.');
  }
  for (const [name, { attackApplies, immuneTo }] of Object.entries(templates)) {
    check(attackApplies, ['templates', name, 'attackApplies']);
    check(immuneTo, ['templates', name, 'immuneTo'], CONTROL);
  }
  // A faulty spell has been reported, and left out.
  for (const name of Object.keys(spells)) check(spells[name]?.applies, ['spells', name, 'applies']);
}
