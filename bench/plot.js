/** Draws tick time against creatures from the rows of `npm run bench -- --out FILE`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { program } from 'commander';

const [WIDTH, HEIGHT] = [800, 480];
const [LEFT, RIGHT, TOP, BOTTOM] = [70, WIDTH - 30, 104, HEIGHT - 56];
const BUDGET_MS = 50;

/** `plains` is drawn as lines and `dungeon` as squares. The colours can be told apart on white and on black. */
const SERIES = [
  { label: 'plains: Teeming, inline', name: 'plains', threads: 0, colour: '#2f81f7' },
  { label: 'dungeon: Teeming, inline', name: 'dungeon', threads: 0, colour: '#2f81f7', isSquare: true },
  { label: 'plains: Teeming, two workers', name: 'plains', threads: 2, colour: '#1a9e77' },
  { label: 'dungeon: Teeming, two workers', name: 'dungeon', threads: 2, colour: '#1a9e77', isSquare: true },
  { label: 'plains: Yuka', name: 'Yuka', threads: 0, colour: '#d9730d' },
  { label: 'dungeon: DetourCrowd', name: 'DetourCrowd', threads: 0, colour: '#b660cd', isSquare: true },
];

// It paints its own ground, since a page's theme need not be the reader's system's.
const STYLE = `
svg { font: 13px system-ui, sans-serif; --ground: #fff; --ink: #1f2328; --grid: #e1e4e8 }
@media (prefers-color-scheme: dark) { svg { --ground: #0d1117; --ink: #e6edf3; --grid: #30363d } }
text { fill: var(--ink, #1f2328) }
.ground { fill: var(--ground, #fff) }
.grid { stroke: var(--grid, #e1e4e8) }
.budget { stroke: var(--ink, #1f2328); stroke-dasharray: 6 4 }
`;

/** Several benchmarks measure `plains` at one size. The `plains` benchmark's own row comes first, then `auto`'s. */
function pointsOf(rows, { name, threads }) {
  const rank = ({ suite }) => ['auto', 'plains'].indexOf(suite);
  const points = [];
  for (const row of rows.toSorted((a, b) => rank(b) - rank(a))) {
    if (row.name !== name || row.threads !== threads || !(row.p50 > 0 && row.creatures > 0)) continue;
    if (points.every(({ creatures }) => Math.abs(Math.log(creatures / row.creatures)) > 0.15)) points.push(row);
  }
  return points.sort((a, b) => a.creatures - b.creatures);
}

/** A scale of whole decades. A value just past a decade hangs over the end instead of adding another. */
function logScale(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values)) + 0.05);
  const high = Math.max(low + 1, Math.ceil(Math.log10(Math.max(...values)) - 0.05));
  return {
    at: (value) => Math.round((from + ((Math.log10(value) - low) / (high - low)) * (to - from)) * 10) / 10,
    ticks: Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`)),
  };
}

const number = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
const text = (x, y, words, more = '') => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const line = (x1, y1, x2, y2, more) => `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" ${more}/>`;

function marker({ colour, isSquare }, x, y) {
  return isSquare
    ? `<path d="M${x} ${y}m-4.5-4.5h9v9h-9z" fill="none" stroke="${colour}" stroke-width="2"/>`
    : `<circle cx="${x}" cy="${y}" r="3.5" fill="${colour}"/>`;
}

function drawSeries(series, x, y) {
  const places = series.points.map(({ creatures, p50 }) => [x.at(creatures), y.at(p50)]);
  const path = `<polyline points="${places.join(' ')}" fill="none" stroke="${series.colour}" stroke-width="2"/>`;
  return [...(series.isSquare ? [] : [path]), ...places.map((place) => marker(series, ...place))];
}

function drawLegend(all) {
  return [all.filter(({ isSquare }) => !isSquare), all.filter(({ isSquare }) => isSquare)].flatMap((group, row) =>
    group.flatMap((series, i) => {
      const [x, y] = [LEFT + 10 + [0, 220, 490][i], 56 + row * 22];
      const stroke = line(x - 10, y, x + 10, y, `stroke="${series.colour}" stroke-width="2"`);
      return [...(series.isSquare ? [] : [stroke]), marker(series, x, y), text(x + 16, y + 4, series.label)];
    }),
  );
}

function draw(all) {
  const points = all.flatMap((series) => series.points);
  const x = logScale(
    points.map(({ creatures }) => creatures),
    LEFT,
    RIGHT,
  );
  const y = logScale([BUDGET_MS, ...points.map(({ p50 }) => p50)], BOTTOM, TOP);
  const title = 'Median tick time against creatures';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="ground" width="${WIDTH}" height="${HEIGHT}" rx="6"/>`,
    text(LEFT, 30, `${title} (lower is faster)`, 'font-size="16" font-weight="600"'),
    ...drawLegend(all),
    ...x.ticks.flatMap((tick) => [
      line(x.at(tick), TOP, x.at(tick), BOTTOM, 'class="grid"'),
      text(x.at(tick) - (tick === x.ticks.at(-1) ? 10 : 0), BOTTOM + 20, number(tick), 'text-anchor="middle"'),
    ]),
    ...y.ticks.flatMap((tick) => [
      line(LEFT, y.at(tick), RIGHT, y.at(tick), 'class="grid"'),
      text(LEFT - 10, y.at(tick) + 4, number(tick), 'text-anchor="end"'),
    ]),
    text((LEFT + RIGHT) / 2, HEIGHT - 14, 'Creatures', 'text-anchor="middle"'),
    text(-(TOP + BOTTOM) / 2, 20, 'Milliseconds', 'text-anchor="middle" transform="rotate(-90)"'),
    line(LEFT, y.at(BUDGET_MS), RIGHT, y.at(BUDGET_MS), 'class="budget"'),
    text(LEFT + 8, y.at(BUDGET_MS) + 16, `${BUDGET_MS} ms: 20 ticks a second`),
    ...all.flatMap((series) => drawSeries(series, x, y)),
    '</svg>\n',
  ].join('\n');
}

function orExit(what, action) {
  try {
    return action();
  } catch (error) {
    return program.error(`Cannot ${what}: ${error.message}`);
  }
}

program
  .name('node bench/plot.js')
  .argument('<rows>', 'a file from `npm run bench -- --out FILE`, or from `--json`')
  .argument('<svg>', 'the file to write')
  .parse();

const [input, output] = program.args;
const rows = orExit(`read ${input}`, () => JSON.parse(readFileSync(input, 'utf8')));
if (!Array.isArray(rows) || !rows.every(Boolean)) program.error(`${input} is not a list of benchmark rows.`);
const found = SERIES.map((series) => ({ ...series, points: pointsOf(rows, series) })).filter(({ points }) => points[0]);
if (found.length === 0) program.error(`${input} has no rows of plains, auto, yuka or dungeon.`);
orExit(`write ${output}`, () => writeFileSync(output, draw(found)));
