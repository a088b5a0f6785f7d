import type { Client } from '@colyseus/core';
import type { ZonePlayer } from '../../database/protocol.ts';
import type { PlayerRecord } from '../../queries/queries.ts';
import type { Position } from '../../world/api.ts';
import type { Outbox } from './outbox.ts';
import { TokenBucket } from './token-bucket.ts';

/**
 * `reading` its row, `joining` until a tick has taken the join, `playing`, `leaving` until a tick has taken the leave,
 * and `settling` until the store has what it left with.
 */
export type Stage = 'reading' | 'joining' | 'playing' | 'leaving' | 'settling';

/** One player's stay in a zone, on one connection. */
export class Connection {
  readonly key: string;
  readonly client: Client;
  readonly outbox: Outbox;
  stage: Stage = 'reading';
  /** What the store is known to hold. */
  stored!: ZonePlayer;
  player!: PlayerRecord;
  /** Where it will be once its queued moves are applied. */
  at!: Position;
  /** The pets that it left with. */
  pets: string | null = null;
  /** The number of the last join, move or leave that was sent for it. */
  lastInput = 0;
  joinedTick = 0;
  attackTick = 0;
  reviveTick = Infinity;
  readonly moveBudget: TokenBucket;
  /** Set once it is to leave: what its connection is closed with when it has. */
  closeWith: { code: number; reason: string } | null = null;
  destination: Pick<ZonePlayer, 'zone' | 'at'> | null = null;
  /** Resolves when the stay is over, to whether the zone saw it through. */
  readonly gone: Promise<boolean>;
  end!: (isSettled: boolean) => void;

  constructor(key: string, client: Client, outbox: Outbox, speed: number) {
    this.key = key;
    this.client = client;
    this.outbox = outbox;
    // Empty, so that joining again gains no ground.
    this.moveBudget = new TokenBucket(speed, 0);
    this.gone = new Promise((resolve) => (this.end = resolve));
  }

  get takesMessages(): boolean {
    return this.stage === 'playing' && !this.closeWith;
  }

  /** Whether the store lacks its level or XP. */
  get hasEarned(): boolean {
    return this.player.level !== this.stored.level || this.player.experience !== this.stored.experience;
  }

  /** What the store should hold, or null if it does. */
  unwritten(pets: string | null): ZonePlayer | null {
    const { level, experience, health } = this.player;
    const { stored, at } = this;
    const now = { ...stored, level, experience, health, at, pets };
    if (this.stage === 'settling') return { ...now, ...this.destination };
    return this.hasEarned || health !== stored.health || at !== stored.at || pets !== stored.pets ? now : null;
  }
}
