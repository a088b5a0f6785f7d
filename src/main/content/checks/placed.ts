/** Checks spawn points, markers, beacons and suppressors against the templates and rules that they name. */
import { quote } from '../../../shared/base/text.ts';
import { builtInScript, Script } from '../../../shared/content/built-in-scripts.ts';
import { type FieldLocation, type FieldPath, formatPath, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { Library } from '../rules/spawn-rules.ts';
import { NOUNS } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';

export const LISTS = ['spawnPoints', 'markers', 'beacons', 'suppressors'] as const;
const RULE_KIND = { markers: 'markers', beacons: 'beacons', suppressors: 'suppression' } as const;

/** Only the `patrol` script reads waypoints, and without them it idles. */
export function checkWaypoints(options: Options, roles: Known['roles'], top: FieldLocation, report: ProblemList): void {
  options.spawnPoints.forEach(({ template, waypoints = [], with: overrides }, index) => {
    const patrols = builtInScript(overrides?.script ?? options.templates[template]?.script ?? 'idle') === Script.patrol;
    if (patrols === waypoints.length > 0 || !roles.has(template)) return;
    if (patrols) {
      const message = `template ${quote(template)} patrols, but there are no waypoints, so it will idle`;
      report.warn(within(top, 'spawnPoints', index), 'no-waypoints', message, 'Add waypoints, or use the idle script.');
    } else {
      const message = `are ignored, as template ${quote(template)} does not patrol`;
      const fix = 'Set its script to "patrol", or remove them.';
      report.warn(within(top, 'spawnPoints', index, 'waypoints'), 'no-effect', message, fix);
    }
  });
}

/** What a placed thing may name. `library` is null when a pack is missing, and any rule might have been in it. */
export interface Known {
  roles: ReadonlyMap<string, unknown>;
  library: Library | null;
}

/** Reads the options as given, so that one malformed item does not hide what is wrong with the others. */
export function checkPlaced(given: Fields, known: Known, top: FieldLocation, report: ProblemList): void {
  const firstUses = new Map<string, FieldPath>();
  for (const list of LISTS) {
    const items = given[list];
    if (!Array.isArray(items)) continue;
    const [key, check] = referenceCheck(list, known, report);
    items.forEach((item: unknown, index) => {
      if (!isFields(item)) return;
      const { name, [key]: reference } = item;
      if (typeof reference === 'string' && reference !== '') check(reference, () => within(top, list, index, key));
      if (typeof name !== 'string') return;
      const first = firstUses.get(name);
      if (!first) firstUses.set(name, [list, index]);
      else refuseName(name, first, within(top, list, index, 'name'), report);
    });
  }
  const sites: unknown = isFields(given.director) && given.director.sites;
  for (const [index, site] of (Array.isArray(sites) ? sites : []).entries()) {
    if (!isFields(site) || typeof site.id !== 'string') continue;
    const first = firstUses.get(site.id);
    if (first) refuseName(site.id, first, within(top, 'director', 'sites', index, 'id'), report);
    else firstUses.set(site.id, ['director', 'sites', index]);
  }
}

function refuseName(name: string, first: FieldPath, place: FieldLocation, report: ProblemList): void {
  const message = `${quote(name)} is also the name of ${formatPath(first)}`;
  report.error(place, 'duplicate-name', message, 'Give each placed thing its own.');
}

type Check = (name: string, place: () => FieldLocation) => void;

function referenceCheck(list: (typeof LISTS)[number], { roles, library }: Known, report: ProblemList): [string, Check] {
  if (list === 'spawnPoints') {
    const suggest = suggester(roles.keys());
    const check: Check = (name, place) => {
      if (roles.has(name)) return;
      report.error(
        place(),
        'unknown-template',
        `unknown template ${quote(name)}`,
        suggest(name, 'Add it to templates.'),
      );
    };
    return ['template', check];
  }
  const kind = RULE_KIND[list];
  const suggest = suggester(library?.[kind].ids ?? []);
  const check: Check = (name, place) => {
    if (!library || library[kind].ids.has(name)) return;
    const other = Object.entries(RULE_KIND).find(([, each]) => library[each].ids.has(name));
    const fix = other
      ? `It is a ${NOUNS[other[1]]}: list this under ${other[0]}.`
      : suggest(name, `Add it to a pack, or to rules.${kind}.`);
    report.error(place(), 'unknown-rule', `unknown ${NOUNS[kind]} ${quote(name)}`, fix);
  };
  return ['rule', check];
}
