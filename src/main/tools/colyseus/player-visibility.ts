/** Which players see each other. A world's views hold only creatures. */
import type { Connection } from './connection.ts';
import type { ShownPlayer, ZoneUpdate } from './protocol.ts';

/** One who is in sight stays so a tenth further out, so that nobody flickers at the edge. */
const MARGIN = 1.1;
/** More than there are cells along the widest world. */
const CELLS_WIDE = 4_000_000;

export interface PlayerViewer {
  readonly connection: Connection;
  /** What others are shown. It is replaced when it changes. */
  shown: ShownPlayer;
  /** The players that its client holds. */
  readonly known: Map<PlayerViewer, ShownPlayer>;
}

export function showPlayer({ key, at, player: { level, alive } }: Connection, last?: ShownPlayer): ShownPlayer {
  return last?.at === at && last.level === level && last.alive === alive ? last : { key, at, level, alive };
}

export class PlayerVisibility {
  private readonly radius: number;
  private readonly cellSize: number;
  private readonly cells = new Map<number, PlayerViewer[]>();
  private present = new Set<PlayerViewer>();

  constructor(radius: number) {
    this.radius = radius;
    this.cellSize = Math.max(1, radius * MARGIN);
  }

  index(viewers: Iterable<PlayerViewer>): void {
    this.cells.clear();
    this.present = new Set(viewers);
    for (const viewer of this.present) {
      viewer.shown = showPlayer(viewer.connection, viewer.shown);
      const cell = this.cellOf(viewer);
      if (!this.cells.get(cell)?.push(viewer)) this.cells.set(cell, [viewer]);
    }
  }

  describe(viewer: PlayerViewer, update: ZoneUpdate): void {
    const { known } = viewer;
    for (const other of known.keys()) {
      if (this.present.has(other) && isWithin(viewer, other, this.radius * MARGIN)) continue;
      known.delete(other);
      (update.playersLeft ??= []).push(other.connection.key);
    }
    const centre = this.cellOf(viewer);
    for (let i = 0; i < 9; i++) {
      for (const other of this.cells.get(centre + (Math.floor(i / 3) - 1) * CELLS_WIDE + (i % 3) - 1) ?? []) {
        const held = known.get(other);
        if (other === viewer || held === other.shown) continue;
        if (!held && !isWithin(viewer, other, this.radius)) continue;
        known.set(other, other.shown);
        (update.players ??= []).push(other.shown);
      }
    }
  }

  private cellOf({ shown: { at } }: PlayerViewer): number {
    return Math.floor(at[0] / this.cellSize) * CELLS_WIDE + Math.floor(at[2] / this.cellSize);
  }
}

function isWithin({ shown: { at: a } }: PlayerViewer, { shown: { at: b } }: PlayerViewer, radius: number): boolean {
  const dx = a[0] - b[0];
  const dy = a[1] - b[1];
  const dz = a[2] - b[2];
  return dx * dx + dy * dy + dz * dz <= radius * radius;
}
