/** Finds a pack's folders, from whichever level of it was given. */
import { basename, join, resolve } from 'node:path';
import { either } from '../../../shared/base/text.ts';
import { wholeFile } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import type { AssetKind } from '../schema/assets.ts';
import { descend, JSON_ENDING, listFolder } from './folders.ts';
import { ARCHIVE_ENDING, DISK, type PackFiles } from './pack-files.ts';

const RULE_FOLDERS = ['Beacons', 'World', 'Markers', 'Suppression'];
const ROUTES_TO_SERVER = ['Server', 'Assets/Server', 'src/main/resources/Server'];
const UNDER_SERVER = ['NPC', 'Item', 'Drops'];
const UNDER_NPC = ['Spawn', 'Groups', 'Flocks', 'Roles'];
const LEVELS = [...UNDER_SERVER, ...UNDER_NPC, ...RULE_FOLDERS];
/** How many folders are tried in looking for a pack inside what was given. */
const MOST_TRIED = 2000;

/** The files that say what a creature is, and not where it spawns. */
export const CREATURE_KINDS = ['roles', 'attitudes', 'drops'] as const;
export type CreatureKind = (typeof CREATURE_KINDS)[number];
export type FileKind = AssetKind | CreatureKind;

export interface Layout {
  folders: Record<FileKind, string[]>;
  hasManifest: boolean;
}

type Levels = Record<'server' | 'npc' | 'spawn', string[]>;

export async function findLayout(root: string, report: ProblemList, files = DISK): Promise<Layout> {
  const find = (starts: string[], route: string): Promise<string[]> => descend(starts, route, report, files);
  const { server, npc, spawn } = await findLevels(root, report, files);
  const holders = server.map((folder) => join(folder, '..'));
  const outer = holders.filter((folder) => isNamed(folder, 'Assets')).map((folder) => join(folder, '..'));
  const tops = [root, ...holders, ...(files.isArchive ? [] : outer)];
  const beside = await Promise.all(tops.map((folder) => listFolder(folder, new ProblemList(), files)));
  const hasManifest = beside.flat().some((item) => item.name.toLowerCase() === 'manifest.json');
  for (const folder of spawn) await warnOfStrays(folder, hasManifest || files.isArchive, report, files);
  return {
    folders: {
      beacons: await find(spawn, 'Beacons'),
      world: await find(spawn, 'World'),
      markers: await find(spawn, 'Markers'),
      suppression: await find(spawn, 'Suppression'),
      groups: await find(npc, 'Groups'),
      flocks: await find(npc, 'Flocks'),
      blockSets: await find(server, 'Item/Block/Sets'),
      roles: await find(npc, 'Roles'),
      attitudes: await find(npc, 'Attitude/Roles'),
      drops: await find(server, 'Drops'),
    },
    hasManifest,
  };
}

async function findLevels(root: string, report: ProblemList, files: PackFiles): Promise<Levels> {
  const find = async (starts: string[], ...routes: string[]): Promise<string[]> =>
    (await Promise.all(routes.map((route) => descend(starts, route, report, files)))).flat();
  const holds = async (...routes: string[]): Promise<boolean> => (await find([root], ...routes)).length > 0;
  const above = (folders: string[], name: string): string[] =>
    folders.map((folder) => join(folder, '..')).filter((folder) => isNamed(folder, name));

  let server = await findServers([root], report, files);
  if (server.length === 0) {
    // The folder that a pack is wrapped in may have any name, even that of one of its own levels.
    const wrapped = await findServers(await find([root], ...LEVELS), report, files);
    server = wrapped.length === 0 && (await holds(...UNDER_SERVER)) ? [root] : wrapped;
  }
  if (server.length > 0) {
    const npc = await find(server, 'NPC');
    return { server, npc, spawn: await find(npc, 'Spawn') };
  }
  // Given further in, the rest of the pack lies above, so that every level gives the same rules.
  if (await holds(...UNDER_NPC)) {
    const spawn = await find([root], 'Spawn');
    if (spawn.length === 0 && (await holds(...RULE_FOLDERS))) spawn.push(root);
    return { server: above([root], 'Server'), npc: [root], spawn };
  }
  if (isNamed(root, 'Spawn') || (await holds(...RULE_FOLDERS))) {
    const npc = above([root], 'NPC');
    return { server: above(npc, 'Server'), npc, spawn: [root] };
  }
  const inner = await packsInside(root, files);
  return inner.length === 1 ? findLevels(inner[0], report, files) : { server: [], npc: [], spawn: [] };
}

