import { resolve } from 'node:path';
import type { Options, WorldOptions } from '../schema/options.ts';

/** The options that a reload reads again. The rest are fixed for a world's life. */
export const RELOADABLE = [
  'assets',
  'rules',
  'templates',
  'spells',
  'effects',
  'lootTables',
  'dialect',
  'groups',
  'blockSets',
  'flocks',
] as const;

/** What `reload` may replace. */
export type ReloadOptions = Pick<WorldOptions, (typeof RELOADABLE)[number]>;

export function pickReloadable<Given extends Partial<Record<keyof Options, unknown>>>(
  options: Given,
): Pick<Given, (typeof RELOADABLE)[number]> {
  return Object.fromEntries(RELOADABLE.map((key) => [key, options[key]])) as Pick<Given, (typeof RELOADABLE)[number]>;
}

/** Absolute, in case the host changes directory before it reloads. */
export function packFolders({ assets }: Options): string[] {
  return [assets].flat().map((folder) => resolve(folder));
}
