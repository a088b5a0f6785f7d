import { type JSONDocument, Logger, type Node, NodeIO, type Primitive } from '@gltf-transform/core';
import { LIMITS } from '../../shared/base/limits.ts';
import { messageOf, quote } from '../../shared/base/text.ts';
import { decodeText } from '../content/packs/decode.ts';
import { MeshError, type Model, tooManyTriangles } from './level.ts';
import { readBytes } from './read-bytes.ts';

const Mode = { triangles: 4, strip: 5, fan: 6 };
const COMPRESSION = /draco|meshopt/;
const AGAIN = 'The file may be damaged or cut short. Export it again.';

/** Reads the level's own bytes as given, no images, and other files only within the limit. */
class LevelReader extends NodeIO {
  private readonly path: string;
  private readonly bytes: Uint8Array;

  constructor(path: string, bytes: Uint8Array) {
    super();
    this.path = path;
    this.bytes = bytes;
    this.setLogger(new Logger(Logger.Verbosity.SILENT)).setStrictResources(false);
  }

  protected override readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: 'text'): Promise<string>;
  protected override async readURI(uri: string): Promise<Uint8Array | string> {
    if (uri === this.path) return this.bytes;
    if (/\.(png|jpe?g|webp|avif|ktx2|dds)$/i.test(uri)) return new Uint8Array();
    return readBytes(uri).catch((error: MeshError) => {
      throw new MeshError(error.code, `needs ${uri}, which ${error.message}`, error.fix);
    });
  }
}

export async function readGltf(path: string, bytes: Buffer): Promise<Model> {
  try {
    const isBinary = bytes.toString('latin1', 0, 4) === 'glTF';
    if (isBinary && bytes.readUInt32LE(8) > bytes.length)
      throw new MeshError(
        'bad-mesh',
        `is cut short: it has ${bytes.length} of ${bytes.readUInt32LE(8)} bytes`,
        'Export it again.',
      );
    // A copy of its own, since the reader takes the whole of a view's buffer to be the file.
    const reader = new LevelReader(
      path,
      isBinary ? new Uint8Array(bytes) : new TextEncoder().encode(decodeText(bytes)),
    );
    await reader.init();
    const root = (await reader.readJSON(geometryOf(await reader.readAsJSON(path)))).getRoot();
    const nodes = new Set((root.getDefaultScene() ?? root.listScenes()[0])?.listChildren() ?? root.listNodes());
    for (const node of nodes) for (const child of node.listChildren()) nodes.add(child);
    return modelOf([...nodes]);
  } catch (error) {
    if (error instanceof MeshError) throw error;
    throw new MeshError('bad-mesh', `cannot be read as glTF 2.0: ${messageOf(error).replace(/\.$/, '')}`, AGAIN);
  }
}

/** Extensions for looks do not matter here. */
function geometryOf(document: JSONDocument): JSONDocument {
  const { json } = document;
  const compressed = json.extensionsRequired?.find((name) => COMPRESSION.test(name));
  if (compressed)
    throw new MeshError('bad-mesh', `is compressed with ${quote(compressed)}`, 'Export it without compression.');
  if (json.extensionsUsed?.includes('EXT_mesh_gpu_instancing'))
    throw new MeshError(
      'bad-mesh',
      'places objects with "EXT_mesh_gpu_instancing"',
      'Export it without GPU instances.',
    );
  if (json.accessors?.some(({ count }) => count > LIMITS.meshTriangles * 3)) throw tooManyTriangles();
  return { ...document, json: { ...json, extensionsRequired: [], extensionsUsed: [] } };
}

function countOf(primitive: Primitive): number {
  const count = (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
  const mode = primitive.getMode();
  return mode === Mode.triangles ? Math.floor(count / 3) : mode > Mode.triangles ? Math.max(0, count - 2) : 0;
}

function modelOf(nodes: Node[]): Model {
  const pieces = nodes.flatMap(
    (node) =>
      node
        .getMesh()
        ?.listPrimitives()
        .map((primitive) => ({ node, primitive })) ?? [],
  );
  const total = pieces.reduce((sum, { primitive }) => sum + countOf(primitive), 0);
  if (total > LIMITS.meshTriangles) throw tooManyTriangles();
  const corners = new Float64Array(total * 9);
  let first = 0;
  const runs = pieces.map(({ node, primitive }) => {
    const names = [node.getMesh()!.getName(), primitive.getMaterial()?.getName() ?? ''];
    for (let above: Node | null = node; above && names.length < LIMITS.nesting; above = above.getParentNode())
      names.push(above.getName());
    const run = { first, count: countOf(primitive), names };
    copyTriangles(node, primitive, corners.subarray(first * 9, (first += run.count) * 9));
    return run;
  });
  if (!corners.every(Number.isFinite))
    throw new MeshError('bad-mesh', 'has a corner that is missing, or is not a number', AGAIN);
  return { corners, runs };
}

function copyTriangles(node: Node, primitive: Primitive, into: Float64Array): void {
  const [indices, positions] = [primitive.getIndices(), primitive.getAttribute('POSITION')];
  const [mode, m] = [primitive.getMode(), node.getWorldMatrix()];
  const isMirrored =
    m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]) < 0;
  const point: number[] = [];
  for (let i = 0; i < into.length / 9; i++) {
    const order =
      mode === Mode.triangles
        ? [i * 3, i * 3 + 1, i * 3 + 2]
        : mode === Mode.fan
          ? [0, i + 1, i + 2]
          : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    (isMirrored ? order.reverse() : order).forEach((corner, k) => {
      const [x, y, z] = positions!.getElement(indices ? indices.getScalar(corner) : corner, point);
      for (let axis = 0; axis < 3; axis++)
        into[i * 9 + k * 3 + axis] = m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis];
    });
  }
}
