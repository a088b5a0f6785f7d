/** Keeps a join with no `level` outside the world, with that player's later inputs, until the row has come. */
import type { StoreSettings } from '../../content/load/store-address.ts';
import type { CheckedInput, InputOf } from '../../content/schema/inputs.ts';
import { type Change, experienceBetween } from '../../database/changes.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { InputBatch, InputQueue, NumberedInput } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import type { PlayerLedger } from './players.ts';

const OVER_LIMIT = { type: 'overLimit' } as const;

/** It rewrites a batch before the tick and the recorder see it, so neither needs the database. */
export class PendingJoins {
  heldInputs = 0;
  /** Those who are told to leave in this tick. */
  readonly leaving = new Set<string>();
  /** The joins of this tick that bring a level or XP of their own, by number. */
  private readonly overrides = new Map<number, { player: string; change: Change }>();
  /** Those who entered with a level alone, before their row had come, each with the number of that join. */
  private readonly owed = new Map<string, number>();
  /** The numbers under which this tick gives them the XP of their rows. */
  private readonly repaid = new Set<number>();
  private readonly sim: Sim;
  private readonly held: InputQueue['held'];
  private readonly ledger: PlayerLedger;
  private readonly settings: StoreSettings;

  constructor(sim: Sim, { held }: InputQueue, ledger: PlayerLedger, settings: StoreSettings) {
    this.settings = settings;
    this.sim = sim;
    this.held = held;
    this.ledger = ledger;
    for (const [player, inputs] of held) {
      this.heldInputs += inputs.length;
      ledger.find(player);
    }
  }

  filter(batch: InputBatch): void {
    const { held } = this;
    if (this.overrides.size > 0) this.overrides.clear();
    if (this.leaving.size > 0) this.leaving.clear();
    if (this.repaid.size > 0) this.repaid.clear();
    if (held.size > 0 || batch.late.length > 0) this.release(batch);
    if (this.owed.size > 0) batch.late = [...this.repay(), ...batch.late];
    const { items, coordinates } = batch;
    for (let i = 0; i < batch.length; i++) {
      const item = items[i];
      if (typeof item !== 'string') items[i] = item && this.admit(batch.firstNumber + i, item);
      else if (held.size > 0 && held.has(item)) {
        const at: [number, number, number] = [coordinates[i * 3], coordinates[i * 3 + 1], coordinates[i * 3 + 2]];
        items[i] = this.admit(batch.firstNumber + i, { type: 'move', player: item, at });
      }
    }
    const joining =
      this.overrides.size > 0 ? new Set(Array.from(this.overrides.values(), ({ player }) => player)) : null;
    this.ledger.forget((player) => held.has(player) || this.owed.has(player) || joining?.has(player) === true);
  }

  /**
   * Tells the ledger what the tick did to progress, and returns the numbers of the joins that set any. It goes by
   * events and inputs, not the roster: a player may have left in the same tick.
   */
  noteProgress(events: readonly WorldEvent[]): number[] {
    const { ledger, overrides, owed, held } = this;
    if (overrides.size > 0) for (const { type, input } of events) if (type === 'refused') overrides.delete(input!);
    if (overrides.size === 0 && events.length === 0) return [];
    const joins = [...overrides];
    let next = 0;
    const joinUpTo = (last: number): void => {
      for (; next < joins.length && joins[next][0] <= last; next++) {
        const [number, { player, change }] = joins[next];
        ledger.note(player, change);
        if ('level' in change && change.experience === null) owed.set(player, number);
        else if (!held.has(player)) ledger.settle(player);
      }
    };
    for (const event of events) {
      if (event.type !== 'experience' || this.repaid.has(event.input!)) continue;
      const { player, gain, level, experience } = event;
      joinUpTo(event.input ?? Infinity);
      ledger.note(player, { gain, total: { level, experience } });
    }
    joinUpTo(Infinity);
    return [...overrides.keys()];
  }

