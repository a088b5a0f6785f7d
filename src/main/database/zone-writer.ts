/** A zone shares its players with other zones, so it decides what is written of them. */
import type { ForeignPlayers, ZoneChanges } from './protocol.ts';

export interface ZoneWriter {
  /**
   * What has not been confirmed. Unless `isWhole`, it leaves out players who have neither earned anything nor left.
   * It changes nothing, since the write may fail.
   */
  take(isWhole: boolean): ZoneChanges;
  wrote(changes: ZoneChanges, foreign: ForeignPlayers): void;
  failed(changes: ZoneChanges): void;
}
