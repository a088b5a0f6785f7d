/** Turns checked rule files into the rules that the simulation reads. */
import { counted, quote } from '../../../shared/base/text.ts';
import { MOON_PHASES } from '../../../shared/base/time.ts';
import type {
  BeaconRule,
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
import type { EntryCompiler } from './entries.ts';
import type { Groups } from './groups.ts';
import { compileLight } from './light.ts';

export interface CompileContext {
  entries: EntryCompiler;
  groups: Groups;
  /** The id if there is such a suppression rule, else null. */
  findSuppression: (id: string, place: FieldLocation) => string | null;
  conditions: ReadonlySet<string>;
  report: ProblemList;
}

export function compileBeacon(rule: Definition<BeaconFile>, context: CompileContext): BeaconRule {
  const { value } = rule;
  const wait = waitOf(rule, context.report);
  const first = value.InitialSpawnDelayRange;
  const suppression = value.SpawnSuppression;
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
    idleDespawnSeconds: value.NPCIdleDespawnTime ?? null,
    vacantGameSeconds: secondsOf(value.BeaconVacantDespawnGameTime),
    overrideSuppressors: value.OverrideSpawnSuppressors,
    suppression: suppression === undefined ? null : context.findSuppression(suppression, rule.at('SpawnSuppression')),
  };
}

/** The two ranges are one setting, so a rule's own beats the other one of its parent's. */
function waitOf({ value, at, distanceTo }: Definition<BeaconFile>, report: ProblemList): Wait {
  const game = value.SpawnAfterGameTimeRange;
  const [toGame, toReal] = [distanceTo('SpawnAfterGameTimeRange'), distanceTo('SpawnAfterRealTimeRange')];
  if (!game || toReal < toGame) return toWait('real', value.SpawnAfterRealTimeRange);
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
  const { MoonPhaseWeightModifiers: factors, Despawn: despawn } = rule.value;
  if (factors.length !== MOON_PHASES) {
    const outcome = factors.length < MOON_PHASES ? 'the other phases get 0' : 'the rest are ignored';
    const message = `has ${counted(factors.length, 'factor')} for ${MOON_PHASES} moon phases, so ${outcome}`;
    context.report.warn(rule.at('MoonPhaseWeightModifiers'), 'moon-phases', message, 'Give one for each phase.');
  }
  return {
    ...compileHabitat(rule, context),
    moonWeights: Array.from({ length: MOON_PHASES }, (_, phase) => factors[phase] ?? 0),
    despawn: despawn?.DayTimeRange || despawn?.MoonPhaseRange ? toTimeWindow(despawn) : null,
  };
}

function compileHabitat(rule: Definition<BeaconFile | WorldRuleFile>, context: CompileContext): Habitat {
  return {
    id: rule.id,
    environments: [...new Set(rule.value.Environments)],
    ...toTimeWindow(rule.value),
    light: compileLight(rule, rule.dialectOf('LightRanges'), context.report),
    conditions: conditionsOf(rule, context),
    entries: context.entries.compile(rule, 'Id'),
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
  for (const [index, entry] of value.NPCs.entries()) {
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
  if (value.SuppressedGroups.length === 0 && !rule.isParent) {
    report.warn(
      at('SuppressedGroups'),
      'no-effect',
      'is empty, so the rule blocks nothing',
      'List the groups to block.',
    );
  }
  value.SuppressedGroups.forEach((group, index) => groups.warnIfUnknown(group, at('SuppressedGroups', index)));
  return {
    id,
    radius: value.SuppressionRadius,
    groups: [...new Set(value.SuppressedGroups)],
    suppressMarkers: value.SuppressSpawnMarkers,
  };
}
