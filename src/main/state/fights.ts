import type { Creature } from '../../shared/tables/creatures/record.ts';
import { type Actors, isCurrent } from './actors.ts';
import type { Digest } from './digest.ts';
import type { Actor } from './events.ts';
import { SideTable } from './side-table.ts';
import { type Timer, Timers } from './timers.ts';

export interface Threat {
  amount: number;
  /** A player's `life` when it last made threat. Dying or leaving clears its threat. */
  life: number;
  /** It is passed over until then, because no path led to it. */
  unreachableUntilTick: number;
}

interface Contribution {
  damage: number;
  /** A player's `serial` when it last dealt damage. One who has left since gets no XP. */
  serial: number;
}

/** What rewards need to know of damage whose entries have gone. */
export interface Forgotten {
  byPlayers: number;
  byCreatures: number;
  /** The most that one of those players dealt, and whether one of them was the first. */
  most: number;
  hasFirst: boolean;
}

/** Creatures that share their enemies and reset together, for as long as one fight lasts. */
export interface Pack {
  readonly key: string;
  /** In an order that means nothing. */
  readonly members: Set<Fight>;
}

/** A shorter list is never searched for those who have gone. */
export const FIRST_SWEEP = 16;

/** What a creature remembers of those who have hit it or its pack. One that nobody has hit has none. */
export class Fight {
  readonly id: number;
  /** Both are in order of first appearance. Add to and take from `threats` through `Fights`. */
  readonly threats = new Map<Actor, Threat>();
  readonly damage = new Map<Actor, Contribution>();
  tauntedUntilTick = 0;
  /** It keeps the target that its script chose until then. */
  orderedUntilTick = 0;
  /** When, at peace, it was first wounded by a player whom it could not fight. */
  unansweredSinceTick = 0;
  /** When a list is this long, those who have gone are taken off both. */
  sweepAt = FIRST_SWEEP;
  forgotten: Forgotten | null = null;
  pack: Pack | null = null;

  constructor(id: number) {
    this.id = id;
  }
}

/** Format 1 has only the first three. */
interface SavedFight {
  tauntedUntilTick: number;
  threats: ({ by: Actor } & Threat)[];
  damage: ({ by: Actor } & Contribution)[];
  orderedUntilTick?: number;
  unansweredSinceTick?: number;
  sweepAt?: number;
  forgotten?: Forgotten | null;
  pack?: string | undefined;
}

export class Fights extends SideTable<Fight, SavedFight> {
  readonly tauntTimers = new Timers<Timer>();
  readonly packs = new Map<string, Pack>();
  /** The fights with several enemies, by enemy. A creature with one enemy is found through its target, at no cost. */
  private readonly byEnemy = new Map<Actor, Set<Fight>>();

  /** Its fight, which may be new. */
  open(id: number): Fight {
    let fight = this.get(id);
    if (!fight) this.set(id, (fight = new Fight(id)));
    return fight;
  }

  /** The fights that have this enemy among others, in an order that means nothing. */
  listing(actor: Actor): Iterable<Fight> {
    return this.byEnemy.get(actor) ?? [];
  }

  setThreat(fight: Fight, actor: Actor, threat: Threat): void {
    const { threats } = fight;
    threats.set(actor, threat);
    if (threats.size === 1) return;
    for (const enemy of threats.size === 2 ? threats.keys() : [actor]) {
      if (!this.byEnemy.get(enemy)?.add(fight)) this.byEnemy.set(enemy, new Set([fight]));
    }
  }

  dropThreat(fight: Fight, actor: Actor): void {
    const { threats } = fight;
    if (!threats.delete(actor) || threats.size === 0) return;
    this.unlist(fight, actor);
    if (threats.size === 1) for (const enemy of threats.keys()) this.unlist(fight, enemy);
  }

  joinPack(fight: Fight, key: string): void {
    if (fight.pack?.key === key) return;
    this.leavePack(fight);
    if (!this.packs.has(key)) this.packs.set(key, { key, members: new Set() });
    fight.pack = this.packs.get(key)!;
    fight.pack.members.add(fight);
  }

  override delete(id: number): boolean {
    const fight = this.get(id);
    if (!fight) return false;
    if (fight.threats.size > 1) for (const enemy of fight.threats.keys()) this.unlist(fight, enemy);
    this.leavePack(fight);
    return super.delete(id);
  }

  override save({ id: _id, threats, damage, forgotten, pack, ...numbers }: Fight): SavedFight {
    return {
      ...numbers,
      threats: Array.from(threats, ([by, threat]) => ({ by, ...threat })),
      damage: Array.from(damage, ([by, dealt]) => ({ by, ...dealt })),
      forgotten: forgotten && { ...forgotten },
      pack: pack?.key,
    };
  }

  override restore(id: number, { threats, damage, pack, ...rest }: SavedFight): void {
    const fight = Object.assign(this.open(id), rest);
    for (const { by, ...threat } of threats) this.setThreat(fight, by, threat);
    for (const { by, ...dealt } of damage) fight.damage.set(by, dealt);
    if (pack !== undefined) this.joinPack(fight, pack);
    if (fight.tauntedUntilTick > 0) this.tauntTimers.set({ due: fight.tauntedUntilTick, id, kind: 0 });
  }

  override hash(digest: Digest, { id }: Creature, actors: Actors): void {
    const fight = this.get(id);
    if (!fight) return;
    const isSameVisit = (actor: Actor, serial: number): boolean =>
      actors.roster.byKey.get(actor as string)?.serial === serial;
    digest.data([
      [...fight.threats].map(
        ([actor, threat]) => isCurrent(actors, actor, threat) && [actor, threat.amount, threat.unreachableUntilTick],
      ),
      [...fight.damage].map(([actor, { damage, serial }]) => [actor, damage, isSameVisit(actor, serial)]),
      [fight.tauntedUntilTick, fight.orderedUntilTick, fight.unansweredSinceTick, fight.sweepAt],
      fight.forgotten,
      fight.pack?.key,
    ]);
  }

  private unlist(fight: Fight, actor: Actor): void {
    const fights = this.byEnemy.get(actor);
    if (fights?.delete(fight) && fights.size === 0) this.byEnemy.delete(actor);
  }

  private leavePack(fight: Fight): void {
    const { pack } = fight;
    if (pack?.members.delete(fight) && pack.members.size === 0) this.packs.delete(pack.key);
    fight.pack = null;
  }
}
