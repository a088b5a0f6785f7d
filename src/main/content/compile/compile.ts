import { SECONDS_IN_A_DAY, secondsToTicks } from '../../../shared/base/time.ts';
import type { CompiledHabitat, Content, SpawnEntry, Template } from '../../../shared/content/compiled.ts';
import { radiusAgainstMarkers, reachOf } from '../../../shared/content/radii.ts';
import type { Chance, Entry, Habitat, MarkerRule, Range, Wait } from '../../../shared/content/rules.ts';
import { NO_PERCEPTION } from '../../../shared/tables/creatures/codes.ts';
import { problemWith } from '../checks/overrides.ts';
import type { LoadedContent } from '../load/load.ts';
import { DOCS_VACANT_SECONDS } from '../rules/compile.ts';
import { DEFAULT_TEMPLATE } from '../schema/templates.ts';
import type { TerrainNames } from '../terrain/names.ts';
import { compileEffects } from './effects.ts';
import { compileTemplate } from './templates.ts';
import { overridesOf } from './variants.ts';

export const DEFAULT_RESPAWN_SECONDS = DEFAULT_TEMPLATE.respawnTimerMs / 1000;

/** Gives each name an index that it keeps through every reload, since shared memory holds them. */
class Indexes {
  private readonly byName = new Map<string, number>();
  readonly names: string[] = [];

  of(name: string): number {
    if (!this.byName.has(name)) this.byName.set(name, this.names.push(name) - 1);
    return this.byName.get(name)!;
  }

  find(name: string): number {
    return this.byName.get(name) ?? -1;
  }
}

export type Catalogue = Record<'templates' | 'beacons' | 'world' | 'markers' | 'suppression', Indexes>;

export function emptyCatalogue(): Catalogue {
  const [templates, beacons, world, markers, suppression] = Array.from({ length: 5 }, () => new Indexes());
  return { templates, beacons, world, markers, suppression };
}

