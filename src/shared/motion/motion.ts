/** Where creatures are. No other folder of `shared` or `main` touches these columns. */
import { type Located, type Point, yawOf } from '../base/geometry.ts';
import type { Memory, Table } from '../base/memory.ts';

/** Think reads one frame and writes the other. */
const FRAME = { x: Float64Array, z: Float64Array, y: Int16Array, yaw: Int16Array };
const STEP = { stepX: Float64Array, stepZ: Float64Array };

const CURRENT_FRAME = 0;

export class Motion {
  /** The frame that intake left, and the one that think is writing. */
  now: Table<typeof FRAME>;
  next: Table<typeof FRAME>;
  readonly steps: Table<typeof STEP>;
  /** A bit for each slot that may have a step to take, or whose frames may differ. One set for nothing is harmless. */
  readonly stepping: Table<{ bits: Int32ArrayConstructor }>;
  private readonly frames: Table<typeof FRAME>[];
  private readonly memory: Memory;

  constructor(memory: Memory, maxSlots: number) {
    this.memory = memory;
    this.frames = [memory.table('frame0', FRAME, maxSlots), memory.table('frame1', FRAME, maxSlots)];
    [this.now, this.next] = this.frames;
    this.steps = memory.table('steps', STEP, maxSlots);
    this.stepping = memory.table('stepping', { bits: Int32Array }, maxSlots / 32);
  }

  reserve(slots: number): void {
    for (const table of [...this.frames, this.steps]) this.memory.reserve(table, slots);
    this.memory.reserve(this.stepping, slots / 32);
  }

  refresh(): void {
    const current = this.steps.header[CURRENT_FRAME];
    this.now = this.frames[current];
    this.next = this.frames[1 - current];
  }

  /** What think has written takes effect. */
  endThink(): void {
    this.steps.header[CURRENT_FRAME] ^= 1;
  }

  positionAt(slot: number, into: Point): Point {
    const { x, y, z } = this.now;
    into.x = x[slot];
    into.y = y[slot];
    into.z = z[slot];
    return into;
  }

  yawAt(slot: number): number {
    return this.now.yaw[slot];
  }

  /** For intake and commit. */
  place(slot: number, at: Located, yaw = this.yawAt(slot)): void {
    const { now } = this;
    now.x[slot] = at.x;
    now.y[slot] = at.y;
    now.z[slot] = at.z;
    now.yaw[slot] = yaw;
    this.stop(slot);
  }

  /** For think. It takes `step` on every tick until it is stopped. */
  startLeg(slot: number, step: Point): void {
    this.steps.stepX[slot] = step.x;
    this.steps.stepZ[slot] = step.z;
  }

  /** For think. */
  face(slot: number, heading: Point): void {
    if (heading.x !== 0 || heading.z !== 0) this.next.yaw[slot] = yawOf(heading);
  }

  stop(slot: number): void {
    this.steps.stepX[slot] = this.steps.stepZ[slot] = 0;
  }
}
