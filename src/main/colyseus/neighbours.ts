/** Which players see each other. A world's views hold only creatures. */
import type { Guest } from './guest.ts';
import type { ShownPlayer, ZoneUpdate } from './protocol.ts';

/** One who is in sight stays so a tenth further out, so that nobody flickers at the edge. */
const MARGIN = 1.1;
/** More than there are cells along the widest world. */
const CELLS_WIDE = 4_000_000;

export interface Onlooker {
  readonly guest: Guest;
  /** What others are shown. It is replaced when it changes. */
  portrait: ShownPlayer;
  /** The portraits that its client holds. */
  readonly known: Map<Onlooker, ShownPlayer>;
}

export function portraitOf({ key, at, player: { level, alive } }: Guest, last?: ShownPlayer): ShownPlayer {
  return last?.at === at && last.level === level && last.alive === alive ? last : { key, at, level, alive };
}

export class Neighbours {
  private readonly radius: number;
  private readonly cellSize: number;
  private readonly cells = new Map<number, Onlooker[]>();
  private present = new Set<Onlooker>();

  constructor(radius: number) {
    this.radius = radius;
    this.cellSize = Math.max(1, radius * MARGIN);
  }

  index(onlookers: Iterable<Onlooker>): void {
    this.cells.clear();
    this.present = new Set(onlookers);
    for (const onlooker of this.present) {
      onlooker.portrait = portraitOf(onlooker.guest, onlooker.portrait);
      const cell = this.cellOf(onlooker);
      if (!this.cells.get(cell)?.push(onlooker)) this.cells.set(cell, [onlooker]);
    }
  }

  describe(onlooker: Onlooker, update: ZoneUpdate): void {
    const { known } = onlooker;
    for (const other of known.keys()) {
      if (this.present.has(other) && isWithin(onlooker, other, this.radius * MARGIN)) continue;
      known.delete(other);
      (update.playersLeft ??= []).push(other.guest.key);
    }
    const centre = this.cellOf(onlooker);
    for (let i = 0; i < 9; i++) {
      for (const other of this.cells.get(centre + (Math.floor(i / 3) - 1) * CELLS_WIDE + (i % 3) - 1) ?? []) {
        const held = known.get(other);
        if (other === onlooker || held === other.portrait) continue;
        if (!held && !isWithin(onlooker, other, this.radius)) continue;
        known.set(other, other.portrait);
        (update.players ??= []).push(other.portrait);
      }
    }
  }

  private cellOf({ portrait: { at } }: Onlooker): number {
    return Math.floor(at[0] / this.cellSize) * CELLS_WIDE + Math.floor(at[2] / this.cellSize);
  }
}

function isWithin({ portrait: { at: a } }: Onlooker, { portrait: { at: b } }: Onlooker, radius: number): boolean {
  const dx = a[0] - b[0];
  const dy = a[1] - b[1];
  const dz = a[2] - b[2];
  return dx * dx + dy * dy + dz * dz <= radius * radius;
}
