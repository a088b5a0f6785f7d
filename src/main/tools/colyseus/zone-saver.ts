/** What a zone gives its store: its connections, a snapshot now and then, and at last the zone itself. */
import type { ForeignPlayers, ZoneChanges } from '../../database/protocol.ts';
import type { ZoneWriter } from '../../database/zone-writer.ts';
import type { World } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import type { Connections } from './connections.ts';

export class ZoneSaver implements ZoneWriter {
  /** The next write gives the zone up. */
  isLast = false;
  /** When the oldest write that the store has not confirmed was taken, by `performance.now()`. */
  waitingSince = Infinity;
  private readonly room: string;
  private readonly connections: Connections;
  private readonly lostOwnership: () => void;
  private readonly settled = new WeakMap<ZoneChanges, Connection[]>();
  private snapshot: Uint8Array | null = null;
  private saving: Promise<void> | null = null;
  private savedAt = performance.now();

  constructor(room: string, connections: Connections, lostOwnership: () => void) {
    this.room = room;
    this.connections = connections;
    this.lostOwnership = lostOwnership;
  }

  isSnapshotDue(everyMs: number): boolean {
    return !this.saving && !this.snapshot && performance.now() - this.savedAt >= everyMs;
  }

  /** Call it between ticks. Queued inputs are left out: they may belong to players who then move on. */
  save(world: World): Promise<void> {
    this.savedAt = performance.now();
    const saving = Promise.all([world.snapshotWithoutInputs(), this.saving?.catch(() => {})])
      .then(([bytes]) => void (this.snapshot = bytes))
      .finally(() => this.saving === saving && (this.saving = null));
    return (this.saving = saving);
  }

  take(isWhole: boolean): ZoneChanges {
    const { room, connections, snapshot, isLast } = this;
    const changes = { room, players: connections.unwritten(isWhole), snapshot, isLast };
    const settled = [...connections.byKey.values()].filter(({ stage }) => stage === 'settling');
    this.settled.set(changes, settled);
    this.waitingSince = Math.min(this.waitingSince, performance.now());
    return changes;
  }

  /** The snapshot may be what the database cannot take, and players must not wait on it. Another will come. */
  failed({ snapshot }: ZoneChanges): void {
    if (this.snapshot === snapshot && !this.isLast) this.snapshot = null;
  }

  wrote(changes: ZoneChanges, foreign: ForeignPlayers): void {
    this.waitingSince = Infinity;
    if (!foreign) return this.lostOwnership();
    if (this.snapshot === changes.snapshot) this.snapshot = null;
    this.connections.confirm(changes.players, this.settled.get(changes)!, foreign);
  }
}
