/** What the private PostgreSQL and Redis servers have in common. */
import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';

export interface PrivateServer {
  url: string;
  /** Ends it at once, as a crash would. */
  stop(): Promise<void>;
  /** On the same port. */
  start(): Promise<void>;
  restart(): Promise<void>;
}

/** The first folder that holds a program: of those on the PATH, then of these. */
export function folderOf(program: string, others: string[] = []) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...others];
  return folders.find((folder) => folder && existsSync(join(folder, program)));
}

/** Below the ports that the system hands out, in a block for each of Vitest's workers. */
const PORTS = { first: 12_000, blocks: 20, perBlock: 1000 };
/** So that two runs on one machine are unlikely to meet. */
let turn = randomInt(PORTS.perBlock);

/** A port that stays free until its server listens, and while that server restarts. */
export async function freePort(): Promise<number> {
  const block = Number(process.env.VITEST_POOL_ID ?? 0) % PORTS.blocks;
  const port = PORTS.first + block * PORTS.perBlock + (turn++ % PORTS.perBlock);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A server that has not been started. It is ready once it has printed `ready`, and `signal` ends it. */
export function serverProcess(
  url: string,
  [program, ...args]: string[],
  { ready, signal, ...options }: Omit<SpawnOptions, 'signal'> & { ready: string; signal: NodeJS.Signals },
): PrivateServer {
  let child: ChildProcess | undefined;
  const kill = () => void child?.kill(signal);

  async function start() {
    const started = (child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] }));
    process.once('exit', kill);
    let output = '';
    await new Promise<void>((resolve, reject) => {
      for (const stream of [started.stdout, started.stderr]) {
        stream.on('data', (text) => (output = output.slice(-10_000) + text).includes(ready) && resolve());
      }
      started.on('error', reject).on('exit', () => reject(new Error(`${program} did not start:\n${output}`)));
    });
  }

  async function stop() {
    process.off('exit', kill);
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    kill();
    await once(child, 'exit');
  }

  return { url, start, stop, restart: () => stop().then(start) };
}
