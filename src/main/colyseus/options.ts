import type { AuthContext } from '@colyseus/core';
import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import type { OnTick } from '../loop.ts';
import type { PlayerInfo } from '../reads/creatures.ts';
import { distance, durationMs, points, position } from '../schema/fields.ts';
import { isFields } from '../schema/inspect.ts';
import { storeSchema, type WorldOptions } from '../schema/options.ts';
import { WorkerPool } from '../threads/shared-pool.ts';
import type { ZoneRoom } from './zone-room.ts';

/** What zod, Valibot and ArkType schemas have in common. */
interface StandardSchema {
  readonly '~standard': { validate(value: unknown): unknown };
}

export interface MessageKind {
  schema: StandardSchema;
  /** `player` is the sender, whatever the message says. `value` is what the schema made of it. */
  handle(zone: ZoneRoom, player: string, value: unknown): unknown;
}

type Identity = string | null | undefined | false;
type Authenticate = (token: string | undefined, options: unknown, context: AuthContext) => Identity | Promise<Identity>;

function callback<Type>(): z.ZodType<Type, Type> {
  return z.custom<Type>((value) => typeof value === 'function', 'must be a function');
}

/** Colyseus takes no other letters in a room's name, and a reason for closing must be short. */
const zoneName = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, 'must be a letter, then up to 63 letters, digits, _ or -');
const messageName = z.string().regex(/^[A-Za-z][\w.:-]{0,30}$/, 'must be a letter, then up to 30 letters or digits');
const SET_BY_THE_ROOM = ['store', 'restore', 'pool'] as const;

const worldOptions = z
  .custom<Omit<WorldOptions, (typeof SET_BY_THE_ROOM)[number]>>(isFields, 'must be the options of a world')
  .superRefine((options, context) => {
    for (const key of SET_BY_THE_ROOM.filter((name) => (options as WorldOptions)[name] !== undefined)) {
      context.addIssue({ code: 'custom', path: [key], message: 'is set by the room, and cannot be given for a zone' });
    }
  });

const messageKind = z.custom<MessageKind>(
  (kind) => isFields(kind) && typeof kind.handle === 'function' && '~standard' in Object(kind.schema),
  'must be { schema, handle }, with a Standard Schema such as those of zod',
);

export const zonesSchema = z.strictObject({
  zones: z
    .record(
      zoneName,
      z.strictObject({ world: worldOptions, entrance: position, maxClients: z.int().min(1).default(1000) }),
    )
    .refine((zones) => Object.keys(zones).length > 0, 'must hold at least one zone'),
  store: z
    .union([z.string().min(1), storeSchema.omit({ world: true })])
    .refine((store) => (isFields(store) ? store.url : store) !== ':memory:', 'must be a database that zones can share'),
  authenticate: callback<Authenticate>(),
  players: z
    .strictObject({
      health: points.min(1).default(100),
      speed: z.number().min(0).max(LIMITS.speed).default(6),
      attackDamage: z.union([points, callback<(player: PlayerInfo) => number>()]).default(10),
      attackRange: distance.default(3),
      attackIntervalMs: durationMs.default(500),
      respawnMs: durationMs.default(5000),
    })
    .prefault({}),
  messages: z.record(messageName, messageKind.nullable()).default({}),
  messagesPerSecond: z.number().min(1).max(10_000).default(60),
  maxUnsentBytes: z.int().min(1024).default(4_000_000),
  snapshotEveryMs: z.int().min(1).max(1e9).default(30_000),
  checkEveryMs: z.int().min(10).max(1e9).default(5000),
  pool: z.instanceof(WorkerPool).optional(),
  onOpen: callback<(zone: ZoneRoom) => unknown>().optional(),
  onJoin: callback<(zone: ZoneRoom, player: string) => unknown>().optional(),
  onLeave: callback<(zone: ZoneRoom, player: string) => unknown>().optional(),
  onTick: callback<(zone: ZoneRoom, result: Parameters<OnTick>[0]) => unknown>().optional(),
  onError: callback<(error: unknown, zone: string) => unknown>().optional(),
});

/** What `defineZones` takes. */
export type ZonesOptions = z.input<typeof zonesSchema>;
/** The same, with every default filled in. */
export type Settings = z.output<typeof zonesSchema>;

const VIEW_RADIUS = 32;

export function worldOptionsOf({ zones, store, pool }: Settings, zone: string): WorldOptions {
  const { world } = zones[zone];
  const shared = typeof store === 'string' ? { url: store } : store;
  return { ...world, viewRadius: world.viewRadius ?? VIEW_RADIUS, store: { ...shared, world: zone }, pool };
}
