/** The costly questions about a spot. Each is answered once, however many entries ask. */
import { distanceSquared, type Located, rowPoint } from '../base/geometry.ts';
import type { CompiledSuppressionRule, SpawnEntry, Template } from '../content/compiled.ts';
import type { ReadableWorld } from '../jobs/shared-state.ts';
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
}

export const FLUID_RANGE = 4;

export function fluidsNear({ state }: ReadableWorld, spot: Spot): Set<number> {
  return (spot.fluids ??= state.navigation.fluidsNear(spot, FLUID_RANGE));
}

/** The row of a suppressor that blocks this entry here, or -1. */
export function suppressorOf(world: ReadableWorld, entry: SpawnEntry, spot: Spot, spawner: Spawner): number {
  const { table } = world.state.sources.suppressors;
  const template = world.content.templates[entry.template];
  if (spawner.suppressedAs === 'nothing' || template.groups.length === 0) return -1;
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
  for (const row of grid.around(at, content.maxSuppressionRadius)) {
    const rule = content.suppression[table.rule[row] - 1];
    if (rule && distanceSquared(at, rowPoint(table, row)) <= rule.radius * rule.radius) rows.push(row);
  }
  return rows;
}

/** Both lists of groups may run to thousands. A reload makes new rules, so an answer is never stale. */
const verdicts = new WeakMap<CompiledSuppressionRule, { groups: Set<string>; byTemplate: Map<Template, boolean> }>();

function suppresses(rule: CompiledSuppressionRule, template: Template): boolean {
  if (!verdicts.has(rule)) verdicts.set(rule, { groups: new Set(rule.groups), byTemplate: new Map() });
  const { groups, byTemplate } = verdicts.get(rule)!;
  let verdict = byTemplate.get(template);
  if (verdict === undefined) byTemplate.set(template, (verdict = template.groups.some((group) => groups.has(group))));
  return verdict;
}
