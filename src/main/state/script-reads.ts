import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { textLength, unitsOf, writeText } from '../../shared/tables/script-facts.ts';
import { Blocks } from './blocks.ts';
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
  private readonly blocks: Blocks;

  constructor(state: SharedState) {
    this.state = state;
    this.blocks = new Blocks(state.memory, state.scriptFacts.texts);
  }

  /** With no value, the key is withdrawn. */
  share(key: number, value?: unknown): void {
    const { texts, textAt } = this.state.scriptFacts;
    const old = textAt.size === 0 ? -1 : textAt.get(key);
    if (old >= 0) {
      this.blocks.release(old, textLength(texts, old) + 2);
      textAt.delete(key);
    }
    if (value === undefined) return;
    const json = JSON.stringify(value);
    const at = this.blocks.take(unitsOf(json));
    writeText(texts, at, json);
    textAt.set(key, at);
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
