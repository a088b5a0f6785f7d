import { z } from 'zod';
import { LIMITS } from '../shared/limits.ts';
import { loadContent } from './assets/load.ts';
import type { Follower, Inside } from './inside.ts';
import type { Inspector, InspectorOptions } from './inspector/options.ts';
import type { InputQueue } from './intake/queue.ts';
import { type Loop, type OnTick, startLoop } from './loop.ts';
import { locate } from './positions.ts';
import type { Problem } from './problems/problem.ts';
import { type CreatureInfo, describeCreature, describePlayer, type PlayerInfo } from './reads/creatures.ts';
import { explainSpawn, type Explanation } from './reads/explain.ts';
import { type Path, PathFinder } from './reads/find-path.ts';
import { hashOf } from './reads/hash.ts';
import { type Stats, statsOf } from './reads/stats.ts';
import { type Recorder, startRecording } from './recording/recorder.ts';
import { packFolders, RELOADABLE, swapContent } from './reload.ts';
import { checkArgument, checkInput } from './schema/check-input.ts';
import { name, type Position, position } from './schema/fields.ts';
import type { Input } from './schema/inputs.ts';
import type { WorldOptions } from './schema/options.ts';
import type { Sim } from './sim.ts';
import { Saver } from './snapshot/saver.ts';
import { type Resumed, Store, type StoreStats } from './store/store.ts';
import type { Pool } from './threads/pool.ts';
import { type PhaseTimes, tick, type TickResult } from './tick.ts';
import { readView, type View } from './views/read.ts';

/** What `reload` may replace. */
export type ReloadOptions = Pick<WorldOptions, (typeof RELOADABLE)[number]>;

const reloadSchema = z.strictObject(Object.fromEntries(RELOADABLE.map((key) => [key, z.unknown().optional()])));
const explainSchema = z.strictObject({ at: position, rule: name.optional() });
const pathSchema = z.string().min(1);
const radiusSchema = z.union([z.number().min(0), z.literal(Infinity)]);

const isCoordinate = (value: number): boolean => typeof value === 'number' && Math.abs(value) <= LIMITS.coordinate;

/** A running world. `createWorld` makes one. */
export class World {
  readonly #sim: Sim;
  readonly #pool: Pool;
  readonly #inputs: InputQueue;
  readonly #phaseMs: PhaseTimes = { intake: 0, think: 0, commit: 0, publish: 0 };
  readonly #followers = new Set<Follower>();
  readonly #store: Store | null;
  #content: ReloadOptions;
  #saver: Saver | null = null;
  /** Lets go of a tick that a follower is holding back. */
  #letGo: (() => void) | null = null;
  /** Resolves, and never rejects, when the tick under way ends. */
  #running: Promise<void> | null = null;
  /** What is waiting for that. It runs before any other tick can start. */
  #waiting: (() => void)[] = [];
  #reloading: Promise<unknown> = Promise.resolve();
  #loop: Loop | null = null;
  #closing: Promise<void> | null = null;
  #failure: { cause: unknown } | null = null;
  #pathFinder: PathFinder | null = null;

