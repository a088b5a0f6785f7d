/** The Colyseus side of a zone. */
import { type AuthContext, type Client, ErrorCode, Room, type Server, ServerError } from '@colyseus/core';
import { quote } from '../../../shared/base/text.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { name, position } from '../../content/schema/fields.ts';
import type { Position, World } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import type { ZoneDefinition } from './definition.ts';
import { listRoom, unlistRoom } from './directory.ts';
import { sizeOf } from './message-size.ts';
import { frameLimit, Messages } from './messages.ts';
import { isOpen, ZoneTakenError } from './ownership.ts';
import { CloseCode } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';
import { openZone, type Zone } from './zone.ts';

/** The matchmaker's refusals are HTTP statuses. */
const TRY_LATER = 503;
/** How Colyseus closes a client that has passed its own limit, or sent what it cannot decode. */
const WITH_ERROR = 4002;

interface Identity {
  player: string;
}

export function defineRoom(server: Server, definition: ZoneDefinition): void {
  class DefinedRoom extends TeemingRoom {
    constructor() {
      super(definition);
    }

    /** Colyseus calls it before it finds or makes a room, so a stranger opens no zone. */
    static override onAuth(token: string | undefined, options: unknown, context: AuthContext): Promise<Identity> {
      return identify(definition, () => definition.settings.authenticate(token, options, context));
    }
  }
  // Not in `onCreate`, since Colyseus makes a second room if that takes over half a second.
  server.define(definition.name, DefinedRoom).on('create', (room) => void (room as DefinedRoom).open());
}

async function identify({ redis, report }: ZoneDefinition, authenticate: () => unknown): Promise<Identity> {
  if (redis.isDown) throw new ServerError(TRY_LATER, 'The server cannot reach the other servers');
  let key: unknown;
  try {
    key = await authenticate();
  } catch (error) {
    report(error);
    throw new ServerError(TRY_LATER, 'The server cannot check who the player is');
  }
  const { data: player } = name.safeParse(key);
  if (player) return { player };
  if (key) report(new TypeError("authenticate: must give a player's key, which is a short text, or nothing"));
  throw new ServerError(ErrorCode.AUTH_FAILED, 'The player is not known');
}

class TeemingRoom extends Room implements ZoneRoom {
  readonly #definition: ZoneDefinition;
  readonly #connections = new WeakMap<Client, Connection>();
  #opening: Promise<boolean> | null = null;
  #zone: Zone | null = null;
  #closing: Promise<void> | null = null;

  constructor(definition: ZoneDefinition) {
    super();
    this.#definition = definition;
    this.autoDispose = false;
    this.maxMessagesPerSecond = frameLimit(definition.settings.messagesPerSecond);
  }

