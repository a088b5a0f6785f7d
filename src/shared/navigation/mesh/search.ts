/** A* over the edges between polygons. It finds the polygons to go through, and `straighten` the line through them. */
import { Point } from '../../base/geometry.ts';
import { OpenList } from '../search/nodes.ts';
import { type Body, Outcome, type Route } from '../types.ts';
import type { Layer } from './layer.ts';

const ROOT = -1;

/**
 * A node is a place on an edge that a way may cross, or the end of a link that it may come out at. A search ends within
 * its job, so all the worlds on a thread share these.
 */
export const nodes = {
  count: 0,
  /** The edge; or for the end of a link, the complement of its number. */
  entry: [0],
  polygon: [0],
  parent: [0],
  x: [0.5],
  z: [0.5],
  cost: [0.5],
  estimate: [0.5],
  isClosed: [false],
};

/** By edge, and then by end of a link: its first node, which counts only if that node says the same. */
let firstNodes = new Int32Array(0);
const open = new OpenList();
const offered = new Point();

export class PolygonSearch {
  readonly from = new Point();
  readonly to = new Point();
  /** The node in the goal's polygon. */
  end = 0;
  private readonly mostParts: number;
  private readonly partLength: number;

  /** A long edge is split into parts, each with its own node. More of them find a shorter way, with more work. */
  constructor(mostParts: number, partLength: number) {
    this.mostParts = mostParts;
    this.partLength = partLength;
  }

  /** It starts on a polygon, or with the complement of its number on a link. Returns an `Outcome`. */
  run(layer: Layer, start: number, goal: number, route: Route, body: Body, maxNodes: number): number {
    const entries = layer.columns.x.length + layer.links.polygons.length;
    if (firstNodes.length < entries) firstNodes = new Int32Array(entries);
    nodes.count = open.size = 0;
    const root = addNode(0x7fff_ffff, start);
    nodes.x[root] = this.from.x;
    nodes.z[root] = this.from.z;
    nodes.cost[root] = 0;
    if (start >= 0) open.push(root);
    else for (let end = ~start * 2; end < ~start * 2 + 2; end++) this.offerLink(layer, root, end);
    while (open.size > 0) {
      const node = (this.end = open.pop());
      if (nodes.isClosed[node]) continue;
      if (nodes.polygon[node] === goal) return Outcome.found;
      if (route.expanded >= maxNodes) return Outcome.outOfNodes;
      nodes.isClosed[node] = true;
      route.expanded++;
      this.expand(layer, node, route, body);
    }
    return Outcome.noWay;
  }

  private expand(layer: Layer, node: number, route: Route, body: Body): void {
    const { firstEdge, across } = layer.columns;
    const polygon = nodes.polygon[node];
    const cameFrom = nodes.parent[node] === ROOT || nodes.entry[node] < 0 ? -1 : nodes.polygon[nodes.parent[node]];
    for (let edge = firstEdge[polygon]; edge < firstEdge[polygon + 1]; edge++) {
      if (across[edge] !== cameFrom && layer.mayEnter(polygon, across[edge], body))
        this.offerEdge(layer, node, edge, route);
    }
    const { links } = layer;
    const ends = links.endsOn.size > 0 && !body.flies ? links.endsOn.get(polygon) : undefined;
    for (let i = 0; ends && i < ends.length; i++) {
      const far = ends[i] ^ 1;
      if (links.isOpen(far >> 1) && layer.mayEnter(polygon, links.polygons[far], body))
        this.offerLink(layer, node, far);
    }
  }

