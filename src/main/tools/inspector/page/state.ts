import {
  type Actor,
  type Frame,
  SOURCE_KINDS,
  type StateName,
  SURFACE,
  type Topic,
  type Xz,
} from '../../../queries/map/protocol.ts';
import { Camera } from './camera.ts';

export const LAYERS = ['player', 'legs', 'effects', ...SOURCE_KINDS, 'terrain', 'links', 'regions', 'labels'] as const;
export type Layer = (typeof LAYERS)[number];
/** What a row of the legend, or a button of the feed, can hide. */
export type Hideable = Layer | StateName | Topic;

/** What is brought into view is shown at least this large, in pixels to a block. */
const CLOSE_SCALE = 6;

/** What the user has chosen to look at, and the last frame of it. Whoever changes a choice calls `changed`. */
export class PageState {
  readonly camera = new Camera();
  readonly hidden = new Set<Hideable>();
  frame: Frame | null = null;
  cut = SURFACE;
  /** At most one of these two is set. */
  actor: Actor | null = null;
  ground: Xz | null = null;
  /** Whose details `frame` holds, which for a moment after a click is not yet `actor`. */
  described: Actor | null = null;
  isFollowing = false;
  /** Whether the feed lists only the selection's events. */
  onlyOwnEvents = false;
  ruleFilter = '';
  private mustReveal = false;
  private readonly listeners: (() => void)[] = [];

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  changed(): void {
    for (const listener of this.listeners) listener();
  }

  /** With `reveal`, the map goes to an actor that is out of sight or on another floor. */
  select(what: Actor | Xz | null, reveal = false): void {
    this.actor = Array.isArray(what) ? null : what;
    this.ground = Array.isArray(what) ? what : null;
    this.isFollowing &&= this.actor !== null;
    this.mustReveal = reveal;
    this.changed();
  }

  reveal(at: Xz): void {
    this.camera.moveTo(at, Math.max(this.camera.scale, CLOSE_SCALE));
  }

  toggle(name: Hideable): void {
    if (!this.hidden.delete(name)) this.hidden.add(name);
    this.changed();
  }

  toggleFollowing(): void {
    this.isFollowing = !this.isFollowing && this.actor !== null;
    this.changed();
  }

  fit(): void {
    const extent = this.frame?.terrain.extent;
    if (extent) this.camera.fit(extent);
    this.isFollowing = false;
    this.changed();
  }

  get details(): Frame['selected'] {
    return this.actor !== null && this.actor === this.described ? this.frame!.selected : null;
  }

  receive(frame: Frame, described: Actor | null): void {
    const { camera } = this;
    this.frame = frame;
    this.described = described;
    if (!camera.isPlaced && frame.terrain.extent) this.fit();
    if (!this.details) return;
    const at: Xz = [this.details.at[0], this.details.at[2]];
    const [left, top] = camera.toScreen(at);
    const isInSight = !frame.grid && left > 0 && top > 0 && left < camera.width && top < camera.height;
    const { elsewhere } = this.details;
    if (elsewhere !== undefined && elsewhere !== this.cut && (this.mustReveal || this.isFollowing)) {
      this.cut = elsewhere;
      this.changed();
    }
    if (this.mustReveal && !isInSight) this.reveal(at);
    else if (this.isFollowing) camera.moveTo(at);
    this.mustReveal = false;
  }
}
