/** Checks each message from a client, and acts on it. */
import { attack, attackSchema, move, moveSchema } from './actions.ts';
import type { Connection } from './connection.ts';
import { hindrancesOf } from './effects.ts';
import type { MessageKind, ZonesSettings } from './options.ts';
import { RECEIPT } from './protocol.ts';
import { TokenBucket } from './token-bucket.ts';
import type { ZoneRoom } from './zone-room.ts';

/** A client is cut off once it has had this many seconds' worth of messages dropped, all at once. */
const FLOOD_SECONDS = 5;
const LONGEST_DETAIL = 200;

/** Colyseus's own limit, for the frames that never reach the zone. A flood of messages meets the zone's limit first. */
export const frameLimit = (messagesPerSecond: number): number => 2 * (1 + FLOOD_SECONDS) * messagesPerSecond + 100;

interface Verdict {
  value?: unknown;
  issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
}

interface Kind extends Pick<MessageKind, 'schema' | 'refusedWhile'> {
  /** Returns a reason for refusing, or a promise that is only watched for errors. */
  act(connection: Connection, value: never): string | undefined | Promise<void>;
  /** Is called before any refusal of a message that was well formed. */
  refusing?(connection: Connection): void;
}

export class Messages {
  private readonly kinds = new Map<string, Kind>();
  private readonly perSecond: number;
  private readonly buckets = new WeakMap<Connection, Record<'sent' | 'dropped' | 'told', TokenBucket>>();
  private readonly expel: (connection: Connection, reason: string) => void;

  constructor(room: ZoneRoom, { players, messages, messagesPerSecond }: ZonesSettings, expel: Messages['expel']) {
    const { world } = room;
    this.perSecond = messagesPerSecond;
    this.expel = expel;
    this.kinds.set('move', {
      schema: moveSchema,
      refusedWhile: ['dead', 'stunned'],
      act: (connection, { to }: { to: [number, number] }) => move(world, connection, to),
      refusing: ({ client, at }) => client.send('placed', { at }),
    });
    this.kinds.set('attack', {
      schema: attackSchema,
      refusedWhile: ['dead', 'stunned', 'afraid'],
      act: (connection, { creature }: { creature: number }) => attack(world, connection, creature, players),
    });
    for (const [type, kind] of Object.entries(messages)) {
      if (!kind) this.kinds.delete(type);
      else {
        const { schema, refusedWhile } = kind;
        this.kinds.set(type, {
          schema,
          refusedWhile,
          act: async ({ key }, value) => {
            await kind.handle(room, key, value);
          },
        });
      }
    }
  }

  /** It rejects only for a fault in the game's own code. */
  async receive(connection: Connection, type: unknown, message: unknown): Promise<void> {
    const { client } = connection;
    if (type === RECEIPT && connection.outbox.confirm(message)) return;
    if (!connection.takesMessages || !this.isWithinRate(connection) || type === RECEIPT) return;
    if (typeof type !== 'string' && typeof type !== 'number') return this.expel(connection, 'Not a message');
    const kind = this.kinds.get(type as string);
    if (!kind) return client.send('refused', { type: String(type).slice(0, LONGEST_DETAIL), reason: 'unknown' });
    const checked = kind.schema['~standard'].validate(message) as Verdict | Promise<Verdict>;
    const { value, issues } = checked instanceof Promise ? await checked : checked;
    if (issues) return client.send('refused', { type, reason: 'invalid', detail: describe(issues[0]) });
    if (!connection.takesMessages) return;
    const hindrance = hindrancesOf(connection.player).find((each) => kind.refusedWhile?.includes(each));
    const outcome = hindrance ?? kind.act(connection, value as never);
    if (typeof outcome !== 'string') return outcome;
    kind.refusing?.(connection);
    client.send('refused', { type, reason: outcome });
  }

  private isWithinRate(connection: Connection): boolean {
    const { perSecond } = this;
    let bucket = this.buckets.get(connection);
    if (!bucket) {
      bucket = { sent: new TokenBucket(perSecond), dropped: new TokenBucket(perSecond), told: new TokenBucket(1) };
      this.buckets.set(connection, bucket);
    }
    if (bucket.sent.spend(1)) return true;
    if (bucket.told.spend(1)) connection.client.send('refused', { type: null, reason: 'rate' });
    if (!bucket.dropped.spend(1 / FLOOD_SECONDS)) this.expel(connection, 'Too many messages');
    return false;
  }
}

function describe({ message, path = [] }: NonNullable<Verdict['issues']>[number]): string {
  const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return (field ? `${field}: ${message}` : message).slice(0, LONGEST_DETAIL);
}
