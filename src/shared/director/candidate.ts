import { isPoint, rejectPoint } from './geometry.ts';
import type { RequestContext } from './scene.ts';
import type { SiteEntry } from './site-list.ts';
import { MeasuredSpot } from './spot.ts';

/** Refused samples after which an area counts as vetoed. */
const AREA_SAMPLES = 32;

/** A site that a request may use. Its spots are sampled and judged only as far as someone asks. */
export class Candidate {
  readonly context: RequestContext;
  readonly entry: SiteEntry;
  /** The spots sampled so far, without those that `settle` refused. */
  spots: MeasuredSpot[] = [];
  /** Whether `settle` refused any. */
  unsettled = false;
  #attempts = 0;

  constructor(context: RequestContext, entry: SiteEntry) {
    this.context = context;
    this.entry = entry;
  }

  /** The first spot that nothing has refused yet. Vetoes that need a line of sight may still refuse it. */
  firstOpen(): MeasuredSpot | undefined {
    for (const spot of this.spots) if (!spot.refusedBy) return spot;
    while (this.#hasMore()) {
      const spot = this.#sample();
      if (spot && !spot.refusedBy) return spot;
    }
    return undefined;
  }

  /** Every spot that nothing has refused yet. */
  allOpen(): MeasuredSpot[] {
    while (this.#hasMore()) this.#sample();
    return this.spots.filter((spot) => !spot.refusedBy);
  }

  /** The site's spot for this request: the first that every condition allows. Undefined if the site is vetoed. */
  resolve(): MeasuredSpot | undefined {
    let spot = this.firstOpen();
    while (spot && !spot.passes(this.context.setup.sightVetoes)) spot = this.firstOpen();
    return spot;
  }

  #hasMore(): boolean {
    return this.#attempts < (this.entry.area ? AREA_SAMPLES : 1);
  }

  #sample(): MeasuredSpot | undefined {
    const { context, entry } = this;
    const { host, cheapVetoes } = context.setup;
    let at = entry.area ? context.dice.sample(entry.area, entry.salt, this.#attempts) : entry.at;
    this.#attempts++;
    if (host.settle) {
      // Copied both ways: a host may well edit its argument, or return one array every time.
      const settled = host.settle([...at], entry.site, context.request);
      if (!settled) {
        this.unsettled = true;
        return undefined;
      }
      if (!isPoint(settled, at.length)) rejectPoint('settle()', at.length);
      at = [...settled];
    }
    const spot = new MeasuredSpot(context, entry, at);
    spot.passes(cheapVetoes);
    // Most sites get one spot, and a first push reserves room for seventeen.
    if (this.spots.length === 0) this.spots = [spot];
    else this.spots.push(spot);
    return spot;
  }
}
