import * as z from 'zod/mini';
import { byCodeUnit } from '../base/order.ts';
import { saltOf } from './dice.ts';
import { parse, reject } from './fields.ts';
import { type Area, distance, type Point } from './geometry.ts';
import { canonical } from './plain-json.ts';
import { type Site, siteSchema } from './site.ts';
import type { SpawnRequest } from './types.ts';

/** A site, with what every request reads of it in one fixed shape, and when it was last used. */
export interface SiteEntry {
  readonly site: Site;
  /** Undefined for a point. */
  readonly area: Area | undefined;
  /** The point, or any one in the area. */
  readonly at: Point;
  /** The furthest that two of its samples can be apart. */
  readonly diameter: number;
  readonly salt: number;
  readonly priority: number;
  readonly enabled: boolean;
  readonly teams: readonly string[] | undefined;
  readonly classes: readonly string[] | undefined;
  /** -Infinity if it was never chosen. */
  usedTick: number;
  /** Counts up with each choice, so the lowest has waited longest. 0 if it was never chosen. */
  turn: number;
}

const sitesSchema = z.array(siteSchema);

/** A frozen array holds its numbers boxed, and so does a plain copy of one, which is slow to read. */
function unboxed(point: Point): Point {
  return [...Float64Array.from(point)];
}

function areaOf({ box, sphere }: Site): Area | undefined {
  if (box) return { low: unboxed(box.min), size: box.max.map((high, axis) => high - box.min[axis]), round: false };
  if (!sphere) return undefined;
  const { center, radius } = sphere;
  return { low: unboxed(center.map((middle) => middle - radius)), size: center.map(() => 2 * radius), round: true };
}

function entryOf(checked: Site, previous: SiteEntry | undefined): SiteEntry {
  const site = canonical(checked);
  const { at, box, sphere } = site;
  return {
    site,
    area: areaOf(site),
    at: unboxed(at ?? box?.min ?? sphere?.center ?? []),
    diameter: box ? distance(box.min, box.max) : 2 * (sphere?.radius ?? 0),
    salt: saltOf(site.id),
    priority: site.priority ?? 0,
    enabled: site.enabled ?? true,
    teams: site.team === undefined ? undefined : [site.team].flat(),
    classes: site.class === undefined ? undefined : [site.class].flat(),
    usedTick: previous?.usedTick ?? -Infinity,
    turn: previous?.turn ?? 0,
  };
}

function insert(entries: Map<string, SiteEntry>, entry: SiteEntry, label: string): void {
  const { site, at } = entry;
  if (entries.has(site.id)) reject(`${label}.id`, `there is already a site named ${JSON.stringify(site.id)}`);
  const other = entries.values().next().value;
  if (other && other.at.length !== at.length) {
    const shape = site.at ? 'at' : site.box ? 'box' : 'sphere';
    reject(`${label}.${shape}`, `is ${at.length}D, but the other sites are ${other.at.length}D`);
  }
  entries.set(site.id, entry);
}

function admits(names: readonly string[] | undefined, name: string | undefined): boolean {
  return names === undefined || (name !== undefined && names.includes(name));
}

/** Why a request may not use a site at all, if it may not. */
export function barrierOf(entry: SiteEntry, request: SpawnRequest): 'disabled' | 'team' | 'class' | undefined {
  if (!entry.enabled) return 'disabled';
  if (!admits(entry.teams, request.team)) return 'team';
  return admits(entry.classes, request.class) ? undefined : 'class';
}

/** A director's sites. A change that throws changes nothing. */
export class SiteList {
  #entries = new Map<string, SiteEntry>();
  #ranked: SiteEntry[] | undefined;
  #turns = 0;

  /** In the order that breaks ties: by falling priority, then id. */
  get ranked(): readonly SiteEntry[] {
    this.#ranked ??= [...this.#entries.values()].sort(
      (a, b) => b.priority - a.priority || byCodeUnit(a.site.id, b.site.id),
    );
    return this.#ranked;
  }

  get(id: string): SiteEntry | undefined {
    return this.#entries.get(id);
  }

  add(site: Site): void {
    insert(this.#entries, entryOf(parse(siteSchema, site, 'site'), undefined), 'site');
    this.#ranked = undefined;
  }

  remove(id: string): boolean {
    this.#ranked = undefined;
    return this.#entries.delete(id);
  }

  setEnabled(id: string, enabled: boolean): void {
    parse(z.boolean(), enabled, 'enabled');
    const entry = this.#entries.get(id) ?? reject('id', `there is no site named ${JSON.stringify(id)}`);
    this.#entries.set(id, entryOf({ ...entry.site, enabled }, entry));
    this.#ranked = undefined;
  }

  /** Replaces every site. One whose id stays keeps its cooldown and its turn. */
  replace(sites: readonly Site[], label: string): void {
    const entries = new Map<string, SiteEntry>();
    parse(sitesSchema, sites, label).forEach((site, index) => {
      insert(entries, entryOf(site, this.#entries.get(site.id)), `${label}[${index}]`);
    });
    this.#entries = entries;
    this.#ranked = undefined;
  }

  markUsed(entry: SiteEntry, tick: number): void {
    entry.usedTick = tick;
    entry.turn = ++this.#turns;
  }
}
