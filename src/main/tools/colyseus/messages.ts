/** Checks what clients send: each frame before Colyseus decodes it, and then each message. */
import { type Client, Protocol } from '@colyseus/core';
import { attack, attackSchema, move, moveSchema } from './actions.ts';
import type { Connection } from './connection.ts';
import type { MessageKind, ZonesSettings } from './options.ts';
import { TokenBucket } from './token-bucket.ts';
import type { ZoneRoom } from './zone-room.ts';

/** A client is cut off once it has had this many seconds' worth of messages dropped, all at once. */
const FLOOD_SECONDS = 5;

export class FrameLimiter {
  private readonly perSecond: number;
  private readonly buckets = new WeakMap<Client, { sent: TokenBucket; dropped: TokenBucket; told: TokenBucket }>();

  constructor(perSecond: number) {
    this.perSecond = perSecond;
  }

  judge(client: Client, frame: Uint8Array): 'pass' | 'drop' | 'flood' | 'junk' {
    const { perSecond } = this;
    let bucket = this.buckets.get(client);
    if (!bucket) {
      bucket = { sent: new TokenBucket(perSecond), dropped: new TokenBucket(perSecond), told: new TokenBucket(1) };
      this.buckets.set(client, bucket);
    }
    const isData = frame[0] === Protocol.ROOM_DATA || frame[0] === Protocol.ROOM_DATA_BYTES;
    // Colyseus believes the length of a message's name, up to 4 GB. Ours all fit MessagePack's shortest form.
    if (isData && frame[1] >> 5 !== 0b101) return 'junk';
    if (frame[0] === Protocol.LEAVE_ROOM || bucket.sent.spend(1)) return 'pass';
    if (bucket.told.spend(1)) client.send('refused', { type: null, reason: 'rate' });
    return bucket.dropped.spend(1 / FLOOD_SECONDS) ? 'drop' : 'flood';
  }
}

interface Verdict {
  value?: unknown;
  issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
}

interface Kind {
  schema: MessageKind['schema'];
  /** Returns a reason for refusing, or a promise that is only watched for errors. */
  act(connection: Connection, value: never): string | undefined | Promise<unknown>;
}

const LONGEST_DETAIL = 200;

export class Messages {
  private readonly kinds = new Map<string, Kind>();

  constructor(room: ZoneRoom, { players, messages }: ZonesSettings) {
    const { world } = room;
    this.kinds.set('move', {
      schema: moveSchema,
      act(connection, { to }: { to: [number, number] }) {
        const refusal = move(world, connection, to);
        if (refusal) connection.client.send('placed', { at: connection.at });
        return refusal;
      },
    });
    this.kinds.set('attack', {
      schema: attackSchema,
      act: (connection, { creature }: { creature: number }) => attack(world, connection, creature, players),
    });
    for (const [type, kind] of Object.entries(messages)) {
      if (!kind) this.kinds.delete(type);
      else this.kinds.set(type, { schema: kind.schema, act: async ({ key }, value) => kind.handle(room, key, value) });
    }
  }

  /** It rejects only for a fault in the game's own code. */
  async receive(connection: Connection, type: string, message: unknown): Promise<void> {
    const kind = this.kinds.get(type);
    if (!kind) return connection.client.send('refused', { type, reason: 'unknown' });
    const checked = kind.schema['~standard'].validate(message) as Verdict | Promise<Verdict>;
    const { value, issues } = checked instanceof Promise ? await checked : checked;
    if (issues) return connection.client.send('refused', { type, reason: 'invalid', detail: describe(issues[0]) });
    if (connection.stage !== 'playing') return;
    const outcome = kind.act(connection, value as never);
    if (typeof outcome === 'string') connection.client.send('refused', { type, reason: outcome });
    else await outcome;
  }
}

function describe({ message, path = [] }: NonNullable<Verdict['issues']>[number]): string {
  const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return (field ? `${field}: ${message}` : message).slice(0, LONGEST_DETAIL);
}
