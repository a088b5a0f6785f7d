import { z } from 'zod';
import { reasonOf } from '../../shared/base/text.ts';
import { loadContent } from '../content/load/load.ts';
import { checkArgument } from '../content/schema/check-input.ts';
import { callback } from '../content/schema/fields.ts';
import { optionsSchema, type WorldOptions } from '../content/schema/options.ts';
import { withFunctions } from '../persistence/recording/content.ts';
import { RecordedDamage } from '../persistence/recording/damage.ts';
import { digestEvents } from '../persistence/recording/event-digest.ts';
import type { Entry, Start } from '../persistence/recording/format.ts';
import { queueInputs } from '../persistence/recording/inputs.ts';
import { cannotReplay, readEntries } from '../persistence/recording/reader.ts';
import { findScripts } from '../persistence/recording/scripts.ts';
import { SIMULATION_VERSION } from '../persistence/recording/simulation-version.ts';
import { swapContent } from '../systems/reload.ts';
import type { TickResult } from '../tick/tick.ts';
import { openLoaded } from './open.ts';
import type { World } from './world.ts';

export { isRecording } from '../persistence/recording/reader.ts';

/** Of `credit` and `director`, only the functions that the recorded world had are used. */
export interface ReplayOptions extends Pick<
  WorldOptions,
  'threads' | 'regionSize' | 'pool' | 'logger' | 'scripts' | 'credit' | 'director'
> {
  /** Awaited after each tick, the one that differs included. The world is for reading. Default none. */
  onTick?: (result: TickResult, world: World) => unknown;
  /** Ends the replay after the tick under way. Default none. */
  signal?: AbortSignal;
}

export interface ReplayResult {
  /** Whether all that was run went as recorded. */
  matches: boolean;
  /** The first tick that did not. State is not hashed on every tick, so it may have differed since `stateMatchedAt`. */
  difference: { tick: number; what: 'events' | 'state'; stateMatchedAt: number | null; message: string } | null;
  /** How many ticks were run, the number of the last, and the state that it left. */
  ticks: number;
  lastTick: number;
  hash: string;
  /** The recording's own end, where it was `cut` short, the tick in which its world `failed`; or it `stopped` early. */
  ending: 'whole' | 'cut' | 'failed' | 'stopped';
  /** The version that made it, and whether that one simulates differently from this. */
  recordedWith: string;
  behaviourChanged: boolean;
  /** Recorded scripts that are not among those given in `scripts`. */
  changedScripts: string[];
}

