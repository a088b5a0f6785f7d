import { LIMITS } from '../../shared/base/limits.ts';
import { counted } from '../../shared/base/text.ts';
import { wordCode } from '../content/packs/files.ts';
import { DISK } from '../content/packs/pack-files.ts';
import { MeshError } from './level.ts';

export async function readBytes(path: string, mostBytes: number = LIMITS.meshFileBytes): Promise<Buffer> {
  try {
    const size = await DISK.size(path);
    if (size === null) throw new MeshError('unreadable', 'is not an ordinary file', 'Give the path of a file.');
    if (size === 0) throw new MeshError('bad-mesh', 'is empty', 'Export it again.');
    if (size <= mostBytes) return await DISK.read(path);
    const message = `has ${counted(size, 'byte')}, and the limit is ${mostBytes >> 20} MiB`;
    throw new MeshError('limit', message, "Give the level's collision mesh, without textures.");
  } catch (error) {
    if (error instanceof MeshError) throw error;
    const { kind, message, fix } = wordCode((error as NodeJS.ErrnoException).code ?? String(error));
    throw new MeshError(kind, message, fix);
  }
}
