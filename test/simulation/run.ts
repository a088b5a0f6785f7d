/** `npm run simulate`: runs random worlds until the time is up, and prints any seed that fails. */
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { simulateCheat } from './cheats.ts';
import { simulateCrashes } from './crashes.ts';
import { simulate } from './simulate.ts';

function positive(text: string) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

async function crash(seed: string) {
  const folder = mkdtempSync(join(tmpdir(), 'teeming-simulation-'));
  return simulateCrashes(seed, join(folder, 'realm.db')).finally(() => rmSync(folder, { recursive: true }));
}

const { seed, seconds, faults, trace } = new Command('npm run simulate --')
  .option('--seed <seed>', 'run this seed alone; with --seconds, go on to <seed>.1, <seed>.2 and so on')
  .option('--seconds <n>', 'how long to go on starting new worlds (default: 60)', positive)
  .option('--no-faults', 'leave out worker kills, restores and crashes with a store')
  .option('--trace', 'print the options, inputs and events as JSON Lines')
  .parse()
  .opts<{ seed?: string; seconds?: number; faults: boolean; trace?: true }>();

const first = seed ?? randomBytes(4).toString('hex');
const end = performance.now() + (seconds ?? (seed ? 0 : 60)) * 1000;
const totals: Record<string, number> = { worlds: 0, failed: 0 };
const listen = trace && ((entry: unknown) => console.log(JSON.stringify(entry)));

console.error(`Simulating from seed ${first}`);
do {
  const current = totals.worlds++ === 0 ? first : `${first}.${totals.worlds - 1}`;
  try {
    const tally = { ...(await simulate(current, { faults, listen })), ...(faults && (await crash(current))) };
    await simulateCheat(current, { faults, listen });
    for (const [what, count] of Object.entries(tally)) totals[what] = (totals[what] ?? 0) + count;
  } catch (error) {
    totals.failed++;
    process.exitCode = 1;
    console.error(`\n${(error as Error).message}\nRun it again: npm run simulate -- --seed ${current}`);
  }
} while (performance.now() < end);
console.error(
  Object.entries(totals)
    .map(([what, count]) => `${what} ${count.toLocaleString('en')}`)
    .join(', '),
);
