import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Argument, InvalidArgumentError, program } from 'commander';
import { buildSync } from 'esbuild';
import { dataPath, hasData } from './data.js';
import { SUITES } from './suites/index.js';
import { formatTable } from './table.js';

function parseCount(text) {
  if (!/^[1-9]\d*00$/.test(text)) throw new InvalidArgumentError('Give a whole number of hundreds.');
  return Number(text);
}

function parseWhole(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function parseTicks(text) {
  if (parseWhole(text) < 2) throw new InvalidArgumentError('Give at least 2.');
  return Number(text);
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[names...]', 'the benchmarks to run; all by default').choices(Object.keys(SUITES)))
  .option('--creatures <count>', 'one size, for the benchmarks that have several', parseCount)
  .option('--threads <count>', 'one number of workers, for the benchmarks that have several', parseWhole)
  .option('--ticks <count>', 'how many ticks to time', parseTicks)
  .option('--warm-up <count>', 'how many ticks to run first', parseWhole)
  .option('--brief', 'small and short, only to see that they work')
  .option('--json', 'print the rows as data')
  .option('--out <file>', 'also write the rows as data to this file, as they are measured')
  .parse();

const options = program.opts();
const script = fileURLToPath(new URL('row.js', import.meta.url));
const rows = [];
// For `lengths` in measure.js, in this process and in each row's.
process.env.TEEMING_BENCH_LENGTHS = JSON.stringify({ warmUp: options.warmUp, ticks: options.ticks });

// Ahead of time, since a TypeScript loader in a row's process would add 50 MB to the memory that it reports.
buildSync({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: ['workloads/*.ts'],
  outdir: 'workloads',
  outExtension: { '.js': '.built.js' },
  format: 'esm',
  // One workload may build on another.
  bundle: true,
  packages: 'external',
  external: ['*.js'],
});

function measureApart(label, settings) {
  if (process.stderr.isTTY) console.error(`Measuring ${label}…`);
  const args = [script, JSON.stringify({ ...settings, brief: options.brief })];
  const { status, signal, stdout, error } = spawnSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  if (status !== 0) throw error ?? new Error(`${label} ended with ${signal ?? `status ${status}`}`);
  return JSON.parse(stdout);
}

function save() {
  if (options.out === undefined) return;
  try {
    writeFileSync(options.out, `${JSON.stringify(rows, null, 2)}\n`);
  } catch (error) {
    program.error(`Cannot write ${options.out}: ${error.message}`);
  }
}

/** A workload that measures several things side by side gives a list, with a name in each. */
function addRows(suite, label, result) {
  const added = [result].flat().map((fields) => ({ suite, name: label, ...fields }));
  rows.push(...added);
  save();
  return Array.isArray(result) ? added : added[0];
}

/** A benchmark that fails keeps the rows that it had, and does not stop the others. */
async function runSuite(name) {
  const first = rows.length;
  const row = async (label, settings, measured) => addRows(name, label, measured ?? measureApart(label, settings));
  try {
    await SUITES[name].run(row, options);
  } catch (error) {
    console.error(`Failed ${name}: ${error.message}`);
    process.exitCode = 1;
  }
  save();
  if (!options.json && rows.length > first) console.log(`${formatTable(rows.slice(first))}\n`);
}

save();
if (!options.json) console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model.trim()}\n`);
for (const name of program.args.length > 0 ? program.args : Object.keys(SUITES)) {
  const { data } = SUITES[name];
  if (data && !hasData(data)) {
    console.error(`Skipped ${name}: there is no ${dataPath(data)}. Set TEEMING_DATA to the folder that holds ${data}.`);
  } else {
    await runSuite(name);
  }
}
if (options.json) console.log(JSON.stringify(rows, null, 2));
