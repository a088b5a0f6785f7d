/** Turns the argument of a command, a world file or a folder, into something to run. */
import type { LoadedContent, Origin } from '../../content/load/load.ts';
import { isPack } from '../../content/load/pack-files.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { isFields } from '../../content/schema/introspect.ts';
import { loadWithStore } from '../../database/content.ts';
import type { Input, WorldOptions } from '../../world/api.ts';
import { withBakeProgress } from './baking.ts';
import { type Post, postsOf } from './bots/posts.ts';
import { describeReading } from './check.ts';
import type { PlacedPlot } from './showcase/layout.ts';
import { showcase } from './showcase/showcase.ts';

export type Overrides = Pick<WorldOptions, 'threads' | 'regionSize' | 'seed' | 'dialect'> & {
  /** The `store` and `restore` options. */
  db?: string;
  load?: string;
};

export interface Scenario {
  options: WorldOptions;
  origin?: Origin;
  /** The same options, checked, with their rules. */
  content: LoadedContent;
  ticks: number;
  bots: number;
  posts: Post[];
  /** Player keys that the inputs use, and bots must not. */
  players: ReadonlySet<string>;
  inputsAt(tick: number): readonly Input[];
  /** For a world file: all that `inputsAt` gives. */
  inputs?: { tick: number; input: Input }[];
  /** For a folder: the ground that was made for each rule, and what else was arranged, in words. */
  generated?: { plots: PlacedPlot[]; notes: string[] };
}

const DEFAULT_SECONDS = 60;

export async function loadScenario(path: string, flags: Overrides): Promise<Scenario> {
  const { threads, regionSize, seed, dialect, db: store, load: restore } = flags;
  const given = Object.entries({ threads, regionSize, seed, dialect, store, restore });
  const overrides: WorldOptions = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  return (await isPack(path)) ? fromFolder({ assets: path, ...overrides }) : fromFile(path, overrides);
}

async function fromFolder(base: WorldOptions): Promise<Scenario> {
  const content = await loadWithStore(base);
  const { options, plots, notes, ...run } = showcase(content.spawnRules, content.options.tickRate);
  return {
    ...run,
    options: { ...base, ...options },
    content: { ...content, options: { ...content.options, terrain: options.terrain } },
    bots: run.posts.length,
    players: new Set(),
    generated: { plots, notes: [...content.packs.map(describeReading), ...notes] },
  };
}

async function fromFile(path: string, overrides: WorldOptions): Promise<Scenario> {
  const file = await parseWorldFile(path);
  const options = withBakeProgress({ ...file.options, ...overrides });
  // Another database, with the file's own settings for it.
  const { store } = file.options;
  if (typeof overrides.store === 'string' && isFields(store)) options.store = { ...store, url: overrides.store };
  const content = await loadWithStore(options, file.origin);
  const byTick = new Map<number, Input[]>();
  for (const { tick, input } of file.inputs) {
    if (!byTick.get(tick)?.push(input)) byTick.set(tick, [input]);
  }
  const inputs = file.inputs.map(({ input }) => input);
  return {
    options,
    origin: file.origin,
    content,
    ticks: file.ticks ?? Math.max(Math.ceil(DEFAULT_SECONDS * content.options.tickRate), file.inputs.at(-1)?.tick ?? 0),
    bots: file.bots,
    posts: postsOf(content, inputs),
    players: new Set(inputs.flatMap((input) => (input.type === 'join' ? [input.player] : []))),
    inputs: file.inputs,
    inputsAt: (tick) => byTick.get(tick) ?? [],
  };
}
