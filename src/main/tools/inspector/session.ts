import { randomUUID } from 'node:crypto';
import type { Problem } from '../../content/problems/problem.ts';
import type { WorldLogger } from '../../logging/logger.ts';
import type { MapQueries } from '../../queries/map/map-queries.ts';
import type { Control, FrameQuery, Notice, Timeline } from '../../queries/map/protocol.ts';
import type { TickResult, World } from '../../world/api.ts';
import { HttpError } from './guard.ts';
import { History } from './history.ts';
import { noticeOf, warningNotices } from './notices.ts';
import { Playback } from './playback.ts';

/** The world that an inspector shows, and all that it keeps about that world. */
export class Session {
  readonly playback: Playback;
  /** What whoever runs the world has to say, beside the content's own warnings. */
  notices: () => Notice[] = () => [];
  onWorldClose: () => Promise<void> | void = () => {};
  protected world: World;
  protected history: History;
  private readonly run = randomUUID();
  private pass = 0;
  private stopObserving: () => void;
  private readonly firstWarnings: readonly Problem[];
  private warned: { of: readonly Problem[]; notices: Notice[] } | null = null;

  /** `keepsTime` is for a host that ticks as fast as it is let, and so can be sped up as well as slowed. */
  constructor(world: World, { paused, keepsTime }: { paused: boolean; keepsTime: boolean }) {
    this.playback = new Playback(world.queries.options.tickRate, paused, keepsTime);
    this.world = world;
    this.history = new History(world);
    this.firstWarnings = world.warnings;
    this.stopObserving = this.observe();
  }

  get map(): MapQueries {
    return this.world.queries.map;
  }

  get logger(): WorldLogger {
    return this.world.logger;
  }

  betweenTicks<Result>(action: () => Result): Promise<Awaited<Result>> {
    return this.world.betweenTicks(action);
  }

  frame(query: FrameQuery): Uint8Array {
    const { run, pass } = this;
    const { paused, speed, maxSpeed, playedAt } = this.playback;
    const { warnings } = this.world;
    const { sinceTickMs, store, error } = this.world.health();
    const outage = store === 'down' ? [noticeOf('error', 'The store is down', error === null ? [] : [error])] : [];
    if (this.warned?.of !== warnings) {
      this.warned = { of: warnings, notices: warningNotices(warnings, this.firstWarnings) };
    }
    return this.map.frame(query, {
      ...this.history.since(query),
      run,
      pass,
      pace: { paused, speed, maxSpeed },
      idleMs: Math.round(Math.min(sinceTickMs, performance.now() - playedAt)),
      notices: [...this.notices(), ...outage, ...this.warned.notices],
      timeline: this.timeline(),
    });
  }

  control(control: Control): void {
    if ((control.speed ?? 1) > this.playback.maxSpeed) {
      throw new HttpError(400, 'The host keeps time, so it can only be slowed');
    }
    if (control.seek !== undefined) throw new HttpError(400, 'Only a recording can go to another tick');
    this.playback.control(control);
  }

  /** Stops watching the world, and holds it back no longer. */
  release(): void {
    this.stopObserving();
    this.playback.close();
  }

  protected timeline(): Timeline | null {
    return null;
  }

  protected afterTick(result: TickResult): void {
    this.history.afterTick(result, this.playback.paused);
  }

  /** Goes on with another world, once the last has been released. */
  protected show(world: World): void {
    this.world = world;
    this.history = new History(world);
    this.pass++;
    this.stopObserving = this.observe();
  }

  private observe(): () => void {
    return this.world.observe({
      holdTick: () => this.playback.hold(),
      afterTick: (result) => this.afterTick(result),
      close: () => this.onWorldClose(),
    });
  }
}
