/** From the `mesh` option to a baked mesh: one that is at hand already, or else a new bake. */
import { isDeepStrictEqual } from 'node:util';
import type { BakedMesh, BodySize, IndexedMesh } from '../../shared/navigation/baked-mesh.ts';
import { indexMesh } from '../../shared/navigation/mesh/share.ts';
import type { Examined, LoadedContent } from '../content/load/load.ts';
import { loggerOf } from '../content/load/logger.ts';
import { type FieldLocation, wholeFile, within } from '../content/problems/location.ts';
import { problemAt } from '../content/problems/problem-list.ts';
import { ContentError, type Problem } from '../content/problems/problem.ts';
import { type MeshOptions, meshOptionsOf } from '../content/schema/mesh.ts';
import type { Options } from '../content/schema/options.ts';
import { type Level, MeshError } from './level.ts';
import { checkLinks, hangDoors } from './links.ts';
import { readModel } from './model.ts';
import { assignParts } from './parts.ts';
import { doubtFloor, doubtSize } from './scale.ts';
import { isStillEnough, type SavedGround, sizesAfter, sizesOf } from './sizes.ts';
import { digestOf, readBakedFile, writeBakedFile } from './stored.ts';

/** Raise it when the same level should be baked again, into something better. */
const BAKE_VERSION = 1;

/** Worlds on one level share one copy of it, for as long as any of them lasts. */
const inUse = new Map<string, WeakRef<Promise<IndexedMesh>>>();
const keepers = new WeakMap<BakedMesh, Promise<IndexedMesh>[]>();

async function once(key: string, make: () => Promise<IndexedMesh>): Promise<IndexedMesh> {
  for (const [other, held] of inUse) if (!held.deref()) inUse.delete(other);
  const known = inUse.get(key)?.deref();
  if (known) return known;
  const making = make();
  inUse.set(key, new WeakRef(making));
  try {
    const mesh = await making;
    keepers.set(mesh.baked, [...(keepers.get(mesh.baked) ?? []), making]);
    return mesh;
  } catch (error) {
    inUse.delete(key);
    throw error;
  }
}

export const useBaked = (baked: BakedMesh): Promise<IndexedMesh> => once(baked.digest, async () => indexMesh(baked));

/** `saved` is a snapshot's, which is used if it was baked from the same level. Throws a `ContentError`. */
export async function loadMesh(
  { options, meshPlace }: LoadedContent,
  saved: SavedGround | null = null,
): Promise<{ mesh: IndexedMesh; warnings: Problem[] }> {
  const given = meshOptionsOf(options.terrain!.mesh!);
  const warnings: Problem[] = [];
  const problemOf = (error: MeshError): Problem =>
    problemAt(placeOf(error, given, meshPlace!), error.code, error.message, error.fix);
  try {
    return { mesh: await findOrBake(options, given, saved, (doubt) => warnings.push(problemOf(doubt))), warnings };
  } catch (error) {
    throw error instanceof MeshError ? new ContentError([problemOf(error)], warnings) : error;
  }
}

/** Adds the problems that only a bake finds. */
export async function examineMesh(content: Examined): Promise<void> {
  if (!content.options.terrain?.mesh) return;
  const found = await loadMesh(content).catch((error: unknown) => {
    if (error instanceof ContentError) return error;
    throw error;
  });
  content.warnings.push(...found.warnings);
  if (found instanceof ContentError) content.errors.push(...found.errors);
}

function placeOf({ path, line }: MeshError, { file }: MeshOptions, option: FieldLocation): FieldLocation {
  if (path || file === undefined) return within(option, ...(path ?? []));
  return line === null ? wholeFile(file) : { source: { file, locate: () => ({ line, column: 1 }) }, path: [] };
}

async function findOrBake(
  options: Options,
  given: MeshOptions,
  saved: SavedGround | null,
  warn: (doubt: MeshError) => void,
): Promise<IndexedMesh> {
  const kept = given.baked === undefined ? null : await readBakedFile(given.baked);
  if (given.file === undefined && !given.positions) {
    if (kept) return useBaked(kept);
    throw new MeshError('unreadable', `${given.baked} does not exist`, 'Give the level too, as file, to bake it.').at(
      'baked',
    );
  }
  const model = await readModel(given);
  const oddSize = given.scale ? null : doubtSize(model.corners);
  const { parts, owner } = assignParts(model, options.terrain!, given.parts, warn);
  const { links, triangles } = hangDoors(given.links, { corners: model.corners, owner });
  const { cellSize, maxSlope } = given;
  const digestFor = (sizes: BodySize[]): string =>
    digestOf([BAKE_VERSION, { parts, links, sizes, cellSize, maxSlope }], [triangles]);
  const ownSizes = sizesOf(options, given);
  let sizes = ownSizes;
  if (saved) {
    sizes = saved.baked.layers.map(({ size }) => size);
    const isKept = isStillEnough(saved, options, given) && digestFor(sizes) === saved.baked.sourceDigest;
    if (!isKept) sizes = sizesAfter(saved, options, given);
  }
  const sourceDigest = digestFor(sizes);
  const atHand = [saved?.baked, kept].find((baked) => baked?.sourceDigest === sourceDigest);
  const mesh = await (atHand
    ? useBaked(atHand)
    : once(sourceDigest, () => bake({ parts, links, sizes, cellSize, maxSlope, triangles }, sourceDigest, given)));
  const doubt = doubtFloor(model.corners, mesh.baked.layers[0].columns) ?? oddSize;
  if (doubt) warn(doubt);
  checkLinks(mesh.baked);
  // The file is for what the options alone give.
  if (given.baked !== undefined && isDeepStrictEqual(sizes, ownSizes) && kept?.sourceDigest !== sourceDigest)
    await writeBakedFile(given.baked, mesh.baked, loggerOf(options).warnOfFile);
  return mesh;
}

async function bake(level: Level, sourceDigest: string, { onProgress }: MeshOptions): Promise<IndexedMesh> {
  const { bakeLayers } = await import('./bake.ts');
  const layers = await bakeLayers(level, onProgress);
  const digest = digestOf(
    sourceDigest,
    layers.map(({ columns }) => columns),
  );
  return useBaked({ sourceDigest, digest, parts: level.parts, links: level.links, triangles: level.triangles, layers });
}
