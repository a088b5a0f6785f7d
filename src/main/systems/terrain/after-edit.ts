/** What becomes of creatures and sources when the ground changes under them. */
import { type Located, rowPoint } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import { hasRoute, RouteEnd, Trait } from '../../../shared/tables/creatures/codes.ts';
import { cornerX, cornerZ, isHeight } from '../../../shared/tables/creatures/corners.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../../shared/tables/creatures/states.ts';
import { chunkRectangle, type Rectangle } from '../../content/terrain/patches.ts';
import type { Box } from '../../state/regions.ts';
import type { Sim } from '../../state/sim.ts';
import type { Source } from '../../state/sources.ts';
import type { LoadedChunk } from '../../state/terrain-store.ts';
import { park, unpark } from '../creatures/parking.ts';
import { dropCorpse } from '../creatures/pushes.ts';
import { removeCreature } from '../creatures/removal.ts';
import { relocate, replan, resume, stateOf, templateOf } from '../creatures/states.ts';
import { removeSource } from '../spawning/placing.ts';

/** Routes are voided at once for creatures this near an edit. One further off finds out when it gets there. */
const NOTICE = 32;

const leg = new Leg();

const toBox = ({ min, max }: Rectangle, margin = 0): Box => ({
  minX: min[0] - margin,
  minZ: min[1] - margin,
  maxX: max[0] - 1 + margin,
  maxZ: max[1] - 1 + margin,
});

/** Each area lies within one chunk. */
export function afterEdit(sim: Sim, areas: Rectangle[]): void {
  const { creatures } = sim.state;
  for (const area of areas) sim.points.terrainChanged(area);
  if (creatures.slotById.size === 0) return;
  const affected = areas.flatMap((area) => [...sim.regions.idsIn(toBox(area)), ...wideBeside(sim, area)]);
  for (const id of [...new Set(affected)].sort((a, b) => a - b)) putOnItsFeet(sim, creatures.byId(id)!);
  for (const area of areas) cutRoutes(sim, area);
}

/** How many columns past its own a creature's body reaches. */
const overhangOf = (sim: Sim, creature: Creature): number => Math.ceil(templateOf(sim, creature).body.width) >> 1;

/** The creatures wider than a block that may reach into an area. */
function wideBeside(sim: Sim, area: Rectangle): number[] {
  if (sim.content.templates.every(({ body }) => body.width <= 1)) return [];
  const isWide = (slot: number): boolean => overhangOf(sim, sim.state.creatures.at(slot)) > 0;
  return sim.regions.idsIn(toBox(area, LIMITS.bodyWidth / 2), isWide);
}

/** A leg is tried against the ground only when it starts, so those that cross a change must start again. */
function cutRoutes(sim: Sim, area: Rectangle): void {
  const { creatures } = sim.state;
  const crosses = (slot: number): boolean => {
    const creature = creatures.at(slot);
    return routeCrosses(sim, creature, toBox(area, overhangOf(sim, creature)));
  };
  for (const id of sim.regions.idsIn(toBox(area, NOTICE), crosses)) replan(sim, creatures.byId(id)!);
}

/** One with nowhere to stand is parked until there is somewhere. */
function putOnItsFeet(sim: Sim, creature: Creature): void {
  if ((sim.state.creatures.hot.traits[creature.slot] & Trait.away) !== 0) return;
  const at = sim.state.creatures.position(creature.slot);
  const place = sim.state.navigation.nearestStandingPlace(at, templateOf(sim, creature).body);
  if (!place) return park(sim, creature);
  if (stateOf(sim, creature) === State.parked) unpark(sim, creature);
  // The depth of fluid may have changed, and with it its speed.
  else if (!isStill(stateOf(sim, creature))) resume(sim, creature);
  const isThere = place.x === at.x && place.y === at.y && place.z === at.z;
  // One that is falling falls on, as long as the air that it is in is still open.
  if (sim.pushes.has(creature.id) && place.x === at.x && place.z === at.z && isInOpenAir(sim, creature, at)) return;
  const { id } = creature;
  if (!isThere) moveWithHome(sim, creature, at, place);
  if (stateOf(sim, sim.state.creatures.byId(id)!) === State.dead) dropCorpse(sim, sim.state.creatures.byId(id)!);
}

function isInOpenAir(sim: Sim, creature: Creature, at: Located): boolean {
  const spot = sim.state.navigation.spotBelow(at);
  const { body } = templateOf(sim, creature);
  return spot !== null && body.isWalker && !spot.isDeep && at.y + body.height <= spot.y + spot.headroom;
}

function moveWithHome(sim: Sim, creature: Creature, at: Located, place: Located): void {
  if (creature.homeX === at.x && creature.homeZ === at.z) {
    [creature.homeX, creature.homeY, creature.homeZ] = [place.x, place.y, place.z];
  }
  relocate(sim, creature, place);
}

/** Whether the box round any leg that the creature holds touches this one. */
function routeCrosses(sim: Sim, creature: Creature, box: Box): boolean {
  // One that steps aside has a leg and no route.
  if (!hasRoute(creature.travel)) return sim.state.creatures.motion.legOf(creature.slot, leg).endTick >= sim.tick;
  let { x, z } = sim.state.creatures.position(creature.slot);
  let { wayX, wayZ } = creature;
  // One that has arrived, and rests, has no route left.
  if (x === wayX && z === wayZ && creature.corner0 === 0 && creature.routeEnd === RouteEnd.stop) return false;
  for (const corner of [creature.corner0, creature.corner1, creature.corner2, creature.corner3, 0]) {
    const missesX = Math.max(x, wayX) < box.minX - 1 || Math.min(x, wayX) > box.maxX + 2;
    const missesZ = Math.max(z, wayZ) < box.minZ - 1 || Math.min(z, wayZ) > box.maxZ + 2;
    if (!missesX && !missesZ) return true;
    if (corner === 0) break;
    if (isHeight(corner)) continue;
    [x, z, wayX, wayZ] = [wayX, wayZ, wayX + cornerX(corner), wayZ + cornerZ(corner)];
  }
  return false;
}

/** What world rules and automatic beacons put in a chunk goes with it. The rest wait for it to come back. */
export function beforeUnload(sim: Sim, chunk: LoadedChunk): void {
  const { creatures, sources } = sim.state;
  const area = chunkRectangle(chunk.x, chunk.z);
  const { table, grid } = sources.beacons;
  const centre = { x: area.min[0] + CHUNK_SIZE / 2, z: area.min[1] + CHUNK_SIZE / 2 };
  const isInside = (row: number): boolean => sim.state.navigation.chunkOf(rowPoint(table, row)) === chunk.row;
  const going = Array.from(grid.around(centre, CHUNK_SIZE / 2))
    .filter((row) => table.automatic[row] === 1 && isInside(row))
    .map((row): Source => sim.sources.beacons[row]!)
    .concat(sim.sources.chunks[chunk.row] ?? []);
  const standing = new Set(sim.regions.idsIn(toBox(area)));
  const ids = new Set([...standing, ...going.flatMap((source) => source.members)]);
  for (const id of [...ids].sort((a, b) => a - b)) {
    const creature = creatures.byId(id);
    if (!creature) continue;
    if (sim.sources.of(creature)?.name === null && !sim.pets.has(id)) removeCreature(sim, creature, 'unloaded');
    else if (standing.has(id)) park(sim, creature);
  }
  for (const source of going) removeSource(sim, source, null);
  cutRoutes(sim, area);
}
