/** Checks of the options against each other and against the rules. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted, either, quote } from '../../../shared/base/text.ts';
import { builtInScript, Script } from '../../../shared/content/built-in-scripts.ts';
import type { SpawnRules } from '../../../shared/content/rules.ts';
import { CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import type { UserCode } from '../../../shared/scripting/user-code.ts';
import { type FieldLocation, type FieldPath, formatPath, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean, suggester } from '../problems/suggest.ts';
import { NOUNS } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';
import type { TerrainOptions } from '../schema/terrain.ts';
import { checkScriptSpells } from './scripts.ts';
import type { Library } from './spawn-rules.ts';

const LISTS = ['spawnPoints', 'markers', 'beacons', 'suppressors'] as const;
const RULE_KIND = { markers: 'markers', beacons: 'beacons', suppressors: 'suppression' } as const;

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

export function checkSizes(options: Options, roles: number, top: FieldLocation, report: ProblemList): void {
  const { limits, terrain } = options;
  const refuse = (key: string, amount: string, limit: string, fix: string): void =>
    report.error(within(top, key), 'limit', `${amount} are more than ${limit}`, fix);
  const chunks = terrain ? countChunks(terrain) : 0;
  if (chunks > limits.chunks) {
    const fix = 'Make the terrain smaller, raise the limit, or load chunks as players need them.';
    refuse('terrain', counted(chunks, 'chunk'), `limits.chunks (${limits.chunks})`, fix);
  }
  const placed = LISTS.reduce((sum, list) => sum + options[list].length, 0);
  if (placed > limits.sources) {
    const [longest] = LISTS.toSorted((a, b) => options[b].length - options[a].length);
    const fix = 'Place fewer, or raise the limit.';
    refuse(longest, counted(placed, 'placed thing'), `limits.sources (${limits.sources})`, fix);
  }
  const varied = options.spawnPoints.filter((point) => point.with);
  const all = roles + new Set(varied.map((point) => JSON.stringify([point.template, point.with]))).size;
  if (all > LIMITS.templates) {
    refuse('templates', `${counted(all, 'template')} and roles`, `the limit of ${LIMITS.templates}`, 'Use fewer.');
  }
}

function countChunks({ min = [0, 0], max, rows = [] }: TerrainOptions): number {
  const end = max ?? [rows.reduce((widest, row) => Math.max(widest, row.length), 0), rows.length];
  const across = (axis: number): number => Math.ceil(end[axis] / CHUNK_SIZE) - Math.floor(min[axis] / CHUNK_SIZE);
  return across(0) * across(1);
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