  /** @internal */
  constructor(sim: Sim, pool: Pool, inputs: InputQueue, content: ReloadOptions, stored: Resumed | null) {
    this.#sim = sim;
    this.#pool = pool;
    this.#content = content;
    this.#inputs = inputs;
    this.#store = stored && new Store(this.inside, stored);
    if (this.#store) this.#followers.add(this.#store);
  }

  /** @internal */
  get inside(): Inside {
    return {
      sim: this.#sim,
      inputs: this.#inputs,
      followers: this.#followers,
      stats: () => this.stats(),
      betweenTicks: (action) => this.#betweenTicks(action),
    };
  }

  /** What `teeming check` would warn of in this content. */
  get warnings(): readonly Problem[] {
    return this.#sim.loaded.warnings;
  }

  /** Queues an input for the next tick, and returns its number. A malformed one throws, and changes nothing. */
  send(input: Input): number {
    this.#checkOpen();
    const checked = checkInput(input);
    if (checked.type === 'join') this.#store?.expect(checked);
    return this.#inputs.add(checked);
  }

  /** The `move` input, without allocating. */
  movePlayer(key: string, x: number, y: number, z: number): number {
    const isSound = typeof key === 'string' && key !== '' && isCoordinate(x) && isCoordinate(y) && isCoordinate(z);
    if (!isSound) return this.send({ type: 'move', player: key, at: [x, y, z] });
    this.#checkOpen();
    return this.#inputs.addMove(key, x, y, z);
  }

  /** Applies the queued inputs and advances the world by one tick. If it rejects for a fault, the world has stopped. */
  async tick(): Promise<TickResult> {
    this.#checkOpen();
    if (this.#running || this.#letGo) throw new Error('A tick is already running; await it before starting another');
    for (const follower of this.#followers) {
      const held = this.#closing ? undefined : follower.holdTick?.();
      if (!held) continue;
      await new Promise<void>((resolve) => void held.then((this.#letGo = resolve), resolve));
      this.#letGo = null;
    }
    let ended = (): void => {};
    this.#running = new Promise((resolve) => (ended = resolve));
    try {
      const inputs = this.#inputs.take();
      for (const follower of this.#followers) follower.beforeTick?.(inputs);
      const result = await tick(this.#sim, this.#pool, inputs, this.#phaseMs);
      for (const follower of this.#followers) follower.afterTick?.(result);
      return result;
    } catch (cause) {
      this.#failure = { cause };
      await this.#pool.close();
      throw cause;
    } finally {
      this.#running = null;
      for (const action of this.#waiting.splice(0)) action();
      ended();
    }
  }

  /** Ticks at `tickRate` until stopped, for a host that has no loop of its own. It awaits `onTick`. */
  start(onTick: OnTick = () => {}): Loop {
    this.#checkOpen();
    if (typeof onTick !== 'function') throw new TypeError('onTick: must be a function');
    if (this.#loop) throw new Error('The world is already started');
    const loop = startLoop(
      () => this.tick(),
      this.#sim.options.tickRate,
      onTick,
      () => {
        this.#loop = null;
        // Or `stop()` would wait for as long as an inspector is paused.
        this.#letGo?.();
      },
    );
    this.#loop = loop;
    return loop;
  }

  /** Reads the packs and the store's templates again, with any options given here in place of the old. On any error, nothing changes. */
  reload(changes: ReloadOptions = {}): Promise<void> {
    // One at a time, so that the last call is the one that stands.
    const reloaded = this.#reloading.then(async () => {
      const content = { ...this.#content, ...checkArgument(reloadSchema, changes, 'options') };
      const options = { ...content, scripts: this.#sim.loaded.scriptUrls };
      const fresh = await (this.#store ? this.#store.load(options) : loadContent(options));
      await this.#betweenTicks(() => {
        swapContent(this.#sim, fresh);
        for (const follower of this.#followers) follower.reloaded?.();
      });
      this.#content = { ...content, assets: packFolders(fresh.options) };
    });
    this.#reloading = reloaded.catch(() => {});
    return reloaded;
  }

  creature(id: number): CreatureInfo | undefined {
    const creature = Number.isSafeInteger(id) && id > 0 ? this.#sim.state.creatures.byId(id) : undefined;
    return creature && describeCreature(this.#sim, creature);
  }

  /** Every creature, corpses and parked ones included, by id. */
  creatures(): CreatureInfo[] {
    const sim = this.#sim;
    const cursor = sim.state.creatures.at(0);
    return Array.from(sim.regions.slots(), (slot) => describeCreature(sim, cursor.select(slot))).sort(
      (a, b) => a.id - b.id,
    );
  }

  /** Those of `creatures()` that are within `radius` of a place. */
  creaturesNear(at: Position, radius: number): CreatureInfo[] {
    const centre = locate(checkArgument(position, at, 'at'));
    const ids = this.#sim.regions.idsNear(centre, checkArgument(radiusSchema, radius, 'radius'), () => true);
    return ids.map((id) => this.creature(id)!);
  }

  player(key: string): PlayerInfo | undefined {
    const player = this.#sim.roster.byKey.get(key);
    return player && describePlayer(this.#sim, player);
  }

  /** By key. */
  players(): PlayerInfo[] {
    return this.#sim.roster.inOrder().map((player) => describePlayer(this.#sim, player));
  }

  /** What entered, changed in and left a player's view in the last tick. It is valid until the next `tick()`. */
  view(player: string): View | undefined {
    return readView(this.#sim, player);
  }

  /** Covers all state that can affect the future. It is the same at any thread count and region size. */
  hash(): string {
    if (this.#running) throw new Error('hash() cannot be called while a tick is running');
    if (this.#failure) this.#checkOpen();
    return hashOf(this.#sim);
  }

  stats(): Stats & { store: StoreStats | null } {
    return { ...statsOf(this.#sim, this.#pool, this.#phaseMs), store: this.#store?.stats() ?? null };
  }

  /** For each rule, or for one: whether it could spawn at a place on the next tick, or the gate that stops it. */
  async explainSpawn(query: { at: Position; rule?: string }): Promise<Explanation[]> {
    const { at, rule } = checkArgument(explainSchema, query, 'query');
    return this.#betweenTicks(() => explainSpawn(this.#sim, locate(at), rule));
  }

  /** The shortest eight-way path for a body of the default template, or null if there is none. */
  async findPath(from: Position, to: Position): Promise<Path | null> {
    const ends = [checkArgument(position, from, 'from'), checkArgument(position, to, 'to')] as const;
    return this.#betweenTicks(() => (this.#pathFinder ??= new PathFinder(this.#sim.state.terrain)).find(...ends));
  }

  /**
   * Resolves once all that has happened so far is durable in the store, and the rows of those who are joining have
   * come. While the database is down, it waits.
   */
  async flush(): Promise<void> {
    await this.#store?.flush();
  }

  /** A snapshot of the world between two ticks, for the `restore` option. Given a path, it writes that file atomically. */
  save(): Promise<Uint8Array>;
  save(path: string): Promise<void>;
  async save(path?: string): Promise<Uint8Array | void> {
    return (this.#saver ??= new Saver(this.inside)).save(checkArgument(pathSchema.optional(), path, 'path'));
  }

  /** Writes the world as it stands, and all that then happens to it, to a file that `replay` can run again. */
  async record(path: string): Promise<Recorder> {
    this.#checkOpen();
    return startRecording(this.inside, checkArgument(pathSchema, path, 'path'));
  }

  /** Serves a live map of the world to a browser. */
  async inspect(options?: InspectorOptions): Promise<Inspector> {
    this.#checkOpen();
    const { startInspector } = await import('./inspector/server.ts');
    return startInspector(this.inside, options);
  }

  /** Finishes the tick under way, flushes the store and ends every thread. Reads still work afterwards. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const stopped = this.#loop?.stop();
      this.#letGo?.();
      while (this.#letGo) await new Promise(setImmediate);
      await stopped;
      await this.#running;
      await this.#pool.close();
      const outcomes = await Promise.allSettled([...this.#followers].map(async (follower) => follower.close?.()));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    })();
    return this.#closing;
  }

  #checkOpen(): void {
    if (this.#failure) {
      const { cause } = this.#failure;
      throw new Error(`The world has stopped: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
    }
    if (this.#closing) throw new Error('The world is closed');
  }

  #betweenTicks<Result>(action: () => Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        try {
          if (this.#failure) this.#checkOpen();
          resolve(action() as Awaited<Result>);
        } catch (error) {
          reject(error as Error);
        }
      };
      if (this.#running) this.#waiting.push(attempt);
      else attempt();
    });
  }
}
