import { z } from 'zod';
import { LIMITS } from '../../shared/base/limits.ts';
import type { Path } from '../../shared/navigation/navigation.ts';
import { loadContent } from '../content/load/load.ts';
import { packFolders, RELOADABLE, type ReloadOptions } from '../content/load/reloadable.ts';
import type { Problem } from '../content/problems/problem.ts';
import { checkArgument, checkInput } from '../content/schema/check-input.ts';
import { name, type Position, position } from '../content/schema/fields.ts';
import type { Input } from '../content/schema/inputs.ts';
import { locate } from '../content/schema/positions.ts';
import type { DatabaseClient } from '../database/client.ts';
import type { ZoneWriter } from '../database/zone-writer.ts';
import type { Part } from '../files/snapshot-parts.ts';
import type { WorldLogger } from '../logging/logger.ts';
import { type Recorder, startRecording } from '../persistence/recording/recorder.ts';
import { Saver, snapshotNow } from '../persistence/snapshot/saver.ts';
import { backUp } from '../persistence/store/backup.ts';
import type { Resumed } from '../persistence/store/resume.ts';
import { Store } from '../persistence/store/store.ts';
import { type CreatureInfo, describeCreature, describePlayer, type PlayerInfo } from '../queries/creatures.ts';
import { explainSpawn, type Explanation } from '../queries/explain.ts';
import { hashOf } from '../queries/hash.ts';
import { describeThreat, type ThreatInfo } from '../queries/threat.ts';
import { Queries } from '../queries/queries.ts';
import { type Stats, statsOf } from '../queries/stats.ts';
import { readView, type View } from '../queries/view.ts';
import type { InputQueue } from '../state/input-queue.ts';
import type { Sim } from '../state/sim.ts';
import { swapContent } from '../systems/reload.ts';
import { readFeed } from '../systems/views/feeds.ts';
import { startViewsUnlessFed } from '../systems/views/views.ts';
import type { Pool } from '../threads/pool.ts';
import type { TickObserver, WorldInternals } from '../tick/internals.ts';
import type { TickResult } from '../tick/tick.ts';
import { type Health, stalledAfterMs } from './health.ts';
import type { Inspector, InspectorOptions } from './inspector-types.ts';
import type { Loop, OnTick } from './loop.ts';
import { type ClientTraffic, Monitor } from './monitor.ts';
import { Ticker } from './ticker.ts';

const reloadSchema = z.strictObject(Object.fromEntries(RELOADABLE.map((key) => [key, z.unknown().optional()])));
const explainSchema = z.strictObject({ at: position, rule: name.optional() });
const feedSchema = z.strictObject({ full: z.boolean().optional() });
const healthSchema = z.strictObject({ withinMs: z.number().positive().optional() });
const pathSchema = z.string().min(1);
const radiusSchema = z.union([z.number().min(0), z.literal(Infinity)]);

const isKey = (key: string): boolean => typeof key === 'string' && key !== '' && key.length <= LIMITS.nameLength;
const isCoordinate = (value: number): boolean => typeof value === 'number' && Math.abs(value) <= LIMITS.coordinate;

let startInspector: (world: World, options?: InspectorOptions) => Promise<Inspector>;

/** @internal The inspector is built on `World`, so the package's entry hands it in. */
export function provideInspector(start: typeof startInspector): void {
  startInspector = start;
}

/** A running world. `createWorld` makes one. */
export class World {
  /** @internal */
  readonly queries: Queries;
  readonly #sim: Sim;
  readonly #pool: Pool;
  readonly #inputs: InputQueue;
  readonly #monitor: Monitor;
  readonly #ticker: Ticker;
  readonly #store: Store | null;
  readonly #client: DatabaseClient | undefined;
  #content: ReloadOptions;
  #saver: Saver | null = null;
  #reloading: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(sim: Sim, pool: Pool, inputs: InputQueue, content: ReloadOptions, stored: Resumed | null) {
    this.queries = new Queries(sim, inputs);
    this.#sim = sim;
    this.#pool = pool;
    this.#content = content;
    this.#inputs = inputs;
    this.#monitor = new Monitor(sim, pool, () => this.#store?.stats() ?? null);
    this.#ticker = new Ticker(sim, pool, inputs, this.#monitor, () => this.#flushInTime(stored?.client));
    this.#client = stored?.client;
    this.#store = stored && new Store(this.internals, stored);
    if (this.#store) this.#ticker.observers.add(this.#store);
  }

