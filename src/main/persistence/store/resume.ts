/** Brings a new or restored world and its database together, before the first tick. docs/store.md states the rule. */
import { randomUUID } from 'node:crypto';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { CheckedInput } from '../../content/schema/inputs.ts';
import { append, applyChanges, type Change, experienceBetween, type PlayerProgress } from '../../database/changes.ts';
import type { DatabaseClient } from '../../database/client.ts';
import type { Claim, Version } from '../../database/protocol.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf } from '../../systems/creatures/states.ts';
import { takeAwayKilled } from '../../systems/spawning/waits.ts';
import { PayoutLedger } from './payouts.ts';
import { PlayerLedger } from './players.ts';
import { restored, type Stamp } from './stamp.ts';
import { TimerLedger } from './timers.ts';

/** What a world takes from its store before its first tick. */
export interface Resumed {
  client: DatabaseClient;
  run: string;
  history: string;
  /** The database's last write for this world. */
  version: Version;
  /** The write that the restored snapshot follows, or else that last write. */
  savedAfter: number;
  players: PlayerLedger;
  payouts: PayoutLedger;
  timers: TimerLedger;
  downtimeMs: number;
}

interface Queued {
  number: number;
  input: CheckedInput;
  drop(): void;
}

export async function resume(sim: Sim, client: DatabaseClient): Promise<Resumed> {
  const run = randomUUID();
  client.logger = sim.logger;
  const claim = await client.call((calls) => calls.claim(run));
  if (claim.wasAbandoned) {
    sim.logger.warn('storeTakenOver', 'The last run was not closed. The world goes on from the last write of that run');
  }
  try {
    return await reconcile(sim, client, run, claim);
  } catch (error) {
    await client.call((calls) => calls.release(run, false)).catch(() => {});
    throw error;
  }
}

async function reconcile(sim: Sim, client: DatabaseClient, run: string, claim: Claim): Promise<Resumed> {
  const snapshot = restored.get(sim);
  restored.delete(sim);
  const { stamp, inputs } = snapshot ?? {};
  const { downtimeMs, ...stored } = await client.call((calls) => calls.readTimers());
  const { unseen, isSnapshotNewer } = compare(stamp, claim, client);

  const earlier = stamp?.runs ?? (snapshot ? [{ run: snapshot.identity, creature: 0, input: 0 }] : []);
  const start = { run, creature: sim.nextId, input: inputs?.nextNumber ?? 1 };
  const payouts = new PayoutLedger([...earlier, start], stamp?.spawns ?? []);
  for (const [page, bits] of unseen.flatMap((batch) => batch.payouts)) payouts.add(page, bits);
  const paidJoins = inputs ? await dropPaid(sim, inputs, payouts, client) : [];

  const changes = new Map<string, Change[]>();
  for (const [player, list] of unseen.flatMap((batch) => batch.players))
    changes.set(player, list.reduce(append, changes.get(player) ?? []));
  const keys = [...new Set([...sim.roster.byKey.keys(), ...changes.keys(), ...paidJoins.map(({ player }) => player)])];
  const rows = keys.length === 0 ? [] : await client.call((calls) => calls.readPlayers(keys));
  const { levels } = sim.options;
  const players = new PlayerLedger(() => sim.options.levels);
  const isRolledBack = isSnapshotNewer && unseen.length === 0;
  const latest = new Map<string, PlayerProgress | null>();
  keys.forEach((key, i) => {
    const present = sim.roster.byKey.get(key);
    const row = rows[i];
    let list = changes.get(key) ?? [];
    const isAhead = present && (row ? isRolledBack && experienceBetween(row, present, levels) > 0 : list.length === 0);
    if (isAhead) list = [{ level: present.level, experience: present.experience }];
    if (list.length > 0) players.adopt(key, row, list);
    latest.set(key, applyChanges(row, list, levels));
    if (present) Object.assign(present, latest.get(key));
  });
  for (const join of paidJoins) Object.assign(join, latest.get(join.player));

  // The sources of a newer snapshot have their own timers.
  const times = isSnapshotNewer ? { clockMs: stamp!.clockMs, dueMs: new Map(stamp!.dormant) } : stored;
  const { history, version } = claim;
  const savedAfter = Math.min(version.number, stamp?.unwritten[0].after.number ?? Infinity);
  return {
    client,
    run,
    history,
    version,
    savedAfter,
    players,
    payouts,
    timers: new TimerLedger(sim, times),
    downtimeMs,
  };
}

/** `unseen` is what the snapshot holds, and the database never got. */
function compare(
  stamp: Stamp | undefined,
  { history, version, oldestChecked }: Claim,
  client: DatabaseClient,
): { unseen: Stamp['unwritten']; isSnapshotNewer: boolean } {
  if (stamp?.history !== history) return { unseen: [], isSnapshotNewer: false };
  const { unwritten } = stamp;
  const next = unwritten.findIndex(({ after }) => after.run === version.run && after.number === version.number);
  if (next >= 0) return { unseen: unwritten.slice(next), isSnapshotNewer: true };
  const { number } = unwritten[0].after;
  if (number < oldestChecked) {
    throw new Error(
      `restore: the snapshot is too old for the store ${client.settings.address.label} to know which of its creatures have been killed since. Restore a later one, or give store.world another name.`,
    );
  }
  // A database that is behind a write which it once confirmed has come from a backup.
  return { unseen: [], isSnapshotNewer: version.number < number };
}

/** Takes away the creatures and queued inputs that have paid since. It returns such joins, which must stay. */
async function dropPaid(
  sim: Sim,
  inputs: InputQueue,
  payouts: PayoutLedger,
  client: DatabaseClient,
): Promise<Extract<CheckedInput, { type: 'join' }>[]> {
  const pages = await client.call((calls) => calls.readPayouts());
  const cursor = sim.state.creatures.at(0);
  const living: number[] = [];
  for (const slot of sim.regions.slots()) if (stateOf(sim, cursor.select(slot)) !== State.dead) living.push(cursor.id);
  const queued = listQueued(inputs);
  const paid = payouts.sift({ creature: living, input: queued.map(({ number }) => number) }, pages);
  takeAwayKilled(sim, paid.creature);
  const joins = [];
  for (const each of queued) {
    if (!paid.input.has(each.number)) continue;
    if (each.input.type === 'join') joins.push(each.input);
    else each.drop();
  }
  return joins;
}

function listQueued({ waiting, held }: InputQueue): Queued[] {
  const queued: Queued[] = [];
  for (const list of [waiting.late, ...held.values()])
    for (const entry of list) queued.push({ ...entry, drop: () => void list.splice(list.indexOf(entry), 1) });
  waiting.items.slice(0, waiting.length).forEach((input, i) => {
    if (input && typeof input !== 'string')
      queued.push({ number: waiting.firstNumber + i, input, drop: () => void (waiting.items[i] = null) });
  });
  return queued;
}
