/** The Colyseus side of a zone. */
import { type AuthContext, type Client, ErrorCode, Room, ServerError } from '@colyseus/core';
import { quote } from '../problems/text.ts';
import { checkArgument } from '../schema/check-input.ts';
import { name, type Position, position } from '../schema/fields.ts';
import type { World } from '../world.ts';
import type { Guest } from './guest.ts';
import { Occupied, refuseIfListed, type Report } from './holding.ts';
import { Messages, Turnstile } from './messages.ts';
import type { Settings } from './options.ts';
import { Farewell } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';
import { openZone, type Zone } from './zone.ts';

interface Identity {
  player: string;
}

export function roomClassFor(settings: Settings, report: Report): new () => Room {
  return class TeemingRoom extends Room implements ZoneRoom {
    readonly #guests = new WeakMap<Client, Guest>();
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
      const guest = this.#zone?.guests.byKey.get(player);
      return guest?.stage === 'playing' ? guest.client : undefined;
    }

    async travel(player: string, zone: string, given?: Position): Promise<boolean> {
      checkArgument(name, player, 'player');
      const at = checkArgument(position.optional(), given, 'at') ?? null;
      if (!Object.hasOwn(settings.zones, checkArgument(name, zone, 'zone'))) {
        throw new TypeError(`zone: there is no zone ${quote(zone)}`);
      }
      const guests = this.#zone?.guests;
      const guest = guests?.byKey.get(player);
      if (guest?.destination) return guest.destination.zone === zone && guest.gone;
      if (!guests || guest?.stage !== 'playing' || guest.farewell) return false;
      if (zone === this.roomName) {
        guests.place(guest, at);
        return true;
      }
      guest.destination = { zone, at };
      guests.dismiss(guest, Farewell.elsewhere, zone);
      return guest.gone;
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
        throw error instanceof Occupied ? error : new ServerError(Farewell.unavailable, 'The zone cannot open');
      });
      const admitted = await this.#zone!.guests.admit(player, client);
      // Once the join is complete, so that a client has one way of being sent on.
      if (typeof admitted === 'string') return void setImmediate(() => client.leave(Farewell.elsewhere, admitted));
      this.#guests.set(client, admitted);
    }

    override onLeave(client: Client): void {
      this.#dismiss(client, Farewell.dismissed, 'The client has left');
    }

    /** The room goes on answering while it saves, so that no other takes the zone too soon. */
    override async disconnect(code: number = Farewell.unavailable): Promise<void> {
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
      this.#messages = new Messages(this, zone.world.inside.sim, settings);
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
      if (!(error instanceof Occupied)) report(error, this.roomName);
      void this.disconnect();
    }

    #dismiss(client: Client, code: number, reason: string): void {
      const guest = this.#guests.get(client);
      if (guest) this.#zone!.guests.dismiss(guest, code, reason);
    }

    #listen(): void {
      this.onMessage('*', (client, type, message) => {
        const guest = this.#guests.get(client);
        if (guest?.stage !== 'playing' || guest.farewell) return;
        this.#messages!.receive(guest, String(type), message).catch((error: unknown) => report(error, this.roomName));
      });
      // Colyseus has no hook before it decodes a frame, and what its decoder throws ends the process.
      const decode = this['_onMessage'].bind(this) as (client: Client, frame: Buffer) => void;
      const turnstile = new Turnstile(settings.messagesPerSecond);
      const expel = (client: Client, reason: string): void => {
        client.ref.removeAllListeners('message');
        this.#dismiss(client, Farewell.misbehaved, reason);
        client.leave(Farewell.misbehaved, reason);
      };
      this['_onMessage'] = (client: Client, frame: Buffer): void => {
        const verdict = turnstile.judge(client, frame);
        if (verdict === 'flood') return expel(client, 'Too many messages');
        if (verdict === 'junk') return expel(client, 'Not a message');
        try {
          if (verdict === 'pass') decode(client, frame);
        } catch {
          expel(client, 'Not a message');
        }
      };
    }
  };
}
