/** Which floor a thing is on, whether the ground is blocks or a mesh. */
import type { Located } from '../../../shared/base/geometry.ts';
import type { Sim } from '../../state/sim.ts';
import { MeshMap } from './mesh.ts';
import { type Floors, Mark } from './protocol.ts';
import { BlockFloors } from './tiles.ts';

const known = new WeakMap<Sim, Floors>();

export function floorsOf(sim: Sim): Floors {
  const { mesh } = sim.state.shape;
  if (!known.has(sim)) known.set(sim, mesh ? new MeshMap(mesh) : new BlockFloors(sim));
  return known.get(sim)!;
}

/** The cut that shows a place's floor, if this one does not. */
export function cutIfElsewhere(sim: Sim, at: Located, cut: number): number | undefined {
  const floors = floorsOf(sim);
  return floors.footingAt(at, cut) & Mark.otherFloor ? floors.cutFor(at) : undefined;
}
