/** Whether a place that a creature would claim is free. */
import { Point } from '../../base/geometry.ts';
import type { Template } from '../../content/compiled.ts';
import { Leg } from '../../motion/leg.ts';
import { Claim, claimKind, isUnseen, Footprint, MIN_GAP } from './claims.ts';
import type { Creatures } from './creatures.ts';
import { isAtPeace } from './states.ts';

/** Places are handed out this much further apart than they must be, so that rounding never makes two touch. */
const SLACK = 1.1;
/** Those that move keep this much further apart again, since turns and corners bring them closer. */
export const MOVING_SLACK = 1.35;

const leg = new Leg();
const end = new Point();

/** How far apart a crowd of one template stands. */
export const spacingOf = (template: Template): number => Math.max(MIN_GAP, template.radius * 2) * SLACK;

/** A place that a creature would claim. One object serves for many questions. */
export class Place extends Footprint {
  /** The creature's own. */
  slot = -1;
  kind: number = Claim.rest;
  /** To pass: when it gets there. */
  tick = 0.5;
  private readonly creatures: Creatures;
  private readonly templates: readonly Template[];

  constructor(creatures: Creatures, templates: readonly Template[]) {
    super();
    this.creatures = creatures;
    this.templates = templates;
  }

  /** Makes this what a creature would claim with a leg. */
  atEndOf(of: Leg, slot: number, kind: number): this {
    of.positionAfter(of.ticks, this);
    this.slot = slot;
    this.kind = kind;
    this.tick = of.startTick + of.ticks;
    this.radius = this.templates[this.creatures.hot.template[slot]].radius;
    return this;
  }

  /** How many ticks a creature in file keeps from others. */
  headwayOf(slot: number): number {
    const { state, template } = this.creatures.hot;
    const own = this.templates[template[slot]];
    const pace = (isAtPeace(state[slot]) ? own.walkStep : own.runStep) || 1;
    return Math.ceil((spacingOf(own) * MOVING_SLACK) / pace) | 0;
  }

  isTaken(): boolean {
    return this.findRivals(1, false) > 0;
  }

  /**
   * Leaves in `claims.found` the slots whose claims are too near, up to `most` of them, and returns how many. With
   * `anyTime`, those that pass count whenever they do.
   */
  findRivals(most: number, anyTime: boolean): number {
    const { claims, hot, motion } = this.creatures;
    this.slack = this.kind === Claim.pass ? MOVING_SLACK : 1;
    const candidates = claims.collect(this);
    const { found } = claims;
    let count = 0;
    for (let i = 0; i < candidates && count < most; i++) {
      const slot = found[i];
      if (slot === this.slot || claimKind(hot.claim[slot]) !== this.kind || isUnseen(hot.claim[slot])) continue;
      motion.legOf(slot, leg).positionAfter(leg.ticks, end);
      const gap = Math.max(MIN_GAP, this.radius + this.templates[hot.template[slot]].radius) * this.slack;
      const dx = end.x - this.x;
      const dz = end.z - this.z;
      // Half a step up is no room for a second body, so height counts only from a whole block.
      if (dx * dx + dz * dz >= gap * gap || Math.abs(end.y - this.y) > Math.max(1, gap)) continue;
      if (this.kind === Claim.pass && !anyTime) {
        const headway = Math.max(this.headwayOf(slot), this.headwayOf(this.slot));
        if (Math.abs(leg.startTick + leg.ticks - this.tick) >= headway) continue;
      }
      found[count++] = slot;
    }
    return count;
  }
}
