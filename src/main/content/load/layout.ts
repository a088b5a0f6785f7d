/** Finds a pack's folders, from whichever level of it was given. */
import { stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { either } from '../../../shared/base/text.ts';
import { wholeFile } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import type { AssetKind } from '../schema/assets.ts';
import { descend, JSON_ENDING, listFolder } from './folders.ts';

const RULE_FOLDERS = ['Beacons', 'World', 'Markers', 'Suppression'];
const ROUTES_TO_SERVER = ['Server', 'Assets/Server', 'src/main/resources/Server'];

export interface Layout {
  folders: Record<AssetKind, string[]>;
  /** Whether it has what only the game reads: a manifest, or role files. */
  hasGameFiles: boolean;
  /** Whether `Server` stands at a mod's root, and not inside `Assets`. */
  isMod: boolean;
}

export async function findLayout(root: string, report: ProblemList): Promise<Layout> {
  const find = (starts: string[], route: string): Promise<string[]> => descend(starts, route, report);
  const { server, npc, spawn } = await findLevels(root, report);
  for (const folder of spawn) await warnOfStrays(folder, report);
  const manifests = await Promise.all(
    server.map((folder) => stat(join(folder, '..', 'manifest.json')).catch(() => null)),
  );
  return {
    folders: {
      beacons: await find(spawn, 'Beacons'),
      world: await find(spawn, 'World'),
      markers: await find(spawn, 'Markers'),
      suppression: await find(spawn, 'Suppression'),
      groups: await find(npc, 'Groups'),
      flocks: await find(npc, 'Flocks'),
      blockSets: await find(server, 'Item/Block/Sets'),
    },
    hasGameFiles: manifests.some(Boolean) || (await find(npc, 'Roles')).length > 0,
    isMod: server.some((folder) => !isNamed(join(folder, '..'), 'Assets')),
  };
}

async function findLevels(root: string, report: ProblemList): Promise<Record<'server' | 'npc' | 'spawn', string[]>> {
  const find = async (starts: string[], ...routes: string[]): Promise<string[]> =>
    (await Promise.all(routes.map((route) => descend(starts, route, report)))).flat();
  const holds = async (...routes: string[]): Promise<boolean> => (await find([root], ...routes)).length > 0;
  const above = (folders: string[], name: string): string[] =>
    folders.map((folder) => join(folder, '..')).filter((folder) => isNamed(folder, name));

  let server = await find([root], ...ROUTES_TO_SERVER);
  if ((await find(server, 'NPC', 'Item')).length === 0) server = (await holds('NPC', 'Item')) ? [root] : [];
  if (server.length > 0) {
    const npc = await find(server, 'NPC');
    return { server, npc, spawn: await find(npc, 'Spawn') };
  }
  // Given further in, the rest of the pack lies above, so that every level gives the same rules.
  if (await holds('Spawn', 'Groups', 'Flocks')) {
    const spawn = await find([root], 'Spawn');
    if (spawn.length === 0 && (await holds(...RULE_FOLDERS))) spawn.push(root);
    return { server: above([root], 'Server'), npc: [root], spawn };
  }
  const spawn = isNamed(root, 'Spawn') || (await holds(...RULE_FOLDERS)) ? [root] : [];
  const npc = above(spawn, 'NPC');
  return { server: above(npc, 'Server'), npc, spawn };
}

function isNamed(folder: string, name: string): boolean {
  return basename(resolve(folder)).toLowerCase() === name.toLowerCase();
}

async function warnOfStrays(spawn: string, report: ProblemList): Promise<void> {
  const move = `Move rules into ${either(RULE_FOLDERS)}.`;
  for (const { name, path, isFolder } of await listFolder(spawn, report)) {
    if (isFolder && ![...RULE_FOLDERS, 'Groups', 'Flocks'].some((known) => isNamed(path, known))) {
      const fix = didYouMean(name, RULE_FOLDERS) ?? move;
      report.warn(wholeFile(path), 'skipped', 'is not a folder of any kind of rule, and is not read', fix);
    } else if (!isFolder && JSON_ENDING.test(name) && isNamed(spawn, 'Spawn')) {
      report.warn(wholeFile(path), 'skipped', 'is in no folder that gives its kind, and is not read', move);
    }
  }
}

/** What to do about a folder in which nothing was found. */
export async function emptyPackFix(root: string, report: ProblemList): Promise<string> {
  for (const item of await listFolder(root, report)) {
    if (item.isFolder && (await descend([item.path], 'Server/NPC', report)).length > 0) {
      return `Give each pack inside it on its own, such as ${item.path}.`;
    }
  }
  return `Give the folder that holds Server/NPC/Spawn, with rules under ${either(RULE_FOLDERS)}.`;
}
