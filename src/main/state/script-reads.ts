import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { textLength, unitsOf, writeText } from '../../shared/tables/script-facts.ts';
import { RowAllocator } from './row-allocator.ts';
import type { Roster } from './roster.ts';

/** Keeps `ScriptFacts` up to date. All of it follows from other state, and is neither saved nor hashed. */
export class ScriptReads {
  /** Scripted creatures that are fighting, or lately were. */
  readonly fighters = new Set<number>();
  /** Those whose `firstHit` is set for this tick. */
  readonly briefed: number[] = [];
  /** Those among them whose pending hits and calls have been handed over. */
  readonly heard: number[] = [];
  private readonly state: SharedState;
  private readonly statRows: RowAllocator;

  constructor(state: SharedState) {
    this.state = state;
    this.statRows = new RowAllocator(state.memory, state.scriptFacts.stats);
  }

  /** With none, the creature's are withdrawn. */
  shareStats(id: number, own?: Readonly<Record<string, number>>): void {
    const { stats, statsAt } = this.state.scriptFacts;
    const old = statsAt.size === 0 ? -1 : statsAt.get(id);
    if (old >= 0) {
      this.statRows.release(old, textLength(stats, old) + 2);
      statsAt.delete(id);
    }
    if (!own) return;
    const json = JSON.stringify(own);
    const at = this.statRows.take(unitsOf(json));
    writeText(stats, at, json);
    statsAt.set(id, at);
  }

  sharePlayers({ byRow, rowCount }: Roster): void {
    const { players } = this.state.scriptFacts;
    this.state.memory.reserve(players, rowCount);
    for (let row = 0; row < rowCount; row++) {
      const player = byRow[row];
      if (!player) continue;
      players.level[row] = player.level;
      players.health[row] = player.health ?? -1;
      players.maxHealth[row] = player.maxHealth ?? -1;
    }
  }
}
