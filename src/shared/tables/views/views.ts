import { Grid } from '../../base/grid.ts';
import type { Limits } from '../../base/limits.ts';
import type { Memory } from '../../base/memory.ts';
import { Feeds, Filed } from './feeds.ts';
import { maxPages, PAGE_SLOTS } from '../creatures/pages.ts';
import type { Players } from '../players.ts';
import { ViewBuffers } from './buffers.ts';
import { ShownCreatures } from './shown.ts';

/** How far beyond the radius a creature stays in a view that it is in. */
const viewMargin = (radius: number): number => Math.max(2, radius / 10);

/**
 * What publish keeps from tick to tick, for `world.view` and for `world.feed`. Both go by the creatures' `changes`, and
 * neither takes memory until the host reads it. None of it affects the world, and none of it is saved.
 */
export class Views {
  readonly enterRadius: number;
  readonly leaveRadius: number;
  /** Nothing in a view is more columns than this from its player's column. */
  readonly reach: number;
  readonly shown: ShownCreatures;
  readonly feeds: Feeds;
  /** All players, since the dead see too. */
  readonly viewers: Grid;
  private readonly buffers: ViewBuffers[];
  private readonly memory: Memory;

  constructor(memory: Memory, radius: number, tasks: number, limits: Limits, players: Players) {
    const pages = maxPages(limits.creatures);
    this.memory = memory;
    this.enterRadius = radius;
    this.leaveRadius = radius + viewMargin(radius);
    this.reach = Math.ceil(this.leaveRadius) + 1;
    this.shown = new ShownCreatures(memory, pages);
    this.feeds = new Feeds(memory, radius, tasks, pages * PAGE_SLOTS, limits.players);
    this.viewers = new Grid(memory, 'viewers', players.table, limits.players);
    this.buffers = [0, 1].map((turn) => new ViewBuffers(memory, `views${turn}`, tasks, limits.players));
  }

  /** Those that are written when the clock has moved on to this tick. */
  buffersFor(tick: number): ViewBuffers {
    return this.buffers[tick % 2];
  }

  /** Grows whichever tables are in use. */
  reserve(pages: number): void {
    const { filed } = this.feeds;
    if (this.shown.pages.rows > 0) this.shown.reserve(pages);
    if (filed.rows > 0) this.memory.reserve(filed, pages * PAGE_SLOTS * Filed.words);
  }

  /** A new creature has this slot. */
  clear(slot: number): void {
    this.feeds.filed.words.fill(0, slot * Filed.words, (slot + 1) * Filed.words);
  }

  copy(from: number, to: number): void {
    this.feeds.filed.words.copyWithin(to * Filed.words, from * Filed.words, (from + 1) * Filed.words);
    if (this.shown.pages.rows > 0) this.shown.copy(from, to);
  }
}
