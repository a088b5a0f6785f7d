import type { Choice, Site, SpawnDirector, SpawnRequest, SpawnResult } from '../../../src/director.ts';

/** The choice in a result that should have one. */
export function choiceOf(result: SpawnResult): Choice {
  if (!result.ok) throw new Error(`expected a choice, got ${JSON.stringify(result)}`);
  return result.choice;
}

/** The site that a director picks for a request. */
export function pick(director: SpawnDirector, request: Partial<SpawnRequest> = {}): string {
  return choiceOf(director.choose({ key: 'ada', tick: 0, ...request })).site;
}

/** Point sites along the x axis, from a map of id to x. */
export function row(places: Record<string, number>): Site[] {
  return Object.entries(places).map(([id, x]) => ({ id, at: [x, 0, 0] }));
}

/** The straight-line distance between two positions. */
export function apart(a: readonly number[], b: readonly number[]): number {
  return Math.sqrt(a.reduce((sum, value, axis) => sum + (value - b[axis]) * (value - b[axis]), 0));
}

export const MODES = ['random', 'safest', 'furthest', 'roundRobin', 'nearestFriend', 'first'] as const;