  private offerEdge(layer: Layer, parent: number, edge: number, { fence }: Route): void {
    const { x, z, across } = layer.columns;
    const next = layer.nextEdge(nodes.polygon[parent], edge);
    const dx = x[next] - x[edge];
    const dz = z[next] - z[edge];
    const square = dx * dx + dz * dz;
    const nearest = Math.max(0, Math.min(1, ((fence.x - x[edge]) * dx + (fence.z - z[edge]) * dz) / square));
    const fenceX = x[edge] + dx * nearest - fence.x;
    const fenceZ = z[edge] + dz * nearest - fence.z;
    if (fenceX * fenceX + fenceZ * fenceZ > fence.radius * fence.radius) return;

    // The place on the edge's line by which the way from the parent to the goal is shortest.
    const fromX = nodes.x[parent] - x[edge];
    const fromZ = nodes.z[parent] - z[edge];
    const toX = this.to.x - x[edge];
    const toZ = this.to.z - z[edge];
    const fromOff = Math.abs(dx * fromZ - dz * fromX) + 1e-9;
    const toOff = Math.abs(dx * toZ - dz * toX) + 1e-9;
    const best = ((fromX * dx + fromZ * dz) * toOff + (toX * dx + toZ * dz) * fromOff) / (fromOff + toOff) / square;

    const parts = Math.min(this.mostParts, 1 + Math.floor(Math.sqrt(square) / this.partLength)) | 0;
    const first = nodesOf(edge, edge, across[edge], parts);
    for (let part = 0; part < parts; part++) {
      const share = Math.max(part / parts, Math.min((part + 1) / parts, best));
      offered.x = x[edge] + dx * share;
      offered.z = z[edge] + dz * share;
      const stepX = offered.x - nodes.x[parent];
      const stepZ = offered.z - nodes.z[parent];
      offered.y = Math.sqrt(stepX * stepX + stepZ * stepZ);
      this.offer(parent, first + part);
    }
  }

  private offerLink({ links, columns }: Layer, parent: number, end: number): void {
    if (!links.leadsTo(end)) return;
    const { places } = links;
    const near = (end ^ 1) * 3;
    const isOnIt = nodes.polygon[parent] < 0;
    const startX = isOnIt ? this.from.x : places[near];
    const startZ = isOnIt ? this.from.z : places[near + 2];
    links.placeOf(end, offered);
    const walkX = startX - nodes.x[parent];
    const walkZ = startZ - nodes.z[parent];
    const dx = offered.x - startX;
    const dy = offered.y - (isOnIt ? this.from.y : places[near + 1]);
    const dz = offered.z - startZ;
    offered.y = Math.sqrt(walkX * walkX + walkZ * walkZ) + Math.sqrt(dx * dx + dy * dy + dz * dz);
    this.offer(parent, nodesOf(columns.x.length + end, ~end, links.polygons[end], 1));
  }

  /** `offered` holds the node's new place, and in `y` the cost of getting there from the parent. */
  private offer(parent: number, node: number): void {
    const cost = nodes.cost[parent] + offered.y;
    const dx = this.to.x - offered.x;
    const dz = this.to.z - offered.z;
    open.key = cost + Math.sqrt(dx * dx + dz * dz);
    if (nodes.isClosed[node] || open.key >= nodes.estimate[node]) return;
    nodes.x[node] = offered.x;
    nodes.z[node] = offered.z;
    nodes.cost[node] = cost;
    nodes.estimate[node] = open.key;
    nodes.parent[node] = parent;
    open.push(node);
  }
}

function nodesOf(key: number, entry: number, polygon: number, count: number): number {
  const known = firstNodes[key];
  if (known < nodes.count && nodes.entry[known] === entry) return known;
  firstNodes[key] = nodes.count;
  for (let i = 0; i < count; i++) addNode(entry, polygon);
  return firstNodes[key];
}

function addNode(entry: number, polygon: number): number {
  const node = nodes.count++;
  nodes.entry[node] = entry;
  nodes.polygon[node] = polygon;
  nodes.parent[node] = ROOT;
  nodes.x[node] = nodes.z[node] = nodes.cost[node] = nodes.estimate[node] = Infinity;
  nodes.isClosed[node] = false;
  return node;
}
