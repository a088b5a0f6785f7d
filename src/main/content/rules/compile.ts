/** Turns checked rule files into the rules that the simulation reads. */
import { counted, quote } from '../../../shared/base/text.ts';
import { MOON_PHASES } from '../../../shared/base/time.ts';
import type {
  BeaconRule,
  Dialect,
  Habitat,
  MarkerRule,
  SuppressionRule,
  TimeWindow,
  Wait,
  WorldRule,
} from '../../../shared/content/rules.ts';
import type { FieldLocation } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import { secondsOf } from '../schema/rule-fields.ts';
import type { BeaconFile, MarkerFile, SuppressionFile, WorldRuleFile } from '../schema/rules.ts';
import type { Definition } from './definitions.ts';
import { type EntryCompiler, toChance } from './entries.ts';
import type { Groups } from './groups.ts';
import { compileLight } from './light.ts';

export interface CompileContext {
  entries: EntryCompiler;
  groups: Groups;
  /** The id if there is such a suppression rule, else null. */
  findSuppression: (id: string, place: FieldLocation, dialect: Dialect) => string | null;
  conditions: ReadonlySet<string>;
  report: ProblemList;
}

const DEFAULT_WAIT_SECONDS = [5, 10] as const;
const GAME_IDLE_SECONDS = 10;
export const DOCS_VACANT_SECONDS = 900;

export function compileBeacon(rule: Definition<BeaconFile>, context: CompileContext): BeaconRule {
  const { value } = rule;
  const wait = waitOf(rule, context.report);
  const first = value.InitialSpawnDelayRange;
  const { SpawnSuppression: suppression, BeaconVacantDespawnGameTime: vacant } = value;
  const vacatesAsGame = rule.dialectOf('BeaconVacantDespawnGameTime') === 'game';
  return {
    ...compileHabitat(rule, context),
    beaconRadius: value.BeaconRadius,
    spawnRadius: value.SpawnRadius,
    yRange: value.YRange,
    minPlayerDistance: value.MinDistanceFromPlayer,
    targetPlayerDistance: value.TargetDistanceFromPlayer,
    maxSpawned: value.MaxSpawnedNPCs,
    concurrentSpawns: value.ConcurrentSpawnsRange,
    wait,
    firstWait: first ? toWait(typeof first[0] === 'number' ? 'real' : wait.clock, first) : wait,
    idleDespawnSeconds: idleSecondsOf(rule, context.report),
    vacancyRadius: vacatesAsGame ? value.SpawnRadius : value.BeaconRadius,
    vacantGameSeconds: vacant === undefined ? (vacatesAsGame ? null : DOCS_VACANT_SECONDS) : secondsOf(vacant),
    overrideSuppressors: value.OverrideSpawnSuppressors,
    suppression:
      suppression === undefined
        ? null
        : context.findSuppression(suppression, rule.at('SpawnSuppression'), rule.dialect),
  };
}

function idleSecondsOf({ value, at, dialectOf }: Definition<BeaconFile>, report: ProblemList): number | null {
  const { NPCIdleDespawnTime: seconds, NPCSpawnState: state } = value;
  if (dialectOf('NPCIdleDespawnTime') === 'docs') return seconds ?? null;
  if (state !== undefined) {
    report.note(at('NPCSpawnState'), 'assumed', 'turns NPCIdleDespawnTime on, but creatures start idle here');
    return seconds ?? GAME_IDLE_SECONDS;
  }
  if (seconds !== undefined) {
    report.note(at('NPCIdleDespawnTime'), 'no-effect', 'does nothing without NPCSpawnState, here as in the game');
  }
  return null;
}

/** The two ranges are one setting, so a rule's own beats the other one of its parent's. */
function waitOf({ value, at, distanceTo, dialect }: Definition<BeaconFile>, report: ProblemList): Wait {
  const { SpawnAfterGameTimeRange: game, SpawnAfterRealTimeRange: real } = value;
  const [toGame, toReal] = [distanceTo('SpawnAfterGameTimeRange'), distanceTo('SpawnAfterRealTimeRange')];
  if (real && toReal < toGame) return toWait('real', real);
  if (!game) return { clock: dialect === 'game' ? 'game' : 'real', seconds: DEFAULT_WAIT_SECONDS };
  if (toReal === toGame) {
    const message = 'is ignored, as SpawnAfterGameTimeRange is given too';
    report.warn(at('SpawnAfterRealTimeRange'), 'no-effect', message, 'Keep only one.');
  }
  return toWait('game', game);
}

function toWait(clock: Wait['clock'], [min, max]: [number | string, number | string]): Wait {
  return { clock, seconds: [secondsOf(min), secondsOf(max)] };
}

