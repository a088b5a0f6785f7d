/** Whether a way exists, from the links between components. */
import type { Located } from '../../base/geometry.ts';
import { chunkKey } from '../chunks.ts';
import { Goal, type Route } from '../types.ts';
import { ChunkBox, holdsChunk } from './fence.ts';
import { meetsGoal } from './goal.ts';
import type { Tiles } from './tiles.ts';
import { ChunkComponents, type Enclosure, type Island, type Component } from './components.ts';

/** Past this reach, too many places might see a goal to try them all. */
const MAX_REACH = 64;
/** How many goals it remembers as having been out of someone's reach. */
const MAX_REFUSED = 4096;

/** How many components lie between a place and the goal, or Infinity if no way leads from there; -1 where no body fits. */
export type Guide = (x: number, y: number, z: number) => number;

type ComponentSource = (chunkX: number, chunkZ: number) => ChunkComponents | null;

/** A goal, with the components in which a search for it may end. */
interface Refused {
  goal: Goal;
  revision: number;
  ends: Component[];
}

const box = new ChunkBox();
let flood = 0;

/**
 * It floods components from both ends, so its work is bounded by the smaller side, and remembers what it finds until the
 * terrain changes. What it remembers holds for a box of chunks, and is used only where a flood would say the same.
 */
export class Reachability {
  readonly tiles: Tiles;
  /** How many components its floods have been through. */
  flooded = 0;
  private readonly refused = new Map<number, Refused>();
  private readonly componentsOf: ComponentSource;

  constructor(tiles: Tiles) {
    this.tiles = tiles;
    this.componentsOf = (chunkX, chunkZ) => tiles.componentsOf(chunkX, chunkZ);
  }

  /** Whether this very goal has been out of someone's reach, in which case asking again is quicker than any search. */
  hasRefused({ goal }: Route): boolean {
    return this.recall(goal) !== null;
  }

  /** True only if there is no way. It is false too where the only ways leave the fence, but not the box round it. */
  isCutOff({ goal, fence }: Route, from: Located): boolean {
    const start = this.componentAt(this.componentsOf, Math.floor(from.x), from.y, Math.floor(from.z));
    if (!start || goal.reach > MAX_REACH) return false;
    box.surround(fence);
    const known = this.recall(goal);
    const ends = known?.ends ?? this.endsOf(goal, this.componentsOf, start);
    if (this.leadsTo(start, ends)) return false;
    if (known) return true;
    if (this.refused.size === MAX_REFUSED) this.refused.clear();
    const { revision } = this.tiles.terrain;
    this.refused.set(this.tiles.terrain.columnUnder(goal), { goal: Object.assign(new Goal(), goal), revision, ends });
    return true;
  }

  /** Null if there is no way within the fence. The guide lasts until the next question. */
  guide({ goal, fence }: Route, from: Located): Guide | null {
    const { terrain, body } = this.tiles;
    const clipped = new Map<number, ChunkComponents>();
    box.surround(fence);
    const source: ComponentSource = (x, z) => {
      if (!box.holds(x, z) || terrain.chunkAt(x, z) === 0) return null;
      if (holdsChunk(fence, x, z)) return this.componentsOf(x, z);
      if (!clipped.has(chunkKey(x, z))) clipped.set(chunkKey(x, z), new ChunkComponents(terrain, body, x, z, fence));
      return clipped.get(chunkKey(x, z))!;
    };
    const start = this.componentAt(source, Math.floor(from.x), from.y, Math.floor(from.z));
    const queue = this.endsOf(goal, source, null);
    for (const end of queue) end.hops = 0;
    for (const component of queue) {
      if (component === start) break;
      this.visit(component, source);
      for (const before of component.previous) {
        if (before.fromGoal === flood) continue;
        before.fromGoal = flood;
        before.hops = component.hops + 1;
        queue.push(before);
      }
    }
    if (start && start.fromGoal !== flood) return null;
    return (x, y, z) => {
      const component = this.componentAt(source, x, y, z);
      return component ? (component.fromGoal === flood ? component.hops : Infinity) : -1;
    };
  }

  private componentAt(source: ComponentSource, x: number, y: number, z: number): Component | null {
    return source(x >> 5, z >> 5)?.componentAt(this.tiles.terrain.columnAt(x, z), y) ?? null;
  }

  private recall(goal: Goal): Refused | null {
    const { terrain } = this.tiles;
    const known = this.refused.size === 0 ? undefined : this.refused.get(terrain.columnUnder(goal));
    return known?.revision === terrain.revision && isSameGoal(known.goal, goal) ? known : null;
  }

