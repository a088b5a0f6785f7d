/** Adds the packs' roles to the templates, and their drop lists to the loot tables. */
import { quote } from '../../../shared/base/text.ts';
import type { Packs } from '../packs/packs.ts';
import type { FieldLocation } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { typoFinder } from '../problems/suggest.ts';
import type { Definitions } from '../rules/definitions.ts';
import { Groups } from '../rules/groups.ts';
import type { AssetFile } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';
import type { RoleType } from '../schema/roles.ts';
import { type Overrides, type TemplateOptions, templateSchema } from '../schema/templates.ts';
import { readAttitudes } from './attitudes.ts';
import { isCreature, readRoleFile, traceChains } from './chains.ts';
import { DropLists } from './drop-lists.ts';
import type { RoleReport } from './reading.ts';
import { readRole, type RoleContext } from './role.ts';

export interface WithRoles {
  options: Options;
  roleReports: RoleReport[];
  /** The type of each role file that is no creature. */
  bases: ReadonlyMap<string, RoleType>;
}

/** `given` is what `own` was read from, and tells a field that the user wrote from a default. */
export function addRoles(
  own: Options,
  given: unknown,
  { written, hasGameAssets }: Packs,
  groupFiles: Definitions<AssetFile<'groups'>>,
  report: ProblemList,
): WithRoles {
  if (written.roles.size + written.attitudes.size + written.drops.size === 0)
    return { options: own, roleReports: [], bases: new Map() };
  const lenient = new Lenient(report);
  const files = new Map([...written.roles].map(([id, file]) => [id, readRoleFile(id, file, lenient)]));
  const attitudes = readAttitudes(written.attitudes, lenient);
  const drops = new DropLists(written.drops, own.lootTables, typoWarner('drop list', written.drops.keys(), report));
  const onMissingSides = typoWarner('attitude group', attitudes.keys(), report);
  // Groups are sorted again, and their faults reported, once the templates are whole.
  const ids = new Set([...files.keys(), ...Object.keys(own.templates)]);
  const groups = new Groups(groupFiles, own, ids, new ProblemList()).byRole({ source: { file: null }, path: [] });
  const context: RoleContext = {
    findSides: (id, namedAt) => {
      if (!attitudes.has(id)) onMissingSides(id, namedAt);
      return attitudes.get(id);
    },
    findDrops: (id, namedAt) => drops.find(id, namedAt, report),
    groupsOf: (role) => groups.get(role)!,
    report: lenient,
  };

  const templates = Object.assign(Object.create(null), own.templates) as Options['templates'];
  const roleReports = traceChains(files, hasGameAssets, lenient).map((chain): RoleReport => {
    const role = readRole(chain, context);
    const { name } = role.report;
    const overrides = writtenFields(own.templates[name], given, name);
    const template = { ...templateSchema.parse(role.fields), ...overrides };
    templates[name] = { ...template, groups: [...new Set([...template.groups, ...role.groups])] };
    return { ...role.report, overridden: Object.keys(overrides) };
  });
  // A list that no creature drops, such as a block's, does not keep a world from starting.
  for (const [id, file] of written.drops) if (file) drops.find(id, file.place, lenient);
  const bases = new Map([...files.values()].flatMap((file) => (isCreature(file) ? [] : [[file.id, file.type]])));
  return {
    options: { ...own, templates, lootTables: Object.assign(drops.tables, own.lootTables) },
    roleReports,
    bases,
  };
}

function writtenFields(template: TemplateOptions | undefined, given: unknown, name: string): Overrides {
  const written = template && ((given as Fields).templates as Fields)[name];
  if (!isFields(written)) return {};
  return Object.fromEntries(Object.entries(template!).filter(([key]) => written[key] !== undefined));
}

/** A name that no pack has is most often the game's own, so only a likely typo draws a warning. */
function typoWarner(
  noun: string,
  known: Iterable<string>,
  report: ProblemList,
): (id: string, namedAt: FieldLocation) => void {
  const findTypo = typoFinder(known);
  return (id, namedAt) => {
    const meant = findTypo(id);
    if (meant === undefined) return;
    const code = `unknown-${noun.replace(' ', '-')}`;
    report.warn(namedAt, code, `${noun} ${quote(id)} is in no pack`, `Did you mean ${quote(meant)}?`);
  };
}

/** Passes errors on as warnings, so that one faulty role does not stop the rest. */
class Lenient extends ProblemList {
  constructor(report: ProblemList) {
    super();
    this.error = this.warn = report.warn.bind(report);
    this.note = report.note.bind(report);
  }
}
