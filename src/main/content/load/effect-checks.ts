/** Checks that each effect which a template or a spell names is there. */
import { quote } from '../../../shared/base/text.ts';
import { CONTROL } from '../../../shared/content/effects.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { Options } from '../schema/options.ts';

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
