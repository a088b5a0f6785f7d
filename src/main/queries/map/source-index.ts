/** Finds spawn points by place and suppressors' names by row, which the world itself never needs to. */
import type { Sim } from '../../state/sim.ts';
import { type Area, clip, type MapSource } from './protocol.ts';

/** With more named things than this, one listing would hold up a tick for too long. */
const MAX_NAMES = 250_000;
/** A listing that was slow is kept for long enough that listing takes only this share of the time. */
const LISTING_SHARE = 0.005;
const CHEAP_MS = 1;

export class SourceIndex {
  private readonly sim: Sim;
  private names: string[] = [];
  /** For each of `names`: minX, minZ, maxX, maxZ. */
  private boxes = new Float64Array(0);
  private readonly suppressors = new Map<number, string>();
  private listed = { tick: -1, until: 0 };

  constructor(sim: Sim) {
    this.sim = sim;
  }

  suppressorName(row: number): string | undefined {
    this.refresh();
    return this.suppressors.get(row);
  }

  /** Undefined if there are more than `most`. */
  pointsIn({ minX, minZ, maxX, maxZ }: Area, most: number): MapSource[] | undefined {
    const { byName } = this.sim.sources;
    if (byName.size > MAX_NAMES) return undefined;
    this.refresh();
    const { names, boxes } = this;
    const found: string[] = [];
    for (let i = 0; i < names.length; i++) {
      const isInView =
        boxes[4 * i] <= maxX && boxes[4 * i + 1] <= maxZ && boxes[4 * i + 2] >= minX && boxes[4 * i + 3] >= minZ;
      if (isInView && found.push(names[i]) > most) return undefined;
    }
    return found.flatMap((name): MapSource[] => {
      const source = byName.get(name);
      if (source?.kind !== 'point') return [];
      const { at, min, max, radius, template, count } = source.options;
      const place = { kind: 'point', name: clip(name), note: `${count} ${clip(template)}` } as const;
      if (at) return [{ ...place, at: [at[0], at[1], at[2]], radii: [['radius', radius]] }];
      const area = { minX: min![0], minZ: min![1], maxX: max![0], maxZ: max![1] };
      return [{ ...place, at: [(area.minX + area.maxX) / 2, 0, (area.minZ + area.maxZ) / 2], radii: [], area }];
    });
  }

  private refresh(): void {
    const { tick, sources } = this.sim;
    const start = performance.now();
    if (tick === this.listed.tick || start < this.listed.until) return;
    this.names = [];
    this.suppressors.clear();
    if (sources.byName.size > MAX_NAMES) return;
    if (this.boxes.length < 4 * sources.byName.size) this.boxes = new Float64Array(5 * sources.byName.size);
    const { names, boxes } = this;
    for (const source of sources.byName.values()) {
      if (source.kind === 'suppressor') this.suppressors.set(source.row, source.name!);
      if (source.kind !== 'point') continue;
      const { at, min, max, radius } = source.options;
      const i = 4 * (names.push(source.name) - 1);
      boxes[i] = at ? at[0] - radius : min![0];
      boxes[i + 1] = at ? at[2] - radius : min![1];
      boxes[i + 2] = at ? at[0] + radius : max![0];
      boxes[i + 3] = at ? at[2] + radius : max![1];
    }
    const costMs = performance.now() - start;
    this.listed = { tick, until: costMs < CHEAP_MS ? 0 : start + costMs / LISTING_SHARE };
  }
}
