/** The triangles of the `mesh` option, from a file or from lists. */
import { extname } from 'node:path';
import { LIMITS } from '../../shared/base/limits.ts';
import { show } from '../../shared/base/text.ts';
import type { MeshOptions } from '../content/schema/mesh.ts';
import { MeshError, type Model, tooManyTriangles } from './level.ts';
import { readBytes } from './read-bytes.ts';
import { checkExtent } from './scale.ts';

export async function readModel({ file, positions, indices, scale = 1 }: MeshOptions): Promise<Model> {
  const model = file === undefined ? fromLists(positions!, indices!) : await fromFile(file);
  if (model.corners.length === 0) throw new MeshError('bad-mesh', 'has no triangles', 'Give a level with faces in it.');
  if (model.corners.length / 9 > LIMITS.meshTriangles) throw tooManyTriangles();
  const corners = model.corners.map((value) => value * scale);
  checkExtent(corners);
  return { ...model, corners };
}

async function fromFile(path: string): Promise<Model> {
  const kind = extname(path).toLowerCase();
  if (!['.obj', '.gltf', '.glb'].includes(kind))
    throw new MeshError(
      'bad-mesh',
      'is not named .obj, .gltf or .glb',
      'Export the level as OBJ or glTF. A baked mesh goes in "baked".',
    );
  const bytes = await readBytes(path);
  return kind === '.obj'
    ? (await import('./obj.ts')).readObj(bytes)
    : (await import('./gltf.ts')).readGltf(path, bytes);
}

function fromLists(positions: ArrayLike<number>, indices: ArrayLike<number>): Model {
  if (indices.length / 3 > LIMITS.meshTriangles) throw tooManyTriangles();
  for (const [key, { length }] of Object.entries({ positions, indices }))
    if (length % 3 !== 0) throw new MeshError('bad-value', `must have a multiple of 3 numbers, not ${length}`).at(key);
  const corners = new Float64Array(indices.length * 3);
  for (let i = 0; i < indices.length; i++) {
    const corner = indices[i];
    if (!Number.isInteger(corner) || corner < 0 || corner * 3 >= positions.length) {
      const message = `must be the number of a corner, from 0 to ${positions.length / 3 - 1}, not ${show(corner)}`;
      throw new MeshError('bad-value', message).at('indices', i);
    }
    for (let at = corner * 3; at < corner * 3 + 3; at++) {
      if (!Number.isFinite(positions[at]))
        throw new MeshError('bad-value', `must be a number, not ${show(positions[at])}`).at('positions', at);
      corners[i * 3 + (at % 3)] = positions[at];
    }
  }
  return { corners, runs: [] };
}
