import { CHUNK_SIZE } from '../../../../shared/navigation/chunks.ts';
import { PLAYER_BODY } from '../../../../shared/navigation/navigation.ts';
import type { Position } from '../../../content/schema/fields.ts';
import type { Input } from '../../../content/schema/inputs.ts';
import type { TerrainCopy } from '../../../queries/terrain-copy.ts';

/** It drops no further than it steps up, so that it never gets into a place that it cannot leave. */
const BODY = { ...PLAYER_BODY, dropHeight: PLAYER_BODY.stepHeight };

/** What bots ask of their own map. A world never checks where its players walk. */
export class Ground {
  /** Goes up with every edit. */
  version = 0;
  private readonly map: TerrainCopy;
  private list: { x: number; z: number }[] | null = null;

  constructor(map: TerrainCopy) {
    this.map = map;
  }

  /** Keeps up with an input that the world is sent. */
  follow(input: Input): void {
    if (!this.map.follow(input)) return;
    this.version++;
    this.list = null;
  }

  /** `world.findPath` has no budget, and one goal out of reach could stall a run. */
  route(from: Position, goal: Position, maxNodes: number): Position[] {
    return this.map.navigation.approach(from, goal, BODY, maxNodes);
  }

  /** Whether nothing solid lies between two who stand close together. */
  isClear(from: Position, to: Position): boolean {
    const y = Math.max(from[1], to[1]) + 0.5;
    if (![from, to].every((end) => this.isOpen([end[0], y, end[2]], end[1]))) return false;
    return [0.2, 0.4, 0.6, 0.8].every((t) =>
      this.isOpen([from[0] + (to[0] - from[0]) * t, y, from[2] + (to[2] - from[2]) * t], y),
    );
  }

  /** The middle of the nearest block with room to stand, on the floor nearest in height. */
  standNear([atX, y, atZ]: Position, radius: number): Position | null {
    for (let ring = 0; ring <= radius; ring++) {
      for (let dz = -ring; dz <= ring; dz++) {
        for (let dx = -ring; dx <= ring; dx += Math.abs(dz) === ring ? 1 : ring * 2) {
          const [x, z] = [Math.floor(atX) + dx + 0.5, Math.floor(atZ) + dz + 0.5];
          const floors = this.map.navigation.spotsAt(x, z, BODY).map((spot) => spot.y);
          if (floors.length > 0) return [x, floors.sort((a, b) => Math.abs(a - y) - Math.abs(b - y))[0], z];
        }
      }
    }
    return null;
  }

  /** Somewhere to stand, in any storey. It may miss where there is next to no open ground. */
  anywhere(random: () => number): Position | null {
    const chunks = (this.list ??= [...this.map.chunks]);
    for (let tries = 0; tries < 32 && chunks.length > 0; tries++) {
      const chunk = chunks[Math.floor(random() * chunks.length)];
      const [x, z] = [chunk.x, chunk.z].map((edge) => (edge + random()) * CHUNK_SIZE);
      const spots = this.map.navigation.spotsAt(x, z);
      const y = spots[Math.floor(random() * spots.length)]?.y ?? 0;
      const found = this.standNear([x, y, z], tries < 24 ? 0 : CHUNK_SIZE);
      if (found) return found;
    }
    return null;
  }

  private isOpen([x, top, z]: Position, bottom: number): boolean {
    const spot = this.map.navigation.spotBelow({ x, y: bottom, z });
    return spot !== null && top < spot.y + spot.headroom;
  }
}
