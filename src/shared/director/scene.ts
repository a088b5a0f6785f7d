import { Dice } from './dice.ts';
import { refusePromise, reject } from './fields.ts';
import { Crowd, isPoint, rejectPoint, type Point } from './geometry.ts';
import type { Setup } from './setup.ts';
import type { Arrival } from './state.ts';
import type { SpawnRequest } from './types.ts';

/** The `occupants` callbacks that are known to list a key from the moment it is chosen, as a world's own does. */
export const listsArrivals = new WeakSet<object>();

/** The world as one request sees it. The host is asked for each part once, and only if something reads it. */
export class RequestContext {
  readonly setup: Setup;
  readonly request: SpawnRequest;
  readonly #dimensions: number;
  readonly #arrivals: readonly Arrival[];
  #dice: Dice | undefined;
  #enemies: Crowd | undefined;
  #friends: Crowd | undefined;
  #occupants: Crowd | undefined;
  /** How many of the occupants, from the first, the host listed. The rest are recent choices. */
  #listed = 0;

  constructor(setup: Setup, request: SpawnRequest, dimensions: number, arrivals: readonly Arrival[]) {
    this.setup = setup;
    this.request = request;
    this.#dimensions = dimensions;
    this.#arrivals = arrivals;
  }

  get dice(): Dice {
    return (this.#dice ??= new Dice(this.setup.seed, this.request));
  }

  get enemies(): Crowd {
    return (this.#enemies ??= this.#ask('enemies'));
  }

  get friends(): Crowd {
    return (this.#friends ??= this.#ask('friends'));
  }

  get occupants(): Crowd {
    return (this.#occupants ??= this.#gatherOccupants());
  }

  /** How many occupants are within `radius`. A recent choice that the host lists too counts once. */
  countOccupants(at: Point, radius: number): number {
    const all = this.occupants.countWithin(at, radius);
    if (all < 2 || this.#listed === 0 || !listsArrivals.has(this.setup.host.occupants!)) return all;
    const listed = this.occupants.countWithin(at, radius, this.#listed);
    return Math.max(listed, all - listed);
  }

  /** Whether `tick` is among the `ticks` that end with the request's. */
  isRecent(tick: number, ticks: number): boolean {
    return tick <= this.request.tick && this.request.tick < tick + ticks;
  }

  /** A callback that a condition reads without having declared it. To go on without it would let anything pass. */
  require<Name extends 'enemies' | 'friends' | 'canSee'>(name: Name): NonNullable<Setup['host'][Name]> {
    return this.setup.host[name] ?? reject(`options.${name}`, 'is needed by a condition, but was not given');
  }

  #ask(name: 'enemies' | 'friends'): Crowd {
    return new Crowd(this.#checked(this.require(name)(this.request.team, this.request), name));
  }

  #gatherOccupants(): Crowd {
    const { host, rules } = this.setup;
    const points = host.occupants ? this.#checked(host.occupants(this.request), 'occupants') : [];
    this.#listed = points.length;
    for (const { at, tick } of this.#arrivals) {
      // The sites may have been swapped between 2D and 3D since.
      if (this.isRecent(tick, rules.occupancyTicks) && at.length === this.#dimensions) points.push(at);
    }
    return new Crowd(points);
  }

  #checked(answer: Iterable<Point>, name: string): Point[] {
    refusePromise(answer, name);
    if (typeof answer?.[Symbol.iterator] !== 'function') reject(`${name}()`, 'must return a list of positions');
    const points: Point[] = [];
    for (const point of answer) {
      if (!isPoint(point, this.#dimensions)) rejectPoint(`${name}()[${points.length}]`, this.#dimensions);
      points.push(point);
    }
    return points;
  }
}
