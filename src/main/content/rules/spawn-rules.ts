import { byCodeUnit } from '../../../shared/base/order.ts';
import { quote } from '../../../shared/base/text.ts';
import type { Dialect, SpawnRules } from '../../../shared/content/rules.ts';
import type { UserCode } from '../../../shared/scripting/user-code.ts';
import type { Packs } from '../packs/packs.ts';
import type { FieldLocation } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import { type AssetFile, type AssetKind, perKind } from '../schema/assets.ts';
import { isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';
import { compileBeacon, type CompileContext, compileMarker, compileSuppression, compileWorldRule } from './compile.ts';
import { define, type Definition, type Definitions } from './definitions.ts';
import { entryCompiler, type RoleCheck } from './entries.ts';
import { GAME_SUPPRESSION, GIVE_ASSETS } from './game-names.ts';
import { warnOfRejections } from './game-rejects.ts';
import { Groups } from './groups.ts';
import { beaconObstacles, entryObstacles, neverFires, type Obstacle, worldObstacles } from './never-fires.ts';

export type Library = { [Kind in AssetKind]: Definitions<AssetFile<Kind>> };

export function defineAll(packs: Packs, inline: Dialect, report: ProblemList): Library {
  return perKind((kind) =>
    define(kind, packs.written[kind], { inline, hasGameAssets: packs.hasGameAssets }, report),
  ) as Library;
}

/** Every template, and every role that a rule names. A faulty rule counts, so that its fault is the only one. */
function listRoles(library: Library, options: Options): Set<string> {
  const roles = new Set(Object.keys(options.templates));
  for (const kind of ['beacons', 'world', 'markers'] as const) {
    for (const { NPCs } of library[kind].fields) {
      for (const entry of Array.isArray(NPCs) ? NPCs.filter(isFields) : []) {
        const role = kind === 'markers' ? (entry.Name ?? entry.Id) : (entry.Id ?? entry.Name);
        if (typeof role === 'string') roles.add(role);
      }
    }
  }
  return roles;
}

export function compileSpawnRules(
  library: Library,
  options: Options,
  checkRole: RoleCheck,
  code: UserCode,
  top: FieldLocation,
  report: ProblemList,
): SpawnRules {
  const groups = new Groups(library.groups, options, listRoles(library, options), report);
  const entries = entryCompiler(options, checkRole, library.flocks, library.blockSets, report);
  const findSuppression = suppressionFinder(library.suppression.ids, report);
  const conditions = new Set(code.names('condition'));
  const context: CompileContext = { entries, groups, findSuppression, conditions, report };

  function compileAll<File, Rule>(
    files: Definitions<File>,
    compile: (file: Definition<File>, context: CompileContext) => Rule,
    obstacles: (rule: Rule, blockSets: SpawnRules['blockSets']) => Iterable<Obstacle>,
  ): Rule[] {
    return files.valid.map((file) => {
      const rule = compile(file, context);
      // A base for other rules need not spawn anything itself.
      for (const [field, reason, fix] of file.isParent ? [] : obstacles(rule, entries.blockSets)) {
        if (file.missingParent === null) report.warn(file.at(field), 'never-fires', neverFires(file.id, reason), fix);
        else {
          const message = neverFires(file.id, `without its parent ${quote(file.missingParent)}, ${reason}`);
          report.note(file.at(field), 'never-fires', message, GIVE_ASSETS);
        }
      }
      return rule;
    });
  }

  warnOfRejections(library, report);
  return {
    beacons: compileAll(library.beacons, compileBeacon, beaconObstacles),
    world: compileAll(library.world, compileWorldRule, worldObstacles),
    markers: compileAll(library.markers, compileMarker, entryObstacles),
    suppression: compileAll(library.suppression, compileSuppression, () => []),
    groupsByRole: groups.byRole(top),
    blockSets: new Map([...entries.blockSets].toSorted(([a], [b]) => byCodeUnit(a, b))),
  };
}

function suppressionFinder(ids: ReadonlySet<string>, report: ProblemList): CompileContext['findSuppression'] {
  const suggest = suggester(ids);
  return (id, place, dialect) => {
    if (ids.has(id)) return id;
    const message = `suppression rule ${quote(id)} is not defined, so the beacon suppresses nothing`;
    if (dialect === 'game' && GAME_SUPPRESSION.has(id)) report.note(place, 'game-suppression', message, GIVE_ASSETS);
    else report.warn(place, 'unknown-suppression', message, suggest(id, 'Add it to Server/NPC/Spawn/Suppression.'));
    return null;
  };
}
