/** Ground that is a mesh: laying it, and opening and shutting its links. */
import type { SharedMesh } from '../../../shared/navigation/baked-mesh.ts';
import { CHUNK_COLUMNS, chunkKey } from '../../../shared/navigation/chunks.ts';
import { outlineOf } from '../../../shared/navigation/mesh/polygons.ts';
import { joinIslands } from '../../../shared/navigation/mesh/share.ts';
import { wholeFile, within } from '../../content/problems/location.ts';
import { problemAt } from '../../content/problems/problem-list.ts';
import { ContentError } from '../../content/problems/problem.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import { fullColumn } from '../../content/terrain/columns.ts';
import { chunkRectangle, chunksIn, overlap, type Rectangle } from '../../content/terrain/patches.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { tooManyNames } from '../reload.ts';
import { afterEdit } from './after-edit.ts';
import { writeChunk } from './edits.ts';

const SOLID = { palette: [fullColumn({ solid: true })], columns: new Uint8Array(CHUNK_COLUMNS) };
/** A door's polygons, and a link's ends, are within this of where the option put them. */
const LINK_MARGIN = 3;

/** `outline` is x, z, x, z. */
function rectangleOf(outline: number[], margin: number): Rectangle {
  const axes = [0, 1].map((axis) => outline.filter((_, i) => i % 2 === axis));
  return {
    min: axes.map((values) => Math.floor(Math.min(...values) - margin)),
    max: axes.map((values) => Math.floor(Math.max(...values) + margin) + 1),
  };
}

function rectangleOfLink({ from, to, doorway }: SharedMesh['baked']['links'][number]): Rectangle {
  return rectangleOf([from[0], from[2], to[0], to[2], ...(doorway?.flat() ?? [])], LINK_MARGIN);
}

export function nameParts(sim: Sim, { baked, environments, blocks }: SharedMesh): void {
  const { names } = sim.terrain;
  if (!names.hasRoomFor(baked.parts.flatMap(({ environment, block }) => [environment, block])))
    throw tooManyNames('terrain');
  environments.set(baked.parts.map(({ environment }) => names.numberOf(environment)));
  blocks.set(baked.parts.map(({ block }) => names.numberOf(block)));
}

/** Loads a solid chunk under each part of the mesh that has none. World rules count by chunks, and sources park outside them. */
export function layMesh(sim: Sim, { baked }: SharedMesh): void {
  const areas = baked.layers.flatMap(({ columns }) =>
    Array.from(columns.zone, (_, polygon) => rectangleOf(outlineOf(columns, polygon), 1)),
  );
  for (const area of [...areas, ...baked.links.map(rectangleOfLink)]) {
    for (const [x, z] of chunksIn(area)) {
      if (sim.terrain.chunks.has(chunkKey(x, z)) || !writeChunk(sim, x, z, SOLID)) continue;
      const place = within(wholeFile(null), 'terrain', 'mesh');
      throw new ContentError([problemAt(place, 'limit', 'covers more chunks than limits.chunks', 'Raise that limit.')]);
    }
  }
}

/** For a world that was saved on another mesh. */
export function adoptMesh(sim: Sim, mesh: SharedMesh): void {
  layMesh(sim, mesh);
  afterEdit(
    sim,
    Array.from(sim.terrain.chunks.values(), ({ x, z }) => chunkRectangle(x, z)),
  );
}

/** The links that the host has changed, each with whether it is open. */
export function changedLinks({ baked, open }: SharedMesh): [name: string, isOpen: boolean][] {
  return baked.links.flatMap((link, i) => (link.open === (open[i] === 1) ? [] : [[link.name!, !link.open]]));
}

export function restoreLinks(mesh: SharedMesh, changed: Iterable<[string, boolean]>): void {
  const states = new Map<string | null, boolean>(changed);
  mesh.open.set(mesh.baked.links.map(({ name, open }) => +(states.get(name) ?? open)));
  joinIslands(mesh);
}

export function setLink(sim: Sim, { name, open }: InputOf<'setLink'>): Refusal {
  const { mesh } = sim.state.shape;
  const link = mesh?.baked.links.findIndex((each) => each.name === name) ?? -1;
  if (!mesh || link < 0) return 'unknown';
  if (mesh.open[link] === +open) return;
  mesh.open[link] = +open;
  joinIslands(mesh);
  sim.terrain.version++;
  const area = rectangleOfLink(mesh.baked.links[link]);
  afterEdit(
    sim,
    Array.from(chunksIn(area), ([x, z]) => overlap(area, chunkRectangle(x, z))!),
  );
}
