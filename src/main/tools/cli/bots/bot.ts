import { distance } from '../../../../shared/base/geometry.ts';
import { LIMITS } from '../../../../shared/base/limits.ts';
import { DEFAULT_TEMPLATE } from '../../../content/schema/templates.ts';
import type { Actor, CreatureInfo, Position, World } from '../../../world/api.ts';
import type { Ground } from './ground.ts';
import type { Post } from './posts.ts';
import type { SavedBot } from './saved.ts';
import { SEARCH_NODES, Walker } from './walker.ts';

const HEALTH = 100;
const SPEED = 5;
const REACH = 2.5;
const SIGHT = 16;
const DAMAGE = { least: 15, most: 35 };
const HEALING = 10;
const SECONDS = { swing: 0.75, look: 1, chase: 0.5, calm: 4, dead: 3, giveUp: 20, sulk: 3, betweenLongSearches: 1 };
/** How many creatures a bot remembers as out of its reach. */
const SHUNNED = 8;
const OUT_OF_PLAY = new Set<CreatureInfo['state']>(['dead', 'returning', 'parked']);
/** Where a bot waits in a world with no ground. */
const NOWHERE: Position = [0.5, 64, 0.5];

/** What all the bots of a run share. */
export interface Field {
  world: World;
  ground: Ground;
  tickRate: number;
  /** With a director, a dead bot waits to be brought back. */
  hasDirector: boolean;
  /** A factor on health, and at most on damage, so that bots can stand up to strong creatures. */
  strength: number;
  /** Long searches take turns: none starts before this time. */
  longSearchAt: number;
  random(): number;
}

/** The strength of a bot that is a match for each of these, as a plain bot is for the default template. */
export function strengthAgainst(foes: readonly { health: number; attackDamage: number }[]): number {
  const most = foes.reduce(
    (top, foe) => Math.max(top, foe.health / HEALTH, foe.attackDamage / DEFAULT_TEMPLATE.attackDamage),
    1,
  );
  return Math.min(Math.ceil(most), LIMITS.health / HEALTH);
}

/** One pretend player. Its timers are in seconds of the world's time. */
export class Bot {
  readonly key: string;
  /** With none, it drifts. */
  post: Post | null;
  private readonly field: Field;
  private legs: Walker;
  private isGrounded = false;
  private target: number | null = null;
  private shunned: number[] = [];
  private diedAt: number | null = null;
  private hurtAt: number | null = null;
  private due = { swing: 0, look: 0, chase: 0, giveUp: 0, hunt: 0 };

  constructor(key: string, post: Post | null, field: Field) {
    this.key = key;
    this.post = post;
    this.field = field;
    this.legs = this.legsAt(null);
  }

  /** Returns the input's number. A player of its key that a snapshot brought back is taken over as it is. */
  join(now: number): number {
    const { field, key } = this;
    const player = field.world.player(key);
    this.legs = this.legsAt((player && field.ground.standNear(player.at, SIGHT)) ?? this.startingPlace());
    if (player?.alive === false) this.diedAt = now;
    // Staggered, so that a crowd's searches are spread over the ticks.
    this.due.look = now + field.random() * SECONDS.look;
    return field.world.send({ type: 'join', player: key, at: this.legs.at, health: HEALTH * field.strength });
  }

  save(): Omit<SavedBot, 'post'> {
    const { key, isGrounded, target, shunned, diedAt, hurtAt, due } = this;
    return { key, isGrounded, target, diedAt, hurtAt, shunned: [...shunned], due: { ...due }, legs: this.legs.save() };
  }

  restore(saved: SavedBot): void {
    ({ isGrounded: this.isGrounded, target: this.target, shunned: this.shunned } = saved);
    ({ diedAt: this.diedAt, hurtAt: this.hurtAt, due: this.due } = saved);
    this.legs.restore(saved.legs);
  }

  act(now: number): void {
    if (this.diedAt !== null) return this.lieDead(now, this.diedAt);
    const { world, tickRate } = this.field;
    if (now >= this.due.look) {
      this.due.look = now + SECONDS.look;
      this.recover(now);
      if (this.target === null) this.look(now);
    }
    const isInReach = this.target !== null && this.fight(now, this.target);
    if (isInReach || !this.legs.isWalking) return;
    this.legs.advance(SPEED / tickRate);
    world.movePlayer(this.key, ...this.legs.at);
  }

  onAttacked(by: Actor, now: number): void {
    this.hurtAt = now;
    if (this.target === null && typeof by === 'number') this.engage(by, now);
  }

