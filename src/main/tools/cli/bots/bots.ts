import seedrandom from 'seedrandom';
import type { World, WorldEvent } from '../../../world/api.ts';
import { Bot, type Field } from './bot.ts';
import type { Ground } from './ground.ts';
import type { Post } from './posts.ts';
import type { SavedBots } from './saved.ts';

export interface BotSetup {
  count: number;
  seed: string | number;
  tickRate: number;
  hasDirector: boolean;
  strength: number;
  posts: readonly Post[];
  /** Keys that other players have. */
  taken: ReadonlySet<string>;
}

/** Bots beyond this many for each post are scattered over the map. */
const BOTS_PER_POST = 2;
/** Where there are more posts than bots, each moves on after this long. */
const SHIFT_SECONDS = 45;

/** Pretend players. They know a world only by its reads and events, and change it only by inputs. */
export class Bots {
  readonly ground: Ground;
  private readonly setup: BotSetup;
  private readonly field: Field;
  private readonly byKey = new Map<string, Bot>();
  /** Each bot's key, by the number of its join. */
  private readonly joining = new Map<number | undefined, string>();
  private random: seedrandom.StatefulPRNG<seedrandom.State.Alea>;
  private groundVersion: number;
  private hasMustered = false;

  constructor(world: World, ground: Ground, setup: BotSetup) {
    const { tickRate, hasDirector, strength, seed } = setup;
    this.ground = ground;
    this.setup = setup;
    this.groundVersion = ground.version;
    this.random = seedrandom.alea(`bots of ${seed}`, { state: true });
    this.field = { world, ground, tickRate, hasDirector, strength, longSearchAt: 0, random: () => this.random() };
  }

  /** Null if there is nothing to save: none has joined, or all have left. */
  save(): SavedBots | null {
    if (this.byKey.size === 0) return null;
    const count = this.hasMustered ? this.setup.count : this.byKey.size;
    const indexes = new Map<Post | null, number>(this.setup.posts.map((post, index) => [post, index]));
    const bots = Array.from(this.byKey.values(), (bot) => ({ ...bot.save(), post: indexes.get(bot.post) ?? -1 }));
    return { count, longSearchAt: this.field.longSearchAt, random: this.random.state(), bots };
  }

  restore({ count, longSearchAt, random, bots }: SavedBots): void {
    this.field.longSearchAt = longSearchAt;
    this.random = seedrandom.alea('', { state: random });
    this.hasMustered = count === this.setup.count;
    for (const saved of bots) {
      const bot = new Bot(saved.key, this.setup.posts[saved.post] ?? null, this.field);
      bot.restore(saved);
      this.byKey.set(saved.key, bot);
    }
  }

  /** Sends the bots' inputs for the tick that comes next. */
  act(tick: number): void {
    const { ground, byKey, setup } = this;
    const hasGroundChanged = ground.version !== this.groundVersion;
    this.groundVersion = ground.version;
    if (!this.hasMustered) return this.muster((tick - 1) / setup.tickRate);
    const shift = tick / Math.ceil(SHIFT_SECONDS * setup.tickRate);
    if (Number.isInteger(shift) && setup.posts.length > setup.count) {
      [...byKey.values()].forEach((bot, i) => (bot.post = this.postOf(i, shift)));
    }
    for (const bot of byKey.values()) {
      if (hasGroundChanged) bot.onGroundChanged();
      bot.act(tick / setup.tickRate);
    }
  }

  observe(events: readonly WorldEvent[]): void {
    const { byKey } = this;
    for (const event of events) {
      const now = event.tick / this.setup.tickRate;
      if (event.type === 'playerDied') byKey.get(event.player)?.onDied(now);
      else if (event.type === 'playerSpawned') byKey.get(event.player)?.onSpawned(event.at);
      // One that `limits.players` kept out.
      else if (event.type === 'refused' && this.joining.has(event.input)) byKey.delete(this.joining.get(event.input)!);
      else if (event.type === 'attack' && typeof event.target === 'string') {
        byKey.get(event.target)?.onAttacked(event.creature, now);
      }
    }
  }

  /** Bots join, or those that were saved leave, until there are as many as were asked for. */
  private muster(now: number): void {
    const { byKey, setup, field } = this;
    this.hasMustered = true;
    for (const key of [...byKey.keys()].slice(setup.count)) {
      field.world.send({ type: 'leave', player: key });
      byKey.delete(key);
    }
    for (let number = 1; byKey.size < setup.count; number++) {
      const key = `bot-${number}`;
      if (setup.taken.has(key) || byKey.has(key)) continue;
      const bot = new Bot(key, this.postOf(byKey.size, 0), field);
      byKey.set(key, bot);
      this.joining.set(bot.join(now), key);
    }
  }

  /** Too few bots are spread evenly along the list, and each shift takes them one post further. */
  private postOf(index: number, shift: number): Post | null {
    const { posts, count } = this.setup;
    if (index >= posts.length * BOTS_PER_POST) return null;
    return posts[(Math.floor(index * Math.max(1, posts.length / count)) + shift) % posts.length];
  }
}