  get world(): World {
    if (!this.#zone) throw new Error('The zone is not open yet');
    return this.#zone.world;
  }

  clientOf(player: string): Client | undefined {
    const connection = this.#zone?.connections.byKey.get(player);
    return connection?.stage === 'playing' ? connection.client : undefined;
  }

  async travel(player: string, zone: string, given?: Position): Promise<boolean> {
    checkArgument(name, player, 'player');
    const at = checkArgument(position.optional(), given, 'at') ?? null;
    if (!Object.hasOwn(this.#definition.settings.zones, checkArgument(name, zone, 'zone'))) {
      throw new TypeError(`zone: there is no zone ${quote(zone)}`);
    }
    const connections = this.#zone?.connections;
    const connection = connections?.byKey.get(player);
    if (connection?.destination) return connection.destination.zone === zone && connection.gone;
    if (!connections || connection?.stage !== 'playing' || connection.closeWith) return false;
    if (zone !== this.roomName) return connections.sendOn(connection, { zone, at });
    connections.placement.place(connection, at);
    return true;
  }

  /** A room that was once given up for dead, or whose Redis has restarted, is not listed, and nobody could join it. */
  answerRollCall(): void {
    if (this.#closing) return;
    Promise.all([listRoom(this.roomName, this.roomId), this.setMetadata(this.metadata)]).catch(this.#definition.report);
  }

  /** Resolves to whether the zone has opened. */
  open(): Promise<boolean> {
    return (this.#opening ??= this.#open().then(
      () => true,
      (error: unknown) => (this.#fail(error), false),
    ));
  }

  /** It takes no options: Colyseus mixes the first client's into them. */
  override async onCreate(): Promise<void> {
    const { settings } = this.#definition;
    if (await isOpen(this.roomName)) throw new ServerError(TRY_LATER, new ZoneTakenError(this.roomName).message);
    this.maxClients = settings.zones[this.roomName].maxClients;
    await listRoom(this.roomName, this.roomId);
    this.clock.setInterval(() => this.answerRollCall(), settings.checkEveryMs);
  }

  /** A reservation holds no seat, or one player could take them all. `onJoin` counts players against `maxClients`. */
  override hasReachedMaxClients(): boolean {
    return false;
  }

  override async onJoin(client: Client, _options: unknown, identity?: Identity): Promise<void> {
    // The host's own `matchMaker.joinOrCreate` passes `onAuth` by.
    if (!identity) throw new ServerError(ErrorCode.AUTH_FAILED, 'The player is not known');
    if (!(await this.open())) throw new ServerError(CloseCode.unavailable, 'The zone cannot open');
    const admitted = await this.#zone!.connections.admit(identity.player, client, this.maxClients);
    // Once the join is complete, so that a client has one way of being sent on.
    if (typeof admitted === 'string') return void setImmediate(() => client.leave(CloseCode.elsewhere, admitted));
    this.#connections.set(client, admitted);
  }

  override onLeave(client: Client, code?: number): void {
    const connection = this.#connections.get(client);
    if (!connection) return;
    if (code === WITH_ERROR && connection.takesMessages)
      this.#zone!.expel(connection, CloseCode.misbehaved, 'Too many frames, or a bad one');
    else this.#zone!.connections.dismiss(connection, CloseCode.dismissed, 'The client has left');
  }

  override broadcast(...args: Parameters<Room['broadcast']>): void {
    this.#countBroadcast(args[0], args[1], args[2]?.except);
    super.broadcast(...args);
  }

  override broadcastBytes(...args: Parameters<Room['broadcastBytes']>): void {
    this.#countBroadcast(args[0], args[1], args[2]?.except);
    super.broadcastBytes(...args);
  }

  /** The room goes on answering while it saves, so that no other takes the zone too soon. */
  override async disconnect(code: number = CloseCode.unavailable): Promise<void> {
    await this.#close();
    await super.disconnect(code as Parameters<Room['disconnect']>[0]);
  }

  override onBeforeShutdown(): void {
    void this.disconnect();
  }

  override onDispose(): Promise<void> {
    return this.#close();
  }

  async #open(): Promise<void> {
    const definition = this.#definition;
    const zone = (this.#zone = await openZone({ ...definition, room: this, failed: (error) => this.#fail(error) }));
    const messages = new Messages(this, definition.settings, (connection, reason) =>
      zone.expel(connection, CloseCode.misbehaved, reason),
    );
    this.onMessage('*', (client, type, message) => {
      const connection = this.#connections.get(client);
      if (connection) messages.receive(connection, type, message).catch(definition.report);
    });
    await definition.settings.onOpen?.(this);
    zone.start();
  }

  #close(): Promise<void> {
    const { report } = this.#definition;
    return (this.#closing ??= Promise.resolve(this.#opening)
      .then(() => this.#zone?.close())
      .catch(report)
      .then(() => void unlistRoom(this.roomName, this.roomId).catch(report)));
  }

  #fail(error: unknown): void {
    if (!(error instanceof ZoneTakenError)) this.#definition.report(error);
    void this.disconnect();
  }

  #countBroadcast(type: string | number, message: unknown, except: Client | Client[] = []): void {
    const bytes = sizeOf(type, message, message instanceof Uint8Array);
    const spared = new Set([except].flat());
    for (const client of this.clients) if (!spared.has(client)) this.#connections.get(client)?.outbox.count(bytes);
  }
}
