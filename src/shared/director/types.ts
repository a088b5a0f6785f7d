import type { Point } from './geometry.ts';
import type { DirectorRules } from './rules.ts';
import type { Site } from './site.ts';

/** Who wants to enter the world, and when. */
export interface SpawnRequest {
  readonly key: string;
  readonly tick: number;
  readonly team?: string;
  readonly class?: string;
}

/** A position that a condition judges: a point site, or one sample of an area. Each measure is taken when first read. */
export interface Spot {
  readonly site: Site;
  readonly at: Point;
  /** To the nearest enemy, or Infinity if there is none. Needs `enemies`. */
  readonly enemyDistance: number;
  /** To the nearest friend, or Infinity if there is none. Needs `friends`. */
  readonly friendDistance: number;
  /** To the nearest occupant, or Infinity if there is none. */
  readonly occupantDistance: number;
  /** Whether any enemy can see it. Needs `enemies` and `canSee`. */
  readonly seen: boolean;
}

/** A veto, an opinion, or both. The director skips calls that cannot change its answer, so keep them pure. */
export interface Condition {
  /** What a veto calls it. */
  readonly name: string;
  /** The callbacks it relies on. A missing one is an error at construction, and `canSee` makes it run last. Default none. */
  readonly needs?: readonly ('enemies' | 'friends' | 'canSee')[];
  /** False refuses the spot, even if it is the last one. By default all are allowed. */
  allows?(spot: Spot, request: SpawnRequest): boolean;
  /** Added to the score in `safest`, and tilts the draw in `random`. Default 0. */
  bonus?(spot: Spot, request: SpawnRequest): number;
}

/** What a `SpawnDirector` is made from. A callback that lists positions runs at most once a request. */
export interface DirectorOptions {
  /** Decides every random draw. Default `'teeming'`. */
  readonly seed?: string | number;
  /** Ticks in a second. Default 20. */
  readonly tickRate?: number;
  /** How sites are chosen, and how long timers run. Default `presets.deathmatch`. */
  readonly rules?: DirectorRules;
  /** Where things may enter. Default none. */
  readonly sites?: readonly Site[];
  /** Vetoes and preferences. Default none. */
  readonly conditions?: readonly Condition[];
  /** Gives the positions of a team's enemies. Default none. */
  readonly enemies?: (team: string | undefined, request: SpawnRequest) => Iterable<Point>;
  /** Gives the positions of a team's friends. Default none. */
  readonly friends?: (team: string | undefined, request: SpawnRequest) => Iterable<Point>;
  /** Whoever takes up room, besides the director's own choices of the last second. Default none. */
  readonly occupants?: (request: SpawnRequest) => Iterable<Point>;
  /** Whether an enemy at `from` can see the spot at `to`. By default sight is not asked about. */
  readonly canSee?: (from: Point, to: Point) => boolean;
  /** Moves a position onto the ground before conditions judge it, or returns nothing to refuse it. By default it stays. */
  readonly settle?: (at: Point, site: Site, request: SpawnRequest) => Point | undefined | null;
}

/** Where to spawn. */
export interface Choice {
  /** The site's id. */
  site: string;
  at: number[];
  yaw: number;
  /** The sum of the terms that the mode looks at. */
  score: number;
  /** The first tick without protection: the request's own, if the rules give none. */
  protectedUntil: number;
}

/** One refusal of one site, by a condition's name or by `disabled`, `team`, `class` or `settle`. */
export interface Veto {
  site: string;
  condition: string;
}

/** `noSites`: none is enabled and open to this team and class. `vetoed`: some are, and all were refused. */
export interface Failure {
  reason: 'noSites' | 'vetoed';
  vetoes: Veto[];
}

/** The answer to a request. */
export type SpawnResult = { ok: true; choice: Choice } | ({ ok: false } & Failure);

/** The parts of a score, already weighted. Those that the mode ignores are 0. */
export interface ScoreTerms {
  priority: number;
  enemyDistance: number;
  friendDistance: number;
  seen: number;
  recentlyUsed: number;
  occupants: number;
  bonus: number;
}

/** What `explain` says of one site. `at`, `terms` and `score` are absent if it had no spot to judge. */
export interface SiteReport {
  site: string;
  /** Everything that refuses it. Empty if it could be chosen. */
  vetoes: string[];
  at?: number[];
  terms?: ScoreTerms;
  score?: number;
}

/** Each signal, and what its listeners receive. */
export interface DirectorSignals {
  chosen: { request: SpawnRequest; choice: Choice };
  failed: { request: SpawnRequest } & Failure;
  respawnDue: { key: string; tick: number };
  protectionEnded: { key: string; tick: number; reason: 'expired' | 'attacked' | 'moved' | 'left' };
}
