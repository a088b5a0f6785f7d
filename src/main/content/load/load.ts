import { join, sep } from 'node:path';
import type { SpawnRules } from '../../../shared/content/rules.ts';
import type { UserCode } from '../../../shared/scripting/user-code.ts';
import { checkLootAndPoints } from '../checks/overrides.ts';
import { checkPlaced, checkWaypoints } from '../checks/placed.ts';
import { loadScripts, toModuleUrl } from '../checks/scripts.ts';
import { checkSizes } from '../checks/sizes.ts';
import { checkEffects, checkLeashes, checkTemplates } from '../checks/templates.ts';
import { checkTerrainNames } from '../checks/terrain-names.ts';
import { inlineDialect, isGameAssets, type PackReading } from '../packs/dialects.ts';
import { readPacks } from '../packs/packs.ts';
import { type FieldLocation, type SourceText, within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { ContentError, type Problem } from '../problems/problem.ts';
import { addRoles } from '../roles/add-roles.ts';
import type { RoleReport } from '../roles/reading.ts';
import { roleCheck } from '../roles/role-names.ts';
import { addGameSwimmers } from '../rules/game-swimmers.ts';
import { compileSpawnRules, defineAll } from '../rules/spawn-rules.ts';
import { RULE_KINDS } from '../schema/assets.ts';
import { isFields } from '../schema/introspect.ts';
import { filesOf } from '../schema/mesh.ts';
import type { Options } from '../schema/options.ts';
import { asPacks, keepAsWritten, type WrittenAssets } from './as-written.ts';
import { readOptions } from './read-options.ts';

/** The world file that some options came from, and the problems met in reading it. */
export interface Origin {
  source: SourceText;
  errors: readonly Problem[];
  warnings: readonly Problem[];
}

export interface LoadedContent {
  /** Its maps by name, such as `templates`, have no prototype. */
  options: Options;
  spawnRules: SpawnRules;
  code: UserCode;
  scriptUrls: string[];
  warnings: Problem[];
  roleReports: RoleReport[];
  /** What is right in the game, and is read otherwise here. */
  notes: Problem[];
  packs: PackReading[];
  /** Where `terrain.mesh` was written, for the problems that only a bake finds. */
  meshPlace?: FieldLocation;
  /** The level's file and its baked one, which no save may replace. */
  meshFiles?: string[];
  /** With `restore`: make an exact copy of the saved world, as a replay needs, and reconcile nothing. */
  exactRestore?: boolean;
}

export interface Examined extends LoadedContent {
  /** How many spawn rules were found, with or without errors. */
  rules: number;
  errors: Problem[];
}

/** Checks the options and reads their rules. Throws one ContentError that holds every error. */
export async function loadContent(options: unknown, origin?: Origin, assets?: WrittenAssets): Promise<LoadedContent> {
  return orThrow(await examineContent(options, origin, assets));
}

export function orThrow({ rules: _rules, errors, ...content }: Examined): LoadedContent {
  if (errors.length > 0) throw new ContentError(errors, content.warnings);
  return content;
}

/**
 * `loadContent`, without throwing. Where there are errors, the options and rules are only the parts that were sound.
 * `assets` replaces all packs and inline rules.
 */
export async function examineContent(given: unknown, origin?: Origin, assets?: WrittenAssets): Promise<Examined> {
  const report = new ProblemList(origin?.errors, origin?.warnings);
  const top: FieldLocation = { source: origin?.source ?? { file: null }, path: [] };
  const own = readOptions(given === undefined ? {} : given, top, report);
  const packs = assets ? asPacks(assets, top) : await readPacks(own, top, report);
  const library = defineAll(packs, inlineDialect(own), report);
  const withRoles = addRoles(own, given, packs, library.groups, report);
  const { options } = withRoles;
  addGameSwimmers(options, library, report);
  const checkRole = roleCheck(withRoles, packs.hasGameAssets, report);
  const scriptUrls = options.scripts.map(toModuleUrl);
  const code = await loadScripts(scriptUrls, options, top, report);
  const spawnRules = compileSpawnRules(library, options, checkRole, code, top, report);

  keepAsWritten(given, options, library, spawnRules);

  const roles = spawnRules.groupsByRole;
  checkTemplates(own, code, spawnRules, top, report);
  checkEffects(options, top, report);
  checkLootAndPoints({ options, code }, top, report);
  checkLeashes(options, Object.keys(own.templates), top, report);
  checkWaypoints(options, roles, top, report);
  if (options.terrain) checkTerrainNames(options.terrain, spawnRules, top, report);
  checkSizes(options, roles.size, top, report);
  if (isFields(given)) checkPlaced(given, { roles, library: packs.complete ? library : null }, top, report);

  // Nobody can mend the game's own files.
  const bases = packs.readings.slice(0, -1).flatMap(({ path }) => (isGameAssets(path) ? join(path, sep) : []));
  const isOwn = ({ file }: Pick<Problem, 'file'>): boolean => !bases.some((base) => file?.startsWith(base));
  return {
    options,
    spawnRules,
    code,
    scriptUrls,
    roleReports: withRoles.roleReports.filter(isOwn),
    packs: packs.readings,
    rules: RULE_KINDS.reduce((sum, kind) => sum + library[kind].ids.size, 0),
    ...(options.terrain?.mesh && {
      meshPlace: within(top, 'terrain', 'mesh'),
      meshFiles: filesOf(options.terrain.mesh),
    }),
    errors: report.errors(),
    warnings: report.warnings().filter(isOwn),
    notes: report.notes().filter(isOwn),
  };
}
