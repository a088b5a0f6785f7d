/** Plays a recording at the page's pace. It goes back by starting again, since a tick cannot be undone. */
import { basename } from 'node:path';
import { messageOf } from '../../../shared/base/text.ts';
import type { Control, Notice, Timeline } from '../../queries/map/protocol.ts';
import type { ReplayOptions, ReplayResult, TickResult, World } from '../../world/api.ts';
import { replayFrom, type Span, spanOf } from '../../world/replay.ts';
import { noticeOf } from './notices.ts';
import { Session } from './session.ts';

type Settings = Pick<ReplayOptions, 'threads' | 'regionSize' | 'scripts'>;

/** One run of the recording from its start. */
interface Pass {
  world: World;
  /** No tick runs until this is called. */
  begin(): void;
  abort(): void;
  result: Promise<ReplayResult>;
}

async function openPass(path: string, settings: Settings): Promise<Pass> {
  const stop = new AbortController();
  return new Promise((resolve, reject) => {
    const opened = (world: World): Promise<void> =>
      new Promise((begin) => resolve({ world, begin, abort: () => stop.abort(), result }));
    const result = replayFrom(path, { ...settings, signal: stop.signal }, opened);
    result.catch(reject);
  });
}

export class RecordingSession extends Session {
  private readonly path: string;
  private readonly settings: Settings;
  private readonly span: Span;
  private current: Pass;
  /** The tick that it is running to, and whether a fault on the way stops it. */
  private goal: { tick: number; stopsAtFault: boolean } | null = null;
  /** The last that has ended. */
  private tick: number;
  private restarting: Promise<void> | null = null;
  private isReleased = false;
  /** Why it goes no further than `span.last`, once that is known. A plain end is told only there. */
  private ending: Notice | null = null;

  static async open(path: string, settings: Settings): Promise<RecordingSession> {
    const span = await spanOf(path);
    return new RecordingSession(path, settings, span, await openPass(path, settings));
  }

  private constructor(path: string, settings: Settings, span: Span, pass: Pass) {
    super(pass.world, { paused: true, keepsTime: true });
    this.path = path;
    this.settings = settings;
    this.span = span;
    this.current = pass;
    this.tick = span.first;
    this.notices = () => (this.ending && (this.ending.level !== 'note' || this.isAtEnd) ? [this.ending] : []);
    this.begin(pass);
  }

  override control({ seek, ...control }: Control): void {
    const { first, last } = this.span;
    if (seek === 'fault') return this.runTo(last, true);
    // Counted from the goal, so that quick presses add up.
    const from = this.goal && !this.goal.stopsAtFault ? this.goal.tick : this.tick;
    const tick = control.step ? from + 1 : seek === 'back' ? from - 1 : seek;
    if (tick !== undefined) return this.runTo(Math.max(first, Math.min(tick, last)));
    if (control.paused === undefined) return super.control(control);
    if (this.restarting) return;
    this.goal = null;
    super.control({ ...control, paused: control.paused || this.isAtEnd });
  }

  /** Resolves once the world that was being replayed has closed. */
  async close(): Promise<void> {
    this.release();
    await this.restarting;
    await this.current.result.catch(() => {});
  }

  override release(): void {
    this.isReleased = true;
    this.endPass();
  }

  protected override timeline(): Timeline {
    return { name: basename(this.path), ...this.span, goal: this.goal?.tick ?? null };
  }

  protected override afterTick(result: TickResult): void {
    this.tick = result.tick;
    // All of it is kept, so that a page that comes later sees what led up to this tick.
    this.history.watch();
    super.afterTick(result);
    const isFault = this.goal?.stopsAtFault && result.events.some(({ type }) => type === 'fault');
    if (isFault || result.tick >= (this.goal?.tick ?? this.span.last)) this.halt();
  }

  private get isAtEnd(): boolean {
    return this.tick >= this.span.last;
  }

  private halt(): void {
    this.goal = null;
    this.playback.pauseAfter(0);
  }

  private runTo(tick: number, stopsAtFault = false): void {
    this.goal = { tick, stopsAtFault };
    // The count of ticks to run is not known while one is under way.
    if (!this.restarting) this.world.betweenTicks(() => this.approachGoal()).catch(() => {});
  }

  private approachGoal(): void {
    if (!this.goal || this.restarting) return;
    const ticks = this.goal.tick - this.tick;
    if (ticks < 0) this.restart();
    else if (ticks === 0) this.halt();
    else this.playback.pauseAfter(ticks);
  }

  private restart(): void {
    const replace = async (): Promise<void> => {
      const pass = await openPass(this.path, this.settings);
      const last = this.current;
      this.current = pass;
      last.abort();
      super.release();
      this.show(pass.world);
      this.tick = this.span.first;
      this.begin(pass);
      if (this.isReleased) this.endPass();
      await last.result.catch(() => {});
    };
    this.playback.pauseAfter(0);
    this.restarting = replace()
      .catch((error: unknown) => {
        this.ending = noticeOf('error', 'The recording could not be opened again', [messageOf(error)]);
        this.goal = null;
      })
      .finally(() => {
        this.restarting = null;
        if (!this.isReleased) this.approachGoal();
      });
  }

  private endPass(): void {
    this.current.abort();
    super.release();
  }

  private begin(pass: Pass): void {
    const isCurrent = (): boolean => pass === this.current && !this.isReleased;
    pass.begin();
    pass.result.then(
      (result) => isCurrent() && this.ended(result),
      (error: unknown) => isCurrent() && this.failed(error),
    );
  }

  private ended(result: ReplayResult): void {
    this.ending = endingOf(result);
    this.span.last = result.lastTick;
    if (this.goal && this.goal.tick >= result.lastTick) this.goal = null;
    this.playback.pauseAfter(0);
    this.approachGoal();
  }

  /** A world that fails is left half changed, so it is shown as it was before that tick. */
  private failed(error: unknown): void {
    const { tick } = this;
    this.ending = noticeOf('error', `The world fails in tick ${tick + 1}`, messageOf(error).split('\n'));
    this.span.last = tick;
    this.goal = { tick, stopsAtFault: false };
    if (!this.restarting) this.restart();
  }
}

function endingOf({ difference, ending, lastTick, ...result }: ReplayResult): Notice {
  if (ending === 'failed')
    return noticeOf('warning', `The recorded world failed in tick ${lastTick}. This time it did not`);
  if (!difference) {
    const how = ending === 'cut' ? 'was cut short' : 'ends';
    return noticeOf('note', `The recording ${how} after tick ${lastTick}, and the replay matches it`);
  }
  return noticeOf('error', `Tick ${difference.tick} differs from the recording, so the replay stops there`, [
    `Its ${difference.what}: ${difference.message}.`,
    ...(result.behaviourChanged ? [`Behaviour has changed since version ${result.recordedWith}, which made it.`] : []),
    ...result.changedScripts.map((script) => `The script ${script} has changed since it was recorded.`),
  ]);
}
