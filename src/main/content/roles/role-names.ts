import { quote } from '../../../shared/base/text.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester, typoFinder } from '../problems/suggest.ts';
import type { RoleCheck } from '../rules/entries.ts';
import { GIVE_ASSETS } from '../rules/game-names.ts';
import type { WithRoles } from './add-roles.ts';

/** Checks the roles that rules name. One that a mod does not ship is the game's, unless it looks like a typo. */
export function roleCheck({ options, bases }: WithRoles, hasGameAssets: boolean, report: ProblemList): RoleCheck {
  const names = Object.keys(options.templates);
  const [suggest, findTypo] = [suggester(names), typoFinder(names)];
  return (role, place, dialect) => {
    if (role in options.templates) return;
    if (bases.has(role)) {
      const message = `role ${quote(role)} is no creature, as its Type is ${bases.get(role)}`;
      return report.warn(place, 'not-a-creature', message, 'Name a Generic role, or a Variant.');
    }
    const message = `role ${quote(role)} has no template, so it gets the default one`;
    if (dialect === 'docs' || hasGameAssets) {
      const advice =
        dialect === 'docs' ? 'Add it to templates to give it its own stats.' : 'Add it to Server/NPC/Roles.';
      return report.warn(place, 'unknown-role', message, suggest(role, advice));
    }
    const meant = findTypo(role);
    if (meant === undefined) report.note(place, 'unknown-role', message, GIVE_ASSETS);
    else report.warn(place, 'unknown-role', message, `Did you mean ${quote(meant)}?`);
  };
}
