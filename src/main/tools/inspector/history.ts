/** The last few chart samples and feed lines. Nothing is gathered while no browser is asking. */
import {
  type FrameQuery,
  type InspectorHead,
  type Line,
  MAX_SAMPLES,
  PHASES,
  type Sample,
  STATES,
  TOPICS,
} from '../../queries/map/protocol.ts';
import type { TickResult, World } from '../../world/api.ts';
import { lineOf, topicOf } from './feed.ts';
import { Selections } from './selections.ts';

const WATCH_MS = 5000;
/** Each topic has its own room, so that a flood of blows does not wash away a fault. */
export const LINES_PER_TOPIC = 60;
const LINES_PER_TOPIC_PER_TICK = 12;
/** Where the statistics are dear, with thousands of rules, ticks are left out to keep them to this share of time. */
const SAMPLING_SHARE = 0.02;
const CHEAP_MS = 0.5;
/** So that one hiccup does not leave a long stretch that the charts would draw straight through. */
const MAX_REST_MS = 1000;

type Gathered = 'samples' | 'lines' | 'ownLines' | 'threads' | 'skipped';

export class History {
  private skipped = 0;
  private threads = 0;
  private readonly world: World;
  private readonly samples: Sample[] = [];
  private readonly lines = new Map(TOPICS.map((topic) => [topic, [] as Line[]]));
  private readonly selections: Selections;
  private lastTick: number | null = null;
  private sampleCount = 0;
  private lineCount = 0;
  private watchedUntil = 0;
  private nextSampleAt = 0;

  constructor(world: World) {
    this.world = world;
    this.selections = new Selections(world);
  }

  /** Keeps the gathering going for a while. */
  watch(): void {
    if (this.watchedUntil === 0) this.threads = this.world.stats().threads;
    this.watchedUntil = performance.now() + WATCH_MS;
  }

  /** What is newer than the page has. */
  since({ sample, line, ownLine, selected }: FrameQuery): Pick<InspectorHead, Gathered> {
    this.watch();
    const lines = [...this.lines.values()].flatMap((list) => list.filter(({ number }) => number > line));
    return {
      threads: this.threads,
      skipped: this.skipped,
      samples: this.samples.filter(({ number }) => number > sample),
      lines: lines.sort((a, b) => a.number - b.number),
      ownLines: selected === undefined ? [] : this.selections.since(selected, ownLine),
    };
  }

  /** A world that is being stepped has no deadline, so each of its ticks is sampled. */
  afterTick(result: TickResult, isStepped: boolean): void {
    if (this.watchedUntil === 0) return;
    const now = performance.now();
    if (now > this.watchedUntil) this.watchedUntil = 0;
    if (this.lastTick !== null && result.tick > this.lastTick + 1) this.addGap(this.lastTick + 1, result.tick - 1);
    this.lastTick = result.tick;
    if (isStepped || now >= this.nextSampleAt) this.addSample(result.tick, now);
    this.addLines(result);
  }

  private addGap(from: number, to: number): void {
    const text = `Ticks ${from} to ${to} are not listed, since no page was watching`;
    this.sampleCount++;
    this.keep({ number: ++this.lineCount, tick: to, topic: 'other', type: 'gap', text });
  }

  private addSample(tick: number, start: number): void {
    const { byState, phaseMs, threads } = this.world.stats();
    const counts = STATES.map((state) => byState[state]);
    const ms = PHASES.map((phase) => Math.round(phaseMs[phase] * 1000) / 1000);
    this.threads = threads;
    if (this.samples.push({ number: ++this.sampleCount, tick, counts, ms }) > MAX_SAMPLES) this.samples.shift();
    const costMs = performance.now() - start;
    this.nextSampleAt = costMs < CHEAP_MS ? 0 : start + Math.min(costMs / SAMPLING_SHARE, MAX_REST_MS);
  }

  private addLines({ events }: TickResult): void {
    const taken = { spawns: 0, deaths: 0, fights: 0, players: 0, other: 0, faults: 0 };
    const first = this.lineCount + 1;
    this.lineCount += events.length;
    this.selections.add(first, events);
    events.forEach((event, i) => {
      if (taken[topicOf(event)]++ < LINES_PER_TOPIC_PER_TICK) this.keep(lineOf(this.world, event, first + i));
      else this.skipped++;
    });
  }

  private keep(line: Line): void {
    const list = this.lines.get(line.topic)!;
    if (list.push(line) > LINES_PER_TOPIC) list.shift();
  }
}
