const whole = (value) => value.toLocaleString('en-US');
const percent = (value) => `${(value * 100).toFixed(1)}%`;
const ms = (value) => (value < 100 ? value.toPrecision(3) : value.toFixed(0));

const COLUMNS = [
  ['Workload', 'name', String],
  ['Creatures', 'creatures', whole],
  ['Workers', 'threads', String],
  ['p50 ms', 'p50', ms],
  ['p99 ms', 'p99', ms],
  ['Max ms', 'max', ms],
  ['Start ms', 'startMs', ms],
  ['Intake, think, commit, publish, host ms', 'phases', (phases) => Object.values(phases).map(ms).join(', ')],
  ['Feed B/s', 'feedBytes', (value) => whole(Math.round(value))],
  ['Main', 'mainShare', percent],
  ['MB', 'memoryMb', whole],
  ['Peak MB', 'peakMemoryMb', whole],
  ['Heap MB', 'heapMb', (value) => value.toFixed(1)],
  ['Buffers MB', 'buffersMb', (value) => value.toFixed(1)],
  ['Moving', 'moving', percent],
  ['Combat', 'inCombat', percent],
  ['Close', 'close', percent],
  ['Attacks', 'attacks', whole],
  ['Searches', 'searches', whole],
  ['Shortest', 'right', whole],
  ['A second', 'perSecond', (value) => whole(Math.round(value))],
  ['Prompt', 'promptSearches', percent],
  ['Kills', 'kills', whole],
  ['Spawns', 'spawns', whole],
  ['Hash', 'hash', String],
  ['Result', 'note', String],
];

/** A Markdown table, without the columns that no row has. */
export function formatTable(rows) {
  const columns = COLUMNS.filter(([, key]) => rows.some((row) => row[key] !== undefined));
  const cells = rows.map((row) => columns.map(([, key, show]) => (row[key] === undefined ? '' : show(row[key]))));
  const widths = columns.map(([title], i) => Math.max(title.length, ...cells.map((line) => line[i].length)));
  const line = (texts) => `| ${texts.map((text, i) => text.padEnd(widths[i])).join(' | ')} |`;
  return [columns.map(([title]) => title), widths.map((width) => '-'.repeat(width)), ...cells].map(line).join('\n');
}
