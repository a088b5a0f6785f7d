/** DetourCrowd on `mesh`, baked for the same body. peers/detour.js says where it does more work than we do, and less. */
import { init } from 'recast-navigation';
import { generateTiledNavMesh } from 'recast-navigation/generators';
import { measureCrowd } from '../peers/detour.js';
import type { Result, Settings } from '../settings.ts';
import { openMesh } from './mesh.ts';

/** Lengths other than `cs` and `ch` are in cells. */
const CONFIG = {
  cs: 0.2,
  ch: 0.1,
  tileSize: 160,
  walkableHeight: 20,
  walkableClimb: 10,
  walkableRadius: 2,
  walkableSlopeAngle: 45,
  maxEdgeLen: 60,
};

export async function measure(settings: Settings): Promise<Result> {
  const opened = await openMesh({ ...settings, threads: 0 });
  await init();
  const baked = generateTiledNavMesh(opened.mesh.positions, opened.mesh.indices, CONFIG);
  if (!baked.success) throw new Error(`Recast made no navmesh: ${baked.error}`);
  return measureCrowd(opened, baked.navMesh, ([x, y, z]: number[]) => ({ x, y, z }), settings);
}
