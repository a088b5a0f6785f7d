/** The last few chart samples and feed lines. Nothing is gathered while no browser is asking. */
import { type FrameHead, type Line, PHASES, type Sample, STATES, TOPICS } from '../../queries/map/protocol.ts';
import type { TickResult, World } from '../../world/api.ts';
import { lineOf, topicOf } from './feed.ts';

const WATCH_MS = 5000;
const MAX_SAMPLES = 300;
/** Each topic has its own room, so that a flood of blows does not wash away a fault. */
export const LINES_PER_TOPIC = 60;
const LINES_PER_TOPIC_PER_TICK = 12;
/** Where the statistics are dear, with thousands of rules, ticks are left out to keep them to this share of time. */
const SAMPLING_SHARE = 0.02;
const CHEAP_MS = 0.5;

export class History {
  private skipped = 0;
  private threads = 0;
  private readonly world: World;
  private readonly samples: Sample[] = [];
  private readonly lines = new Map(TOPICS.map((topic) => [topic, [] as Line[]]));
  private sampleCount = 0;
  private lineCount = 0;
  private watchedUntil = 0;
  private nextSampleAt = 0;

  constructor(world: World) {
    this.world = world;
  }

  /** What is newer than these numbers. Asking keeps the gathering going. */
  since(sample: number, line: number): Pick<FrameHead, 'samples' | 'lines' | 'threads' | 'skipped'> {
    if (this.watchedUntil === 0) this.threads = this.world.stats().threads;
    this.watchedUntil = performance.now() + WATCH_MS;
    const lines = [...this.lines.values()].flatMap((list) => list.filter(({ number }) => number > line));
    return {
      threads: this.threads,
      skipped: this.skipped,
      samples: this.samples.filter(({ number }) => number > sample),
      lines: lines.sort((a, b) => a.number - b.number),
    };
  }

  afterTick(result: TickResult): void {
    if (this.watchedUntil === 0) return;
    const now = performance.now();
    if (now > this.watchedUntil) this.watchedUntil = 0;
    if (now >= this.nextSampleAt) this.addSample(result.tick, now);
    this.addLines(result);
  }

  private addSample(tick: number, start: number): void {
    const { byState, phaseMs, threads } = this.world.stats();
    const counts = STATES.map((state) => byState[state]);
    const ms = PHASES.map((phase) => Math.round(phaseMs[phase] * 1000) / 1000);
    this.threads = threads;
    if (this.samples.push({ number: ++this.sampleCount, tick, counts, ms }) > MAX_SAMPLES) this.samples.shift();
    const costMs = performance.now() - start;
    this.nextSampleAt = costMs < CHEAP_MS ? 0 : start + costMs / SAMPLING_SHARE;
  }

  private addLines({ events }: TickResult): void {
    const taken = { spawns: 0, deaths: 0, fights: 0, players: 0, other: 0, faults: 0 };
    for (const event of events) {
      const topic = topicOf(event);
      if (taken[topic]++ >= LINES_PER_TOPIC_PER_TICK) {
        this.skipped++;
        continue;
      }
      const list = this.lines.get(topic)!;
      if (list.push(lineOf(this.world, event, ++this.lineCount)) > LINES_PER_TOPIC) list.shift();
    }
  }
}
