import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Argument, InvalidArgumentError, program } from 'commander';
import { dataPath, hasData } from './data.js';
import { SUITES } from './suites/index.js';
import { formatTable } from './table.js';

function parseCount(text) {
  if (!/^[1-9]\d*00$/.test(text)) throw new InvalidArgumentError('Give a whole number of hundreds.');
  return Number(text);
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[names...]', 'the benchmarks to run; all by default').choices(Object.keys(SUITES)))
  .option('--creatures <count>', 'one size for plains, hotspot and scripts', parseCount)
  .option('--brief', 'small and short, only to see that they work')
  .option('--json', 'print the rows as data')
  .parse();

const options = program.opts();
const script = fileURLToPath(new URL('row.js', import.meta.url));
const rows = [];

function measureApart(settings) {
  const args = [script, JSON.stringify({ ...settings, brief: options.brief })];
  return JSON.parse(execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] }));
}

if (!options.json) console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model.trim()}\n`);
for (const name of program.args.length > 0 ? program.args : Object.keys(SUITES)) {
  const { data, run } = SUITES[name];
  if (data && !hasData(data)) {
    console.error(`Skipped ${name}: there is no ${dataPath(data)}. Set TEEMING_DATA to the folder that holds ${data}.`);
    continue;
  }
  const first = rows.length;
  await run((label, settings, measured) => {
    if (process.stderr.isTTY) console.error(`Measuring ${label}…`);
    rows.push({ name: label, ...(measured ?? measureApart(settings)) });
    return Promise.resolve(rows.at(-1));
  }, options);
  if (!options.json) console.log(`${formatTable(rows.slice(first))}\n`);
}
if (options.json) console.log(JSON.stringify(rows, null, 2));
