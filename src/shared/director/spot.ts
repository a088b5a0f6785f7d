import { refusePromise, reject } from './fields.ts';
import { distance, type Point } from './geometry.ts';
import type { RequestContext } from './scene.ts';
import type { SiteEntry } from './site-list.ts';
import type { Site } from './site.ts';
import type { Condition, Spot } from './types.ts';

/** A spot that takes each measure once, when it is first read. */
export class MeasuredSpot implements Spot {
  readonly context: RequestContext;
  readonly entry: SiteEntry;
  readonly at: Point;
  /** The first condition found to refuse it. */
  refusedBy: Condition | undefined;
  #enemyDistance: number | undefined;
  #friendDistance: number | undefined;
  #occupantDistance: number | undefined;
  #seen: boolean | undefined;
  #bonus: number | undefined;

  constructor(context: RequestContext, entry: SiteEntry, at: Point) {
    this.context = context;
    this.entry = entry;
    this.at = at;
  }

  get site(): Site {
    return this.entry.site;
  }

  get enemyDistance(): number {
    return (this.#enemyDistance ??= this.context.enemies.nearest(this.at));
  }

  get friendDistance(): number {
    return (this.#friendDistance ??= this.context.friends.nearest(this.at));
  }

  get occupantDistance(): number {
    return (this.#occupantDistance ??= this.context.occupants.nearest(this.at));
  }

  get seen(): boolean {
    return (this.#seen ??= this.#look());
  }

  /** The sum of the conditions' bonuses. */
  get bonus(): number {
    return (this.#bonus ??= this.#sumBonuses());
  }

  /** Asks `conditions` in turn, and notes the first that refuses. */
  passes(conditions: readonly Condition[]): boolean {
    for (let i = 0; i < conditions.length && !this.refusedBy; i++) {
      if (!refusePromise(conditions[i].allows?.(this, this.context.request), 'allows')) this.refusedBy = conditions[i];
    }
    return !this.refusedBy;
  }

  #look(): boolean {
    const canSee = this.context.require('canSee');
    const { at, enemyDistance } = this;
    const { points } = this.context.enemies;
    // Each ray gets its own copy, since a host may lift the position to eye height in place.
    const sees = (enemy: Point): boolean => refusePromise(canSee(enemy, at.slice()), 'canSee');
    // One witness is enough, and the nearest enemy is the likeliest.
    const nearest = points.findIndex((enemy) => distance(enemy, at) === enemyDistance);
    if (nearest >= 0 && sees(points[nearest])) return true;
    return points.some((enemy, index) => index !== nearest && sees(enemy));
  }

  #sumBonuses(): number {
    let sum = 0;
    for (const condition of this.context.setup.bonuses) {
      const bonus = refusePromise(condition.bonus?.(this, this.context.request), 'bonus') ?? NaN;
      if (!Number.isFinite(bonus)) reject(`${condition.name}.bonus()`, 'must return a finite number');
      sum += bonus;
    }
    return sum;
  }
}
