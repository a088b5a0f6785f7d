/** Makes a world for a pack that has none: a plot for each rule, and a timetable that lets each one spawn. */
import { LIMITS } from '../../../../shared/base/limits.ts';
import { clockTime, counted } from '../../../../shared/base/text.ts';
import { CHUNK_COLUMNS } from '../../../../shared/navigation/chunks.ts';
import type { TerrainOptions } from '../../../content/schema/terrain.ts';
import type { Input, WorldOptions } from '../../../world/api.ts';
import type { Post } from '../bots/posts.ts';
import { FLOOR, layOut, type PlacedPlot } from './layout.ts';
import { planVisits } from './moments.ts';
import { hasEntries, plotsOf } from './plots.ts';
import type { Showing } from './surfaces.ts';
import { timingOf, USUAL_DAY_SECONDS } from './timing.ts';

export interface Showcase {
  options: WorldOptions & { terrain: TerrainOptions };
  plots: PlacedPlot[];
  posts: Post[];
  ticks: number;
  inputsAt: (tick: number) => Input[];
  /** What was arranged, for the summary. */
  notes: string[];
}

/** How often respawn timers are skipped and manual markers are triggered. */
const NUDGE_SECONDS = 15;
/** Plots are small and each has a bot on it, so chunks try sooner and nearer to players than by default. */
const WORLD_SPAWNS = { everySeconds: 2, minPlayerDistance: 12 };
const MOST_CHUNKS = 1_000_000;

export function showcase(spawnRules: Showing, tickRate: number): Showcase {
  const { visits, lights } = planVisits([...spawnRules.world, ...spawnRules.beacons].filter(hasEntries));
  const { daySeconds, visitSeconds, skipMs } = timingOf(spawnRules);
  const { plots, size } = layOut(plotsOf(spawnRules, lights));
  const contents = plots.map((plot, i) => plot.build(plot.centre, `${plot.rule.slice(0, 200)} #${i + 1}`));
  const markers = contents.flatMap((each) => each.markers ?? []);
  const beacons = contents.flatMap((each) => each.beacons ?? []);
  const suppressors = contents.flatMap((each) => each.suppressors ?? []);
  const manualRules = new Set(spawnRules.markers.filter((rule) => rule.manual).map(({ id }) => id));
  const manual = markers.filter(({ rule }) => manualRules.has(rule));
  const [visitTicks, nudgeTicks] = [visitSeconds, NUDGE_SECONDS].map((seconds) => Math.ceil(seconds * tickRate));

  function inputsAt(tick: number): Input[] {
    const inputs: Input[] = [];
    const visit = (tick - 1) / visitTicks;
    if (tick > 1 && visits.length > 1 && Number.isInteger(visit)) {
      inputs.push({ type: 'setClock', ...visits[visit % visits.length] });
    }
    if ((tick - 1) % nudgeTicks !== 0) return inputs;
    if (tick > 1 && skipMs > 0) inputs.push({ type: 'skipTime', durationMs: skipMs });
    return [...inputs, ...manual.map(({ name }): Input => ({ type: 'trigger', name }))];
  }

  const placed = Object.entries({ marker: markers, beacon: beacons, suppressor: suppressors })
    .filter(([, list]) => list.length > 0)
    .map(([noun, list]) => counted(list.length, noun));
  const times = visits.map(({ hour, day }) => `${clockTime(hour)} in moon phase ${day}`).join(', then ');
  const notes = [
    `Made ${size.join('×')} blocks of terrain, in ${counted(plots.length, 'plot')} that suit the rules.`,
    placed.length > 0 && `Placed ${placed.join(', ')}.`,
    `Held the clock at ${times}${visits.length > 1 ? `, for ${visitSeconds} s each` : ''}.`,
    daySeconds < USUAL_DAY_SECONDS && `Cut the game's day to ${Number(daySeconds.toPrecision(3))} s, to shorten waits.`,
    skipMs > 0 && `Skipped ${skipMs / 1000} s of respawn timers every ${NUDGE_SECONDS} s.`,
    manual.length > 0 && `Triggered ${counted(manual.length, 'manual marker')} every ${NUDGE_SECONDS} s.`,
  ];
  return {
    options: {
      terrain: { min: [0, 0], max: size, floor: FLOOR, patches: contents.flatMap((each) => each.patches ?? []) },
      clock: { ...visits[0], daySeconds, frozen: true },
      worldSpawns: WORLD_SPAWNS,
      limits: { chunks: Math.min(MOST_CHUNKS, (size[0] * size[1]) / CHUNK_COLUMNS) },
      spawnPoints: contents.flatMap((each) => each.spawnPoints ?? []),
      markers,
      beacons,
      suppressors,
    },
    plots,
    posts: contents.flatMap((each) => each.posts ?? []).slice(0, LIMITS.bots),
    ticks: visits.length * visitTicks,
    inputsAt,
    notes: notes.filter((note) => note !== false),
  };
}
