/** Chooses the mesh that a world stands on, if it has one. */
import type { SharedMesh } from '../../shared/navigation/baked-mesh.ts';
import { shareMesh } from '../../shared/navigation/mesh/share.ts';
import type { LoadedContent } from '../content/load/load.ts';
import { ContentError, type Problem } from '../content/problems/problem.ts';
import { loadMesh, useBaked } from '../mesh/load.ts';
import { readMeshParts } from '../mesh/stored.ts';
import type { OpenSnapshot } from '../persistence/snapshot/open.ts';

export interface Ground {
  mesh?: SharedMesh;
  /** Whether the snapshot was saved on another mesh. */
  isChanged?: boolean;
  warnings: Problem[];
}

export async function openGround(loaded: LoadedContent, snapshot?: OpenSnapshot): Promise<Ground> {
  const { terrain } = loaded.options;
  const saved = snapshot ? readMeshParts(snapshot.read) : null;
  if (snapshot && terrain && !terrain.mesh !== !saved) {
    const message = saved
      ? 'is of a world on a mesh, and the terrain is blocks'
      : 'is of a world of blocks, and the terrain is a mesh';
    throw new ContentError([snapshot.problem('bad-snapshot', message, 'Leave out either terrain or restore.')]);
  }
  if (!terrain?.mesh) return { mesh: saved ? shareMesh(await useBaked(saved)) : undefined, warnings: [] };
  const { mesh, warnings } = await loadMesh(loaded, saved && { baked: saved, templates: snapshot!.head.templates });
  return { mesh: shareMesh(mesh), isChanged: mesh.baked.digest !== saved?.digest, warnings };
}
