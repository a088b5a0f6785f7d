import { type Frame, type SourceKind, SURFACE, type Xz } from '../../../queries/map/protocol.ts';
import { Camera } from './camera.ts';

/** A creature's id, or a player's key. */
export type Actor = number | string;
export type Layer = SourceKind | 'player' | 'terrain' | 'regions' | 'labels';

/** What is brought into view is shown at least this large, in pixels to a block. */
const CLOSE_SCALE = 6;

/** What the user has chosen to look at, and the last frame of it. Whoever changes a choice calls `changed`. */
export class PageState {
  readonly camera = new Camera();
  readonly hiddenLayers = new Set<Layer>();
  frame: Frame | null = null;
  /** A bit for each of `STATES`. */
  hiddenStates = 0;
  cut = SURFACE;
  /** At most one of these two is set. */
  actor: Actor | null = null;
  ground: Xz | null = null;
  /** Whose details `frame` holds, which for a moment after a click is not yet `actor`. */
  described: Actor | null = null;
  isFollowing = false;
  private mustReveal = false;
  private readonly listeners: (() => void)[] = [];

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  changed(): void {
    for (const listener of this.listeners) listener();
  }

  /** With `reveal`, the map goes to an actor that is out of sight. */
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
    if (this.mustReveal && !isInSight) this.reveal(at);
    else if (this.isFollowing) camera.moveTo(at);
    this.mustReveal = false;
  }
}
