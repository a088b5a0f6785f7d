/**
 * Jumps, ladders and doors in solid walls. A link is a curve between its two ends, so a creature's place alone says
 * that it is on one, and how far along. Ends are numbered: twice the link's number, and one more for its `to`.
 */
import type { Point } from '../../base/geometry.ts';
import type { BakedLink, CellIndex, LayerColumns, SharedMesh } from '../baked-mesh.ts';
import { HEIGHT_PARTS } from '../terrain/layout.ts';
import { cellAt, indexShapes } from './cells.ts';

/** A place is on a link within these of it, along the ground and in height. A route's corners are rounded by less. */
const BESIDE = 0.03;
const ABOVE = 0.3;
/** An end may be at the edge of a step. */
const ABOVE_END = 1;
/** A ladder gains all its height in this share of its way along the ground. */
const LADDER_SHARE = 0.25;

export function indexLinks({ endPolygon, endPlace }: LayerColumns): CellIndex {
  const outlineOf = (link: number): number[] =>
    endPolygon[link * 2] < 0 ? [] : [0, 2, 3, 5].map((i) => endPlace[link * 6 + i]);
  return indexShapes(endPolygon.length / 2, outlineOf, endPolygon.length * 64);
}

export class Links {
  /** The ends that lie on a polygon. */
  readonly endsOn = new Map<number, number[]>();
  readonly polygons: Int32Array;
  readonly places: Float64Array;
  private readonly list: BakedLink[];
  private readonly open: Uint8Array;
  private readonly index: CellIndex;

  constructor({ baked, layerIndexes, open }: SharedMesh, layer: number) {
    this.polygons = baked.layers[layer].columns.endPolygon;
    this.places = baked.layers[layer].columns.endPlace;
    this.list = baked.links;
    this.open = open;
    this.index = layerIndexes[layer].links;
    this.polygons.forEach((polygon, end) => {
      if (polygon >= 0 && !this.endsOn.get(polygon)?.push(end)) this.endsOn.set(polygon, [end]);
    });
  }

  leadsTo(end: number): boolean {
    return (end & 1) === 1 || this.list[end >> 1].bothWays;
  }

  isOpen(link: number): boolean {
    return this.open[link] === 1;
  }

  placeOf(end: number, into: Point): Point {
    into.x = this.places[end * 3];
    into.y = this.places[end * 3 + 1];
    into.z = this.places[end * 3 + 2];
    return into;
  }

  /** A link that passes through a place, or -1. With `towards`, one that has an end there which it leads to. */
  passing(at: Point, towards: Point | null = null): number {
    if (this.endsOn.size === 0) return -1;
    const { first, items } = this.index;
    const cell = cellAt(this.index, at);
    for (let i = first[cell]; i < first[cell + 1]; i++) {
      const link = items[i];
      if (this.passes(link, at) && (!towards || this.endAt(link, towards) >= 0)) return link;
    }
    return -1;
  }

  /** The end at a place, along the ground, if the link leads there; or -1. */
  endAt(link: number, at: Point): number {
    for (let end = link * 2; end < link * 2 + 2; end++) if (this.isBeside(end, at) && this.leadsTo(end)) return end;
    return -1;
  }

  /** The height of a link where it passes over a place. */
  heightAt(link: number, at: Point): number {
    const { places } = this;
    const share = this.shareAt(link, at);
    const rise = places[link * 6 + 4] - places[link * 6 + 1];
    let gained = rise * share;
    if (this.list[link].kind === 'jump') gained += (2 + 2 * Math.abs(rise)) * share * (1 - share);
    else if (this.list[link].kind === 'ladder')
      gained = rise * (rise > 0 ? Math.min(1, share / LADDER_SHARE) : Math.max(0, 1 - (1 - share) / LADDER_SHARE));
    return Math.round((places[link * 6 + 1] + gained) * HEIGHT_PARTS) / HEIGHT_PARTS + 0;
  }

  private passes(link: number, at: Point): boolean {
    const { places } = this;
    const share = this.shareAt(link, at);
    const dx = places[link * 6] + (places[link * 6 + 3] - places[link * 6]) * share - at.x;
    const dz = places[link * 6 + 2] + (places[link * 6 + 5] - places[link * 6 + 2]) * share - at.z;
    if (dx * dx + dz * dz > BESIDE * BESIDE) return false;
    const end = link * 2 + +(share > 0.5);
    const isAtEnd = this.isBeside(end, at) && Math.abs(places[end * 3 + 1] - at.y) <= ABOVE_END;
    return isAtEnd || Math.abs(this.heightAt(link, at) - at.y) <= ABOVE;
  }

  private isBeside(end: number, at: Point): boolean {
    const dx = this.places[end * 3] - at.x;
    const dz = this.places[end * 3 + 2] - at.z;
    return dx * dx + dz * dz <= BESIDE * BESIDE;
  }

  private shareAt(link: number, at: Point): number {
    const { places } = this;
    const dx = places[link * 6 + 3] - places[link * 6];
    const dz = places[link * 6 + 5] - places[link * 6 + 2];
    const along = (at.x - places[link * 6]) * dx + (at.z - places[link * 6 + 2]) * dz;
    return Math.max(0, Math.min(1, along / (dx * dx + dz * dz)));
  }
}