  onDied(now: number): void {
    this.diedAt = now;
    this.target = this.hurtAt = null;
  }

  onSpawned(at: Position): void {
    this.diedAt = null;
    this.legs = this.legsAt(this.field.ground.standNear(at, SIGHT), at);
  }

  /** Its route may now lead through a wall, or its floor be gone. */
  onGroundChanged(): void {
    if (this.diedAt !== null) return;
    const { at } = this.legs;
    const place = this.isGrounded ? this.field.ground.standNear(at, SIGHT) : null;
    this.legs = this.legsAt(place ?? this.startingPlace(), at);
    this.field.world.movePlayer(this.key, ...this.legs.at);
  }

  private legsAt(place: Position | null, fallback = NOWHERE): Walker {
    this.isGrounded = place !== null;
    return new Walker(this.field.ground, place ?? fallback);
  }

  private startingPlace(): Position | null {
    const { field, post } = this;
    return (post && field.ground.standNear(post.at, SIGHT)) ?? field.ground.anywhere(() => field.random());
  }

  private lieDead(now: number, diedAt: number): void {
    if (this.field.hasDirector || now < diedAt + SECONDS.dead) return;
    this.field.world.send({ type: 'revive', player: this.key, at: this.startingPlace() ?? this.legs.at });
  }

  private recover(now: number): void {
    if (this.hurtAt === null || now < this.hurtAt + SECONDS.calm) return;
    const { world, strength } = this.field;
    if ((world.player(this.key)?.health ?? Infinity) >= HEALTH * strength) this.hurtAt = null;
    else world.send({ type: 'heal', player: this.key, amount: HEALING * strength });
  }

  private look(now: number): void {
    const prey = now >= this.due.hunt ? this.nearestPrey() : null;
    if (prey) this.engage(prey.id, now);
    else if (!this.legs.isWalking && this.isGrounded) this.stroll(now);
  }

  private nearestPrey(): CreatureInfo | null {
    const { at } = this.legs;
    const area = this.post?.hunts ?? { at, radius: SIGHT };
    let nearest: CreatureInfo | null = null;
    for (const creature of this.field.world.creaturesNear(area.at, area.radius)) {
      if (OUT_OF_PLAY.has(creature.state) || this.shunned.includes(creature.id)) continue;
      if (!nearest || distance(at, creature.at) < distance(at, nearest.at)) nearest = creature;
    }
    return nearest;
  }

  private stroll(now: number): void {
    const { field } = this;
    const { at, roam } = this.post ?? { at: this.legs.at, roam: SIGHT };
    const offset = (): number => (field.random() * 2 - 1) * roam;
    const goal = field.ground.standNear([at[0] + offset(), at[1], at[2] + offset()], 2);
    // From another place, what was out of reach may not be.
    this.shunned.shift();
    if (!goal || this.legs.head(goal) <= SIGHT || !this.post || now < field.longSearchAt) return;
    field.longSearchAt = now + SECONDS.betweenLongSearches;
    this.legs.head(goal, SEARCH_NODES.long);
  }

  private engage(creature: number, now: number): void {
    this.target = creature;
    this.due.chase = now;
    this.due.giveUp = now + SECONDS.giveUp;
  }

  /** Returns whether the target is near enough to hit. */
  private fight(now: number, id: number): boolean {
    const { field, legs, due } = this;
    const creature = field.world.creature(id);
    if (!creature || OUT_OF_PLAY.has(creature.state)) {
      this.target = null;
      return false;
    }
    if (distance(legs.at, creature.at) <= REACH && field.ground.isClear(legs.at, creature.at)) {
      if (now >= due.swing) this.swing(creature, now);
      return true;
    }
    if (now < due.chase) return false;
    due.chase = now + SECONDS.chase;
    if (now >= due.giveUp || legs.head(creature.at) > REACH) {
      this.shunned = [...this.shunned.slice(1 - SHUNNED), id];
      // Or a crowd behind a wall would hold it there for good.
      due.hunt = now + SECONDS.sulk;
      this.target = null;
    }
    return false;
  }

  private swing({ id: creature, maxHealth }: CreatureInfo, now: number): void {
    const roll = DAMAGE.least + Math.floor(this.field.random() * (DAMAGE.most - DAMAGE.least + 1));
    const damage = roll * Math.min(this.field.strength, Math.ceil(maxHealth / HEALTH));
    this.field.world.send({ type: 'hit', creature, by: this.key, damage });
    this.due.swing = now + SECONDS.swing;
    this.due.giveUp = now + SECONDS.giveUp;
  }
}
