/** Finding room for a spawn point's creatures. */
import { distanceSquared, type Located } from '../../../shared/base/geometry.ts';
import type { Dice } from '../../../shared/base/random.ts';
import { isClearOfWalls } from '../../../shared/spawning/clearance.ts';
import { locate } from '../../content/schema/positions.ts';
import { chunkRectangle, overlap, type Rectangle } from '../../content/terrain/patches.ts';
import type { Sim } from '../../state/sim.ts';
import type { SpawnPoint } from '../../state/sources.ts';
import type { LoadedChunk } from '../../state/terrain-store.ts';
import { areaOf } from '../../state/waiting-points.ts';
import { FixedPlaces } from './fixed-places.ts';

/** Random blocks tried before it looks at every one. */
const TRIES = 48;

/** Draws spots for one spawn point, on terrain that does not change meanwhile. It finds one if there is one. */
export class SpotFinder {
  private readonly sim: Sim;
  private readonly point: SpawnPoint;
  private readonly area: Rectangle;
  /** A round point's own place, on the floor if it has one. */
  private readonly centre: Located | null = null;
  private readonly centreHasRoom: boolean = false;
  /** Only a point that is in deep fluid, has no dry ground, or is for a creature that only swims uses any. */
  private allowsDeep = false;
  private chunks: LoadedChunk[] | null = null;
  private readonly listed = new Map<LoadedChunk, Located[]>();
  private readonly fixtures: FixedPlaces | null;

  constructor(sim: Sim, point: SpawnPoint) {
    this.sim = sim;
    this.point = point;
    this.area = areaOf(point);
    const template = sim.content.templates[point.template];
    const { body } = template;
    this.fixtures = template.walkStep === 0 && template.runStep === 0 ? new FixedPlaces(sim, template) : null;
    this.allowsDeep = !body.walks && !body.flies;
    if (!point.options.at) return;
    const { navigation } = sim.state;
    const centre = { ...locate(point.options.at) };
    this.centreHasRoom = navigation.stand(centre, body);
    this.centre = centre;
    this.allowsDeep ||= this.centreHasRoom && navigation.isDeep(centre);
  }

  draw(dice: Dice): Located | null {
    if (this.centre && this.point.options.radius === 0) return this.centreHasRoom ? this.centre : null;
    const spot = this.sample(dice) ?? this.search(dice);
    if (spot || this.allowsDeep) return spot;
    this.allowsDeep = true;
    this.listed.clear();
    this.chunks = null;
    return this.draw(dice);
  }

  private sample(dice: Dice): Located | null {
    const { min, max } = this.area;
    const { navigation } = this.sim.state;
    const template = this.sim.content.templates[this.point.template];
    let cramped: Located | null = null;
    for (let i = 0; i < TRIES; i++) {
      const spots = this.spotsIn(dice.between(min[0], max[0] - 1), dice.between(min[1], max[1] - 1), []);
      if (spots.length === 0) continue;
      const spot = spots[dice.between(0, spots.length - 1)];
      if (isClearOfWalls(navigation, spot, template) && (this.fixtures?.take(spot) ?? true)) return spot;
      cramped ??= spot;
    }
    return cramped;
  }

  private search(dice: Dice): Located | null {
    const chunks = (this.chunks ??= this.sim.terrain.chunksIn(this.area));
    while (chunks.length > 0) {
      const index = dice.between(0, chunks.length - 1);
      const spots = this.list(chunks[index]);
      if (spots.length > 0) return spots[dice.between(0, spots.length - 1)];
      // Dropped, so that no later creature of this point has to pass over it.
      chunks[index] = chunks.at(-1)!;
      chunks.pop();
    }
    return null;
  }

  private list(chunk: LoadedChunk): Located[] {
    let spots = this.listed.get(chunk);
    if (spots) return spots;
    this.listed.set(chunk, (spots = []));
    const { min, max } = overlap(this.area, chunkRectangle(chunk.x, chunk.z))!;
    for (let z = min[1]; z < max[1]; z++) for (let x = min[0]; x < max[0]; x++) this.spotsIn(x, z, spots);
    return spots;
  }

  private spotsIn(x: number, z: number, spots: Located[]): Located[] {
    const { centre } = this;
    const { body } = this.sim.content.templates[this.point.template];
    const { min, max, radius } = this.point.options;
    const isCentre = centre && x === Math.floor(centre.x) && z === Math.floor(centre.z);
    const spotX = isCentre ? centre.x : centre ? x + 0.5 : middleWithin(x, min![0], max![0]);
    const spotZ = isCentre ? centre.z : centre ? z + 0.5 : middleWithin(z, min![1], max![1]);
    const { navigation } = this.sim.state;
    for (const { y, isDeep, headroom } of navigation.spotsAt(spotX, spotZ, body)) {
      if (isDeep && !this.allowsDeep) continue;
      const spot = { x: spotX, y, z: spotZ };
      if (centre && (isDeep || !body.isWalker)) {
        // It swims or flies here, as near to the point's own height as it can.
        spot.y = Math.max(y, Math.min(centre.y, y + headroom - body.height));
        navigation.stand(spot, body);
      }
      if (!centre || distanceSquared(centre, spot) <= radius * radius) spots.push(spot);
    }
    return spots;
  }
}

/** The middle of the part of a block that lies between `min` and `max`. */
function middleWithin(edge: number, min: number, max: number): number {
  return (Math.max(edge, min) + Math.min(edge + 1, max)) / 2;
}
