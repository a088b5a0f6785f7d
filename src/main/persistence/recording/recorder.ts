import { createRequire } from 'node:module';
import { anchored } from '../../files/identity.ts';
import { hashOf } from '../../queries/hash.ts';
import type { InputBatch } from '../../state/input-queue.ts';
import type { TickObserver, WorldInternals } from '../../tick/internals.ts';
import type { TickResult } from '../../tick/tick.ts';
import { claimFile, type FileUse } from '../files-in-use.ts';
import { snapshotNow } from '../snapshot/saver.ts';
import { describeContent, describeReload } from './content.ts';
import { digestEvents } from './event-digest.ts';
import { encodeEntry, type Start } from './format.ts';
import { writeInputs } from './inputs.ts';
import { describeScripts } from './scripts.ts';
import { SIMULATION_VERSION } from './simulation-version.ts';
import { RecordingWriter } from './writer.ts';

/** A recording under way. Closing the world stops it too. */
export interface Recorder {
  /** Why it could not be written, if so. It then ends there, and the world goes on. */
  readonly error: Error | null;
  /** Ends it after the tick under way, and resolves once it is on the disk. Rejects with `error`, if there is one. */
  stop(): Promise<void>;
}

/** A hash takes time for each thing in the world, so a large world is hashed less often. */
const HASH_EVERY = { ticks: 100, thingsPerTick: 100 };
const SNAPSHOT_BYTES_PER_ENTRY = 4 << 20;

export async function startRecording(internals: WorldInternals, path: string): Promise<Recorder> {
  const recording = await internals.betweenTicks(() => new Recording(internals, path));
  await recording.begun;
  if (recording.writer.error) await recording.close();
  recording.writer.onFail = (err) =>
    internals.sim.logger.error('recordingFailed', `The world goes on unrecorded: ${err.message}`, { err });
  return {
    get error() {
      return recording.writer.error;
    },
    stop: async () => {
      // A world that has stopped refuses the action, and its recording still needs an end.
      await internals.betweenTicks(() => void recording.close().catch(() => {})).catch(() => {});
      await recording.close();
    },
  };
}

class Recording implements TickObserver {
  readonly writer: RecordingWriter;
  readonly begun: Promise<void>;
  private readonly internals: WorldInternals;
  private readonly use: FileUse;
  private readonly releaseFile: () => void;
  private hashedTick: number;
  private isInTick = false;
  private closed: Promise<void> | null = null;

  constructor(internals: WorldInternals, path: string) {
    this.internals = internals;
    this.hashedTick = internals.sim.tick - 1;
    this.writer = new RecordingWriter(path, internals.sim.logger.warnOfFile);
    this.use = { kind: 'recording', path: anchored(path) };
    const { allowed, release } = claimFile(internals.sim, this.use);
    this.releaseFile = release;
    this.begun = this.writer.begin(Promise.all([firstEntries(internals, path), allowed]).then(([entries]) => entries));
    internals.observers.add(this);
  }

  holdTick(): Promise<void> | undefined {
    return this.writer.hold();
  }

  beforeTick(inputs: InputBatch): void {
    const { damageCalls, tick } = this.internals.sim;
    this.isInTick = true;
    damageCalls.recordedTick = tick;
    damageCalls.answers = [];
    this.attempt(() => writeInputs(this.writer, inputs));
  }

  afterTick({ tick, events }: TickResult): void {
    const { sim } = this.internals;
    const things = sim.state.creatures.slotById.size + sim.sources.placed + sim.terrain.chunks.size;
    this.isInTick = false;
    const stopped = sim.stoppedScripts.latest.length > 0 ? sim.stoppedScripts.latest : undefined;
    const damage = sim.damageCalls.answers.length > 0 ? sim.damageCalls.answers : undefined;
    this.attempt(() => this.writer.add({ type: 'tick', tick, ...digestEvents(events), stopped, damage }));
    if (tick - this.hashedTick >= Math.max(HASH_EVERY.ticks, things / HASH_EVERY.thingsPerTick)) this.writeState();
  }

  reloaded(): void {
    this.attempt(() => this.writer.add({ type: 'reload', ...describeReload(this.internals.sim.loaded) }));
  }

  close(): Promise<void> {
    if (this.closed) return this.closed;
    if (!this.isInTick) this.writeState();
    this.attempt(() => this.writer.add({ type: 'end', failed: this.isInTick }));
    // It stays an observer until then, so that closing the world waits for it.
    this.closed = this.writer.close().finally(() => {
      this.internals.observers.delete(this);
      this.releaseFile();
    });
    return (this.use.ending = this.closed);
  }

  private writeState(): void {
    const { sim } = this.internals;
    this.hashedTick = sim.tick - 1;
    this.attempt(() => this.writer.add({ type: 'state', hash: hashOf(sim) }));
  }

  /** A fault of the recording's must not stop the world. */
  private attempt(write: () => void): void {
    if (this.closed || this.writer.error) return;
    try {
      write();
    } catch (cause) {
      this.writer.fail(cause);
    }
  }
}

/** Reads all that it needs of the world before its first `await`. */
async function firstEntries(internals: WorldInternals, path: string): Promise<Iterable<Buffer>> {
  const { sim } = internals;
  const { version } = createRequire(import.meta.url)('../../../../package.json') as { version: string };
  const state = { tick: sim.tick - 1, hash: hashOf(sim), ...describeContent(sim.loaded) };
  const [snapshot, scripts] = await Promise.all([
    snapshotNow(internals, { inputs: false }),
    describeScripts(sim.loaded.scriptUrls, path),
  ]);
  const versions = { version, simulation: SIMULATION_VERSION };
  return inPieces({ type: 'start', ...versions, ...state, scripts, snapshotBytes: snapshot.length }, snapshot);
}

function* inPieces(start: Start, snapshot: Uint8Array): Generator<Buffer> {
  yield encodeEntry(start);
  for (let from = 0; from < snapshot.length; from += SNAPSHOT_BYTES_PER_ENTRY) {
    yield encodeEntry({ type: 'snapshot' }, snapshot.subarray(from, from + SNAPSHOT_BYTES_PER_ENTRY));
  }
}
