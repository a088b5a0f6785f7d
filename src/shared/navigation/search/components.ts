/** A chunk's places to stand, sorted into components: within one, a body gets from anywhere to anywhere. */
import { doubled } from '../../base/doubled.ts';
import { CHUNK_COLUMNS, CHUNK_SIZE } from '../chunks.ts';
import { LAYERED, NO_FLOOR, WAY_X, WAY_Z } from '../terrain/layout.ts';
import { passesThrough } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { hasStep, step } from '../terrain/walk.ts';
import type { Body } from '../types.ts';
import { type ChunkBox, type Fence, holdsColumn } from './fence.ts';

/** Components that are known to be joined both ways, by ways that stay in `box`. Joined islands point to one of them. */
export interface Island {
  revision: number;
  box: ChunkBox;
  joined: Island | null;
}

/** Components that no way within `box` leads out of, or into. */
export interface Enclosure {
  members: Set<Component>;
  revision: number;
  box: ChunkBox;
}

export class Component {
  readonly chunk: ChunkComponents;
  /** Where one step leads, and where from. They are complete once the chunk is linked. */
  next: Component[] = [];
  previous: Component[] = [];
  /** The last floods that came by, from a start and from a goal, and how many components lie between it and that goal. */
  fromStart = 0;
  fromGoal = 0;
  hops = 0;
  // What floods have found out.
  island: Island | null = null;
  noExit: Enclosure | null = null;
  noEntry: Enclosure | null = null;

  constructor(chunk: ChunkComponents) {
    this.chunk = chunk;
  }
}

// By cell, which is a column of the chunk and a storey: the floor, the four cells that steps lead to, and a stack.
let floors = new Float32Array(CHUNK_COLUMNS);
let steps = new Int32Array(CHUNK_COLUMNS * 4);
let stack = new Int32Array(CHUNK_COLUMNS);
/** The labels of every chunk that is all one component on one storey, as open land is. */
const ONE_COMPONENT = new Uint16Array(CHUNK_COLUMNS).fill(1);

/** A diagonal step needs the straight ones beside it, so those alone decide what is joined. */
export class ChunkComponents {
  readonly x: number;
  readonly z: number;
  readonly components: Component[] = [];
  /** The last flood that checked its links. */
  linkedIn = 0;
  private readonly terrain: Terrain;
  private readonly body: Body;
  /** By cell, its component counted from 1, or 0 if the body cannot stand there. */
  private labels = ONE_COMPONENT;
  /** The steps within the chunk that cannot be taken back, each as two labels in one number. */
  private drops: number[] = [];
  /** The neighbours that its links lead to, by side. */
  private linkedTo: (ChunkComponents | null)[] = [];

  /** With a fence, it leaves out the columns beyond that. */
  constructor(terrain: Terrain, body: Body, x: number, z: number, fence?: Fence) {
    this.terrain = terrain;
    this.body = body;
    this.x = x;
    this.z = z;
    if (fence || !isOpenLand(terrain, body, terrain.chunkAt(x, z))) this.label(fence);
    else this.components.push(new Component(this));
  }

  private label(fence?: Fence): void {
    const cells = this.findFloors(fence);
    const choices = this.findSteps(cells);
    const labels = new Uint16Array(cells);
    const drops = new Set<number>();
    for (let cell = 0; cell < cells; cell++) {
      if (labels[cell] === 0 && floors[cell] !== NO_FLOOR)
        fill(labels, cell, this.components.push(new Component(this)));
    }
    for (let i = 0; i < cells * 4 && this.components.length > 1; i++) {
      if (steps[i] >= 0 && labels[steps[i]] !== labels[i >> 2]) drops.add(labels[i >> 2] * 65_536 + labels[steps[i]]);
    }
    for (const [from, to] of choices) if (labels[from] !== labels[to]) drops.add(labels[from] * 65_536 + labels[to]);
    this.labels =
      cells === CHUNK_COLUMNS && this.components.length === 1 && !labels.includes(0) ? ONE_COMPONENT : labels;
    this.drops = [...drops];
  }

  /** Roughly, once it is linked. */
  get bytes(): number {
    return (this.labels === ONE_COMPONENT ? 0 : this.labels.byteLength + 200) + this.components.length * 400;
  }

  /** The component of a floor in one of its columns. */
  componentAt(column: number, y: number): Component | null {
    const cell = this.cellAt(column, y);
    return cell >= 0 && cell < this.labels.length && this.labels[cell] > 0
      ? this.components[this.labels[cell] - 1]
      : null;
  }

  /** Brings its components' links up to date with the chunks that `around` gives. */
  link(around: (chunkX: number, chunkZ: number) => ChunkComponents | null): void {
    const { components, linkedTo } = this;
    let isCurrent = true;
    for (let side = 0; side < 4; side++) {
      const beside = around(this.x + WAY_X[side * 2], this.z + WAY_Z[side * 2]);
      if (linkedTo[side] !== beside) isCurrent = false;
      linkedTo[side] = beside;
    }
    if (isCurrent) return;
    for (const component of components) [component.next, component.previous] = [[], []];
    for (const drop of this.drops) {
      const [from, to] = [components[(drop >>> 16) - 1], components[(drop & 0xffff) - 1]];
      from.next.push(to);
      to.previous.push(from);
    }
    linkedTo.forEach((beside, side) => {
      if (!beside) return;
      this.cross(side, beside, (from, to) => from.next.includes(to) || from.next.push(to));
      beside.cross(side ^ 2, this, (from, to) => to.previous.includes(from) || to.previous.push(from));
    });
  }

