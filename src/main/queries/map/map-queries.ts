import { STATE_NAMES } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { readCreatures } from './creatures.ts';
import { creatureDetails, playerDetails } from './details.ts';
import { readAreas } from './effects.ts';
import { find } from './find.ts';
import { readGround } from './ground.ts';
import { type LinkState, type MeshShape, readLinks, readMesh } from './mesh.ts';
import {
  clip,
  type Details,
  type Extent,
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
import { readExtent, readTile } from './tiles.ts';

/** While terrain streams in, its extent is measured no more often than this. */
const EXTENT_MS = 1000;

/** What the inspector's map shows. Ask between ticks. */
export class MapQueries {
  readonly #sim: Sim;
  readonly #index: SourceIndex;
  #measured = { version: -1, at: 0, extent: null as Extent | null };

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
      terrain: { version: sim.terrain.version, extent: this.#extent() },
      regions: { start: pages.regionStart(0), size: pages.regionStart(1) - pages.regionStart(0) },
      selected: this.#selected(query),
    };
    return pack(FRAME_ARRAYS, head, arrays);
  }

  tile(query: TileQuery): Uint8Array {
    return readTile(this.#sim, query);
  }

  /** Null if the ground is blocks. */
  mesh(): MeshShape | null {
    const { mesh } = this.#sim.state.shape;
    return mesh ? readMesh(mesh) : null;
  }

  /** A frame's `terrain.version` goes up when one opens or shuts. */
  links(): LinkState[] {
    const { mesh } = this.#sim.state.shape;
    return mesh ? readLinks(mesh) : [];
  }

  ground(query: GroundQuery): GroundReport {
    return readGround(this.#sim, query);
  }

  find(text: string): Match {
    return find(this.#sim, text);
  }

  #selected({ selected, cut }: FrameQuery): Details | null {
    if (typeof selected === 'number') return creatureDetails(this.#sim, selected, cut);
    return selected === undefined ? null : playerDetails(this.#sim, selected, cut);
  }

  #extent(): Extent | null {
    const { version } = this.#sim.terrain;
    const at = performance.now();
    if (version !== this.#measured.version && (!this.#measured.extent || at > this.#measured.at + EXTENT_MS)) {
      this.#measured = { version, at, extent: readExtent(this.#sim) };
    }
    return this.#measured.extent;
  }
}
