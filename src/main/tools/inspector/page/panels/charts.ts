/** Population by state and time by phase, as stacked areas. Pointing at either reads both at that tick. */
import { type Frame, MAX_SAMPLES, PHASES, type Sample, STATES } from '../../../../queries/map/protocol.ts';
import { DIM, PHASE_COLOURS, STATE_COLOURS } from '../colours.ts';
import { byId, el, freshContext, show, swatch, update } from '../dom.ts';
import { brief, milliseconds, roundUp, sum, whole } from '../words.ts';

/** Samples are averaged down to about this many points. */
const POINTS = 120;
const AXIS_PIXELS = 34;
const DRAW_MS = 200;

interface Chart {
  id: string;
  series: { name: string; colour: string }[];
  values(sample: Sample): number[];
  total(value: number): string;
  part(value: number): string;
}

const CHARTS: Chart[] = [
  {
    id: 'population',
    series: STATES.map((name) => ({ name, colour: STATE_COLOURS[name] })),
    values: ({ counts }) => counts,
    total: (count) => `${whole(count)} with corpses`,
    part: (count) => brief(Math.round(count)),
  },
  {
    id: 'phases',
    series: PHASES.map((name) => ({ name, colour: PHASE_COLOURS[name] })),
    values: ({ ms }) => ms,
    total: milliseconds,
    part: (ms) => milliseconds(ms).replace(' ms', ''),
  },
];

export class Charts {
  /** The number of the newest sample. */
  last = 0;
  private samples: Sample[] = [];
  /** How far along the charts the pointer is, from 0 to 1. */
  private pointer: number | null = null;
  private drawnAt = 0;

  constructor() {
    for (const { id } of CHARTS) {
      const canvas = byId(id);
      const point = (pointer: number | null): void => {
        this.pointer = pointer;
        this.draw();
      };
      canvas.onpointermove = ({ offsetX }) =>
        point(Math.max(0, offsetX - AXIS_PIXELS) / (canvas.clientWidth - AXIS_PIXELS));
      canvas.onpointerleave = () => point(null);
    }
  }

  clear(): void {
    this.last = 0;
    this.samples = [];
    for (const { id } of CHARTS) {
      freshContext(byId(id));
      show(`${id}-text`, '');
      update(byId(`${id}-key`), []);
    }
  }

  show({ samples, pace }: Frame): void {
    this.last = samples.at(-1)?.number ?? this.last;
    this.samples = [...this.samples, ...samples].slice(-MAX_SAMPLES);
    if (pace.paused || performance.now() > this.drawnAt + DRAW_MS) this.draw();
  }

  private draw(): void {
    this.drawnAt = performance.now();
    const stretches = stretchesOf(this.samples);
    const size = Math.ceil(this.samples.length / POINTS);
    const lines = stretches.map((stretch) => averaged(stretch, size));
    const points = lines.flat();
    if (points.length === 0) return;
    const [first, last] = [points[0].tick, points.at(-1)!.tick];
    const along = ({ tick }: Sample): number => (tick - first) / (last - first || 1);
    const { pointer } = this;
    const pointed = pointer === null ? null : (points.find((point) => along(point) >= pointer) ?? points.at(-1)!);
    const isInGap =
      pointer !== null && lines.some(([start], i) => i > 0 && start === pointed && along(start) > pointer);
    for (const chart of CHARTS) {
      drawChart(chart, lines, along, isInGap ? null : pointed);
      if (isInGap) {
        show(`${chart.id}-text`, 'not measured');
        update(byId(`${chart.id}-key`), []);
        continue;
      }
      // One tick's time jumps about too much to be read.
      const newest = chart.id === 'phases' ? mean(stretches.at(-1)!.slice(-10)) : this.samples.at(-1)!;
      const values = chart.values(pointed ?? newest);
      show(`${chart.id}-text`, (pointed ? `tick ${whole(pointed.tick)}: ` : '') + chart.total(sum(values)));
      const key = chart.series.map(({ name, colour }, i) =>
        values[i] > 0 || chart.id === 'phases'
          ? el('span', {}, swatch(colour), `${name} ${chart.part(values[i])}`)
          : null,
      );
      update(byId(`${chart.id}-key`), key);
    }
  }
}

function mean(group: Sample[]): Sample {
  const of = (field: 'counts' | 'ms'): number[] =>
    group[0][field].map((_, i) => sum(group.map((sample) => sample[field][i])) / group.length);
  return { ...group.at(-1)!, counts: of('counts'), ms: of('ms') };
}

/** Splits the samples wherever ticks went by unmeasured. */
function stretchesOf(samples: Sample[]): Sample[][] {
  return [...Map.groupBy(samples, ({ number }, i) => number - i).values()];
}

/** Groups go by the samples' own numbers, so that the line keeps its shape as it scrolls. */
function averaged(samples: Sample[], size: number): Sample[] {
  return [...Map.groupBy(samples, ({ number }) => Math.floor(number / size)).values()].map(mean);
}

function drawChart(chart: Chart, lines: Sample[][], along: (point: Sample) => number, pointed: Sample | null): void {
  const points = lines.flat();
  const canvas = byId<HTMLCanvasElement>(chart.id);
  const context = freshContext(canvas);
  const [width, bottom] = [canvas.clientWidth - AXIS_PIXELS, canvas.clientHeight - 15];
  const most = roundUp(
    Math.max(0.01, ...points.map((point) => sum(chart.values(point)))),
    [1, 1.2, 1.6, 2, 3, 4, 6, 8],
  );
  const left = (point: Sample): number => AXIS_PIXELS + along(point) * width;
  const top = (value: number): number => bottom - (value / most) * (bottom - 6);
  Object.assign(context, { textAlign: 'right', textBaseline: 'middle', lineJoin: 'round', lineWidth: 1.25 });
  for (const value of [0, most / 2, most]) {
    context.fillStyle = DIM;
    context.fillText(brief(value), AXIS_PIXELS - 6, top(value));
    context.fillStyle = '#27323e';
    context.fillRect(AXIS_PIXELS, Math.round(top(value)), width, 1);
  }
  context.fillStyle = '#66748a';
  context.fillText(whole(points.at(-1)!.tick), AXIS_PIXELS + width, bottom + 10);
  context.textAlign = 'left';
  context.fillText(`tick ${whole(points[0].tick)}`, AXIS_PIXELS, bottom + 10);
  for (const line of lines) {
    // A stretch that the gaps have squeezed still takes a pixel.
    const lefts = [left(line[0]) - 1, ...line.map(left)];
    const values = [line[0], ...line].map((point) => chart.values(point));
    let below = lefts.map(() => 0);
    chart.series.forEach(({ colour }, series) => {
      const above = values.map((each, i) => below[i] + each[series]);
      if (above.every((value, i) => value === below[i])) return;
      context.beginPath();
      lefts.forEach((each, i) => context.lineTo(each, top(above[i])));
      for (let i = lefts.length - 1; i >= 0; i--) context.lineTo(lefts[i], top(below[i]));
      context.fillStyle = `${colour}b0`;
      context.fill();
      below = above;
    });
  }
  context.fillStyle = '#fff';
  if (pointed) context.fillRect(left(pointed) - 1, 0, 1, bottom);
}
