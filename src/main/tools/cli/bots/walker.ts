import { distance } from '../../../../shared/base/geometry.ts';
import type { Position } from '../../../world/api.ts';
import type { Ground } from './ground.ts';
import type { SavedBot } from './saved.ts';

/** Nodes that a search may try: in a fight or a stroll, and on the way back to a distant post. */
export const SEARCH_NODES = { short: 400, long: 12_000 };

/** A bot's legs: it goes from the middle of one column to the middle of the next. */
export class Walker {
  at: Position;
  private readonly ground: Ground;
  private from: Position;
  /** The next column is the last in the list. */
  private route: Position[] = [];
  /** Blocks gone since `from`. */
  private gone = 0;

  constructor(ground: Ground, at: Position) {
    this.ground = ground;
    this.at = this.from = at;
  }

  save(): SavedBot['legs'] {
    return { at: this.at, from: this.from, route: [...this.route], gone: this.gone };
  }

  restore(saved: SavedBot['legs']): void {
    ({ at: this.at, from: this.from, route: this.route, gone: this.gone } = saved);
  }

  get isWalking(): boolean {
    return this.route.length > 0;
  }

  /** Sets off, after the step under way. Returns how near to the goal it will get. */
  head(goal: Position, nodes = SEARCH_NODES.short): number {
    const underWay = this.gone > 0 ? this.route.slice(-1) : [];
    this.route = [...this.ground.route(underWay[0] ?? this.from, goal, nodes), ...underWay];
    return distance(this.route[0] ?? this.from, goal);
  }

  advance(blocks: number): void {
    this.gone += blocks;
    for (let to = this.route.at(-1); to; to = this.route.at(-1)) {
      const [x, y, z] = this.from;
      const length = distance([x, 0, z], [to[0], 0, to[2]]);
      if (this.gone < length) {
        // Never on the very edge, where rounding would decide whose floor it is.
        const share = Math.abs(this.gone / length - 0.5) < 0.01 ? 0.49 : this.gone / length;
        this.at = [x + (to[0] - x) * share, share < 0.5 ? y : to[1], z + (to[2] - z) * share];
        return;
      }
      this.gone -= length;
      this.from = this.route.pop()!;
    }
    this.at = this.from;
    this.gone = 0;
  }
}
