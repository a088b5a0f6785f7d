/** The costly questions about a spot. Each is answered once, however many entries ask. */
import { distanceSquared, type Located, rowPoint } from '../base/geometry.ts';
import type { CompiledSuppressionRule, SpawnEntry, Template } from '../content/compiled.ts';
import type { SuppressionRule } from '../content/rules.ts';
import type { ReadableWorld } from '../jobs/shared-state.ts';
import { CHUNK_SIZE } from '../navigation/chunks.ts';
import type { Spot as GroundSpot } from '../navigation/navigation.ts';

/** It lasts for one try, since it remembers what is around it. */
export interface Spot extends GroundSpot {
  fluids?: Set<number>;
  suppressors?: number[];
}

/** The source that is spawning, which decides how old an entry is and what suppresses it. */
export interface Spawner {
  ageTicks: number;
  suppressedAs: 'beaconOrWorld' | 'marker' | 'nothing';
  /** Its row if it is a beacon, or -1. */
  beacon: number;
  /** Picks one of each entry's `MovementModes` for a whole try, so that their weights hold on any terrain. */
  modeRoll?: number;
}

export const FLUID_RANGE = 4;

export function fluidsNear({ state }: ReadableWorld, spot: Spot): Set<number> {
  return (spot.fluids ??= state.navigation.fluidsNear(spot, FLUID_RANGE));
}

/** The row of a suppressor that blocks this entry here, or -1. */
export function suppressorOf(world: ReadableWorld, entry: SpawnEntry, spot: Spot, spawner: Spawner): number {
  const { table } = world.state.sources.suppressors;
  const template = world.content.templates[entry.template];
  if (spawner.suppressedAs === 'nothing') return -1;
  for (const row of (spot.suppressors ??= suppressorsOver(world, spot))) {
    const rule = world.content.suppression[table.rule[row] - 1]!;
    if (spawner.suppressedAs === 'marker' && !rule.suppressMarkers) continue;
    if (spawner.beacon >= 0 && table.beacon[row] === spawner.beacon + 1) continue;
    if (suppresses(rule, template)) return row;
  }
  return -1;
}

function suppressorsOver({ state, content }: ReadableWorld, at: Located): number[] {
  const { table, grid } = state.sources.suppressors;
  const rows: number[] = [];
  for (const row of grid.around(at, content.maxSuppressionReach)) {
    const rule = content.suppression[table.rule[row] - 1];
    if (rule && covers(rule, rowPoint(table, row), at)) rows.push(row);
  }
  return rows;
}

function covers(rule: SuppressionRule, centre: Located, at: Located): boolean {
  const { radius } = rule;
  if (rule.covers === 'sphere') return distanceSquared(at, centre) <= radius * radius;
  const dx = gapToChunk(centre.x, at.x);
  const dz = gapToChunk(centre.z, at.z);
  return Math.abs(at.y - centre.y) <= radius && dx * dx + dz * dz <= radius * radius;
}

/** Along one axis, how far `from` is from the chunk that holds `to`. */
function gapToChunk(from: number, to: number): number {
  const start = Math.floor(to / CHUNK_SIZE) * CHUNK_SIZE;
  return Math.max(0, start - from, from - start - CHUNK_SIZE);
}

/** Both lists of groups may run to thousands. A reload makes new rules, so an answer is never stale. */
const verdicts = new WeakMap<CompiledSuppressionRule, { groups: Set<string>; byTemplate: Map<Template, boolean> }>();

function suppresses(rule: CompiledSuppressionRule, template: Template): boolean {
  if (rule.groups === null) return true;
  if (!verdicts.has(rule)) verdicts.set(rule, { groups: new Set(rule.groups), byTemplate: new Map() });
  const { groups, byTemplate } = verdicts.get(rule)!;
  let verdict = byTemplate.get(template);
  if (verdict === undefined) byTemplate.set(template, (verdict = template.groups.some((group) => groups.has(group))));
  return verdict;
}
