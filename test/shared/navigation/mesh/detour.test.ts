import { readFileSync } from 'node:fs';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { boundsOf } from '../../../../src/main/mesh/level.ts';
import { readObj } from '../../../../src/main/mesh/obj.ts';
import { isLong } from '../../../support/long.ts';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { stage } from '../../../support/world.ts';

/** A player's body, in Recast's own pipeline: one tile, and a cell's height of 0.1. */
const PLAYER = { cs: 0.2, ch: 0.1, walkableHeight: 20, walkableClimb: 10, walkableRadius: 2, walkableSlopeAngle: 45 };
const PAIRS = isLong ? 2000 : 200;

const along = (points) =>
  points.slice(1).reduce((sum, { x, z }, i) => sum + Math.hypot(x - points[i].x, z - points[i].z), 0);

describe.skipIf(!hasData('meshes'))('against Detour', () => {
  test.each(['dungeon', 'nav_test', 'undulating'])(
    '%s: the same pairs are reachable, by routes at most a twentieth longer',
    async (name) => {
      const file = dataPath('meshes', `${name}.obj`);
      const { world } = await stage({ terrain: { mesh: file } });
      await init();
      const { corners } = readObj(readFileSync(file));
      const indices = Array.from({ length: corners.length / 3 }, (_, i) => i);
      const { navMesh } = generateSoloNavMesh([...corners], indices, {
        ...PLAYER,
        maxEdgeLen: 60,
        detailSampleDist: 5,
      });
      const query = new NavMeshQuery(navMesh, { maxNodes: 65_535 });
      const halfExtents = { x: 0.01, y: 0.6, z: 0.01 };

      // Places on the level's own triangles, which both have a floor at.
      const random = seedrandom(name);
      const { min, max } = boundsOf(corners);
      const { navigation } = world.queries.copyTerrain(undefined);
      const places = [];
      let missed = 0;
      while (places.length < PAIRS + 1) {
        for (const { x, y, z } of navigation.spotsAt(
          min[0] + random() * (max[0] - min[0]),
          min[2] + random() * (max[2] - min[2]),
        )) {
          const { nearestRef, isOverPoly } = query.findNearestPoly({ x, y, z }, { halfExtents });
          if (nearestRef !== 0 && isOverPoly) places.push({ x, y, z });
          else missed++;
        }
      }
      expect(missed).toBeLessThan(PAIRS / 10);

      const faults = [];
      let reachable = 0;
      for (let i = 0; i < PAIRS; i++) {
        const [from, to] = [places[i], places[i + 1]];
        const { path } = query.computePath(from, to, { halfExtents, maxPathPolys: 2048, maxStraightPathPoints: 2048 });
        const end = path.at(-1);
        const theirs =
          end && Math.hypot(end.x - to.x, end.z - to.z) < 0.05 && Math.abs(end.y - to.y) < 1 ? along(path) : null;
        const ours = (await world.findPath([from.x, from.y, from.z], [to.x, to.y, to.z]))?.length ?? null;
        if (theirs !== null) reachable++;
        if ((ours === null) !== (theirs === null) || ours > theirs * 1.05) faults.push({ from, to, ours, theirs });
      }
      query.destroy();
      navMesh.destroy();
      expect(faults).toEqual([]);
      expect(reachable).toBeGreaterThan(PAIRS / 4);
    },
    120_000,
  );
});
