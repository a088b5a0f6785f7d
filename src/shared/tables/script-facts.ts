import type { Memory, Table } from '../base/memory.ts';
import { NumberMap } from '../base/number-map.ts';

/** `health` and `maxHealth` are -1 if the host keeps them. */
const PLAYER_TABLE = { level: Float64Array, health: Float64Array, maxHealth: Float64Array };

/** What scripts are told on this tick. Each creature's rows are a chain: `next` is a row plus one. */
const INBOX_TABLE = { kind: Uint8Array, by: Float64Array, amount: Float64Array, next: Int32Array };

/** In a `hit` or a `threat`, `by` is a target. In a `call` it is where the JSON of `[hook, ...arguments]` starts. */
export const InboxRow = { hit: 0, call: 1, threat: 2 } as const;

export type Texts = Table<{ units: Uint16ArrayConstructor }>;

/** A text starts with its length, in two units. */
export const unitsOf = (text: string): number => text.length + 2;

export function writeText({ units }: Texts, at: number, text: string): void {
  units[at] = text.length & 0xffff;
  units[at + 1] = text.length >>> 16;
  for (let i = 0; i < text.length; i++) units[at + 2 + i] = text.charCodeAt(i);
}

export const textLength = ({ units }: Texts, at: number): number => units[at] + units[at + 1] * 0x1_0000;

export function readJson(texts: Texts, at: number): unknown {
  const { buffer, byteOffset } = texts.units;
  return JSON.parse(Buffer.from(buffer, byteOffset + (at + 2) * 2, textLength(texts, at) * 2).toString('utf16le'));
}

/** Copies, for scripts to read, of what only the main thread keeps. A world with no scripts leaves them empty. */
export class ScriptFacts {
  readonly players: Table<typeof PLAYER_TABLE>;
  readonly inbox: Table<typeof INBOX_TABLE>;
  readonly calls: Texts;
  /** The JSON of the stats that the host has set on creatures, and where each one's starts, by id. */
  readonly stats: Texts;
  readonly statsAt: NumberMap;

  constructor(memory: Memory, maxPlayers: number, maxCreatures: number) {
    this.players = memory.table('scriptPlayers', PLAYER_TABLE, maxPlayers);
    this.inbox = memory.table('scriptInbox', INBOX_TABLE, 1 << 25);
    this.calls = memory.table('scriptCalls', { units: Uint16Array }, Infinity);
    this.stats = memory.table('scriptStats', { units: Uint16Array }, Infinity);
    this.statsAt = new NumberMap(memory, 'scriptStatsAt', maxCreatures);
  }

  ownStats(id: number): Record<string, number> {
    const at = this.statsAt.get(id);
    return at < 0 ? {} : (readJson(this.stats, at) as Record<string, number>);
  }
}
