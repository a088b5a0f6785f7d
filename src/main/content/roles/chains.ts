/** Reads the outline of each role file, and follows each `Reference` to its base. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import { keyOf } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { typoFinder } from '../problems/suggest.ts';
import { name } from '../schema/fields.ts';
import { anyObject, type RoleType, roleType } from '../schema/roles.ts';
import { familyOf, GAME_BASES } from './bases.ts';
import { checked, fieldOf, keysOf, type Value } from './values.ts';

export interface RoleFile {
  id: string;
  type: RoleType;
  /** Undefined if the file could not be parsed. */
  body: Value | undefined;
  reference: string | undefined;
}

export interface Chain {
  /** The role, then its base, and so on, as far as they could be followed. */
  files: RoleFile[];
  /** The base that it goes on to, and that no pack has. */
  missing: string | undefined;
}

export function readRoleFile(id: string, body: Value | undefined, report: ProblemList): RoleFile {
  if (!body || !checked(anyObject, body, report)) return { id, type: 'Generic', body: undefined, reference: undefined };
  const implied = fieldOf(body, 'Reference') ? 'Variant' : fieldOf(body, 'Content') ? 'Component' : 'Generic';
  const type = checked(roleType, fieldOf(body, 'Type'), report) ?? implied;
  if (type === 'Component') return { id, type, body, reference: undefined };
  const parameters = fieldOf(body, 'Parameters');
  for (const holder of [parameters, fieldOf(body, 'Modify')]) checked(anyObject, holder, report);
  for (const key of keysOf(parameters)) {
    if (fieldOf(fieldOf(parameters, key), 'Value')) continue;
    const message = `parameter ${quote(key)} has no Value`;
    report.warn(keyOf(parameters!.place, key), 'missing', message, 'Write it as { "Value": … }.');
  }
  const reference = fieldOf(body, 'Reference');
  if (type === 'Variant' && !reference) report.warn(body.place, 'missing', 'has no Reference', 'Name its base there.');
  if (type !== 'Variant' && reference) {
    report.warn(reference.place, 'no-effect', `is ignored, as Type is ${type}`, 'Set Type to "Variant".');
  }
  return { id, type, body, reference: type === 'Variant' ? checked(name, reference, report) : undefined };
}

/** The chain of each role that is a creature. A broken link is reported once, however many roles lead to it. */
export function traceChains(
  roles: ReadonlyMap<string, RoleFile>,
  hasGameAssets: boolean,
  report: ProblemList,
): Chain[] {
  const findTypo = typoFinder(new Set([...roles.keys(), ...GAME_BASES.keys()]));
  const reported = new Set<string>();

  function warn(key: string, file: RoleFile, code: string, message: string, fix: string): void {
    if (!reported.has(key)) report.warn(referenceOf(file), code, message, fix);
    reported.add(key);
  }

  function reportMissing(id: string, files: RoleFile[]): void {
    if (GAME_BASES.has(id) || reported.has(id)) return;
    reported.add(id);
    const place = referenceOf(files.at(-1)!);
    const message = `the base ${quote(id)} is in no pack, so roles made from it have only what they modify`;
    const advice = "the pack that has it, or the game's Assets.zip, before this one.";
    const meant = findTypo(id);
    // A role that is named after its base must not be told to refer to itself.
    if (meant !== undefined && !files.some((file) => file.id === meant)) {
      report.warn(place, 'unknown-base', message, `Did you mean ${quote(meant)}? If not, give ${advice}`);
    } else report[!hasGameAssets && familyOf(id) ? 'note' : 'warn'](place, 'unknown-base', message, `Give ${advice}`);
  }

  function trace(role: RoleFile): Chain {
    const files = [role];
    for (let last = role; last.reference !== undefined; last = files.at(-1)!) {
      const id = last.reference;
      const base = roles.get(id);
      if (!base) {
        reportMissing(id, files);
        return { files, missing: id };
      }
      if (files.includes(base)) {
        const loop = files.slice(files.indexOf(base)).map((file) => file.id);
        const through = loop.length > 1 ? ` (${[...loop, id].join(' → ')})` : '';
        const message = `role ${quote(id)} refers to itself${through}, so it has only what it modifies`;
        warn(loop.toSorted()[0], base, 'cycle', message, 'Name another role in Reference.');
      } else if (base.type === 'Component') {
        warn(id, last, 'bad-base', `${quote(id)} is a Component, so it cannot be a base`, 'Name a role.');
      } else if (files.length > LIMITS.nesting) {
        warn(role.id, role, 'limit', `has more than ${LIMITS.nesting} bases, and the rest are left out`, 'Use fewer.');
      } else {
        files.push(base);
        continue;
      }
      break;
    }
    return { files, missing: undefined };
  }

  return [...roles.values()].filter(isCreature).map(trace);
}

const referenceOf = ({ body }: RoleFile): Value['place'] => fieldOf(body, 'Reference')!.place;

export const isCreature = ({ type }: RoleFile): boolean => type === 'Generic' || type === 'Variant';