async function findServers(roots: string[], report: ProblemList, files: PackFiles): Promise<string[]> {
  const found = (await Promise.all(ROUTES_TO_SERVER.map((route) => descend(roots, route, report, files)))).flat();
  const inside = await Promise.all(UNDER_SERVER.map((route) => descend(found, route, report, files)));
  return inside.flat().length > 0 ? found : [];
}

/** The packs that lie least deep in a folder, as in an archive that is wrapped in a folder or holds a whole project. */
async function packsInside(root: string, files: PackFiles): Promise<string[]> {
  const unheard = new ProblemList();
  const foldersIn = async (folder: string): Promise<string[]> =>
    (await listFolder(folder, unheard, files))
      .filter((item) => item.isFolder && item.name !== 'node_modules')
      .map((item) => item.path);
  const first = await foldersIn(root);
  const seen = new Set([await files.realPath(resolve(root))]);
  for (let level = first; level.length > 0 && seen.size <= MOST_TRIED;) {
    const [packs, next]: string[][] = [[], []];
    for (const folder of level) {
      const real = await files.realPath(resolve(folder));
      if (seen.has(real) || seen.size > MOST_TRIED) continue;
      seen.add(real);
      if ((await findServers([folder], unheard, files)).length > 0) packs.push(folder);
      else for (const inner of await foldersIn(folder)) next.push(inner);
    }
    if (packs.length > 0) return packs;
    level = next;
  }
  return files.isArchive && first.length === 1 ? first : [];
}

function isNamed(folder: string, name: string): boolean {
  return basename(resolve(folder)).toLowerCase() === name.toLowerCase();
}

async function warnOfStrays(spawn: string, isMod: boolean, report: ProblemList, files: PackFiles): Promise<void> {
  const move = `Spawn rules belong in ${either(RULE_FOLDERS)}.`;
  for (const { name, path, isFolder } of await listFolder(spawn, report, files)) {
    if (isFolder && ![...RULE_FOLDERS, 'Groups', 'Flocks', 'Roles'].some((known) => isNamed(path, known))) {
      const guess = didYouMean(name, RULE_FOLDERS);
      const message = 'is not a folder of any kind of rule, and is not read';
      // A mod's plugin may read a folder of its own.
      if (isMod && !guess) report.note(wholeFile(path), 'skipped', message);
      else report.warn(wholeFile(path), 'skipped', message, guess ?? move);
    } else if (!isFolder && JSON_ENDING.test(name) && isNamed(spawn, 'Spawn')) {
      report.warn(wholeFile(path), 'skipped', 'is in no folder that gives its kind, and is not read', move);
    }
  }
}

/** What to do about a pack in which nothing was found. */
export async function emptyPackFix(root: string, report: ProblemList, files: PackFiles): Promise<string> {
  const folders = await packsInside(root, files);
  const archives = (await listFolder(root, report, files)).filter((item) => ARCHIVE_ENDING.test(item.name));
  const inner = folders.length > 1 ? folders[0] : archives.at(0)?.path;
  if (inner === undefined)
    return `Give the folder that holds Server/NPC/Spawn, with rules under ${either(RULE_FOLDERS)}.`;
  return `${files.isArchive ? 'Unpack it, and give' : 'Give'} each pack inside it on its own, such as ${inner}.`;
}