  /** Lets go of its neighbours, so that one stale chunk does not keep a chain of them in memory. */
  discard(): void {
    this.linkedTo = [];
    for (const component of this.components) component.next = component.previous = [];
  }

  /** Calls `each` for the steps out over one side. */
  private cross(side: number, beside: ChunkComponents, each: (from: Component, to: Component) => unknown): void {
    const { terrain, body } = this;
    const { floor } = terrain.spans;
    const [dx, dz] = [WAY_X[side * 2], WAY_Z[side * 2]];
    for (let i = 0; i < CHUNK_SIZE; i++) {
      const x = this.x * CHUNK_SIZE + (dx === 0 ? i : dx > 0 ? CHUNK_SIZE - 1 : 0);
      const z = this.z * CHUNK_SIZE + (dz === 0 ? i : dz > 0 ? CHUNK_SIZE - 1 : 0);
      const column = terrain.columnAt(x, z);
      const target = terrain.columnAt(x + dx, z + dz);
      for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
        const from = this.componentAt(column, floor[span]);
        for (let other = terrain.lowestSpan(target); from && other >= 0; other = terrain.spanAbove(other)) {
          const to = beside.componentAt(target, floor[other]);
          if (to && hasStep(terrain, column, floor[span], target, floor[other], body)) each(from, to);
        }
      }
    }
  }

  private cellAt(column: number, y: number): number {
    const { terrain } = this;
    const isLayered = terrain.surface.ground[column] === LAYERED;
    const storey = isLayered ? terrain.spanBelow(column, y) - terrain.lowestSpan(column) : 0;
    return storey * CHUNK_COLUMNS + (column & (CHUNK_COLUMNS - 1));
  }

  /** Returns how many cells there are. */
  private findFloors(fence?: Fence): number {
    const { terrain, body } = this;
    const first = terrain.chunkAt(this.x, this.z) * CHUNK_COLUMNS;
    let cells = CHUNK_COLUMNS;
    floors.fill(NO_FLOOR, 0, cells);
    for (let i = 0; i < CHUNK_COLUMNS; i++) {
      if (fence && !holdsColumn(fence, this.x * CHUNK_SIZE + (i & 31), this.z * CHUNK_SIZE + (i >> 5))) continue;
      let span = terrain.lowestSpan(first + i);
      for (let cell = i; span >= 0; span = terrain.spanAbove(span), cell += CHUNK_COLUMNS) {
        if (cell >= floors.length) [floors, steps, stack] = [doubled(floors), doubled(steps), doubled(stack)];
        if (cell >= cells) floors.fill(NO_FLOOR, cells, (cells += CHUNK_COLUMNS));
        if (passesThrough(terrain, first + i, span, body)) floors[cell] = terrain.spans.floor[span];
      }
    }
    return cells;
  }

  /** Returns the steps that are not in `steps`, as pairs of cells: those of a swimmer or a flier to lower storeys. */
  private findSteps(cells: number): [from: number, to: number][] {
    const choices: [number, number][] = [];
    const { terrain, body } = this;
    const first = terrain.chunkAt(this.x, this.z) * CHUNK_COLUMNS;
    steps.fill(-1, 0, cells * 4);
    for (let cell = 0; cell < cells; cell++) {
      if (floors[cell] === NO_FLOOR) continue;
      for (let side = 0; side < 4; side++) {
        const x = (cell & 31) + WAY_X[side * 2];
        const z = ((cell >> 5) & 31) + WAY_Z[side * 2];
        if ((x | z) >> 5 !== 0) continue;
        const column = first + (z << 5) + x;
        const own = first + (cell & (CHUNK_COLUMNS - 1));
        const y = step(terrain, own, floors[cell], column, body);
        const to = y === NO_FLOOR ? -1 : this.cellAt(column, y);
        if (to >= 0 && floors[to] !== NO_FLOOR) steps[cell * 4 + side] = to;
        for (let lower = to - CHUNK_COLUMNS; lower >= 0; lower -= CHUNK_COLUMNS) {
          if (floors[lower] !== NO_FLOOR && hasStep(terrain, own, floors[cell], column, floors[lower], body))
            choices.push([cell, lower]);
        }
      }
    }
    return choices;
  }
}

/** Whether a chunk is plainly one component. Most are, and this look is many times quicker than labelling. */
function isOpenLand({ surface: { ground } }: Terrain, body: Body, row: number): boolean {
  const most = Math.min(body.stepHeight, body.dropHeight);
  const first = row * CHUNK_COLUMNS;
  if (!body.isPlain) return false;
  for (let i = 0; i < CHUNK_COLUMNS; i++) {
    const floor = ground[first + i];
    if (floor === NO_FLOOR || floor === LAYERED) return false;
    if (i > 0 && Math.abs(floor - ground[first + i - (i < CHUNK_SIZE ? 1 : CHUNK_SIZE)]) > most) return false;
  }
  return true;
}

/** Labels all that is joined to a cell by steps that can be taken back. */
function fill(labels: Uint16Array, first: number, label: number): void {
  labels[first] = label;
  stack[0] = first;
  for (let size = 1; size > 0;) {
    const cell = stack[--size];
    for (let side = 0; side < 4; side++) {
      const to = steps[cell * 4 + side];
      if (to < 0 || labels[to] !== 0 || steps[to * 4 + (side ^ 2)] !== cell) continue;
      labels[to] = label;
      stack[size++] = to;
    }
  }
}
