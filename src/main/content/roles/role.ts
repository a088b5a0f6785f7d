/** Makes template fields of one role. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import { keyOf } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { typoFinder } from '../problems/suggest.ts';
import { ROLE_KEYS } from '../schema/roles.ts';
import { DEFAULT_TEMPLATE, type Overrides } from '../schema/templates.ts';
import { NO_SIDES, type Sides } from './attitudes.ts';
import { familyOf, GAME_BASES, TEMPERS } from './bases.ts';
import type { Chain, RoleFile } from './chains.ts';
import { type KnownTemper, readAttack, readTemper } from './fighting.ts';
import { readMovement } from './movement.ts';
import { Reading, type RoleReport } from './reading.ts';
import { Settings } from './settings.ts';
import { fold, keysOf, type Value } from './values.ts';

/** Finds a file that a role names. Where there is none, it warns of a likely typo. */
export type Finder<Found> = (id: string, namedAt: Value['place']) => Found | undefined;

export interface RoleContext {
  findSides: Finder<Sides>;
  /** Gives the lists that the named one needs, and that no pack has. */
  findDrops: Finder<readonly string[]>;
  groupsOf: (role: string) => readonly string[];
  report: ProblemList;
}

export interface Role {
  fields: Overrides;
  /** The groups that it is in, whatever a template says. */
  groups: string[];
  report: Omit<RoleReport, 'overridden'>;
}

/** How the game's roles say that they have no drop list, or no attitude group. */
const NONE = ['', 'Empty'];
const LEASH = DEFAULT_TEMPLATE.maxChaseDistance;
const READ_KEYS = [...Object.keys(ROLE_KEYS), 'MotionControllerList'];
const keyLike = typoFinder(READ_KEYS);

export function readRole(chain: Chain, context: RoleContext): Role {
  const [{ id, body }] = chain.files;
  const settings = new Settings(chain, context.report);
  const reading = new Reading();
  const names = [...chain.files.map((file) => file.id), ...(chain.missing === undefined ? [] : [chain.missing])];
  const baseName = names.find((name) => GAME_BASES.has(name));
  const base = baseName === undefined ? undefined : { ...GAME_BASES.get(baseName)!, why: `as ${baseName}` };

  const family = chain.missing === undefined ? undefined : familyOf(chain.missing);
  const guess = family && { ...family, why: `by the name ${chain.missing}` };

  const health = settings.get('MaxHealth');
  reading.take('health', health && Math.min(Math.round(health) || 1, LIMITS.health));
  readMovement(settings, base ?? guess ?? { move: 'walk', why: 'no motion controller' }, reading);
  readRanges(settings, reading);
  readAttack(settings, reading);
  const sides = follow('AttitudeGroup', context.findSides, settings, reading)?.found ?? NO_SIDES;
  const saysTemper = settings.has('DefaultPlayerAttitude') || sides.hostile.includes('Player');
  const known = base ?? temperByGroup(context.groupsOf(id)) ?? (saysTemper ? undefined : guess);
  const temper = readTemper(settings, known, sides, reading);
  const drops = follow('DropList', context.findDrops, settings, reading);
  if (drops) reading.take('loot', [{ table: drops.id, chance: 1, count: [1, 1] }]);
  for (const list of drops?.found ?? []) reading.assumed.push(`nothing from the drop list ${list} (it is in no pack)`);
  const appearance = settings.get('Appearance');
  if (appearance) reading.take('data', { appearance });
  if (chain.missing !== undefined) reading.assumed.push(`defaults for the rest (${chain.missing} is in no pack)`);

  const { fields, read, assumed } = reading;
  const leftOut = [...listMisplaced(chain.files[0], context.report), ...listUnused(settings, context.report)];
  const file = body?.place.source.file ?? null;
  return {
    fields,
    groups: [temper, ...nameOwnKind(fields, id)],
    report: { name: id, file, bases: names.slice(1), temper, read, assumed, leftOut },
  };
}

/** The game's group `Self` is a role's own kind, so one that picks fights gets a group to itself. */
function nameOwnKind(fields: Overrides, id: string): string[] {
  const { hostileTo, friendlyTo = [] } = fields;
  if (!hostileTo || ![...hostileTo, ...friendlyTo].includes('Self')) return [];
  const own = `Self/${id}`;
  const rename = (groups: string[]): string[] => groups.map((group) => (group === 'Self' ? own : group));
  Object.assign(fields, { hostileTo: rename(hostileTo), friendlyTo: rename(friendlyTo) });
  return [own];
}

function readRanges(settings: Settings, reading: Reading): void {
  const [roam, leash] = [settings.get('WanderRadius'), settings.get('HardLeashDistance')].map(
    (distance) => distance && Math.min(distance, LIMITS.radius),
  );
  reading.take('roamRadius', roam);
  reading.take('maxChaseDistance', leash);
  // One that idles outside its leash cannot be fought.
  if (leash !== undefined || roam === undefined || roam < LEASH) return;
  reading.assume('maxChaseDistance', Math.min(roam + LEASH, LIMITS.radius), 'to reach past its WanderRadius');
}

function follow<Found>(
  key: 'AttitudeGroup' | 'DropList',
  find: Finder<Found>,
  settings: Settings,
  reading: Reading,
): { id: string; found: Found } | undefined {
  const id = settings.get(key)?.normalize();
  if (id === undefined || NONE.includes(id)) return undefined;
  const found = find(id, settings.placeOf(key));
  if (found === undefined) reading.assumed.push(`no ${key} (${id} is in no pack)`);
  return found && { id, found };
}

function temperByGroup(groups: readonly string[]): KnownTemper | undefined {
  const temper = TEMPERS.find((each) => groups.includes(each));
  return temper && { temper, why: 'it is in that group' };
}

/** A Variant's keys count only inside `Modify`. */
function listMisplaced({ type, body }: RoleFile, report: ProblemList): string[] {
  const misplaced =
    type === 'Variant' ? keysOf(body).filter((key) => READ_KEYS.some((read) => fold(read) === fold(key))) : [];
  for (const key of misplaced) {
    report.warn(keyOf(body!.place, key), 'no-effect', 'is ignored outside Modify', 'Move it into Modify.');
  }
  return misplaced;
}

function listUnused(settings: Settings, report: ProblemList): string[] {
  const { holder, keys } = settings.ownKeys();
  const unused = keys.filter((key) => !settings.used.has(fold(key)));
  for (const key of unused) {
    const meant = keyLike(key);
    if (meant === undefined || fold(meant) === fold(key) || settings.declares(key)) continue;
    report.warn(keyOf(holder!.place, key), 'unknown-key', `${quote(key)} is not read`, `Did you mean ${quote(meant)}?`);
  }
  return settings.has('Instructions') ? [...new Set([...unused, 'Instructions'])] : unused;
}
