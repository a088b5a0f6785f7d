import type { Actor } from '../events.ts';

export interface Threat {
  amount: number;
  /** A player's `life` when it last made threat. Dying or leaving wipes the slate. */
  life: number;
  /** It is passed over until then, because no path led to it. */
  unreachableUntilTick: number;
}

export interface Contribution {
  damage: number;
  /** A player's `serial` when it last dealt damage. One who has left since gets no XP. */
  serial: number;
}

/** What a creature remembers of those who have hit it. One that nobody has hit has none. */
export class Fight {
  /** Both are in order of first appearance. */
  readonly threats = new Map<Actor, Threat>();
  readonly damage = new Map<Actor, Contribution>();
  tauntedUntilTick = 0;
}
