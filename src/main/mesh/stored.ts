/** A baked mesh as parts of a snapshot. A file that keeps one is a snapshot of those parts alone. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { messageOf, reasonOf } from '../../shared/base/text.ts';
import type { BakedMesh, BodySize, LayerColumns, TriangleColumns } from '../../shared/navigation/baked-mesh.ts';
import { writeAtomically } from '../files/atomic-file.ts';
import type { Warn } from '../files/replace.ts';
import { decode, encode } from '../files/snapshot-container.ts';
import type { Columns, Part, PartReader } from '../files/snapshot-parts.ts';
import { MeshError } from './level.ts';
import { readBytes } from './read-bytes.ts';

const MAX_FILE_BYTES = 1 << 30;

export function meshParts({ triangles, layers, ...data }: BakedMesh): Part[] {
  const layerParts = layers.map(({ size, columns }) => ({ name: 'meshLayer', data: size, columns }));
  return [{ name: 'mesh', data, columns: triangles }, ...layerParts];
}

export function readMeshParts(read: PartReader): BakedMesh | null {
  const [head] = read<Omit<BakedMesh, 'triangles' | 'layers'>>('mesh');
  if (!head) return null;
  const layers = [...read<BodySize>('meshLayer')].map(({ data, columns }) => ({
    size: data,
    columns: columns as LayerColumns,
  }));
  return { ...head.data, triangles: head.columns as TriangleColumns, layers };
}

export function digestOf(data: unknown, tables: Columns[]): string {
  const hash = createHash('sha256').update(JSON.stringify(data));
  for (const column of tables.flatMap((table) => Object.values(table))) hash.update(`${column.length}:`).update(column);
  return hash.digest('hex');
}

/** Null if there is no such file. Any other file is refused, and so is never written over. */
export async function readBakedFile(path: string): Promise<BakedMesh | null> {
  if (!existsSync(path)) return null;
  const fix = 'If nothing else needs that file, delete it, and it is baked again. Otherwise give another path.';
  try {
    const read = decode(await readBytes(path, MAX_FILE_BYTES));
    const baked = [...read('head')].length === 0 && readMeshParts(read);
    if (baked) return baked;
    throw new Error('is a snapshot of a world, not a baked mesh');
  } catch (error) {
    throw new MeshError(
      'bad-mesh',
      `${path} ${messageOf(error).replace('a Teeming snapshot', 'a baked mesh')}`,
      fix,
    ).at('baked');
  }
}

export async function writeBakedFile(path: string, baked: BakedMesh, warn: Warn): Promise<void> {
  await writeAtomically(path, await encode(meshParts(baked)), warn).catch((error: unknown) => {
    throw new MeshError(
      'unwritable',
      `${path} cannot be written: ${reasonOf(error)}`,
      'Give a path in a folder that may be written to.',
    ).at('baked');
  });
}
