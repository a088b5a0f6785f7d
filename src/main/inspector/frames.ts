import { randomUUID } from 'node:crypto';
import { STATE_NAMES } from '../../shared/creatures/states.ts';
import type { Sim } from '../sim.ts';
import { readCrowd } from './crowd.ts';
import { creatureDetails, playerDetails } from './details.ts';
import { Directory } from './directory.ts';
import type { History } from './history.ts';
import { clip } from './lines.ts';
import type { Pace } from './pace.ts';
import { readPlaces } from './places.ts';
import { type Details, type Extent, FRAME_ARRAYS, type FrameHead, type FrameQuery, pack, STATES } from './protocol.ts';
import { readExtent } from './tiles.ts';

/** While terrain streams in, its extent is measured no more often than this. */
const EXTENT_MS = 1000;

/** Makes frames: all that the page draws of one moment, but for the terrain. */
export class Frames {
  private readonly sim: Sim;
  private readonly pace: Pace;
  private readonly history: History;
  private readonly directory: Directory;
  private readonly run = randomUUID();
  private measured = { version: -1, at: 0, extent: null as Extent | null };

  constructor(sim: Sim, pace: Pace, history: History) {
    this.sim = sim;
    this.pace = pace;
    this.history = history;
    this.directory = new Directory(sim);
  }

  read(query: FrameQuery): Uint8Array {
    const { sim, history } = this;
    const { paused, speed, maxSpeed } = this.pace;
    const { pages } = sim.state;
    const { arrays, ...crowd } = readCrowd(sim, query);
    const counts = STATES.map(() => 0);
    sim.counts.byState.forEach((count, state) => (counts[STATES.indexOf(STATE_NAMES[state])] += count));
    const head: FrameHead = {
      ...crowd,
      ...readPlaces(sim, this.directory, query),
      ...history.since(query.sample, query.line),
      run: this.run,
      seed: clip(String(sim.options.seed)),
      tick: sim.tick - 1,
      tickRate: sim.content.tickRate,
      hour: sim.moment.hour,
      day: sim.moment.day,
      threads: history.threads,
      pace: { paused, speed, maxSpeed },
      counts,
      playerCount: sim.roster.byKey.size,
      terrain: { version: sim.terrain.version, extent: this.extent() },
      regions: { start: pages.regionStart(0), size: pages.regionStart(1) - pages.regionStart(0) },
      selected: this.selected(query),
      skipped: history.skipped,
    };
    return pack(FRAME_ARRAYS, head, arrays);
  }

  private selected({ creature, player }: FrameQuery): Details | null {
    if (creature !== undefined) return creatureDetails(this.sim, creature);
    return player === undefined ? null : playerDetails(this.sim, player);
  }

  private extent(): Extent | null {
    const { version } = this.sim.terrain;
    const at = performance.now();
    if (version !== this.measured.version && (!this.measured.extent || at > this.measured.at + EXTENT_MS)) {
      this.measured = { version, at, extent: readExtent(this.sim) };
    }
    return this.measured.extent;
  }
}