const { threads, regionSize, pool, logger, scripts, credit, director } = optionsSchema.shape;
const replaySchema = z.strictObject({
  threads,
  regionSize,
  pool,
  logger,
  scripts,
  credit,
  director,
  onTick: callback().optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** Runs a recording again, as far as the first tick that differs. A file that cannot be run rejects with the reason. */
export function replay(path: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  return replayFrom(path, options, async () => {});
}

/** The same, which awaits `onOpen` before the first tick. */
export async function replayFrom(
  path: string,
  options: ReplayOptions,
  onOpen: (world: World) => Promise<void>,
): Promise<ReplayResult> {
  checkArgument(z.string().min(1), path, 'path');
  checkArgument(replaySchema, options, 'options');
  const entries = readEntries(path);
  let world: World | undefined;
  try {
    const { start, snapshot } = await readStart(entries, path);
    const behaviourChanged = start.simulation !== SIMULATION_VERSION;
    const damage = new RecordedDamage();
    const opened = await openCopy(path, start, snapshot, options, damage).catch((cause: unknown) => {
      const age = behaviourChanged ? ` (it was made by version ${start.version}, and behaviour has changed since)` : '';
      throw cannotReplay(path, reasonOf(cause) + age, cause);
    });
    world = opened.world;
    await onOpen(world);
    const { ending, difference = null } = await follow(world, start, entries, options, damage);
    const lastTick = world.internals.sim.tick - 1;
    return {
      matches: difference === null,
      difference,
      ticks: lastTick - start.tick,
      lastTick,
      hash: world.hash(),
      ending,
      recordedWith: start.version,
      behaviourChanged,
      changedScripts: opened.changedScripts,
    };
  } finally {
    // The inputs of a tick that was not reached, which closing would apply.
    world?.internals.inputs.take();
    await Promise.all([entries.return(), world?.close()]);
  }
}

/** The tick that a recording starts after, and its last, which may be one in which its world failed. */
export interface Span {
  first: number;
  last: number;
}

export async function spanOf(path: string): Promise<Span> {
  const span = { first: 0, last: 0 };
  for await (const { header } of readEntries(path)) {
    if (header.type === 'start') span.first = span.last = header.tick;
    else if (header.type === 'tick' || (header.type === 'end' && header.failed)) span.last++;
  }
  return span;
}

async function readStart(
  entries: AsyncGenerator<Entry, void>,
  path: string,
): Promise<{ start: Start; snapshot: Buffer }> {
  const next = async (): Promise<Entry> => {
    const { value } = await entries.next();
    if (!value) throw cannotReplay(path, 'it was cut short before the end of its starting snapshot');
    return value;
  };
  const { header: start } = await next();
  if (start.type !== 'start') throw cannotReplay(path, 'it is damaged: it has no start');
  const snapshot = Buffer.alloc(start.snapshotBytes);
  for (let filled = 0; filled < snapshot.length;) filled += (await next()).bytes.copy(snapshot, filled);
  return { start, snapshot };
}

async function openCopy(
  path: string,
  start: Start,
  restore: Buffer,
  options: ReplayOptions,
  damage: RecordedDamage,
): Promise<{ world: World; changedScripts: string[] }> {
  const recorded = withFunctions(start, options);
  if (start.functions.includes('damage')) recorded.damage = damage.formula;
  const { urls, changed } = await findScripts(start.scripts, path, options.scripts);
  const own = { threads: options.threads, regionSize: options.regionSize, pool: options.pool, logger: options.logger };
  const all = { ...recorded, ...own, scripts: urls.map((url) => new URL(url)), store: undefined, assets: [], restore };
  const loaded = await loadContent(all, undefined, start.assets);
  return { world: await openLoaded({ ...loaded, exactRestore: true }, {}), changedScripts: changed };
}

async function follow(
  world: World,
  start: Start,
  entries: AsyncIterable<Entry>,
  { onTick, signal }: ReplayOptions,
  damage: RecordedDamage,
): Promise<Pick<ReplayResult, 'ending'> & Partial<ReplayResult>> {
  const { sim, inputs } = world.internals;
  let stateMatchedAt: number | null = null;
  const differs = (what: 'events' | 'state', message: string): Pick<ReplayResult, 'ending' | 'difference'> => ({
    ending: 'stopped',
    difference: { tick: sim.tick - 1, what, stateMatchedAt, message },
  });
  const checkState = (recorded: string): ReturnType<typeof differs> | null => {
    const hash = world.hash();
    if (hash !== recorded) return differs('state', `the hash is ${hash}, and was ${recorded}`);
    stateMatchedAt = sim.tick - 1;
    return null;
  };
  const step = async (): Promise<ReturnType<typeof digestEvents>> => {
    const result = await world.tick();
    const made = digestEvents(result.events);
    await onTick?.(result, world);
    return made;
  };

  let outcome = checkState(start.hash);
  if (outcome) return outcome;
  for await (const { header, bytes } of entries) {
    if (signal?.aborted) return { ending: 'stopped' };
    if (header.type === 'inputs') queueInputs(inputs, header, bytes);
    else if (header.type === 'state') outcome = checkState(header.hash);
    else if (header.type === 'reload') {
      const options = { ...header.options, assets: [], scripts: sim.loaded.scriptUrls.map((url) => new URL(url)) };
      swapContent(sim, await loadContent(options, undefined, header.assets));
    } else if (header.type === 'tick') {
      sim.stoppedScripts.recorded = header.stopped ?? [];
      damage.beginTick(header.damage);
      const { events, digest } = await step();
      if (events !== header.events) outcome = differs('events', `the count is ${events}, and was ${header.events}`);
      else if (digest !== header.digest) outcome = differs('events', `there are as many (${events}), but not the same`);
    } else if (header.type === 'end') {
      damage.beginTick();
      if (header.failed) await step();
      return { ending: header.failed ? 'failed' : 'whole' };
    }
    if (outcome) return outcome;
  }
  return { ending: 'cut' };
}
