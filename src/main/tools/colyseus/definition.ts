import type { WorldLogger } from '../../logging/logger.ts';
import type { ZonesSettings } from './options.ts';
import type { OutageGuard } from './outages.ts';

/** What every room of one zone is given. */
export interface ZoneDefinition {
  readonly name: string;
  readonly settings: ZonesSettings;
  readonly redis: OutageGuard;
  readonly logger: WorldLogger;
  /** Logs an error, and gives it to the game's `onError`. */
  readonly report: (error: unknown) => void;
  /** Only the second of those, for what the world has logged already. */
  readonly tellGame: (error: unknown) => void;
}
