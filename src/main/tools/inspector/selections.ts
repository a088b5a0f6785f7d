import { type Actor, type Line, MAX_OWN_LINES } from '../../queries/map/protocol.ts';
import type { World, WorldEvent } from '../../world/api.ts';
import { forEachActor, lineOf } from './feed.ts';

/** Among all pages. Past this, the one that was asked about longest ago is dropped. */
const MAX_SELECTED = 16;
/** A new selection starts with what it did in this many of the world's latest events. */
const MAX_RECENT = 20_000;

interface Batch {
  /** The line number of the first event. */
  first: number;
  events: WorldEvent[];
}

/** Every event of the creatures and players that are selected, however many others there are. */
export class Selections {
  private readonly world: World;
  private readonly lines = new Map<Actor, Line[]>();
  private readonly recent: Batch[] = [];
  private recentCount = 0;

  constructor(world: World) {
    this.world = world;
  }

  /** Its lines after that number. Asking is what selects it. */
  since(actor: Actor, number: number): Line[] {
    let lines = this.lines.get(actor);
    if (!lines) {
      const only = new Map([[actor, (lines = [])]]);
      for (const batch of this.recent) this.file(batch, only);
    }
    this.lines.delete(actor);
    this.lines.set(actor, lines);
    const [oldest] = this.lines.keys();
    if (this.lines.size > MAX_SELECTED) this.lines.delete(oldest);
    return lines.filter((line) => line.number > number);
  }

  add(first: number, events: readonly WorldEvent[]): void {
    if (events.length === 0) return;
    // The list belongs to the host.
    const batch = { first, events: events.slice() };
    if (this.lines.size > 0) this.file(batch, this.lines);
    this.recent.push(batch);
    this.recentCount += events.length;
    while (this.recent.length > 1 && this.recentCount > MAX_RECENT) {
      this.recentCount -= this.recent.shift()!.events.length;
    }
  }

  private file({ first, events }: Batch, selected: Map<Actor, Line[]>): void {
    let i = 0;
    const note = (actor: Actor): void => {
      const lines = selected.get(actor);
      if (!lines || lines.at(-1)?.number === first + i) return;
      if (lines.push(lineOf(this.world, events[i], first + i)) > MAX_OWN_LINES) lines.shift();
    };
    for (; i < events.length; i++) forEachActor(events[i], note);
  }
}
