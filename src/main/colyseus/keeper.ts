/** What a zone gives its store: its guests, a snapshot now and then, and at last the zone itself. */
import type { Inside } from '../inside.ts';
import { snapshotNow } from '../snapshot/saver.ts';
import type { Strays, ZoneChanges } from '../store/protocol.ts';
import type { Tenant } from '../store/tenant.ts';
import type { Guest } from './guest.ts';
import type { Guests } from './guests.ts';

export class Keeper implements Tenant {
  /** The next write gives the zone up. */
  isLast = false;
  private readonly room: string;
  private readonly guests: Guests;
  private readonly deposed: () => void;
  private readonly settled = new WeakMap<ZoneChanges, Guest[]>();
  private snapshot: Uint8Array | null = null;
  private saving: Promise<void> | null = null;
  private savedAt = performance.now();

  constructor(room: string, guests: Guests, deposed: () => void) {
    this.room = room;
    this.guests = guests;
    this.deposed = deposed;
  }

  isSnapshotDue(everyMs: number): boolean {
    return !this.saving && !this.snapshot && performance.now() - this.savedAt >= everyMs;
  }

  /** Call it between ticks. Queued inputs are left out: they may belong to players who then move on. */
  save(inside: Inside): Promise<void> {
    this.savedAt = performance.now();
    const saving = Promise.all([snapshotNow(inside, { inputs: false }), this.saving?.catch(() => {})])
      .then(([bytes]) => void (this.snapshot = bytes))
      .finally(() => this.saving === saving && (this.saving = null));
    return (this.saving = saving);
  }

  take(): ZoneChanges {
    const { room, guests, snapshot, isLast } = this;
    const changes = { room, players: guests.unwritten(), snapshot, isLast };
    const settled = [...guests.byKey.values()].filter(({ stage }) => stage === 'settling');
    this.settled.set(changes, settled);
    return changes;
  }

  /** The snapshot may be what the database cannot take, and players must not wait on it. Another will come. */
  failed({ snapshot }: ZoneChanges): void {
    if (this.snapshot === snapshot && !this.isLast) this.snapshot = null;
  }

  wrote(changes: ZoneChanges, strays: Strays): void {
    if (!strays) return this.deposed();
    if (this.snapshot === changes.snapshot) this.snapshot = null;
    this.guests.confirm(changes.players, this.settled.get(changes)!, strays);
  }
}
