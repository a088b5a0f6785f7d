import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import type { Summary } from '../../../../src/main/tools/cli/summary/summary.ts';
import { join } from 'node:path';
import { folderOf } from '../../content/load/support.ts';

export const BIN = fileURLToPath(new URL('../../../../dist/main/tools/cli/bin.js', import.meta.url));

export const MEADOW = { min: [-32, -32], max: [32, 32], environment: 'Meadow' };

/** Starts the built command. It is killed if it outlives the test. */
export function start(...args: string[]) {
  const child = spawn(process.execPath, [BIN, ...args]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  const read = { stdout: 0, stderr: 0 };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => (seen[name] += text));
  }
  const ended = new Promise<typeof seen & { status: number | null }>((resolve) =>
    child.on('close', (status) => resolve({ ...seen, status })),
  );

  /** Waits for some text, after any that was waited for before. */
  async function prints(name: 'stdout' | 'stderr', text: string) {
    await expect.poll(() => seen[name].slice(read[name]), { timeout: 60_000 }).toContain(text);
    read[name] = seen[name].indexOf(text, read[name]) + text.length;
  }
  return { child, ended, prints };
}

export function teeming(...args: string[]) {
  return start(...args).ended;
}

export async function summaryOf(...args: string[]): Promise<Summary> {
  const { status, stdout, stderr } = await teeming('run', '--json', ...args);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return JSON.parse(stdout) as Summary;
}

export function worldFile(world: unknown, others: Record<string, unknown> = {}): string {
  return join(folderOf({ 'world.json': world, ...others }), 'world.json');
}
