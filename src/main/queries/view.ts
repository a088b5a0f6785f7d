import { type CreatureState, STATE_NAMES } from '../../shared/tables/creatures/states.ts';
import { VIEW_STRIDE, ViewField } from '../../shared/tables/views/buffers.ts';
import type { Position } from '../content/schema/fields.ts';
import { NO_EFFECTS } from '../state/effects.ts';
import type { Actor } from '../state/events.ts';
import type { Sim } from '../state/sim.ts';
import type { PublishedViews } from '../state/view-state.ts';
import { startViews } from '../systems/views/views.ts';

/** What a player is shown of a creature. */
export interface SeenCreature {
  id: number;
  template: string;
  at: Position;
  /** In radians: 0 faces +z, and π/2 faces +x. */
  yaw: number;
  /** In blocks a second. Its y is always 0, since a creature steps from floor to floor at once. */
  velocity: Position;
  health: number;
  maxHealth: number;
  state: CreatureState;
  /** A player's key or a creature's id. */
  target: Actor | null;
  casting: { spell: string; endsTick: number } | null;
  /** The names of its effects, oldest first. */
  effects: readonly string[];
}

/** A view as numbers. The arrays lie in the world's own memory: copy what must outlast the next `tick()`. */
export interface PackedView {
  /** `stride` numbers for each creature. */
  readonly entered: Float64Array;
  readonly changed: Float64Array;
  /** Ids. */
  readonly left: Float64Array;
  readonly stride: number;
  /** Where each of a creature's numbers is. */
  readonly fields: Readonly<
    Record<'id' | 'x' | 'y' | 'z' | 'yaw' | 'velocityX' | 'velocityZ' | 'health' | 'state' | 'template', number>
  >;
  /** What the `state` and `template` numbers stand for. */
  readonly states: readonly CreatureState[];
  readonly templates: readonly { readonly name: string; readonly maxHealth: number }[];
}

/** How what a player sees has changed in one tick. Each list is by id, and is made when it is first read. */
export interface View {
  readonly entered: SeenCreature[];
  readonly changed: SeenCreature[];
  readonly left: number[];
  readonly packed: PackedView;
}

const STATES = Object.freeze([...STATE_NAMES]);
const FIELDS = Object.freeze({ ...ViewField });
const NOTHING = new Float64Array(0);

export function readView(sim: Sim, key: string): View | undefined {
  const { viewState } = sim;
  if (!sim.state.views) throw new Error('view() needs the viewRadius option');
  viewState.hasReadView = true;
  // A restored world has players before it has had a tick.
  if (viewState.tick < 0) return sim.roster.byKey.has(key) ? emptyView() : undefined;
  if (!viewState.latest) startViews(sim);
  const published = viewState.latest!;
  const player = published.players.get(key);
  return player && new LazyView(sim, published, player.row);
}

function packedView(
  entered: Float64Array,
  changed: Float64Array,
  left: Float64Array,
  published: PublishedViews | null,
): PackedView {
  const templates = published?.templates ?? [];
  return { entered, changed, left, stride: VIEW_STRIDE, fields: FIELDS, states: STATES, templates };
}

function emptyView(): View {
  const value = packedView(NOTHING, NOTHING, NOTHING, null);
  return Object.defineProperty({ entered: [], changed: [], left: [] }, 'packed', { value }) as unknown as View;
}

class LazyView implements View {
  // The lists are own properties, so that a view spreads, clones and turns to JSON as the plain object that it seems.
  static readonly #ENTERED = list((view) => (view.#entered ??= unpack(view.#sim, view.packed, 'entered')));
  static readonly #CHANGED = list((view) => (view.#changed ??= unpack(view.#sim, view.packed, 'changed')));
  static readonly #LEFT = list((view) => (view.#left ??= idsOf(view.packed.left)));

  declare readonly entered: SeenCreature[];
  declare readonly changed: SeenCreature[];
  declare readonly left: number[];
  readonly #sim: Sim;
  readonly #published: PublishedViews;
  readonly #row: number;
  #entered: SeenCreature[] | undefined;
  #changed: SeenCreature[] | undefined;
  #left: number[] | undefined;
  #packed: PackedView | undefined;

  constructor(sim: Sim, published: PublishedViews, row: number) {
    this.#sim = sim;
    this.#published = published;
    this.#row = row;
    Object.defineProperty(this, 'entered', LazyView.#ENTERED);
    Object.defineProperty(this, 'changed', LazyView.#CHANGED);
    Object.defineProperty(this, 'left', LazyView.#LEFT);
  }

  get packed(): PackedView {
    if (this.#sim.viewState.latest !== this.#published)
      throw new Error('This view is of an earlier tick; read it before the next tick(), or call view() again');
    if (this.#packed) return this.#packed;
    const { index, news } = this.#published.buffers;
    const row = this.#row;
    const { values } = news[index.taskIndex[row]];
    const part = (from: number, to: number): Float64Array => (from === to ? NOTHING : values.subarray(from, to));
    const entered = part(index.enteredFrom[row], index.leftFrom[row]);
    const changed = part(index.changedFrom[row], index.enteredFrom[row]);
    return (this.#packed = packedView(entered, changed, part(index.leftFrom[row], index.leftTo[row]), this.#published));
  }

  [Symbol.for('nodejs.util.inspect.custom')](): unknown {
    if (this.#sim.viewState.latest !== this.#published) return '[View of an earlier tick]';
    return { entered: this.entered, changed: this.changed, left: this.left };
  }
}

function list(read: (view: LazyView) => unknown): PropertyDescriptor & ThisType<LazyView> {
  return {
    enumerable: true,
    get(): unknown {
      return read(this);
    },
  };
}

function idsOf(values: Float64Array): number[] {
  const ids: number[] = [];
  for (let i = 0; i < values.length; i++) ids.push(values[i]);
  return ids;
}

function unpack(sim: Sim, packed: PackedView, which: 'entered' | 'changed'): SeenCreature[] {
  const { [which]: values, templates } = packed;
  const { id, x, y, z, yaw, velocityX, velocityZ, health, state, template } = ViewField;
  const creatures: SeenCreature[] = [];
  for (let at = 0; at < values.length; at += VIEW_STRIDE) {
    const kind = templates[values[at + template]];
    const seen: SeenCreature = {
      id: values[at + id],
      template: kind.name,
      at: [values[at + x], values[at + y], values[at + z]],
      yaw: values[at + yaw],
      velocity: [values[at + velocityX], 0, values[at + velocityZ]],
      health: values[at + health],
      maxHealth: kind.maxHealth,
      state: STATE_NAMES[values[at + state]],
      target: null,
      casting: null,
      effects: NO_EFFECTS,
    };
    const activity = sim.viewState.activities.get(seen.id);
    if (activity) {
      seen.target = activity.target;
      seen.casting = activity.casting && { ...activity.casting };
      seen.effects = activity.effects;
    }
    creatures.push(seen);
  }
  return creatures;
}
