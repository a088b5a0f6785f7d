import type { AuthContext } from '@colyseus/core';
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { callback, distance, durationMs, points, position } from '../../content/schema/fields.ts';
import { isFields } from '../../content/schema/introspect.ts';
import { optionsSchema, storeSchema } from '../../content/schema/options.ts';
import type { OnTick, PlayerInfo, WorldOptions } from '../../world/api.ts';
import { type Hindrance, RECEIPT } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';

/** What zod, Valibot and ArkType schemas have in common. */
interface StandardSchema {
  readonly '~standard': { validate(value: unknown): unknown };
}

export interface MessageKind {
  /** Any Standard Schema, such as zod's, that the message must pass. */
  schema: StandardSchema;
  /** `player` is the sender, whatever the message says. `value` is what the schema made of it. */
  handle(zone: ZoneRoom, player: string, value: unknown): unknown;
  /** The message is refused while its sender is any of these. Default none. */
  refusedWhile?: Hindrance[] | undefined;
}

type Identity = string | null | undefined | false;
type Authenticate = (token: string | undefined, options: unknown, context: AuthContext) => Identity | Promise<Identity>;

/** Colyseus takes no other letters in a room's name, and a reason for closing must be short. */
const zoneName = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, 'must be a letter, then up to 63 letters, digits, _ or -');
const messageName = z
  .string()
  .regex(/^[A-Za-z][\w.:-]{0,30}$/, 'must be a letter, then up to 30 letters or digits')
  .refine((type) => type !== RECEIPT, "is the zone's own message");
const hindrances = z.array(z.enum(['dead', 'stunned', 'silenced', 'afraid'])).optional();
const SET_BY_THE_ROOM = ['store', 'restore', 'pool'] as const;

const worldOptions = z
  .custom<Omit<WorldOptions, (typeof SET_BY_THE_ROOM)[number]>>(isFields, 'must be the options of a world')
  .superRefine((options, context) => {
    for (const key of SET_BY_THE_ROOM.filter((name) => (options as WorldOptions)[name] !== undefined)) {
      context.addIssue({ code: 'custom', path: [key], message: 'is set by the room, and cannot be given for a zone' });
    }
  });

const messageKind = z
  .custom<MessageKind>(
    (kind) => isFields(kind) && typeof kind.handle === 'function' && '~standard' in Object(kind.schema),
    'must be { schema, handle }, with a Standard Schema such as those of zod',
  )
  .refine(({ refusedWhile }) => hindrances.safeParse(refusedWhile).success, {
    path: ['refusedWhile'],
    message: 'must be a list of dead, stunned, silenced or afraid',
  });

export const zonesSchema = z.strictObject({
  /** The zones, by name. New players start in the first. */
  zones: z
    .record(
      zoneName,
      z.strictObject({
        /** The options of its world. Its `viewRadius` is 32 blocks if not given. */
        world: worldOptions,
        /** Where players arrive: `[x, y, z]` in blocks. */
        entrance: position,
        /** The most players at once. Default 1,000. */
        maxClients: z.int().min(1).default(1000),
      }),
    )
    .refine((zones) => Object.keys(zones).length > 0, 'must hold at least one zone'),
  /** The database that the zones share, as for a world. */
  store: z
    .union([z.string().min(1), storeSchema.omit({ world: true })])
    .refine((store) => (isFields(store) ? store.url : store) !== ':memory:', 'must be a database that zones can share'),
  /** Gives the player's key, or nothing to refuse. It may be async. */
  authenticate: callback<Authenticate>(),
  /** What every player can do. Each field has a default. */
  players: z
    .strictObject({
      /** Full health, in whole points. Default 100. */
      health: points.min(1).default(100),
      /** The fastest walk, in blocks a second. Default 6. */
      speed: z.number().min(0).max(LIMITS.speed).default(6),
      /** The damage of an attack in whole points, or a function of the player that gives it. Default 10. */
      attackDamage: z.union([points, callback<(player: PlayerInfo) => number>()]).default(10),
      /** The reach of an attack, in blocks. Default 3. */
      attackRange: distance.default(3),
      /** The least time between attacks, in milliseconds. Default 500. */
      attackIntervalMs: durationMs.default(500),
      /** From a death to the respawn, in milliseconds, unless the world has a director. Default 5,000. */
      respawnMs: durationMs.default(5000),
    })
    .prefault({}),
  /** Your own messages from clients, by name. Null takes a built-in one away. Default none. */
  messages: z.record(messageName, messageKind.nullable()).default({}),
  /** Messages that each client may send in a second. Default 60. */
  messagesPerSecond: z.number().min(1).max(10_000).default(60),
  /** A client that falls this many bytes behind is disconnected. Default 4,000,000. */
  maxUnsentBytes: z.int().min(1024).default(4_000_000),
  /** How often a zone puts a snapshot in the store, in milliseconds. Default 30,000. */
  snapshotEveryMs: z.int().min(1).max(1e9).default(30_000),
  /** How often to look for zones whose process has died, in milliseconds. Default 5,000. */
  checkEveryMs: z.int().min(10).max(1e9).default(5000),
  /** The workers that the zones share. By default, one pool for the process. */
  pool: optionsSchema.shape.pool,
  /** Is told of all that the zones and their worlds recover from: a pino logger, or the console. By default, Colyseus's logger. */
  logger: optionsSchema.shape.logger,
  /** Is awaited before a zone's first tick, each time that it opens. Default none. */
  onOpen: callback<(zone: ZoneRoom) => unknown>().optional(),
  /** Is called after the tick in which a player entered. Default none. */
  onJoin: callback<(zone: ZoneRoom, player: string) => unknown>().optional(),
  /** Is called after the tick in which a player left. Default none. */
  onLeave: callback<(zone: ZoneRoom, player: string) => unknown>().optional(),
  /** Is called after each tick, and is not awaited. Default none. */
  onTick: callback<(zone: ZoneRoom, result: Parameters<OnTick>[0]) => unknown>().optional(),
  /** Gets faults, what your functions throw, and why a zone closed. The logger gets them too. Default none. */
  onError: callback<(error: unknown, zone: string) => unknown>().optional(),
});

/** What `defineZones` takes. */
export type ZonesOptions = z.input<typeof zonesSchema>;
/** The same, with every default filled in. */
export type ZonesSettings = z.output<typeof zonesSchema>;

const VIEW_RADIUS = 32;

export function worldOptionsOf({ zones, store, pool, logger }: ZonesSettings, zone: string): WorldOptions {
  const { world } = zones[zone];
  const shared = typeof store === 'string' ? { url: store } : store;
  const { viewRadius = VIEW_RADIUS } = world;
  return { ...world, viewRadius, logger: world.logger ?? logger, store: { ...shared, world: zone }, pool };
}
