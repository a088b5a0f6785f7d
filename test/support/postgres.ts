import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { afterAll, onTestFinished } from 'vitest';
import { folderOf, freePort, type PrivateServer, serverProcess } from './servers.ts';

const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
const bin = folderOf(
  'initdb',
  versions.map((version) => join(DEBIAN, version, 'bin')),
);
const given = process.env.TEEMING_POSTGRES_URL;
/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;

/** Whether `freshDatabase` works here. Tests that need it use `describe.skipIf(!hasPostgres)`. */
export const hasPostgres = Boolean(given || bin);
/** Whether `privatePostgres` does. */
export const canStartPostgres = Boolean(bin);

// A skip in CI would pass for a test that ran.
if (!canStartPostgres && process.env.CI) throw new Error('CI needs PostgreSQL installed');

async function launch() {
  const folder = mkdtempSync(join(tmpdir(), 'teeming-postgres-'));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const setup = ['-D', folder, '-U', 'teeming', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(join(bin!, 'initdb'), setup, options);
  const port = await freePort();
  // What it has handed to the system outlasts the end of a process, which is all that these tests do to it.
  const command = [join(bin!, 'postgres'), '-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
  const server = serverProcess(`postgres://teeming@127.0.0.1:${port}/postgres`, command, {
    ...options,
    ready: 'ready to accept connections',
    signal: 'SIGQUIT',
  });
  await server.start();
  return { server, remove: () => server.stop().then(() => rmSync(folder, { recursive: true, force: true })) };
}

let forThisFile: ReturnType<typeof launch> | undefined;
afterAll(async () => (await forThisFile)?.remove());

/** Runs one statement on a connection of its own, and gives the rows. */
export async function queryPostgres(url: string, text: string, values: unknown[] = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of an empty database for one test: on the server of TEEMING_POSTGRES_URL, or else on one for this file. */
export async function freshDatabase() {
  const server = given || (await (forThisFile ??= launch())).server.url;
  const name = `teeming_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(server, `create database ${name}`);
  onTestFinished(async () => {
    await queryPostgres(server, `drop database ${name} with (force)`);
  });
  return Object.assign(new URL(server), { pathname: name }).href;
}

/** A server for one test, which may stop it and start it again. */
export async function privatePostgres(): Promise<PrivateServer> {
  const { server, remove } = await launch();
  onTestFinished(remove);
  return server;
}
