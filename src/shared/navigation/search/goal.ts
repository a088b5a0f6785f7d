import { isClear } from '../terrain/sight.ts';
import { heightOver } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { type Body, type Goal, Sight } from '../types.ts';

const sight = new Sight();

export function isOnGoal(terrain: Terrain, goal: Goal, x: number, floor: number, z: number): boolean {
  if (x !== Math.floor(goal.x) || z !== Math.floor(goal.z) || goal.floor < floor) return false;
  return terrain.spans.floor[terrain.spanBelow(terrain.columnAt(x, z), goal.floor)] === floor;
}

/** Whether a search may end over this floor of a column. */
export function meetsGoal(terrain: Terrain, goal: Goal, x: number, floor: number, z: number, body: Body): boolean {
  if (isOnGoal(terrain, goal, x, floor, z)) return true;
  const y = heightOver(terrain, terrain.columnAt(x, z), floor, body, goal);
  const dx = goal.x - (x + 0.5);
  const dy = goal.y - y;
  const dz = goal.z - (z + 0.5);
  if (dx * dx + dy * dy + dz * dz >= goal.reach * goal.reach) return false;
  sight.from.x = x + 0.5;
  sight.from.y = y + goal.seekerEyes;
  sight.from.z = z + 0.5;
  sight.to.x = goal.x;
  sight.to.y = goal.y + goal.eyes;
  sight.to.z = goal.z;
  return isClear(terrain, sight);
}
