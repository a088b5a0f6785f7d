/** Finds rules that are well formed and yet can spawn nothing in any world. */
import { quote } from '../../../shared/base/text.ts';
import { MOON_PHASES, withinPhases } from '../../../shared/base/time.ts';
import type { BeaconRule, Habitat, MarkerRule, SpawnRules, WorldRule } from '../../../shared/content/rules.ts';
import { isLightPossible } from './light.ts';

export type Obstacle = [field: string, reason: string, fix: string];
type BlockSets = SpawnRules['blockSets'];

/** The message of the warning. */
export function neverFires(id: string, reason: string): string {
  return `rule ${quote(id)} can never spawn: ${reason}`;
}

export function* entryObstacles({ entries }: Pick<MarkerRule, 'entries'>, blockSets: BlockSets): Generator<Obstacle> {
  const drawn = entries.filter((entry) => entry.weight > 0);
  const matchesNothing = (name: string | null): boolean => {
    const set = name === null ? undefined : blockSets.get(name);
    return set !== undefined && ((set.include.length === 0 && !set.isPartial) || set.exclude.includes('*'));
  };
  if (entries.length === 0) yield ['NPCs', 'it has no entries', 'Add a role to spawn.'];
  else if (drawn.length === 0) yield ['NPCs', 'every Weight is 0', 'Give an entry a Weight above 0.'];
  else if (drawn.every((entry) => matchesNothing(entry.blockSet))) {
    yield ['NPCs', 'every entry needs a block set that holds no block', 'Add IncludeBlockTypes to the block set.'];
  }
}

function phasesOf({ moonPhases }: Habitat): number[] {
  return Array.from({ length: MOON_PHASES }, (_, phase) => phase).filter((phase) => withinPhases(moonPhases, phase));
}

function* habitatObstacles(rule: Habitat, blockSets: BlockSets): Generator<Obstacle> {
  yield* entryObstacles(rule, blockSets);
  const { hours, light } = rule;
  if (hours && (hours[0] === hours[1] || (hours[0] === 24 && hours[1] === 0))) {
    yield ['DayTimeRange', 'the range holds no hour', 'For the whole day, write [0, 24].'];
  } else if (isLightPossible(light, null) && !isLightPossible(light, hours)) {
    yield ['LightRanges', 'no place has such light during DayTimeRange', 'Widen the hours or the light.'];
  }
  if (!isLightPossible(light, null)) {
    yield ['LightRanges', 'no place has such light', 'Widen the ranges, and check the dialect.'];
  }
  if (phasesOf(rule).length === 0) {
    yield ['MoonPhaseRange', 'the moon has no such phase', `Use phases 0 to ${MOON_PHASES - 1}.`];
  }
}

export function* worldObstacles(rule: WorldRule, blockSets: BlockSets): Generator<Obstacle> {
  yield* habitatObstacles(rule, blockSets);
  if (rule.environments.length === 0) yield ['Environments', 'it has no environment', 'List those that it fills.'];
  const phases = phasesOf(rule);
  if (phases.length > 0 && phases.every((phase) => rule.moonWeights[phase] === 0)) {
    yield ['MoonPhaseWeightModifiers', 'the factor is 0 in every phase that it allows', 'Raise one above 0.'];
  }
}

export function* beaconObstacles(rule: BeaconRule, blockSets: BlockSets): Generator<Obstacle> {
  yield* habitatObstacles(rule, blockSets);
  if (rule.maxSpawned === 0) yield ['MaxSpawnedNPCs', 'it may have no creatures', 'Use 1 or more.'];
  if (rule.concurrentSpawns[1] === 0) yield ['ConcurrentSpawnsRange', 'a round makes no draws', 'Use [1, 1] or more.'];
  const reach = rule.beaconRadius + rule.spawnRadius;
  if (rule.minPlayerDistance > reach) {
    const reason = `no spot is more than ${reach} from the player who wakes the beacon`;
    yield ['MinDistanceFromPlayer', reason, 'Lower it, or raise SpawnRadius or BeaconRadius.'];
  }
  if (rule.yRange[0] > rule.spawnRadius || rule.yRange[1] < -rule.spawnRadius) {
    yield ['YRange', 'these heights lie beyond SpawnRadius', 'Bring them nearer to 0, or raise SpawnRadius.'];
  }
}
