/** Gathers what packs and inline options define, by kind and id, with later ones overriding earlier. */
import { opendir } from 'node:fs/promises';
import { LIMITS } from '../../../shared/base/limits.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import { counted, quote } from '../../../shared/base/text.ts';
import { type FieldLocation, wholeFile, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { ASSET_KINDS, type AssetKind, NOUNS, perKind, RULE_KINDS } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import { readJsonFile, reportUnreadable } from './files.ts';
import { findJsonFiles, JSON_ENDING } from './folders.ts';
import type { Written } from './json.ts';
import { emptyPackFix, findLayout, type Layout } from './layout.ts';

/** Far below any system's limit on open files. */
const READERS = 16;

export interface Packs {
  /** Sorted by id. A file that could not be parsed is here as undefined, so that its id is still known. */
  written: Record<AssetKind, Map<string, Written | undefined>>;
  layouts: Layout[];
  /** False if a whole pack was refused, so that any id might have been in it. */
  complete: boolean;
}

/** A file's path, or an inline value. */
type Candidates = Record<AssetKind, Map<string, string | Written>>;

export async function readPacks(options: Options, top: FieldLocation, report: ProblemList): Promise<Packs> {
  const candidates: Candidates = perKind(() => new Map());
  const roots = [options.assets].flat();
  const layouts: Layout[] = [];
  for (const [index, root] of roots.entries()) {
    const place = typeof options.assets === 'string' ? within(top, 'assets') : within(top, 'assets', index);
    const layout = await addPack(root, place, candidates, report);
    if (layout) layouts.push(layout);
  }
  addInline(options, top, candidates);

  const written: Packs['written'] = perKind(() => new Map());
  const rules = RULE_KINDS.reduce((sum, kind) => sum + candidates[kind].size, 0);
  const crowded = ASSET_KINDS.find((kind) => candidates[kind].size > LIMITS.rules);
  const place = within(top, roots.length > 0 ? 'assets' : 'rules');
  if (rules > LIMITS.rules || crowded) {
    const most = counted(LIMITS.rules, rules > LIMITS.rules || !crowded ? 'rule' : NOUNS[crowded]);
    report.error(place, 'limit', `there are more than ${most}`, 'Load fewer.');
    return { written, layouts, complete: false };
  }
  if (rules === 0 && layouts.length > 0) {
    report.warn(place, 'no-rules', 'no pack holds a spawn rule', 'Put rules under Server/NPC/Spawn.');
  }
  for (const kind of ASSET_KINDS) written[kind] = await readAll(candidates[kind], report);
  return { written, layouts, complete: layouts.length === roots.length };
}

async function addPack(
  root: string,
  place: FieldLocation,
  into: Candidates,
  report: ProblemList,
): Promise<Layout | undefined> {
  try {
    await (await opendir(root)).close();
  } catch (error) {
    reportUnreadable(root, error, report, place);
    return undefined;
  }
  const layout = await findLayout(root, report);
  let found = 0;
  for (const kind of ASSET_KINDS) {
    const own = new Map<string, string>();
    for (const { name, path } of await findJsonFiles(layout.folders[kind], report)) {
      // macOS may list an accented name in a form that nobody types.
      const id = name.replace(JSON_ENDING, '').normalize();
      const first = own.get(id);
      if (first === undefined) own.set(id, path);
      else {
        const message = `the ${NOUNS[kind]} ${quote(id)} is also defined by ${first}`;
        report.error(wholeFile(path), 'duplicate-id', message, 'Rename or remove one of the two files.');
      }
    }
    for (const [id, path] of own) into[kind].set(id, path);
    found += own.size;
  }
  if (found > 0) return layout;
  report.error(wholeFile(root), 'no-rules', 'holds no spawn rules', await emptyPackFix(root, report));
  return undefined;
}

function addInline(options: Options, top: FieldLocation, into: Candidates): void {
  for (const kind of RULE_KINDS) {
    for (const [id, value] of Object.entries(options.rules[kind])) {
      into[kind].set(id, { value, place: within(top, 'rules', kind, id) });
    }
  }
  for (const [id, value] of Object.entries(options.flocks)) {
    into.flocks.set(id, { value: Array.isArray(value) ? { Size: value } : value, place: within(top, 'flocks', id) });
  }
}

async function readAll(candidates: Candidates[AssetKind], report: ProblemList): Promise<Packs['written'][AssetKind]> {
  const ids = [...candidates.keys()].toSorted(byCodeUnit);
  const written = new Map<string, Written | undefined>(ids.map((id) => [id, undefined]));
  const queue = candidates.entries();
  const read = async (): Promise<void> => {
    for (const [id, from] of queue) {
      written.set(id, typeof from === 'string' ? await readJsonFile(from, LIMITS.ruleFileBytes, report) : from);
    }
  };
  await Promise.all(Array.from({ length: READERS }, read));
  return written;
}
