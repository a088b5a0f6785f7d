/** Where creatures are: one leg for each slot. Jobs only read these, so a leg that one starts waits until think ends. */
import { type Located, Point } from '../base/geometry.ts';
import type { Memory, Table } from '../base/memory.ts';
import { LEG_WORDS, LegList } from './leg-list.ts';
import { Leg } from './leg.ts';

/** Cells are 8 columns wide, and wrap around after `LAST_CELL`. A byte holds each axis, with its top bit to spare. */
export const CELL_BITS = 3;
export const LAST_CELL = 127;
export const cellOf = (columnX: number, columnZ: number): number =>
  ((columnX >> CELL_BITS) & LAST_CELL) | (((columnZ >> CELL_BITS) & LAST_CELL) << 8);

const scratch = new Leg();
const point = new Point();

export class Motion {
  readonly legs: Table<{ words: Int32ArrayConstructor }>;
  /** The cell of each leg's midpoint, so that a search can pass over most creatures without reading their legs. */
  readonly cells: Table<{ cell: Uint16ArrayConstructor }>;
  /** The last tick whose movement has taken effect. */
  tick = 0;
  private list: LegList;
  private readonly clock: Float64Array;
  private readonly memory: Memory;

  constructor(memory: Memory, maxSlots: number) {
    this.memory = memory;
    this.legs = memory.table('legs', { words: Int32Array }, maxSlots * LEG_WORDS);
    this.cells = memory.table('cells', { cell: Uint16Array }, maxSlots);
    this.list = new LegList(this.legs.words);
    this.clock = new Float64Array(this.legs.header.buffer, this.legs.header.byteOffset, 1);
  }

  reserve(slots: number): void {
    this.memory.reserve(this.legs, slots * LEG_WORDS);
    this.memory.reserve(this.cells, slots);
  }

  /** Call after the tables have grown, or another thread has moved the clock. */
  refresh(): void {
    this.tick = this.clock[0];
    if (this.list.words !== this.legs.words) this.list = new LegList(this.legs.words);
  }

  /** Every creature takes its steps up to the end of this tick. */
  advanceTo(tick: number): void {
    this.tick = this.clock[0] = tick;
  }

  positionAt(slot: number, into: Point): Point {
    return this.legOf(slot, scratch).positionAt(this.tick, into);
  }

  legOf(slot: number, into: Leg): Leg {
    return this.list.read(slot, into);
  }

  yawAt(slot: number): number {
    return this.legOf(slot, scratch).yaw;
  }

  startLeg(slot: number, leg: Leg): void {
    this.list.write(slot, leg);
    leg.midpoint(point);
    this.cells.cell[slot] = cellOf(Math.floor(point.x), Math.floor(point.z));
  }

  /** Makes it stand at a place. */
  place(slot: number, at: Located, yaw = this.yawAt(slot)): void {
    // Every other shape of `at` would make a leg box its numbers for all who stand.
    point.x = at.x;
    point.y = at.y;
    point.z = at.z;
    scratch.stand(point, this.tick);
    scratch.yaw = yaw;
    this.startLeg(slot, scratch);
  }

  /** Returns whether it was moving. */
  stop(slot: number): boolean {
    if (this.legOf(slot, scratch).endTick <= this.tick) return false;
    this.place(slot, this.positionAt(slot, point));
    return true;
  }
}
