import { dirname, resolve } from 'node:path';
import { LIMITS } from '../../../shared/base/limits.ts';
import { show } from '../../../shared/base/text.ts';
import { readJsonFile } from '../packs/files.ts';
import { within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import type { Input } from '../schema/inputs.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import { parseOrReport } from '../schema/issues.ts';
import type { WorldOptions } from '../schema/options.ts';
import { tidy } from '../schema/tidy.ts';
import { runSchema, worldFileSchema } from '../schema/world-file.ts';
import type { Origin } from './load.ts';
import { isPath } from './store-address.ts';

export interface WorldFile {
  /** As written, with paths made absolute. `loadContent` checks them, given `origin` to say where each one is. */
  options: WorldOptions;
  origin: Origin;
  ticks: number | undefined;
  bots: number;
  /** By tick, and then in the order written. */
  inputs: { tick: number; input: Input }[];
}

/** Reads a world file, and does not throw: errors are left in `origin`, and what is faulty is left out. */
export async function parseWorldFile(path: string): Promise<WorldFile> {
  const report = new ProblemList();
  const written = await readJsonFile(path, LIMITS.worldFileBytes, report);
  const place = written?.place ?? { source: { file: path }, path: [] };
  let fields: Fields = {};
  if (isFields(written?.value)) {
    const isComment = (key: string): boolean => /^\$(schema|comment)$/i.test(key);
    fields = tidy(worldFileSchema, written.value, place, { report, isComment, nullIsAbsent: false }) as Fields;
  } else if (written) {
    const message = `must be an object, not ${show(written.value)}`;
    report.error(place, 'wrong-type', message, 'Write the options between { and }.');
  }
  if (Object.hasOwn(fields, 'NPCs') || Object.hasOwn(fields, 'SuppressionRadius')) {
    report.error(
      place,
      'wrong-type',
      'is a spawn rule, not a world file',
      'Give the folder of the pack that holds it.',
    );
    fields = {};
  }

  const { ticks, bots, inputs, ...options } = fields;
  const run = parseOrReport(runSchema, { ticks, bots, inputs }, (...keys) => within(place, ...keys), report);
  for (const key of ['assets', 'scripts', 'restore']) {
    if (options[key] !== undefined) options[key] = resolvePaths(options[key], dirname(path));
  }
  if (isFields(options.terrain) && options.terrain.mesh)
    options.terrain.mesh = resolveMesh(options.terrain.mesh, dirname(path));
  // As for names: an accent that an editor stores in the other way must not change the run.
  if (typeof options.seed === 'string') options.seed = options.seed.normalize();
  if (options.store !== undefined) options.store = resolveStore(options.store, dirname(path));
  const timed = (run?.inputs ?? []).map(({ tick, ...input }) => ({ tick: tick as number, input: input as Input }));
  return {
    options,
    origin: { source: place.source, errors: report.errors(), warnings: report.warnings() },
    ticks: run?.ticks,
    bots: run?.bots ?? 0,
    inputs: timed.toSorted((a, b) => a.tick - b.tick),
  };
}

function resolveMesh(mesh: unknown, folder: string): unknown {
  if (!isFields(mesh)) return resolvePaths(mesh, folder);
  return { ...mesh, file: resolvePaths(mesh.file, folder), baked: resolvePaths(mesh.baked, folder) };
}

function resolveStore(store: unknown, folder: string): unknown {
  if (isFields(store)) return { ...store, url: resolveStore(store.url, folder) };
  return typeof store === 'string' && isPath(store) ? resolvePaths(store, folder) : store;
}

/** Backslashes count as slashes, so that a file written on Windows runs anywhere. */
function resolvePaths(paths: unknown, folder: string): unknown {
  if (Array.isArray(paths)) return paths.map((path) => resolvePaths(path, folder));
  return typeof paths === 'string' && paths !== '' ? resolve(folder, paths.replaceAll('\\', '/')) : paths;
}
