/** Finds what Teeming can read, and the game would refuse to load. */
import type { FieldPath } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import type { AssetFile, RULE_KINDS } from '../schema/assets.ts';
import type { Fields } from '../schema/introspect.ts';
import type { BeaconFile, EntryFile, MarkerFile, SuppressionFile, WorldRuleFile } from '../schema/rules.ts';
import type { Definition, Definitions } from './definitions.ts';

type Rejection = [path: FieldPath, fault: string, fix: string];

const MOST_MOON_FACTOR = 2;

export function warnOfRejections(
  library: { [Kind in (typeof RULE_KINDS)[number]]: Definitions<AssetFile<Kind>> },
  report: ProblemList,
): void {
  function check<File>(rules: Definition<File>[], find: (rule: Definition<File>) => Iterable<Rejection>): void {
    for (const rule of rules) {
      for (const [path, fault, fix] of rule.dialect === 'game' ? find(rule) : []) {
        report.warn(rule.at(...path), 'game-rejects', `${fault}, so the game would reject the file`, fix);
      }
    }
  }
  check(library.beacons.valid, beaconRejections);
  check(library.world.valid, worldRejections);
  check(library.markers.valid, markerRejections);
  check<SuppressionFile>(library.suppression.valid, ({ written }) => zeroes(written, ['SuppressionRadius']));
}

function* zeroes(written: Fields, keys: string[]): Generator<Rejection> {
  for (const key of keys) if (written[key] === 0) yield [[key], 'is 0', 'Make it more than 0.'];
}

function* entryRejections(rule: Definition<{ NPCs: EntryFile[] }>): Generator<Rejection> {
  if (rule.value.NPCs.length === 0 && rule.missingParent === null) yield [['NPCs'], 'is empty', 'Add an entry.'];
  for (const [index, entry] of (rule.written.NPCs as Fields[]).entries()) {
    const at = (key: string): FieldPath => ['NPCs', index, key];
    if (entry.Weight === undefined) yield [at('Weight'), 'is missing', 'Add "Weight": 1, or the share it should have.'];
    if (entry.Weight === 0) yield [at('Weight'), 'is 0', 'Make it more than 0, or remove the entry.'];
  }
}

function* habitatRejections(rule: Definition<BeaconFile | WorldRuleFile>): Generator<Rejection> {
  yield* entryRejections(rule);
  const { Environments, NPCs } = rule.value;
  if (new Set(Environments).size < Environments.length) yield [['Environments'], 'has a repeat', 'List each once.'];
  for (const [index, { Id, MovementModes }] of NPCs.entries()) {
    if (Id === undefined) yield [['NPCs', index, 'Name'], 'stands where Id should', 'Write "Id" for "Name".'];
    const weights = Object.values(MovementModes ?? {}).filter((weight) => weight !== undefined);
    if (weights.length === 0 || weights.some((weight) => weight > 0)) continue;
    yield [['NPCs', index, 'MovementModes'], 'gives no mode a chance', 'Make one weight more than 0.'];
  }
}

function* beaconRejections(rule: Definition<BeaconFile>): Generator<Rejection> {
  const { YRange, InitialSpawnDelayRange } = rule.value;
  yield* habitatRejections(rule);
  yield* zeroes(rule.written, [
    'MinDistanceFromPlayer',
    'TargetDistanceFromPlayer',
    'MaxSpawnedNPCs',
    'NPCIdleDespawnTime',
    'BeaconRadius',
    'SpawnRadius',
  ]);
  if (!YRange.every(Number.isInteger)) yield [['YRange'], 'has a fraction', 'Use whole blocks.'];
  if (typeof InitialSpawnDelayRange?.[0] === 'string') {
    yield [['InitialSpawnDelayRange'], 'holds durations', 'Give it in real seconds, such as [5, 10].'];
  }
}

function* worldRejections(rule: Definition<WorldRuleFile>): Generator<Rejection> {
  yield* habitatRejections(rule);
  if (rule.value.Environments.length === 0 && rule.missingParent === null) {
    yield [['Environments'], 'is empty', 'List those that it fills.'];
  }
  for (const [index, factor] of rule.value.MoonPhaseWeightModifiers.entries()) {
    if (factor <= MOST_MOON_FACTOR) continue;
    yield [['MoonPhaseWeightModifiers', index], `is above ${MOST_MOON_FACTOR}`, `Use 0 to ${MOST_MOON_FACTOR}.`];
  }
}

function* markerRejections(rule: Definition<MarkerFile>): Generator<Rejection> {
  const { NPCs, RealtimeRespawn } = rule.value;
  yield* entryRejections(rule);
  yield* zeroes(rule.written, ['MaxDropHeight', 'DeactivationDistance', 'DeactivationTime']);
  // A parent that is not here may choose either clock.
  const isSettled = rule.missingParent === null || rule.written.RealtimeRespawn !== undefined;
  for (const [index, { RealtimeRespawnTime: real, SpawnAfterGameTime: game }] of NPCs.entries()) {
    if (isSettled ? (RealtimeRespawn ? real : game) : real || game) continue;
    const [key, example] = RealtimeRespawn ? ['RealtimeRespawnTime', '300'] : ['SpawnAfterGameTime', '"PT1H"'];
    const fault = RealtimeRespawn && real === 0 ? 'is 0' : `is missing while RealtimeRespawn is ${RealtimeRespawn}`;
    yield [['NPCs', index, key], fault, `Give a time to respawn, such as "${key}": ${example}.`];
  }
}