export function compileWorldRule(rule: Definition<WorldRuleFile>, context: CompileContext): WorldRule {
  const factors = rule.value.MoonPhaseWeightModifiers;
  if (factors.length !== MOON_PHASES) {
    const outcome = factors.length < MOON_PHASES ? 'the other phases get 0' : 'the rest are ignored';
    const message = `has ${counted(factors.length, 'factor')} for ${MOON_PHASES} moon phases, so ${outcome}`;
    context.report.warn(rule.at('MoonPhaseWeightModifiers'), 'moon-phases', message, 'Give one for each phase.');
  }
  return {
    ...compileHabitat(rule, context),
    moonWeights: Array.from({ length: MOON_PHASES }, (_, phase) => factors[phase] ?? 0),
  };
}

function compileHabitat(rule: Definition<BeaconFile | WorldRuleFile>, context: CompileContext): Habitat {
  const despawn = rule.value.Despawn;
  return {
    id: rule.id,
    environments: [...new Set(rule.value.Environments)],
    ...toTimeWindow(rule.value),
    light: compileLight(rule, rule.dialectOf('LightRanges'), context.report),
    conditions: conditionsOf(rule, context),
    entries: context.entries.compile(rule, 'Id'),
    despawn: despawn?.DayTimeRange || despawn?.MoonPhaseRange ? toTimeWindow(despawn) : null,
  };
}

function conditionsOf(rule: Definition<{ Conditions: string[] }>, { conditions, report }: CompileContext): string[] {
  rule.value.Conditions.forEach((name, index) => {
    if (conditions.has(name)) return;
    const fix = didYouMean(name, conditions) ?? 'Export it from a module that the scripts option lists.';
    report.error(rule.at('Conditions', index), 'unknown-condition', `unknown spawn condition ${quote(name)}`, fix);
  });
  return rule.value.Conditions;
}

function toTimeWindow({ DayTimeRange, MoonPhaseRange }: NonNullable<WorldRuleFile['Despawn']>): TimeWindow {
  return { hours: DayTimeRange ?? null, moonPhases: MoonPhaseRange ?? null };
}

export function compileMarker(rule: Definition<MarkerFile>, context: CompileContext): MarkerRule {
  const { entries, report } = context;
  const { value } = rule;
  // The game rejects such an entry, which is a warning of its own.
  for (const [index, entry] of rule.dialect === 'docs' ? value.NPCs.entries() : []) {
    const [used, unused] = value.RealtimeRespawn
      ? (['RealtimeRespawnTime', 'SpawnAfterGameTime'] as const)
      : (['SpawnAfterGameTime', 'RealtimeRespawnTime'] as const);
    if (rule.isParent || entry[used] !== undefined || entry[unused] === undefined) continue;
    const message = `does not time the respawn while RealtimeRespawn is ${value.RealtimeRespawn}; the template does`;
    const fix = `Set RealtimeRespawn to ${!value.RealtimeRespawn}, or add ${used}.`;
    report.warn(rule.at('NPCs', index, unused), 'no-effect', message, fix);
  }
  return {
    id: rule.id,
    conditions: conditionsOf(rule, context),
    entries: entries.compile(rule, 'Name'),
    blanks: value.NPCs.filter(({ Id, Name }) => (Id ?? Name) === undefined).map(toChance),
    exclusionRadius: value.ExclusionRadius,
    excludedBy: rule.dialectOf('ExclusionRadius') === 'game' ? 'players' : 'markers',
    delaysFirstSpawn: rule.dialectOf('NPCs') === 'docs',
    realtimeRespawn: value.RealtimeRespawn,
    maxDropHeight: value.MaxDropHeight,
    deactivationDistance: value.DeactivationDistance,
    manual: value.ManualTrigger,
  };
}

export function compileSuppression(
  rule: Definition<SuppressionFile>,
  { groups, report }: CompileContext,
): SuppressionRule {
  const { id, value, at } = rule;
  const blocksAll = value.SuppressedGroups.length === 0 && rule.dialectOf('SuppressedGroups') === 'game';
  if (value.SuppressedGroups.length === 0 && !blocksAll && !rule.isParent) {
    report.warn(
      at('SuppressedGroups'),
      'no-effect',
      'is empty, so the rule blocks nothing',
      'List the groups to block.',
    );
  }
  value.SuppressedGroups.forEach((group, index) =>
    groups.warnIfUnknown(group, at('SuppressedGroups', index), rule.dialect),
  );
  return {
    id,
    radius: value.SuppressionRadius,
    covers: rule.dialectOf('SuppressionRadius') === 'game' ? 'chunks' : 'sphere',
    groups: blocksAll ? null : [...new Set(value.SuppressedGroups)],
    suppressMarkers: value.SuppressSpawnMarkers,
  };
}
