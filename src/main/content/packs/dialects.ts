/** Decides in which dialect each pack is read. */
import { basename } from 'node:path';
import type { Dialect } from '../../../shared/content/rules.ts';
import { ProblemList } from '../problems/problem-list.ts';
import type { RULE_KINDS } from '../schema/assets.ts';
import { isFields } from '../schema/introspect.ts';
import type { Options } from '../schema/options.ts';
import { worldSchema } from '../schema/rules.ts';
import { FULL_LIGHT } from '../schema/terrain.ts';
import { tidy } from '../schema/tidy.ts';
import type { Written } from './json.ts';
import type { Layout } from './layout.ts';

/** How one pack was read. */
export interface PackReading {
  path: string;
  dialect: Dialect;
  /** Why, as a clause: `it is an archive`. */
  reason: string;
  /** The ids of its spawn rules. */
  rules: Record<(typeof RULE_KINDS)[number], string[]>;
}

type Verdict = Pick<PackReading, 'dialect' | 'reason'>;

export const NO_SIGN: Verdict = {
  dialect: 'docs',
  reason: `it has no manifest.json, no Server/NPC/Roles and no light bound above ${FULL_LIGHT}`,
};

/** The dialect of rules that are in no pack. */
export function inlineDialect({ dialect }: Options): Dialect {
  return dialect === 'auto' ? 'docs' : dialect;
}

/** What can be told before any file is read. */
export function dialectOfLayout(layout: Layout, isArchive: boolean, { dialect }: Options): Verdict | undefined {
  if (dialect !== 'auto') return { dialect, reason: 'that dialect was asked for' };
  if (isArchive) return { dialect: 'game', reason: 'it is an archive' };
  if (layout.hasManifest) return { dialect: 'game', reason: 'it has a manifest.json' };
  return layout.folders.roles.length > 0 ? { dialect: 'game', reason: 'it has Server/NPC/Roles' } : undefined;
}

/** What a beacon or world rule tells of its pack. */
export function dialectOfRule({ value, place }: Written): Verdict | undefined {
  const leniency = { report: new ProblemList(), isComment: (key: string) => key.startsWith('$'), nullIsAbsent: true };
  const fields = tidy(worldSchema, value, place, leniency);
  const bounds = isFields(fields) && isFields(fields.LightRanges) ? Object.values(fields.LightRanges).flat() : [];
  if (!bounds.some((bound) => typeof bound === 'number' && bound > FULL_LIGHT)) return undefined;
  return { dialect: 'game', reason: `${basename(place.source.file!)} has a light bound above ${FULL_LIGHT}` };
}

/** Whether a pack is the game's own: `Assets.zip`, as the game installs it. */
export function isGameAssets(path: string): boolean {
  return basename(path).toLowerCase() === 'assets.zip';
}
