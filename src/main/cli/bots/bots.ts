import seedrandom from 'seedrandom';
import type { WorldEvent } from '../../events.ts';
import type { World } from '../../world.ts';
import { Bot, type Field } from './bot.ts';
import type { Ground } from './ground.ts';
import type { Post } from './posts.ts';

export interface BotSetup {
  count: number;
  seed: string | number;
  tickRate: number;
  hasDirector: boolean;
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
  private groundVersion = 0;

  constructor(world: World, ground: Ground, setup: BotSetup) {
    const { tickRate, hasDirector, seed } = setup;
    this.ground = ground;
    this.setup = setup;
    this.field = { world, ground, tickRate, hasDirector, longSearchAt: 0, random: seedrandom.alea(`bots of ${seed}`) };
  }

  /** Sends the bots' inputs for the tick that comes next. */
  act(tick: number): void {
    const { ground, byKey, setup } = this;
    const hasGroundChanged = ground.version !== this.groundVersion;
    this.groundVersion = ground.version;
    if (tick === 1) return this.join();
    // Those that `limits.players` kept out.
    if (tick === 2) for (const key of byKey.keys()) if (!this.field.world.player(key)) byKey.delete(key);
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
      else if (event.type === 'attack' && typeof event.target === 'string') {
        byKey.get(event.target)?.onAttacked(event.creature, now);
      }
    }
  }

  private join(): void {
    const { byKey, setup } = this;
    for (let number = 1; byKey.size < setup.count; number++) {
      const key = `bot-${number}`;
      if (!setup.taken.has(key)) byKey.set(key, new Bot(key, this.postOf(byKey.size, 0), this.field));
    }
  }

  /** Too few bots are spread evenly along the list, and each shift takes them one post further. */
  private postOf(index: number, shift: number): Post | null {
    const { posts, count } = this.setup;
    if (index >= posts.length * BOTS_PER_POST) return null;
    return posts[(Math.floor(index * Math.max(1, posts.length / count)) + shift) % posts.length];
  }
}
