/** A zone shares its players with other zones, so it decides what is written of them. */
import type { ForeignPlayers, ZoneChanges } from './protocol.ts';

export interface ZoneWriter {
  /** All that has not been confirmed. It changes nothing, since the write may fail. */
  take(): ZoneChanges;
  wrote(changes: ZoneChanges, foreign: ForeignPlayers): void;
  failed(changes: ZoneChanges): void;
}