  /** @internal */
  get internals(): WorldInternals {
    return {
      sim: this.#sim,
      inputs: this.#inputs,
      observers: this.#ticker.observers,
      betweenTicks: (action) => this.#ticker.betweenTicks(action),
    };
  }

  /** What `teeming check` would warn of in this content. */
  get warnings(): readonly Problem[] {
    return this.#sim.loaded.warnings;
  }

  /** What is right in the game and is left out or guessed here, such as a parent that only the game has. */
  get notes(): readonly Problem[] {
    return this.#sim.loaded.notes;
  }

  /**
   * Queues an input for the next tick, and returns its number. A malformed one throws, and changes nothing.
   * It returns 0, and takes nothing, while a closing or failed world makes its last write.
   */
  send(input: Input): number {
    const checked = checkInput(input);
    if (!this.#ticker.takesInputs()) return 0;
    if (checked.type === 'join') this.#store?.expect(checked);
    return this.#inputs.add(checked);
  }

  /** The `move` input, without allocating. */
  movePlayer(key: string, x: number, y: number, z: number): number {
    const isSound = isKey(key) && isCoordinate(x) && isCoordinate(y) && isCoordinate(z);
    if (!isSound) return this.send({ type: 'move', player: key, at: [x, y, z] });
    return this.#ticker.takesInputs() ? this.#inputs.addMove(key, x, y, z) : 0;
  }

  /** Applies the queued inputs and advances the world by one tick. If it rejects for a fault, the world has stopped. */
  tick(): Promise<TickResult> {
    return this.#ticker.tick();
  }

  /** Ticks at `tickRate` until stopped, for a host that has no loop of its own. It awaits `onTick`. */
  start(onTick: OnTick = () => {}): Loop {
    this.#ticker.checkOpen();
    if (typeof onTick !== 'function') throw new TypeError('onTick: must be a function');
    return this.#ticker.start(() => this.tick(), onTick);
  }

  /** Reads the packs and the store's templates again, with any options given here in place of the old. On any error, nothing changes. */
  reload(changes: ReloadOptions = {}): Promise<void> {
    // One at a time, so that the last call is the one that stands.
    const reloaded = this.#reloading.then(async () => {
      const content = { ...this.#content, ...checkArgument(reloadSchema, changes, 'options') };
      // The modules are loaded already, so no worker need try them.
      const options = { ...content, scripts: this.#sim.loaded.scriptUrls, threads: 0 };
      const fresh = await (this.#store ? this.#store.load(options) : loadContent(options));
      await this.#ticker.betweenTicks(() => {
        startViewsUnlessFed(this.#sim);
        swapContent(this.#sim, fresh);
        for (const observer of this.#ticker.observers) observer.reloaded?.();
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
  creaturesNear(at: Readonly<Position>, radius: number): CreatureInfo[] {
    const centre = locate(checkArgument(position, at, 'at'));
    const ids = this.#sim.regions.idsNear(centre, checkArgument(radiusSchema, radius, 'radius'), () => true);
    return ids.map((id) => this.creature(id)!);
  }

  /** A creature's threat list, highest first. It is empty if the creature is not there, or not in a fight. */
  threat(id: number): ThreatInfo[] {
    return describeThreat(this.#sim, id);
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
  view(key: string): View | undefined {
    return readView(this.#sim, key);
  }

  /**
   * The bytes to send to a player's client after each tick, for `teeming/client`; empty if there is nothing to say. The
   * first, one after a missed tick, and one that is asked to be `full` start the client afresh.
   */
  feed(key: string, options?: { full?: boolean }): Uint8Array | undefined {
    const isFull = options !== undefined && checkArgument(feedSchema, options, 'options').full === true;
    return readFeed(this.#sim, key, isFull, this.#ticker.isTicking);
  }

  /** Covers all state that can affect the future. It is the same at any thread count and region size. */
  hash(): string {
    if (this.#ticker.isTicking) throw new Error('hash() cannot be called while a tick is running');
    this.#ticker.checkSound();
    return hashOf(this.#sim);
  }

  stats(): Stats {
    return statsOf(this.#sim, this.#pool, this.#ticker.phaseMs, this.#store?.stats() ?? null);
  }

  /**
   * For a health check: whether a tick has ended in the last `withinMs` milliseconds, by default 5,000 or five ticks.
   * It costs the same in a world of any size.
   */
  health(options: { withinMs?: number } = {}): Health {
    const { withinMs = stalledAfterMs(this.#sim.options.tickRate) } = checkArgument(healthSchema, options, 'options');
    const { state, sinceTickMs, error } = this.#ticker.health(withinMs);
    const store = this.#store?.stats();
    return {
      ticking: state === 'ticking',
      state,
      sinceTickMs,
      store: store?.state ?? null,
      error: error ?? store?.error ?? null,
    };
  }

  /** For each rule, or for one: whether it could spawn at a place on the next tick, or the gate that stops it. */
  async explainSpawn(query: { at: Readonly<Position>; rule?: string }): Promise<Explanation[]> {
    const { at, rule } = checkArgument(explainSchema, query, 'query');
    return this.#ticker.betweenTicks(() => explainSpawn(this.#sim, locate(at), rule));
  }

  /** The shortest eight-way path for a body of the default template, or null if there is none. */
  async findPath(from: Readonly<Position>, to: Readonly<Position>): Promise<Path | null> {
    const ends = [checkArgument(position, from, 'from'), checkArgument(position, to, 'to')] as const;
    return this.#ticker.betweenTicks(() => this.#sim.state.navigation.findPath(...ends));
  }

  /**
   * Resolves once all that has happened so far is durable in the store, and the rows of those who are joining have
   * come. While the database is down, it waits.
   */
  async flush(): Promise<void> {
    await this.#store?.flush();
  }

  /** Flushes, and then copies a SQLite store to a file, atomically, while the world goes on. Any other store rejects. */
  async backup(path: string): Promise<void> {
    await backUp(this.#sim, this.#client?.settings.address, checkArgument(pathSchema, path, 'path'), () =>
      this.flush(),
    );
  }

  /** Whether a flush worked within `closeTimeoutMs`. */
  async #flushInTime(client: Resumed['client'] | undefined): Promise<boolean> {
    if (!client) return true;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<boolean>(
      (resolve) => (timer = setTimeout(resolve, client.settings.closeTimeoutMs, false)),
    );
    const flushing = this.flush();
    client.hurry(flushing);
    const flushed = flushing.then(
      () => true,
      () => false,
    );
    return Promise.race([flushed, late]).finally(() => clearTimeout(timer));
  }

  /** A snapshot of the world between two ticks, for the `restore` option. Given a path, it writes that file atomically. */
  save(): Promise<Uint8Array>;
  save(path: string): Promise<void>;
  async save(path?: string): Promise<Uint8Array | void> {
    return (this.#saver ??= new Saver(this.internals)).save(checkArgument(pathSchema.optional(), path, 'path'));
  }

  /** Writes the world as it stands, and all that then happens to it, to a file that `replay` can run again. */
  async record(path: string): Promise<Recorder> {
    this.#ticker.checkOpen();
    return startRecording(this.internals, checkArgument(pathSchema, path, 'path'));
  }

  /** Serves a live map of the world to a browser. */
  async inspect(options?: InspectorOptions): Promise<Inspector> {
    this.#ticker.checkOpen();
    return startInspector(this, options);
  }

  /** Finishes the tick under way, applies the inputs that wait, flushes the store and ends every thread. Reads still work afterwards. */
  close(): Promise<void> {
    const closed = this.#ticker.close();
    this.#client?.hurry(closed);
    return closed;
  }

  /** @internal */
  get logger(): WorldLogger {
    return this.#sim.logger;
  }

  /** @internal Adds a zone's clients and bytes to the metrics. The object is read whenever they are wanted. */
  reportTraffic(traffic: ClientTraffic): void {
    this.#monitor.traffic = traffic;
  }

  /** @internal Returns a function that takes the observer off again. */
  observe(observer: Pick<TickObserver, 'holdTick' | 'afterTick' | 'close'>): () => void {
    this.#ticker.observers.add(observer);
    return () => void this.#ticker.observers.delete(observer);
  }

  /** @internal Runs the action at once if no tick is under way, and otherwise before the next can start. */
  betweenTicks<Result>(action: () => Result): Promise<Awaited<Result>> {
    return this.#ticker.betweenTicks(action);
  }

  /** @internal `save`, with parts of the caller's own that a world passes over. */
  async saveWith(path: string, parts: Part[]): Promise<void> {
    await (this.#saver ??= new Saver(this.internals)).save(path, parts);
  }

  /** @internal Call it between ticks. */
  snapshotWithoutInputs(): Promise<Uint8Array> {
    return snapshotNow(this.internals, { inputs: false });
  }

  /** @internal Leaves it to a zone to say what the store holds of players. */
  shareStore(zone: ZoneWriter): void {
    this.#store!.shareWith(zone);
  }
}
