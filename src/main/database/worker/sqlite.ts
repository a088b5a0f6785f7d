/** Connections to SQLite, which runs in a process of its own: see sqlite-entry.ts. */
import { type ChildProcess, fork } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { QueryResult } from 'kysely';
import { workerOptions } from '../../threads/worker-options.ts';
import type { Connection } from './connection.ts';
import { notify } from './notices.ts';
import type { Reply, Request } from './sqlite-entry.ts';

const ENTRY = new URL('./sqlite-entry.js', import.meta.url);

export class SqliteProcess {
  hasEnded = false;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private readonly inHand = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  constructor() {
    this.child = fork(ENTRY, {
      execArgv: ['--expose-gc', ...(workerOptions().execArgv ?? [])],
      env: { ...process.env, NODE_OPTIONS: '' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // Out of the reach of Ctrl-C.
      detached: true,
    });
    this.child.on('message', (reply: Reply) => this.inHand.get(reply.id)?.(reply));
    this.ended = new Promise((resolve) => {
      const end = (why: string): void => {
        this.hasEnded = true;
        for (const [id, settle] of this.inHand) settle({ id, error: `the process that runs SQLite ${why}` });
        resolve();
      };
      this.child.on('error', (error) => end(`failed: ${error.message}`));
      this.child.on('exit', (status, signal) => end(`has ended (${signal ?? `status ${status}`})`));
    });
  }

  ask(request: Omit<Request, 'id'>): Promise<QueryResult<unknown>> {
    return new Promise((resolve, reject) => {
      if (this.hasEnded) throw new Error('the process that runs SQLite has ended');
      const id = ++this.lastId;
      this.inHand.set(id, ({ result, error }) => {
        this.inHand.delete(id);
        if (result) resolve(result);
        else reject(new Error(error));
      });
      this.child.send({ id, ...request });
    });
  }

  stop(): Promise<void> {
    this.child.kill('SIGKILL');
    return this.ended;
  }
}

let shared: SqliteProcess | null = null;
let lastFile = 0;

/** Call it once every connection is closed. */
export async function stopSqlite(): Promise<void> {
  await shared?.stop();
}

export class SqliteConnection implements Connection {
  private readonly path: string;
  private readonly file = ++lastFile;
  private process: SqliteProcess | null = null;
  private hasWritten = false;

  constructor(path: string) {
    this.path = path;
  }

  async open(): Promise<void> {
    if (this.process && !this.process.hasEnded) return;
    if (this.process)
      notify({ type: 'connectionLost', target: this.path, reason: 'the process that runs SQLite has ended' });
    this.process = null;
    if (!existsSync(dirname(this.path))) throw new Error('its folder does not exist');
    if (statSync(this.path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    if (!shared || shared.hasEnded) shared = new SqliteProcess();
    this.process = shared;
    // A commit has reached the disk before it returns.
    await this.query('pragma synchronous = full').catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
  }

  query(sql: string | null, values: readonly unknown[] = []): Promise<QueryResult<unknown>> {
    if (!this.process) return Promise.reject(new Error('it is closed'));
    return this.process.ask({ file: this.file, path: this.path, sql, values: values as unknown[] });
  }

  async begin(): Promise<void> {
    // A plain `begin` that reads and then writes fails if another process has written in between.
    await this.query('begin immediate');
    this.hasWritten = true;
  }

  async end(how: 'commit' | 'rollback'): Promise<void> {
    await this.query(how);
  }

  /** A file does not go silent, and opening it again would be no quicker. */
  dropIfSilent(): void {}

  async close(): Promise<void> {
    // So that the one file holds everything, even if another program has it open.
    if (this.hasWritten) await this.query('pragma wal_checkpoint(passive)').catch(() => {});
    const closed = this.query(null).catch(() => {});
    this.process = null;
    await closed;
  }
}
