/** A zone shares its players with other zones, so it decides what is written of them. */
import type { Inside } from '../inside.ts';
import type { Link } from './link.ts';
import type { Strays, TimerChanges, ZoneChanges } from './protocol.ts';
import type { TimerLedger } from './timers.ts';

export interface Tenant {
  /** All that has not been confirmed. It changes nothing, since the write may fail. */
  take(): ZoneChanges;
  wrote(changes: ZoneChanges, strays: Strays): void;
  failed(changes: ZoneChanges): void;
}

export async function writeFor(tenant: Tenant, inside: Inside, link: Link, ledger: TimerLedger): Promise<void> {
  // Whole ticks, so that a kill's XP and its timer are written together. A world that has failed has no more.
  const take = (): [ZoneChanges, TimerChanges | null] => [tenant.take(), ledger.take()];
  const [changes, timers] = await inside.betweenTicks(take).catch(take);
  const strays = await link
    .call((calls) => calls.writeZone(changes, timers))
    .catch((error: unknown) => {
      if (timers) ledger.startAgain();
      tenant.failed(changes);
      throw error;
    });
  tenant.wrote(changes, strays);
}
