/** The Colyseus side of a zone. */
import { type AuthContext, type Client, ErrorCode, Room, ServerError } from '@colyseus/core';
import { quote } from '../../../shared/base/text.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { name, position } from '../../content/schema/fields.ts';
import type { Position, World } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import { Messages, FrameLimiter } from './messages.ts';
import type { ZonesSettings } from './options.ts';
import { ZoneTakenError, refuseIfListed, type ErrorReporter } from './ownership.ts';
import { CloseCode } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';
import { openZone, type Zone } from './zone.ts';

interface Identity {
  player: string;
}

export function roomClassFor(settings: ZonesSettings, report: ErrorReporter): new () => Room {
  return class TeemingRoom extends Room implements ZoneRoom {
    readonly #connections = new WeakMap<Client, Connection>();
    #opening!: Promise<void>;
    #zone: Zone | null = null;
    #messages: Messages | null = null;
    #closing: Promise<void> | null = null;

    /** Colyseus calls it before it finds or makes a room, so a stranger opens no zone. */
    static override async onAuth(token: string | undefined, options: unknown, context: AuthContext): Promise<Identity> {
      const { data: player } = name.safeParse(await settings.authenticate(token, options, context));
      if (!player) throw new ServerError(ErrorCode.AUTH_FAILED, 'The player is not known');
      return { player };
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
      if (!Object.hasOwn(settings.zones, checkArgument(name, zone, 'zone'))) {
        throw new TypeError(`zone: there is no zone ${quote(zone)}`);
      }
      const connections = this.#zone?.connections;
      const connection = connections?.byKey.get(player);
      if (connection?.destination) return connection.destination.zone === zone && connection.gone;
      if (!connections || connection?.stage !== 'playing' || connection.closeWith) return false;
      if (zone === this.roomName) {
        connections.place(connection, at);
        return true;
      }
      connection.destination = { zone, at };
      connections.dismiss(connection, CloseCode.elsewhere, zone);
      return connection.gone;
    }

    /** A room that was once given up for dead, or whose Redis has restarted, is not listed, and nobody could join it. */
    answerRollCall(): void {
      if (!this.#closing) Promise.resolve(this.listing.save()).catch((error: unknown) => report(error, this.roomName));
    }

    /** It takes no options: Colyseus mixes the first client's into them. */
    override async onCreate(): Promise<void> {
      const { patchRate } = this;
      this.autoDispose = false;
      // Colyseus would leave this timer running, if the room were refused.
      this.patchRate = 0;
      await refuseIfListed(this.roomName);
      this.patchRate = patchRate;
      this.maxClients = settings.zones[this.roomName].maxClients;
      this.#listen();
      // Not awaited, since Colyseus makes a second room if the first takes over half a second.
      this.#opening = this.#open();
      this.#opening.catch((error: unknown) => this.#fail(error));
    }

    override async onJoin(client: Client, _options: unknown, { player }: Identity): Promise<void> {
      await this.#opening.catch((error: unknown) => {
        throw error instanceof ZoneTakenError ? error : new ServerError(CloseCode.unavailable, 'The zone cannot open');
      });
      const admitted = await this.#zone!.connections.admit(player, client);
      // Once the join is complete, so that a client has one way of being sent on.
      if (typeof admitted === 'string') return void setImmediate(() => client.leave(CloseCode.elsewhere, admitted));
      this.#connections.set(client, admitted);
    }

    override onLeave(client: Client): void {
      this.#dismiss(client, CloseCode.dismissed, 'The client has left');
    }

    /** The room goes on answering while it saves, so that no other takes the zone too soon. */
    override async disconnect(code: number = CloseCode.unavailable): Promise<void> {
      await this.#close();
      await super.disconnect(code);
    }

    override onBeforeShutdown(): void {
      void this.disconnect();
    }

    override onDispose(): Promise<void> {
      return this.#close();
    }

    async #open(): Promise<void> {
      const zone = await openZone({
        room: this,
        settings,
        report: (error) => report(error, this.roomName),
        failed: (error) => this.#fail(error),
      });
      this.#zone = zone;
      this.#messages = new Messages(this, settings);
      await settings.onOpen?.(this);
      zone.start();
    }

    #close(): Promise<void> {
      return (this.#closing ??= this.#opening
        .catch(() => {})
        .then(() => this.#zone?.close())
        .catch((error: unknown) => report(error, this.roomName)));
    }

    #fail(error: unknown): void {
      if (!(error instanceof ZoneTakenError)) report(error, this.roomName);
      void this.disconnect();
    }

    #dismiss(client: Client, code: number, reason: string): void {
      const connection = this.#connections.get(client);
      if (connection) this.#zone!.connections.dismiss(connection, code, reason);
    }

    #listen(): void {
      this.onMessage('*', (client, type, message) => {
        const connection = this.#connections.get(client);
        if (connection?.stage !== 'playing' || connection.closeWith) return;
        this.#messages!.receive(connection, String(type), message).catch((error: unknown) =>
          report(error, this.roomName),
        );
      });
      // Colyseus has no hook before it decodes a frame, and what its decoder throws ends the process.
      const decode = this['_onMessage'].bind(this) as (client: Client, frame: Buffer) => void;
      const limiter = new FrameLimiter(settings.messagesPerSecond);
      const kick = (client: Client, reason: string): void => {
        client.ref.removeAllListeners('message');
        this.#dismiss(client, CloseCode.misbehaved, reason);
        client.leave(CloseCode.misbehaved, reason);
      };
      this['_onMessage'] = (client: Client, frame: Buffer): void => {
        const verdict = limiter.judge(client, frame);
        if (verdict === 'flood') return kick(client, 'Too many messages');
        if (verdict === 'junk') return kick(client, 'Not a message');
        try {
          if (verdict === 'pass') decode(client, frame);
        } catch {
          kick(client, 'Not a message');
        }
      };
    }
  };
}
