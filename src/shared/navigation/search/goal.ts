import { isClear } from '../terrain/sight.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { type Goal, Sight } from '../types.ts';

const sight = new Sight();

export function isOnGoal(goal: Goal, x: number, y: number, z: number): boolean {
  return y === goal.floor && x === Math.floor(goal.x) && z === Math.floor(goal.z);
}

/** Whether a search may end on this floor of a column. */
export function meetsGoal(terrain: Terrain, goal: Goal, x: number, y: number, z: number): boolean {
  if (isOnGoal(goal, x, y, z)) return true;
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
