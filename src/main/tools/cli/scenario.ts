/** Turns the argument of a command, a world file or a pack, into something to run. */
import { fileURLToPath } from 'node:url';
import { counted } from '../../../shared/base/text.ts';
import type { SpawnRules } from '../../../shared/content/rules.ts';
import type { LoadedContent, Origin } from '../../content/load/load.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { isPack } from '../../content/packs/pack-files.ts';
import { isFields } from '../../content/schema/introspect.ts';
import { loadWithStore } from '../../database/content.ts';
import type { Input, WorldOptions } from '../../world/api.ts';
import { withBakeProgress } from './baking.ts';
import { strengthAgainst } from './bots/bot.ts';
import { type Post, postsOf } from './bots/posts.ts';
import { describeReading, withEarlierPacks } from './packs.ts';
import type { PlacedPlot } from './showcase/layout.ts';
import { showcase } from './showcase/showcase.ts';

export type Overrides = Pick<WorldOptions, 'threads' | 'regionSize' | 'seed' | 'dialect'> & {
  /** The `store` and `restore` options. */
  db?: string;
  load?: string;
  /** Packs to load before the scenario's own. */
  assets?: string[];
};

export interface Scenario {
  options: WorldOptions;
  origin?: Origin;
  /** The same options, checked, with their rules. */
  content: LoadedContent;
  ticks: number;
  bots: number;
  botStrength: number;
  posts: Post[];
  /** Player keys that the inputs use, and bots must not. */
  players: ReadonlySet<string>;
  inputsAt(tick: number): readonly Input[];
  /** For a world file: all that `inputsAt` gives. */
  inputs?: { tick: number; input: Input }[];
  /** For a pack: its own rules, the ground that was made for each, and what else was arranged, in words. */
  generated?: { rules: SpawnRules; plots: PlacedPlot[]; notes: string[] };
}

export const EXAMPLE = fileURLToPath(new URL('../../../../examples/valley/world.json', import.meta.url));
const DEFAULT_SECONDS = 60;

export async function loadScenario(path: string, flags: Overrides): Promise<Scenario> {
  const { threads, regionSize, seed, dialect, db: store, load: restore } = flags;
  const given = Object.entries({ threads, regionSize, seed, dialect, store, restore });
  const overrides: WorldOptions = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  if (await isPack(path)) return fromPack(withEarlierPacks({ assets: path, ...overrides }, flags.assets));
  return fromFile(path, overrides, flags.assets);
}

/** An earlier pack is there for what it defines. The game's own has rules by the hundred. */
function rulesOfLastPack({ spawnRules, packs }: LoadedContent): SpawnRules {
  const { rules } = packs.at(-1)!;
  const only = <Rule extends { id: string }>(all: readonly Rule[], ids: string[]): Rule[] => {
    const own = new Set(ids);
    return all.filter(({ id }) => own.has(id));
  };
  return {
    ...spawnRules,
    beacons: only(spawnRules.beacons, rules.beacons),
    world: only(spawnRules.world, rules.world),
    markers: only(spawnRules.markers, rules.markers),
    suppression: only(spawnRules.suppression, rules.suppression),
  };
}

async function fromPack(base: WorldOptions): Promise<Scenario> {
  const content = await loadWithStore(base);
  const { templates, tickRate } = content.options;
  const rules = rulesOfLastPack(content);
  const roles = content.roleReports.map(({ name }) => name);
  const { options, plots, notes, ...run } = showcase({ ...rules, templates, roles }, tickRate);
  const botStrength = strengthAgainst(roles.map((role) => templates[role]));
  if (botStrength > 1) notes.push(`Made the bots up to ${botStrength} times as strong, to match the roles.`);
  return {
    ...run,
    botStrength,
    options: { ...base, ...options },
    content: { ...content, options: { ...content.options, terrain: options.terrain } },
    bots: run.posts.length,
    players: new Set(),
    generated: { rules, plots, notes: [...content.packs.map(describeReading), ...notes] },
  };
}

async function fromFile(path: string, overrides: WorldOptions, earlier?: string[]): Promise<Scenario> {
  const file = await parseWorldFile(path);
  const options = withBakeProgress(withEarlierPacks({ ...file.options, ...overrides }, earlier));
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
    botStrength: 1,
    posts: postsOf(content, inputs),
    players: new Set(inputs.flatMap((input) => (input.type === 'join' ? [input.player] : []))),
    inputs: file.inputs,
    inputsAt: (tick) => byTick.get(tick) ?? [],
  };
}

/** Says on stderr what the user should know of the content before a run. */
export function announce({ content }: Scenario): void {
  const { length } = content.warnings;
  if (length > 0) process.stderr.write(`${counted(length, 'warning')}; see teeming check.\n`);
}