/** A template that `previous` had and this content lacks stays, for the creatures that are made of it. */
export function compileContent(
  loaded: LoadedContent,
  catalogue: Catalogue,
  names: TerrainNames,
  previous?: Content,
): Content {
  const { options, spawnRules } = loaded;
  const { tickRate, worldSpawns } = options;
  const templateByName = new Map(
    [...spawnRules.groupsByRole.keys()].map((name) => [name, catalogue.templates.of(name)]),
  );
  const templates = catalogue.templates.names.map((name, index) =>
    templateByName.has(name)
      ? compileTemplate(name, loaded, names)
      : recompileVariant(previous!.templates[index], loaded, names),
  );
  const blockSets = new Indexes();
  for (const name of spawnRules.blockSets.keys()) blockSets.of(name);
  names.useBlockSets([...spawnRules.blockSets.values()]);

  const real = (seconds: number): number => secondsToTicks(seconds, tickRate);
  const game = (seconds: number): number => real((seconds * options.clock.daySeconds) / SECONDS_IN_A_DAY);
  const waitTicks = ({ clock, seconds }: Wait): Range =>
    clock === 'real' ? [real(seconds[0]), real(seconds[1])] : [game(seconds[0]), game(seconds[1])];

  function respawnTicksOf({ realtimeRespawnSeconds, afterGameSeconds }: Chance, marker?: MarkerRule): number | null {
    if (marker?.realtimeRespawn) return realtimeRespawnSeconds === null ? null : real(realtimeRespawnSeconds);
    return afterGameSeconds === null ? null : game(afterGameSeconds);
  }

  function compileEntry(entry: Entry, marker?: MarkerRule): SpawnEntry {
    const template = templateByName.get(entry.role)!;
    const { walks, swims, flies } = templates[template].body;
    return {
      template,
      weight: entry.weight,
      flock: entry.flock,
      blockSet: entry.blockSet === null ? -1 : blockSets.of(entry.blockSet),
      fluid: names.numberOf(entry.fluidTag ?? ''),
      inFluid: entry.inFluid,
      modes: entry.modes.filter(({ mode }) => (mode === 'Fly' ? flies : mode === 'Dive' ? swims : walks)),
      eligibleTicks: marker?.delaysFirstSpawn === false ? 0 : game(entry.afterGameSeconds ?? 0),
      respawnTicks: respawnTicksOf(entry, marker) ?? templates[template].respawnTicks,
    };
  }

  const compileHabitat = <Rule extends Habitat>(
    rule: Rule,
    indexes: Indexes,
  ): Omit<Rule, 'entries'> & CompiledHabitat => ({
    ...rule,
    index: indexes.of(rule.id),
    entries: rule.entries.map((entry) => compileEntry(entry)),
    environmentIds: new Set(rule.environments.map((name) => names.numberOf(name))),
  });

  const world = spawnRules.world.map((rule) => compileHabitat(rule, catalogue.world));
  const beacons = spawnRules.beacons.map((rule) => ({
    ...compileHabitat(rule, catalogue.beacons),
    waitTicks: waitTicks(rule.wait),
    firstWaitTicks: waitTicks(rule.firstWait),
    idleTicks: rule.idleDespawnSeconds === null ? null : real(rule.idleDespawnSeconds),
    // An automatic beacon with no creatures goes in any case, or a walking player would leave a trail of them.
    vacantTicks: game(rule.vacantGameSeconds ?? DOCS_VACANT_SECONDS),
  }));
  const markers = spawnRules.markers.map((rule) => ({
    ...rule,
    index: catalogue.markers.of(rule.id),
    entries: rule.entries.map((entry) => compileEntry(entry, rule)),
    blankTicks: rule.blanks.map((blank) => respawnTicksOf(blank, rule) ?? real(DEFAULT_RESPAWN_SECONDS)),
  }));
  const suppression = spawnRules.suppression.map((rule) => ({ ...rule, index: catalogue.suppression.of(rule.id) }));

  return {
    tickRate,
    pollTicks: Math.min(Math.floor(tickRate), NO_PERCEPTION),
    sleepDistance: options.sleepDistance ?? null,
    templates,
    templateByName,
    effects: compileEffects(options),
    beacons: byIndex(beacons),
    world: byIndex(world),
    markers: byIndex(markers),
    suppression: byIndex(suppression),
    worldByEnvironment: byEnvironment(world),
    autoBeaconsByEnvironment: byEnvironment(options.autoBeacons ? beacons : []),
    blockSets: [...spawnRules.blockSets.values()].map(({ name }) => name),
    maxExclusionRadius: markers.reduce((most, rule) => Math.max(most, radiusAgainstMarkers(rule)), 0),
    maxSuppressionReach: suppression.reduce((most, rule) => Math.max(most, reachOf(rule)), 0),
    worldSpawns: {
      intervalTicks: real(worldSpawns.everySeconds),
      minPlayerDistance: worldSpawns.minPlayerDistance,
      nearPlayers: worldSpawns.nearPlayers ?? null,
    },
  };
}

/** A variant follows its template, unless that or something that it names has gone. */
function recompileVariant(old: Template, loaded: LoadedContent, names: TerrainNames): Template {
  const stands = loaded.spawnRules.groupsByRole.has(old.name) && !problemWith(overridesOf(old), loaded);
  return stands ? compileTemplate(old.name, loaded, names, old.overrides) : old;
}

/** Every name that compiling will give a number to. */
export function terrainNamesOf({ spawnRules, options }: LoadedContent): string[] {
  const environments = [...spawnRules.world, ...spawnRules.beacons].flatMap((rule) => rule.environments);
  const entries = [...spawnRules.world, ...spawnRules.beacons, ...spawnRules.markers].flatMap((rule) => rule.entries);
  const avoided = Object.values(options.templates).flatMap(({ avoids }) => avoids);
  return [...environments, ...avoided, ...entries.map((entry) => entry.fluidTag ?? '')];
}

function byIndex<Rule extends { index: number }>(rules: Rule[]): (Rule | undefined)[] {
  const list: (Rule | undefined)[] = [];
  for (const rule of rules) list[rule.index] = rule;
  return Array.from(list);
}

function byEnvironment<Rule extends CompiledHabitat>(rules: Rule[]): Map<number, Rule[]> {
  const lists = new Map<number, Rule[]>();
  for (const rule of rules) {
    for (const environment of rule.environmentIds) {
      if (!lists.has(environment)) lists.set(environment, []);
      lists.get(environment)!.push(rule);
    }
  }
  return lists;
}
