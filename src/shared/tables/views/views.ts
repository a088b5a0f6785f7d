import { Grid } from '../../base/grid.ts';
import type { Limits } from '../../base/limits.ts';
import type { Memory } from '../../base/memory.ts';
import { Creatures } from '../creatures/creatures.ts';
import { maxPages, PAGE_BITS, PAGE_SLOTS } from '../creatures/pages.ts';
import type { Players } from '../players.ts';
import { ReplicatedState } from './replicated-state.ts';
import { Strips } from './strips.ts';
import { ViewBuffers } from './view-buffers.ts';

/** How far beyond the radius a creature stays in a view that it is in. */
const viewMargin = (radius: number): number => Math.max(2, radius / 10);

/** What publish keeps from tick to tick. None of it affects the world, and none of it is saved. */
export class Views {
  readonly enterRadius: number;
  readonly leaveRadius: number;
  /** Nothing in a view is more columns than this from its player's column. */
  readonly reach: number;
  readonly portraits: ReplicatedState;
  readonly strips: Strips;
  /** All players, since the dead see too. */
  readonly viewers: Grid;
  private readonly editions: ViewBuffers[];
  private pages = 0;

  constructor(memory: Memory, radius: number, taskCount: number, limits: Limits, players: Players) {
    this.enterRadius = radius;
    this.leaveRadius = radius + viewMargin(radius);
    this.reach = Math.ceil(this.leaveRadius) + 1;
    this.portraits = new ReplicatedState(memory, maxPages(limits.creatures));
    this.strips = new Strips(memory, maxPages(limits.creatures));
    this.viewers = new Grid(memory, 'viewers', players.table, limits.players);
    this.editions = [0, 1].map((turn) => new ViewBuffers(memory, `views${turn}`, taskCount, limits.players));
  }

  /** The one that is written when the clock has moved on to this tick. */
  edition(tick: number): ViewBuffers {
    return this.editions[tick % 2];
  }

  /** Only the main thread ever finds that there is no room, since it is the first to meet each slot. */
  makeRoomFor(slot: number): void {
    if (slot >> PAGE_BITS < this.pages) return;
    this.pages = (slot >> PAGE_BITS) + 1;
    this.portraits.reserve(this.pages);
    this.strips.reserve(this.pages);
  }
}

/** The creatures of a world with views. Whatever makes one dirty marks its portrait, which follows it from slot to slot. */
export class ViewedCreatures extends Creatures {
  private readonly seen: Views;

  constructor(memory: Memory, maxCreatures: number, views: Views) {
    super(memory, maxPages(maxCreatures) * PAGE_SLOTS, maxCreatures);
    this.seen = views;
  }

  override markDirty(slot: number): void {
    super.markDirty(slot);
    this.seen.makeRoomFor(slot);
    this.seen.portraits.touch(slot);
  }

  override copy(from: number, to: number): void {
    super.copy(from, to);
    this.seen.portraits.copy(from, to);
  }
}
