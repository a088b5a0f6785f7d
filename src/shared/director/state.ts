import * as z from 'zod/mini';
import { byCodeUnit } from '../base/order.ts';
import { Deadlines } from './deadlines.ts';
import { name, parse, reject, tickNumber } from './fields.ts';
import type { Point } from './geometry.ts';
import { canonical } from './plain-json.ts';
import { SiteList } from './site-list.ts';
import type { Site } from './site.ts';

/** A recent choice, which counts as an occupant. */
export interface Arrival {
  readonly at: Point;
  readonly tick: number;
}

/** A key that is due on `tick`. */
export interface Respawn {
  readonly key: string;
  readonly tick: number;
}

/** A key that spawned `at`, and whose protection ends on `tick`. */
export interface Protection extends Respawn {
  readonly at: Point;
}

/** All of a director that changes, as plain JSON in a canonical order. Every later release can restore it. */
export interface DirectorState {
  readonly version: 1;
  /** By id. */
  readonly sites: readonly Site[];
  /** Each site's last use, the one that has waited longest first. */
  readonly used: readonly { readonly site: string; readonly tick: number }[];
  /** By tick, then position. */
  readonly arrivals: readonly Arrival[];
  /** By key. */
  readonly respawns: readonly Respawn[];
  /** By key. */
  readonly protections: readonly Protection[];
}

/** The same, as a running director holds it. */
export interface DirectorMemory {
  readonly sites: SiteList;
  arrivals: Arrival[];
  readonly respawns: Deadlines<Respawn>;
  readonly protections: Deadlines<Protection>;
}

const VERSION = 1;

// Unbounded, because a sphere's samples may lie beyond the bounds of its centre.
const position = z.array(z.number()).check(z.minLength(2), z.maxLength(3));
const versionSchema = z.object({ version: z.int().check(z.gte(1)) });

// A stored format: to change it, add a version and keep reading this one.
const stateSchema = z.strictObject({
  version: z.literal(VERSION),
  sites: z.unknown(),
  used: z.array(z.strictObject({ site: name, tick: tickNumber })),
  arrivals: z.array(z.strictObject({ at: position, tick: tickNumber })),
  respawns: z.array(z.strictObject({ key: name, tick: tickNumber })),
  protections: z.array(z.strictObject({ key: name, at: position, tick: tickNumber })),
});

function byTickThenPosition(a: Arrival, b: Arrival): number {
  return a.tick - b.tick || a.at[0] - b.at[0] || a.at[1] - b.at[1] || (a.at[2] ?? 0) - (b.at[2] ?? 0);
}

/** Writes defaults one way only, so that a site switched off and on again saves as it did before. */
function withoutDefaults({ enabled, priority, yaw, ...site }: Site): Site {
  return {
    ...site,
    enabled: enabled === false ? false : undefined,
    priority: priority || undefined,
    yaw: yaw || undefined,
  };
}

/** The memory of a director that has done nothing yet. */
export function freshMemory(sites: readonly Site[], label: string): DirectorMemory {
  const list = new SiteList();
  list.replace(sites, label);
  return { sites: list, arrivals: [], respawns: new Deadlines(), protections: new Deadlines() };
}

/** A frozen copy of `memory` in the stored format. */
export function saveMemory({ sites, arrivals, respawns, protections }: DirectorMemory): DirectorState {
  const used = sites.ranked.filter(({ turn }) => turn > 0).sort((a, b) => a.turn - b.turn);
  return canonical({
    version: VERSION,
    sites: sites.ranked.map(({ site }) => withoutDefaults(site)).sort((a, b) => byCodeUnit(a.id, b.id)),
    used: used.map(({ site, usedTick }) => ({ site: site.id, tick: usedTick })),
    arrivals: arrivals.toSorted(byTickThenPosition),
    respawns: respawns.sorted(),
    protections: protections.sorted(),
  });
}

/** Checks a stored state, and builds the memory that it describes. */
export function loadMemory(stored: DirectorState): DirectorMemory {
  const { version } = parse(versionSchema, stored, 'state');
  if (version > VERSION) reject('state.version', `is ${version}, but this release reads only up to ${VERSION}`);
  const state = parse(stateSchema, stored, 'state');
  const memory = freshMemory(stored.sites, 'state.sites');
  state.used.forEach(({ site, tick }, index) => {
    const entry = memory.sites.get(site) ?? reject(`state.used[${index}].site`, 'is not among state.sites');
    memory.sites.markUsed(entry, tick);
  });
  memory.arrivals = state.arrivals;
  for (const respawn of state.respawns) memory.respawns.set(respawn);
  for (const protection of state.protections) memory.protections.set(protection);
  return memory;
}