  /** Starts a flood with the components in which a search may end. It looks no further once `start` is one of them. */
  private endsOf(goal: Goal, source: ComponentSource, start: Component | null): Component[] {
    const { terrain } = this.tiles;
    const reach = Math.min(MAX_REACH, Math.ceil(goal.reach));
    const ends: Component[] = [];
    flood++;
    for (let z = Math.floor(goal.z) - reach; z <= goal.z + reach; z++) {
      for (let x = Math.floor(goal.x) - reach; x <= goal.x + reach; x++) {
        for (let span = terrain.lowestSpan(terrain.columnAt(x, z)); span >= 0; span = terrain.spanAbove(span)) {
          const y = terrain.spans.floor[span];
          const component = this.componentAt(source, x, y, z);
          if (!component || component.fromGoal === flood || !meetsGoal(terrain, goal, x, y, z, this.tiles.body))
            continue;
          component.fromGoal = flood;
          ends.push(component);
          if (component === start) return ends;
        }
      }
    }
    return ends;
  }

  private leadsTo(start: Component, ends: Component[]): boolean {
    if (!isInBox(start)) return true;
    let isOpen = false;
    for (const end of ends) {
      if (end === start || this.areJoined(start, end)) return true;
      isOpen ||= !this.excludes(start.noExit, end) && !this.excludes(end.noEntry, start);
    }
    return isOpen && this.floodBetween(start, ends.filter(isInBox));
  }

  private excludes(enclosure: Enclosure | null, other: Component): boolean {
    if (enclosure?.revision !== this.tiles.terrain.revision) return false;
    return enclosure.box.covers(box) && !enclosure.members.has(other);
  }

  private floodBetween(start: Component, behind: Component[]): boolean {
    const ahead = [start];
    start.fromStart = ++flood;
    for (const end of behind) end.fromGoal = flood;
    for (let i = 0; i < ahead.length && i < behind.length; i++) {
      if (this.spread(behind[i], behind, false) || this.spread(ahead[i], ahead, true)) return true;
    }
    const isShutIn = ahead.length <= behind.length;
    const members = new Set(isShutIn ? ahead : behind);
    const enclosure = { members, revision: this.tiles.terrain.revision, box: Object.assign(new ChunkBox(), box) };
    for (const member of members) member[isShutIn ? 'noExit' : 'noEntry'] = enclosure;
    return false;
  }

  /** Adds a component's neighbours to one side of a flood. Returns whether that meets the other side. */
  private spread(component: Component, queue: Component[], isForward: boolean): boolean {
    this.visit(component, this.componentsOf);
    for (const other of isForward ? component.next : component.previous) {
      if (!isInBox(other) || (isForward ? other.fromStart : other.fromGoal) === flood) continue;
      if ((isForward ? component.previous : component.next).includes(other)) this.join(component, other);
      if ((isForward ? other.fromGoal : other.fromStart) === flood) return true;
      if (isForward) other.fromStart = flood;
      else other.fromGoal = flood;
      queue.push(other);
    }
    return false;
  }

  private visit({ chunk }: Component, source: ComponentSource): void {
    this.flooded++;
    if (chunk.linkedIn !== flood) chunk.link(source);
    chunk.linkedIn = flood;
  }

  private areJoined(a: Component, b: Component): boolean {
    const island = this.islandOf(a);
    return island === this.islandOf(b) && box.covers(island.box);
  }

  private join(a: Component, b: Component): void {
    const [island, other] = [this.islandOf(a), this.islandOf(b)];
    if (island === other) return;
    other.joined = island;
    island.box.add(other.box);
  }

  private islandOf(component: Component): Island {
    const { revision } = this.tiles.terrain;
    const { x, z } = component.chunk;
    let island = component.island;
    if (island?.revision !== revision) island = { revision, box: new ChunkBox().set(x, z, x, z), joined: null };
    for (; island.joined; island = island.joined) island.joined = island.joined.joined ?? island.joined;
    return (component.island = island);
  }
}

function isInBox({ chunk }: Component): boolean {
  return box.holds(chunk.x, chunk.z);
}

function isSameGoal(a: Goal, b: Goal): boolean {
  const isSamePlace = a.x === b.x && a.y === b.y && a.z === b.z && a.floor === b.floor;
  return isSamePlace && a.reach === b.reach && a.eyes === b.eyes && a.seekerEyes === b.seekerEyes;
}