  private repay(): NumberedInput[] {
    const grants: NumberedInput[] = [];
    for (const [player, number] of this.owed) {
      const present = this.sim.roster.byKey.get(player);
      const row = present && this.ledger.find(player);
      if (present && row === undefined) continue;
      this.owed.delete(player);
      const amount = row ? experienceBetween(present, row, this.sim.options.levels) : 0;
      if (amount <= 0) continue;
      grants.push({ number, input: { type: 'grantExperience', player, amount } });
      this.repaid.add(number);
    }
    return grants;
  }

  private release(batch: InputBatch): void {
    const freed = batch.late;
    for (const [player, inputs] of this.held) {
      if (this.ledger.find(player) === undefined) continue;
      this.held.delete(player);
      this.heldInputs -= inputs.length;
      for (const input of inputs) freed.push(input);
    }
    // Each may have to wait again: for another player whom it names, or after a second join.
    batch.late = freed.sort(byNumber).flatMap(({ number, input: given }) => {
      const input = this.admit(number, given);
      return input ? [{ number, input }] : [];
    });
  }

  /** What goes into the tick in this input's place. */
  private admit(number: number, input: CheckedInput): CheckedInput | null {
    const queue = this.held.size > 0 ? this.queueFor(input) : undefined;
    if (queue) return this.hold(queue, { number, input });
    if (input.type === 'leave') this.leaving.add(input.player);
    return input.type === 'join' ? this.admitJoin(number, input) : input;
  }

  private admitJoin(number: number, join: InputOf<'join'>): CheckedInput | null {
    const { ledger, overrides } = this;
    const { player } = join;
    const present = this.sim.roster.byKey.get(player);
    const isFull = ledger.unwritten.size >= this.settings.maxUnwrittenPlayers;
    if (isFull && !present && !ledger.unwritten.has(player)) return OVER_LIMIT;
    const { level, experience } = join;
    const isLeaving = this.leaving.has(player);
    const stays = present && !isLeaving;
    // One whom a snapshot brought back keeps what it has by then, which earlier inputs of this tick may change.
    if (stays && experience === undefined && (level ?? present.level) === present.level)
      return { ...join, level: undefined };
    if (level !== undefined && experience !== undefined) {
      overrides.set(number, { player, change: { level, experience } });
      return join;
    }
    // What a player leaves with is known only once this tick is over.
    const row = isLeaving ? undefined : (present ?? ledger.find(player));
    if (level !== undefined) {
      overrides.set(number, { player, change: { level, experience: null } });
      return row?.level === level ? { ...join, experience: row.experience } : join;
    }
    if (row === undefined) return this.startHolding(number, join);
    const progress = { level: row?.level ?? 1, experience: experience ?? row?.experience ?? 0 };
    if (experience !== undefined) overrides.set(number, { player, change: progress });
    return { ...join, ...progress };
  }

  private startHolding(number: number, input: InputOf<'join'>): CheckedInput | null {
    if (this.heldInputs >= this.settings.maxHeldInputs) return OVER_LIMIT;
    this.ledger.find(input.player);
    this.held.set(input.player, [{ number, input }]);
    this.heldInputs++;
    return null;
  }

  private queueFor(input: CheckedInput): NumberedInput[] | undefined {
    const { player, by, owner } = input as { player?: string; by?: string | number; owner?: string };
    for (const key of [player, by, owner]) if (typeof key === 'string' && this.held.has(key)) return this.held.get(key);
    return undefined;
  }

  private hold(queue: NumberedInput[], entry: NumberedInput): CheckedInput | null {
    const { type } = entry.input;
    const last = queue.at(-1)!;
    if (type === 'move' && last.input.type === 'move') {
      queue[queue.length - 1] = entry;
      return null;
    }
    // To refuse a leave would strand the player in the world.
    const isNeeded = type === 'leave' && last.input.type !== 'leave';
    if (this.heldInputs >= this.settings.maxHeldInputs && !isNeeded) return OVER_LIMIT;
    // One from another player's queue may be older than some here, but it goes after the join.
    queue.splice(Math.max(1, queue.findLastIndex(({ number }) => number < entry.number) + 1), 0, entry);
    this.heldInputs++;
    return null;
  }
}

function byNumber(a: NumberedInput, b: NumberedInput): number {
  return a.number - b.number;
}
