/**
 * Whether it is going anywhere. `planning` has a goal and no route yet; `circling` is taking its place round a target,
 * and `queuing` one behind other attackers, or waiting there; `pursuing` is running to where a moving player will be.
 */
export const Travel = { resting: 0, planning: 1, walking: 2, circling: 3, pursuing: 4, queuing: 5 } as const;

export const hasRoute = (travel: number): boolean => travel !== Travel.resting && travel !== Travel.planning;

/** Bits of the `changes` column. A creature that is `teleported` did not walk to where its leg starts. */
export const Change = { leg: 1, status: 2, template: 4, teleported: 8, effects: 16 } as const;

/** What follows the last corner that a creature holds. */
export const RouteEnd = { stop: 0, goal: 1, stored: 2 } as const;

/** Where its request for a long path search stands. */
export const Search = { none: 0, queued: 1, granted: 2 } as const;

/** Bits of the `traits` column. `passive` and `stays` are a pet's stance, and `away` one parked for want of its owner. */
export const Trait = { leaves: 1, pet: 2, passive: 32, stays: 64, away: 128 } as const;

/** Added to the `watchPhase` of a creature that has nothing to look for, so that its turn never comes. */
export const NO_PERCEPTION = 128;

/** Bits of the `pending` field: hooks that a custom script is owed. */
export const Pending = { spawn: 1, death: 2 } as const;

/** A target is a creature's id, or a player's row as a negative number; 0 is none. */
export const playerTarget = (row: number): number => -1 - row;
export const targetRow = (target: number): number => (-1 - target) | 0;

/** How a custom script's own walk goes. */
export const ScriptWalk = { none: 0, walk: 1, run: 2 } as const;
