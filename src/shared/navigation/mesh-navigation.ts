import { type Located, Point, type Position } from '../base/geometry.ts';
import type { Leg } from '../motion/leg.ts';
import { layerFor, type SharedMesh } from './baked-mesh.ts';
import { nextFlight, traceFlight } from './mesh/flight.ts';
import { Layer } from './mesh/layer.ts';
import { approach, findPath, findRoute } from './mesh/routes.ts';
import { cellOf, spotBelow, spotsAt, spotsBeside } from './mesh/spots.ts';
import { groundGoal, nearestStandingPlace, stand } from './mesh/standing.ts';
import { traceLeg } from './mesh/trace-leg.ts';
import { Triangles } from './mesh/triangles.ts';
import type { Navigation } from './navigation.ts';
import type { Terrain } from './terrain/terrain.ts';
import { type Body, type Goal, type Line, Outcome, type Path, type Route, Sight, type Spot, Stretch } from './types.ts';

const sight = new Sight();
const place = new Point();

/** Ground that is made of triangles. Solid chunks lie under it, so that world rules have squares to count by. */
export class MeshNavigation implements Navigation {
  private readonly mesh: SharedMesh;
  private readonly chunks: Terrain;
  private readonly triangles: Triangles;
  private readonly layers: Layer[];

  constructor(mesh: SharedMesh, chunks: Terrain) {
    this.mesh = mesh;
    this.chunks = chunks;
    this.triangles = new Triangles(mesh.baked.triangles, mesh.triangleIndex, mesh.open);
    this.layers = mesh.baked.layers.map((_, number) => new Layer(mesh, number, this.triangles));
  }

  stand(at: Point, body: Body): boolean {
    const layer = this.layerOf(body);
    return layer !== null && stand(layer, at, body);
  }

  isDeep(): boolean {
    return false;
  }

  trace(line: Line, body: Body): boolean {
    const layer = this.layerOf(body);
    line.stepCount = -1;
    line.share = 0;
    return layer !== null && (body.flies ? traceFlight(layer, line, body) : layer.trace(line, body));
  }

  traceLeg(leg: Leg, body: Body, maxTicks: number): number {
    const layer = this.layerOf(body);
    return layer ? traceLeg(layer, leg, body, maxTicks) : 0;
  }

  nextStretch(line: Line, body: Body): number {
    const layer = this.layerOf(body);
    return layer ? nextFlight(layer, line, body) : Stretch.barred;
  }

  see(sight: Sight): boolean {
    return this.triangles.cast(sight) < 0;
  }

  groundGoal(goal: Goal, body: Body): boolean {
    return groundGoal(this.layerOf(body) ?? this.layers[0], goal, body);
  }

  findRoute(route: Route, from: Point, body: Body, maxNodes: number): number {
    const layer = this.layerOf(body);
    route.expanded = 0;
    route.isPartial = route.hasHeights = false;
    return layer ? findRoute(layer, route, from, body, maxNodes) : Outcome.noWay;
  }

  seeBetween(from: Located, fromEyes: number, to: Located, toEyes: number): boolean {
    Object.assign(sight.from, from).y += fromEyes;
    Object.assign(sight.to, to).y += toEyes;
    return this.see(sight);
  }

  standingPlace(at: Position, body: Body): Position | null {
    [place.x, place.y, place.z] = at;
    return this.stand(place, body) ? [place.x, place.y, place.z] : null;
  }

  nearestStandingPlace(at: Located, body: Body): Located | null {
    const layer = this.layerOf(body);
    return layer && nearestStandingPlace(layer, at, body);
  }

  findPath(from: Position, to: Position): Path | null {
    return findPath(this.layers[0], from, to);
  }

  approach(from: Position, goal: Position, body: Body, maxNodes: number): Position[] {
    const layer = this.layerOf(body);
    return layer ? approach(layer, from, goal, body, maxNodes) : [];
  }

  spotsAt(x: number, z: number, body?: Body): Spot[] {
    const layer = body ? this.layerOf(body) : this.layers[0];
    return layer ? spotsAt(this.mesh, layer, x, z, body) : [];
  }

  spotBelow(at: Located): Spot | null {
    return spotBelow(this.mesh, this.layers[0], at);
  }

  spotsBeside(from: Located, body: Body, seen: Set<number>): Spot[] {
    const layer = this.layerOf(body);
    return layer ? spotsBeside(this.mesh, layer, from, body, seen) : [];
  }

  cellOf(at: Located): number {
    return cellOf(at);
  }

  fluidsNear(): Set<number> {
    return new Set();
  }

  chunkOf(at: Located): number {
    return this.chunks.columnUnder(at) >> 10;
  }

  /** A mesh has no fluid, so one that only swims has no place on it. */
  private layerOf(body: Body): Layer | null {
    const number = body.walks || body.flies ? layerFor(this.layers, body) : -1;
    return number < 0 ? null : this.layers[number];
  }
}
