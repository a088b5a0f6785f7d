/** Checks what a `with` names, and the pools and loot that the options name. */
import { quote } from '../../../shared/base/text.ts';
import { builtInScript } from '../../../shared/content/built-in-scripts.ts';
import { CONTROL } from '../../../shared/content/effects.ts';
import type { UserCode } from '../../../shared/scripting/user-code.ts';
import { type FieldLocation, type FieldPath, wholeFile, within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import type { Options } from '../schema/options.ts';
import type { Overrides } from '../schema/templates.ts';
import { LootChecker } from './loot-tables.ts';
import { checkScriptSpells } from './scripts.ts';

interface Definitions {
  options: Options;
  code: UserCode;
}

export function checkLootAndPoints(known: Definitions, top: FieldLocation, report: ProblemList): void {
  const { templates, spawnPoints, spawnPools } = known.options;
  const loot = new LootChecker(known.options, top, report);
  loot.checkTables();
  for (const [name, template] of Object.entries(templates))
    loot.check(template.loot, within(top, 'templates', name, 'loot'));
  spawnPoints.forEach(({ spawnPool, with: overrides }, index) => {
    if (overrides) checkOverrides(overrides, known, within(top, 'spawnPoints', index, 'with'), report, loot);
    if (spawnPool === undefined || spawnPool in spawnPools) return;
    const fix = didYouMean(spawnPool, Object.keys(spawnPools)) ?? 'Add it to spawnPools.';
    const place = within(top, 'spawnPoints', index, 'spawnPool');
    report.error(place, 'unknown-pool', `unknown spawn pool ${quote(spawnPool)}`, fix);
  });
}

/** The code of the first problem with a `with`, if it has one. */
export function problemWith(overrides: Overrides, known: Definitions): string | undefined {
  const report = new ProblemList();
  checkOverrides(overrides, known, wholeFile(null), report);
  return report.errors().at(0)?.code;
}

function checkOverrides(
  overrides: Overrides,
  { options, code }: Definitions,
  place: FieldLocation,
  report: ProblemList,
  loot = overrides.loot && new LootChecker(options, place, report),
): void {
  const unknown = (noun: string, name: string, option: string, ...path: FieldPath): void =>
    report.error(within(place, ...path), `unknown-${noun}`, `unknown ${noun} ${quote(name)}`, `Add it to ${option}.`);
  const { script } = overrides;
  if (script !== undefined && builtInScript(script) === undefined && !code.script(script))
    unknown('script', script, 'a module in scripts', 'script');
  if (script !== undefined) checkScriptSpells(script, { options, code }, within(place, 'script'), report);
  overrides.spellIds?.forEach((id, i) => id in options.spells || unknown('spell', id, 'spells', 'spellIds', i));
  for (const field of ['attackApplies', 'immuneTo'] as const) {
    for (const effect of [overrides[field] ?? []].flat()) {
      const isKnown = effect in options.effects || (field === 'immuneTo' && effect === CONTROL);
      if (!isKnown) unknown('effect', effect, 'effects', field);
    }
  }
  if (overrides.loot) loot!.check(overrides.loot, within(place, 'loot'));
}
