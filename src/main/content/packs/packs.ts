/** Gathers what packs and inline options define, by kind and id, with later ones overriding earlier. */
import { opendir, stat } from 'node:fs/promises';
import { LIMITS } from '../../../shared/base/limits.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import { counted, quote } from '../../../shared/base/text.ts';
import { type FieldLocation, wholeFile, within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { ASSET_KINDS, NOUNS, perKind, RULE_KINDS } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import { openArchive } from './archive.ts';
import { dialectOfLayout, dialectOfRule, isGameAssets, NO_SIGN, type PackReading } from './dialects.ts';
import { readJsonFile, reportUnreadable } from './files.ts';
import { findJsonFiles, JSON_ENDING } from './folders.ts';
import type { Written } from './json.ts';
import { CREATURE_KINDS, emptyPackFix, type FileKind, findLayout } from './layout.ts';
import { ARCHIVE_ENDING, DISK, type PackFiles } from './pack-files.ts';

/** Far below any system's limit on open files. */
const READERS = 16;
const FILE_KINDS = [...ASSET_KINDS, ...CREATURE_KINDS];
const FILE_NOUNS: Record<FileKind, string> = {
  ...NOUNS,
  roles: 'role',
  attitudes: 'attitude group',
  drops: 'drop list',
};

export interface Packs {
  /** Sorted by id. A file that could not be parsed is here as undefined, so that its id is still known. */
  written: Record<FileKind, Map<string, Written | undefined>>;
  readings: PackReading[];
  /** Whether the game's own assets are among them, so that a name which no pack has is not the game's either. */
  hasGameAssets: boolean;
  /** False if a whole pack was refused, so that any id might have been in it. */
  complete: boolean;
}

interface OpenPack {
  files: PackFiles;
  reading: PackReading;
  /** The path of each file, by id. */
  paths: Record<FileKind, Map<string, string>>;
}

/** A file of a pack, or an inline value. */
type Candidate = { pack: OpenPack; path: string } | Written;
type Candidates = Record<FileKind, Map<string, Candidate>>;

function emptyTables<Value>(): Record<FileKind, Map<string, Value>> {
  return Object.fromEntries(FILE_KINDS.map((kind) => [kind, new Map()])) as Record<FileKind, Map<string, Value>>;
}

export function noPacks(): Packs {
  return { written: emptyTables(), readings: [], hasGameAssets: false, complete: false };
}

export async function readPacks(options: Options, top: FieldLocation, report: ProblemList): Promise<Packs> {
  const roots = [options.assets].flat();
  const opened: PackFiles[] = [];
  try {
    const packs: OpenPack[] = [];
    for (const [index, root] of roots.entries()) {
      const place = typeof options.assets === 'string' ? within(top, 'assets') : within(top, 'assets', index);
      const files = await open(root).catch((error: unknown) => reportUnreadable(root, error, report, place));
      if (!files) continue;
      opened.push(files);
      const pack = await listPack(root, files, options, report);
      if (pack) packs.push(pack);
    }
    const candidates = gather(packs, options, top);
    const readings = packs.map((pack) => pack.reading);
    const result = { ...noPacks(), readings, hasGameAssets: readings.some(({ path }) => isGameAssets(path)) };
    const place = within(top, roots.length > 0 ? 'assets' : 'rules');
    if (!checkCounts(candidates, packs.length > 0, place, report)) return result;
    for (const kind of FILE_KINDS) result.written[kind] = await readAll(candidates[kind], report);
    return { ...result, complete: packs.length === roots.length };
  } finally {
    for (const files of opened) files.close();
  }
}

async function open(root: string): Promise<PackFiles> {
  if (ARCHIVE_ENDING.test(root) && (await stat(root)).isFile()) return openArchive(root);
  await (await opendir(root)).close();
  return DISK;
}

async function listPack(
  root: string,
  files: PackFiles,
  options: Options,
  report: ProblemList,
): Promise<OpenPack | undefined> {
  const layout = await findLayout(root, report, files);
  const verdict = dialectOfLayout(layout, files.isArchive, options);
  const paths: OpenPack['paths'] = emptyTables();
  let bytes = 0;
  for (const kind of FILE_KINDS) {
    for (const { name, path } of await findJsonFiles(layout.folders[kind], report, files)) {
      // macOS may list an accented name in a form that nobody types.
      const id = name.replace(JSON_ENDING, '').normalize();
      const first = paths[kind].get(id);
      if (first === undefined) paths[kind].set(id, path);
      else {
        const message = `the ${FILE_NOUNS[kind]} ${quote(id)} is also defined by ${first}`;
        // The game loads such a pack, with one of the two.
        const level = verdict?.dialect === 'game' ? 'warn' : 'error';
        report[level](wholeFile(path), 'duplicate-id', message, 'Rename or remove one of the two files.');
      }
      if (files.isArchive) bytes += (await files.size(path))!;
    }
  }
  if (bytes > LIMITS.archiveBytes) {
    const message = `has rules, roles and drops that unpack to ${counted(bytes, 'byte')}, and the limit is ${LIMITS.archiveBytes >> 20} MiB`;
    report.error(wholeFile(root), 'limit', message, 'Split it into smaller packs.');
    return undefined;
  }
  if (FILE_KINDS.some((kind) => paths[kind].size > 0)) {
    const rules = perKind((kind) => [...paths[kind].keys()]);
    return { files, paths, reading: { path: root, rules, ...(verdict ?? (await dialectOfRules(paths))) } };
  }
  report.error(wholeFile(root), 'no-rules', 'holds no spawn rules', await emptyPackFix(root, report, files));
  return undefined;
}

/** It looks at overridden rules too, so that a pack's dialect does not depend on what is loaded with it. */
async function dialectOfRules({ beacons, world }: OpenPack['paths']): Promise<typeof NO_SIGN> {
  const paths = [...beacons.values(), ...world.values()];
  const unheard = new ProblemList();
  for (let from = 0; from < paths.length && paths.length <= LIMITS.rules; from += READERS) {
    const batch = paths.slice(from, from + READERS).map((path) => readJsonFile(path, LIMITS.ruleFileBytes, unheard));
    const verdict = (await Promise.all(batch)).map((rule) => rule && dialectOfRule(rule)).find(Boolean);
    if (verdict) return verdict;
  }
  return NO_SIGN;
}

function gather(packs: readonly OpenPack[], options: Options, top: FieldLocation): Candidates {
  const all: Candidates = emptyTables();
  for (const pack of packs) {
    for (const kind of FILE_KINDS) for (const [id, path] of pack.paths[kind]) all[kind].set(id, { pack, path });
  }
  for (const kind of RULE_KINDS) {
    for (const [id, value] of Object.entries(options.rules[kind])) {
      all[kind].set(id, { value, place: within(top, 'rules', kind, id) });
    }
  }
  for (const [id, value] of Object.entries(options.flocks)) {
    all.flocks.set(id, { value: Array.isArray(value) ? { Size: value } : value, place: within(top, 'flocks', id) });
  }
  return all;
}

/** False if there are too many to read. */
function checkCounts(candidates: Candidates, hasPacks: boolean, place: FieldLocation, report: ProblemList): boolean {
  const rules = RULE_KINDS.reduce((sum, kind) => sum + candidates[kind].size, 0);
  const crowded = FILE_KINDS.find((kind) => candidates[kind].size > LIMITS.rules);
  if (rules > LIMITS.rules || crowded) {
    const most = counted(LIMITS.rules, rules > LIMITS.rules || !crowded ? 'rule' : FILE_NOUNS[crowded]);
    report.error(place, 'limit', `there are more than ${most}`, 'Load fewer.');
    return false;
  }
  if (rules === 0 && hasPacks && CREATURE_KINDS.every((kind) => candidates[kind].size === 0)) {
    report.warn(place, 'no-rules', 'no pack holds a spawn rule', 'Put rules under Server/NPC/Spawn.');
  }
  return true;
}

async function readAll(candidates: Candidates[FileKind], report: ProblemList): Promise<Packs['written'][FileKind]> {
  const ids = [...candidates.keys()].toSorted(byCodeUnit);
  const written = new Map<string, Written | undefined>(ids.map((id) => [id, undefined]));
  const queue = candidates.entries();
  const read = async (): Promise<void> => {
    for (const [id, from] of queue) {
      if ('pack' in from) {
        const file = await readJsonFile(from.path, LIMITS.ruleFileBytes, report, from.pack.files);
        written.set(id, file && { ...file, dialect: from.pack.reading.dialect });
      } else written.set(id, from);
    }
  };
  await Promise.all(Array.from({ length: READERS }, read));
  return written;
}
