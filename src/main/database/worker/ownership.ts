/**
 * One live world to a name. A newcomer asks the holder's thread, through the world's row, whether it is still there.
 * So an idle world writes nothing, and a thread makes one query for all its worlds. A holder that is wrongly taken
 * for dead does no harm, since only the run in the row may write.
 */
import { randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import { type Address, IN_MEMORY } from '../../content/load/store-address.ts';
import type { Claim } from '../protocol.ts';
import { toKey } from '../text.ts';
import type { Database, Tables } from './tables.ts';

type WorldRow = Selectable<Tables['worlds']>;
type Access = <Result>(action: (db: Database) => Promise<Result>) => Promise<Result>;

const ANSWER_EVERY_MS = 500;
const LOOK_EVERY_MS = 100;
const SILENCE_MS = 3000;

/** Equal for two processes only if each can see the other's id. */
const MACHINE = ((): string => {
  if (process.platform !== 'linux') return hostname();
  try {
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${readlinkSync('/proc/self/ns/pid')}`;
  } catch {
    return randomUUID();
  }
})();

/** This thread's worlds on one database, by run. */
interface Holder {
  id: string;
  runs: Map<string, Holding>;
}

const holders = new Map<unknown, Holder>();

export class Holding {
  private readonly address: Address;
  private readonly key: unknown;
  private readonly name: string;
  private readonly read: Access;
  private readonly write: Access;
  private run: string | null = null;
  private wasAbandoned = false;

  constructor(address: Address, name: string, read: Access, write: Access) {
    this.address = address;
    this.key = address.target === IN_MEMORY ? this : address.target;
    this.name = name;
    this.read = read;
    this.write = write;
  }

  /** Answers for the run from now on, and gives what its row should say. A new thread learns of it by a write. */
  enter(run: string): Pick<WorldRow, 'holder' | 'machine' | 'pid'> {
    let holder = holders.get(this.key);
    if (!holder) {
      holders.set(this.key, (holder = { id: randomUUID(), runs: new Map() }));
      void Holding.answerFor(holder);
    }
    holder.runs.set((this.run = run), this);
    return { holder: holder.id, machine: MACHINE, pid: process.pid };
  }

  leave(): void {
    const holder = holders.get(this.key);
    if (holder?.runs.delete(this.run!) && holder.runs.size === 0) holders.delete(this.key);
  }

  async claim(run: string): Promise<Claim> {
    for (;;) {
      const row = await this.write((db) => this.takeOrAsk(db, run));
      if (row.run === run) {
        const version = { run: row.written_by, number: Number(row.writes) };
        return {
          history: row.history,
          version,
          oldestChecked: Number(row.oldest_checked),
          wasAbandoned: this.wasAbandoned,
        };
      }
      if (row.holder === this.enter(run).holder || (await this.isAnswered(row))) {
        const name = JSON.stringify(this.name);
        throw new Error(`the world ${name} is open already, in process ${row.pid}. Give each its own store.world.`);
      }
    }
  }

  /** The row of a name that has only had this run, and no snapshot, is of no more use. */
  async release(run: string, wasSaved: boolean): Promise<void> {
    const world = toKey(this.name);
    await this.write(async (db) => {
      if (!wasSaved) {
        const own = db.deleteFrom('worlds').where('world', '=', world).where('run', '=', run);
        await own.where('history', '=', run).execute();
      }
      await db.updateTable('worlds').set({ holder: null }).where('world', '=', world).where('run', '=', run).execute();
    });
  }

  private async takeOrAsk(db: Database, run: string): Promise<WorldRow> {
    const world = toKey(this.name);
    const own = { run, ...this.enter(run), asked: 0, answered: 0 };
    const fresh = { world, history: run, written_by: run, writes: 0, oldest_checked: 0, ...own };
    await db
      .insertInto('worlds')
      .values(fresh)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const query = db.selectFrom('worlds').selectAll().where('world', '=', world);
    const row = await (this.address.kind === 'postgres' ? query.forUpdate() : query).executeTakeFirst();
    if (!row) return this.takeOrAsk(db, run);
    if (row.run === run) return row;
    const isGone = this.isGone(row);
    if (isGone && row.holder !== null) this.wasAbandoned = true;
    const change = isGone ? own : { asked: row.asked + 1 };
    await db.updateTable('worlds').set(change).where('world', '=', world).execute();
    return { ...row, ...change };
  }

  private isGone({ holder, run, machine, pid }: WorldRow): boolean {
    const own = holders.get(this.key)!;
    if (holder === null || holder === own.id) return holder === null || !own.runs.has(run);
    if (machine !== MACHINE) return false;
    try {
      process.kill(pid, 0);
      return false;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ESRCH';
    }
  }

  /** A holder that stays silent loses all its names, so that a restart waits once and not once for each. */
  private async isAnswered({ world, run, holder, asked }: WorldRow): Promise<boolean> {
    for (let waited = 0; waited < SILENCE_MS; waited += LOOK_EVERY_MS) {
      await sleep(LOOK_EVERY_MS);
      const row = await this.read((db) =>
        db.selectFrom('worlds').selectAll().where('world', '=', world).executeTakeFirst(),
      );
      if (row?.run !== run || row.holder !== holder) return false;
      if (row.answered >= asked) return true;
    }
    await this.write((db) => db.updateTable('worlds').set({ holder: null }).where('holder', '=', holder).execute());
    this.wasAbandoned = true;
    return false;
  }

  private static async answerFor({ id, runs }: Holder): Promise<void> {
    for (;;) {
      await sleep(ANSWER_EVERY_MS, undefined, { ref: false });
      const [any] = runs.values();
      if (!any) return;
      // The worlds' own writes report an outage.
      await any.answer(id, runs).catch(() => {});
    }
  }

  async answer(id: string, runs: Holder['runs']): Promise<void> {
    const questions = await this.read((db) =>
      db.selectFrom('worlds').selectAll().where('holder', '=', id).whereRef('asked', '>', 'answered').execute(),
    );
    if (questions.length === 0) return;
    await this.write(async (db) => {
      for (const { world, run, asked } of questions) {
        const row = db.updateTable('worlds').where('world', '=', world).where('run', '=', run);
        await row.set(runs.has(run) ? { answered: asked } : { holder: null }).execute();
      }
    });
  }
}
