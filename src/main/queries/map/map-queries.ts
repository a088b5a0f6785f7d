import { STATE_NAMES } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { readCreatures } from './creatures.ts';
import { creatureDetails, playerDetails } from './details.ts';
import { readAreas } from './effects.ts';
import { find } from './find.ts';
import { floorsOf } from './floors.ts';
import { readGround } from './ground.ts';
import { MeshMap } from './mesh.ts';
import {
  clip,
  type Details,
  FRAME_ARRAYS,
  type FrameHead,
  type FrameQuery,
  type GroundQuery,
  type GroundReport,
  type InspectorHead,
  type Match,
  pack,
  STATES,
  type TileQuery,
} from './protocol.ts';
import { SourceIndex } from './source-index.ts';
import { readSources } from './sources.ts';
import { readTile } from './tiles.ts';

/** What the inspector's map shows. Ask between ticks. */
export class MapQueries {
  readonly #sim: Sim;
  readonly #index: SourceIndex;

  constructor(sim: Sim) {
    this.#sim = sim;
    this.#index = new SourceIndex(sim);
  }

  /** All that the page draws of one moment, but for the terrain. */
  frame(query: FrameQuery, inspector: InspectorHead): Uint8Array {
    const sim = this.#sim;
    const { pages } = sim.state;
    const { arrays, ...creatures } = readCreatures(sim, query);
    const counts = STATES.map(() => 0);
    sim.counts.byState.forEach((count, state) => (counts[STATES.indexOf(STATE_NAMES[state])] += count));
    const head: FrameHead = {
      ...inspector,
      ...creatures,
      ...readSources(sim, this.#index, query),
      areas: readAreas(sim, query),
      seed: clip(String(sim.options.seed)),
      tick: sim.tick - 1,
      tickRate: sim.content.tickRate,
      hour: sim.moment.hour,
      day: sim.moment.day,
      counts,
      playerCount: sim.roster.byKey.size,
      terrain: { version: sim.terrain.version, extent: floorsOf(sim).extent(), isMesh: this.#mesh !== null },
      links: this.#mesh?.links(query) ?? [],
      regions: { start: pages.regionStart(0), size: pages.regionStart(1) - pages.regionStart(0) },
      selected: this.#selected(query),
    };
    return pack(FRAME_ARRAYS, head, arrays);
  }

  tile(query: TileQuery): Uint8Array {
    return readTile(this.#sim, query);
  }

  /** Null if the ground is blocks. */
  mesh(): Uint8Array | null {
    return this.#mesh?.shape() ?? null;
  }

  ground(query: GroundQuery): GroundReport {
    return readGround(this.#sim, query);
  }

  find(text: string): Match {
    return find(this.#sim, text);
  }

  get #mesh(): MeshMap | null {
    const floors = floorsOf(this.#sim);
    return floors instanceof MeshMap ? floors : null;
  }

  #selected({ selected, cut }: FrameQuery): Details | null {
    if (typeof selected === 'number') return creatureDetails(this.#sim, selected, cut);
    return selected === undefined ? null : playerDetails(this.#sim, selected, cut);
  }
}
