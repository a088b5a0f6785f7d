import type { Gate } from '../../shared/spawning/gates.ts';
import type { Position } from '../content/schema/fields.ts';

/** A player's key or a creature's id. */
export type Actor = string | number;

export type SpawnKind = 'point' | 'marker' | 'beacon' | 'world' | 'summon' | 'host';
export type ReturnReason = 'leash' | 'targetLost' | 'unreachable';
export type RemovalReason =
  'corpse' | 'idle' | 'vacant' | 'far' | 'time' | 'unloaded' | 'host' | 'fault' | 'script' | 'summoner';

/** A triggered marker may also be refused by the name of a gate. */
export type RefusalReason =
  | 'unknown'
  | 'dead'
  | 'alive'
  | 'returning'
  | 'parked'
  | 'protected'
  | 'untargetable'
  | 'unreachable'
  | 'immune'
  | 'duplicate'
  | 'limit'
  | 'room'
  | 'unloaded'
  | 'notManual'
  | 'noOwner'
  | 'noScript'
  | 'noDirector'
  | 'noBlocks'
  | Gate;

export type EffectEndReason = 'expired' | 'removed' | 'damage' | 'reset' | 'death';

/** Whom an effect is on. One of the two is null. */
interface EffectBearer {
  creature: number | null;
  player: string | null;
}

/** Each is there only if the blow has one. */
interface BlowDetails {
  /** What the `damage` function called it. */
  tag?: string;
  /** The effect whose pulse it was. */
  effect?: string;
}

export interface Damage {
  by: Actor;
  damage: number;
}

export type EventBody =
  | {
      type: 'spawned';
      creature: number;
      template: string;
      at: Position;
      kind: SpawnKind;
      source: string | null;
      rule: string | null;
      flock: number | null;
      /** The template's `data`, if it has any. */
      data?: unknown;
    }
  | { type: 'aggro'; creature: number; target: Actor }
  | ({
      type: 'attack';
      /** 0 for a blow on a player that no creature dealt, such as a pulse of the host's poison. */
      creature: number;
      target: Actor;
      damage: number;
      spell: string | null;
    } & BlowDetails)
  | ({ type: 'damaged'; creature: number; by: Actor | null; damage: number; health: number } & BlowDetails)
  | ({ type: 'effectStarted'; effect: string; by: Actor | null; stacks: number; endsTick: number } & EffectBearer)
  | ({ type: 'effectEnded'; effect: string; reason: EffectEndReason } & EffectBearer)
  | { type: 'areaStarted'; creature: number; spell: string; at: Position; radius: number; endsTick: number }
  | { type: 'areaEnded'; creature: number; spell: string; at: Position }
  | { type: 'playerHealed'; player: string; amount: number; health: number | null; effect: string }
  | { type: 'healed'; creature: number; amount: number; health: number }
  | { type: 'castStarted'; creature: number; spell: string; target: Actor; endsTick: number }
  | { type: 'castCancelled'; creature: number; spell: string; target: Actor | null; endsTick: number }
  | { type: 'custom'; creature: number; name: string; data: unknown }
  | { type: 'fell'; creature: number; height: number; at: Position }
  | { type: 'parked'; creature: number }
  | { type: 'changed'; creature: number; template: string; at: Position; health: number; owner: string | null }
  | { type: 'disengaged'; creature: number }
  | { type: 'unparked'; creature: number }
  | { type: 'returned'; creature: number }
  | { type: 'returning'; creature: number; reason: ReturnReason }
  | {
      type: 'killed';
      creature: number;
      template: string;
      source: string | null;
      at: Position;
      by: Actor | null;
      damageBy: Damage[];
    }
  | { type: 'experience'; player: string; gain: number; experience: number; level: number }
  | { type: 'levelUp'; player: string; level: number; required: number | null }
  | { type: 'loot'; creature: number; player: string | null; items: { item: string; count: number }[] }
  | { type: 'removed'; creature: number; reason: RemovalReason }
  | { type: 'playerDied'; player: string; by: Actor | null }
  | { type: 'playerSpawned'; player: string; at: Position; site: string | null; yaw?: number; protectedUntil?: number }
  | {
      type: 'playerWaiting';
      player: string;
      reason: 'noSites' | 'vetoed';
      vetoes: { site: string; condition: string }[];
    }
  | { type: 'refused'; reason: RefusalReason }
  | {
      type: 'fault';
      /** What failed, and for a script or a spawn condition its name and the hook. */
      what: 'script' | 'condition' | 'credit' | 'damage' | 'director' | 'store';
      script: string | null;
      hook: string | null;
      creature: number | null;
      message: string;
      /** The frames of the user's own code. */
      stack: string[];
      /** What was done about it. */
      action: string;
    };

/** Something that happened. `seq` counts from 0 in each tick; `input` is the number of the input that caused it. */
export type WorldEvent = { tick: number; seq: number; input?: number } & EventBody;

/** The events of one type, as in `EventOf<'killed'>`. */
export type EventOf<Type extends WorldEvent['type']> = Extract<WorldEvent, { type: Type }>;

/** The events of the tick under way. */
export class EventLog {
  /** The number of the input being applied, or 0. */
  cause = 0;
  private events: WorldEvent[] = [];
  private readonly clock: { tick: number };

  constructor(clock: { tick: number }) {
    this.clock = clock;
  }

  get seq(): number {
    return this.events.length;
  }

  emit(body: EventBody): void {
    this.add(Object.assign({ tick: this.clock.tick, seq: this.events.length }, body));
  }

  /** Takes an event made whole in one literal, which is smaller than one that `emit` builds. */
  add(event: WorldEvent): void {
    if (this.cause !== 0) event.input = this.cause;
    this.events.push(event);
  }

  /** For one of the host's own functions, which has no script or hook to name. */
  emitFault(
    what: 'credit' | 'damage' | 'director',
    creature: number | null,
    thrown: { message: string; stack: string[] },
    action: string,
  ): void {
    this.emit({ type: 'fault', what, script: null, hook: null, creature, ...thrown, action });
  }

  /** A copy of those that no tick has yet handed over. */
  peek(): WorldEvent[] {
    return [...this.events];
  }

  /** Takes back the events from this `seq` on. */
  dropFrom(seq: number): void {
    this.events.length = seq;
  }

  drain(): WorldEvent[] {
    const { events } = this;
    this.events = [];
    return events;
  }
}

/** Why an input could not apply; nothing if it did. A refused input changes nothing. */
export type Refusal = RefusalReason | void;
