import { byCodeUnit } from '../../../../shared/base/order.ts';
import { neverFires } from '../../../content/rules/never-fires.ts';
import type { Stats, World, WorldEvent } from '../../../world/api.ts';
import type { Scenario } from '../scenario.ts';
import { hasEntries } from '../showcase/plots.ts';
import type { SourceCount, SpawnKind, Tally } from './tally.ts';

export interface SilentRule {
  rule: string;
  kind: SpawnKind;
  /** The gate that refused it most, and how often; null if it was never tried. */
  gate: string | null;
  refusals: number;
  /** Why no world could ever spawn it, if that is so. */
  impossible: string | null;
}

/** What `--json` prints. Only `tickMs`, `seconds` and `threads` differ between two runs of one world. */
export interface Summary {
  /** Those of this run, and the number of its last. They differ after `--load`. */
  ticks: number;
  lastTick: number;
  hash: string;
  alive: number;
  spawned: number;
  killed: number;
  respawned: number;
  fights: number;
  attacks: number;
  /** Tries that a suppressor stopped. */
  suppressed: number;
  players: { count: number; deaths: number; respawns: number; experience: number; levelUps: number; topLevel: number };
  sources: (Omit<SourceCount, 'templates'> & { templates: Record<string, number> })[];
  neverSpawned: SilentRule[];
  blockedSpawnPoints: string[];
  faults: { fault: string; count: number }[];
  refusedInputs: { input: string; count: number }[];
  warnings: number;
  /** For a folder: what was arranged so that its rules could spawn. */
  generated: string[];
  /** For a pack: the ground that was made for each rule. The game's own world may have none like it. */
  ground: { rule: string; kind: string; assumed: string }[];
  interrupted: boolean;
  tickRate: number;
  threads: number;
  seconds: number;
  tickMs: { p50: number; p99: number; max: number };
}

const KINDS: SpawnKind[] = ['point', 'marker', 'beacon', 'world', 'summon', 'host'];

export function summarize(
  world: World,
  tally: Tally,
  scenario: Scenario,
  run: { seconds: number; interrupted: boolean; generated?: string[] },
): Summary {
  const stats = world.stats();
  const { tickTimes } = tally;
  const seen = (type: WorldEvent['type']): number => tally.events.get(type) ?? 0;
  const ms = (microseconds: number): number => Math.min(microseconds, tickTimes.max) / 1000;
  const sources = [...tally.sources.values()]
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || byCodeUnit(a.name ?? '', b.name ?? ''))
    .map((source) => ({ ...source, templates: Object.fromEntries(source.templates) }));
  return {
    ticks: tally.ticks,
    lastTick: stats.ticks,
    hash: world.hash(),
    alive: stats.alive,
    spawned: tally.spawned,
    killed: tally.killed,
    respawned: sources.reduce((sum, { respawned }) => sum + respawned, 0),
    fights: tally.fights,
    attacks: seen('attack'),
    suppressed: Object.values(stats.refusals).reduce((sum, { suppression = 0 }) => sum + suppression, 0),
    players: {
      count: stats.players,
      deaths: seen('playerDied'),
      respawns: seen('playerSpawned'),
      experience: tally.experience,
      levelUps: seen('levelUp'),
      topLevel: world.players().reduce((top, { level }) => Math.max(top, level), 0),
    },
    sources,
    // After a load, a rule that was never tried may just have its creatures already.
    neverSpawned: silentRules(scenario, tally, stats).filter(
      ({ gate, impossible }) => tally.ticks === stats.ticks || (gate ?? impossible) !== null,
    ),
    blockedSpawnPoints: stats.blockedSpawnPoints,
    faults: Array.from(tally.faults, ([fault, count]) => ({ fault, count })),
    // A generated world triggers its markers blindly, so those refusals say nothing.
    refusedInputs: run.generated ? [] : Array.from(tally.refusedInputs, ([input, count]) => ({ input, count })),
    warnings: world.warnings.length,
    generated: run.generated ?? [],
    ground: (scenario.generated?.plots ?? [])
      .flatMap(({ rule, kind, assumed }) => (assumed === undefined ? [] : { rule, kind, assumed }))
      .sort((a, b) => byCodeUnit(a.kind, b.kind) || byCodeUnit(a.rule, b.rule)),
    interrupted: run.interrupted,
    tickRate: scenario.content.options.tickRate,
    threads: stats.threads,
    seconds: Math.round(run.seconds * 1000) / 1000,
    tickMs: { p50: ms(tickTimes.percentile(50)), p99: ms(tickTimes.percentile(99)), max: ms(tickTimes.max) },
  };
}

function silentRules({ content, generated }: Scenario, tally: Tally, stats: Stats): SilentRule[] {
  const spawnRules = generated?.rules ?? content.spawnRules;
  const spawned = new Set(Array.from(tally.sources.values(), ({ kind, name }) => `${kind} ${name}`));
  const refused = new Map(Object.entries(stats.refusals));
  const hopeless = [...content.warnings, ...content.notes].filter(({ code }) => code === 'never-fires');
  const byKind = { marker: spawnRules.markers, beacon: spawnRules.beacons, world: spawnRules.world };
  return (['marker', 'beacon', 'world'] as const).flatMap((kind) =>
    [...byKind[kind]].flatMap((rule) => {
      const { id } = rule;
      if (spawned.has(`${kind} ${id}`)) return [];
      const [gate, refusals] = Object.entries(refused.get(id) ?? {}).sort((a, b) => b[1] - a[1])[0] ?? [null, 0];
      const opening = neverFires(id, '');
      const impossible = hopeless.find(({ message }) => message.startsWith(opening))?.message.slice(opening.length);
      return hasEntries(rule) || impossible ? { rule: id, kind, gate, refusals, impossible: impossible ?? null } : [];
    }),
  );
}
