import earcut from 'earcut';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { LIMITS } from '../../shared/base/limits.ts';
import { decodeText } from '../content/packs/decode.ts';
import { MeshError, type Model, normalOf, tooManyTriangles } from './level.ts';

/** The reader prints a warning for each line that it does not know, and takes an object with a line in it for lines. */
const UNUSED = /^(?! *(?:v|f|o|g|usemtl) ).*|#.*/gm;
const NUMBER = String.raw` +[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![^\s])`;
/** The reader takes "1,5" for 1, and passes over a face that is cut short. */
const BAD_LINE = new RegExp(String.raw`^ *(?:v(?!(?:${NUMBER}){3})|f(?!(?: +-?[1-9]\d*(?:/\S*)?){3,} *$)) `, 'm');

export function readObj(bytes: Uint8Array): Model {
  const written = decodeText(bytes).replace(/\r\n?/g, '\n').replaceAll('\t', ' ');
  if (written.includes('\0')) throw new MeshError('bad-mesh', 'is not an OBJ file: it is not text', 'Export it again.');
  // Each line keeps its number.
  const text = written.replace(/^(?:.*\\\n)+.*/gm, joinLines).replace(UNUSED, '');
  if ((text.match(/^ *f /gm)?.length ?? 0) > LIMITS.meshTriangles) throw tooManyTriangles();
  const bad = BAD_LINE.exec(text);
  if (bad) {
    const isFace = bad[0].includes('f');
    const message = isFace ? 'a face needs three or more corners, counted from 1' : 'a corner needs three numbers';
    const error = new MeshError('bad-mesh', message, 'The file may be damaged or cut short. Export it again.');
    throw Object.assign(error, { line: text.slice(0, bad.index).split('\n').length });
  }
  const meshes = new OBJLoader().parse(text).children.filter((child) => child.isMesh);
  const corners = new Float64Array(
    meshes.reduce((sum, { geometry }) => sum + geometry.attributes.position.array.length, 0),
  );
  const runs: Model['runs'] = [];
  let first = 0;
  for (const { name, geometry, material } of meshes) {
    const { array } = geometry.attributes.position;
    const materials = [material].flat();
    const groups =
      geometry.groups.length > 0 ? geometry.groups : [{ start: 0, count: array.length / 3, materialIndex: 0 }];
    for (const { start, count, materialIndex } of groups)
      runs.push({ first: first + start / 3, count: count / 3, names: [name, materials[materialIndex].name] });
    corners.set(array, first * 9);
    first += array.length / 9;
  }
  if (!corners.every(Number.isFinite))
    throw new MeshError(
      'bad-mesh',
      'has a face with a corner that the file does not list',
      'The file may be damaged. Export it again.',
    );
  for (const run of runs) mendFans(corners, run.first, run.first + run.count);
  return { corners, runs };
}

const joinLines = (lines: string): string => lines.replaceAll('\\\n', ' ') + '\n'.repeat(lines.split('\n').length - 1);

/** The reader cuts every face into a fan. That of a concave face folds over itself, and is cut again here. */
function mendFans(corners: Float64Array, from: number, to: number): void {
  const isSame = (a: number, b: number): boolean =>
    corners[a] === corners[b] && corners[a + 1] === corners[b + 1] && corners[a + 2] === corners[b + 2];
  for (let first = from, end = from + 1; first < to; first = end++) {
    while (end < to && isSame(end * 9, first * 9) && isSame(end * 9 + 3, end * 9 - 3)) end++;
    if (end - first < 2) continue;
    const normals = Array.from({ length: end - first }, (_, i) => normalOf(corners, (first + i) * 9));
    const whole = normals.reduce((sum, normal) => [sum[0] + normal[0], sum[1] + normal[1], sum[2] + normal[2]]);
    const dot = (a: number[], b = whole): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    const isFlat = normals.every((normal) => dot(normal) * dot(normal) >= 0.98 * dot(whole) * dot(normal, normal));
    if (!isFlat || normals.every((normal) => dot(normal) >= 0)) continue;
    const starts = [first * 9, first * 9 + 3, ...normals.map((_, i) => (first + i) * 9 + 6)];
    const outline = starts.map((at) => [...corners.subarray(at, at + 3)]);
    const facing = whole.map(Math.abs).indexOf(Math.max(...whole.map(Math.abs)));
    const cut = earcut(outline.flatMap((corner) => corner.filter((_, axis) => axis !== facing)));
    // Corners in a line give fewer triangles. Those left over shrink to a point.
    for (let i = 0; i < end - first; i++) {
      const triangle = [0, 1, 2].map((k) => outline[cut[i * 3 + k] ?? 0]);
      corners.set((dot(normalOf(triangle.flat(), 0)) < 0 ? triangle.reverse() : triangle).flat(), (first + i) * 9);
    }
  }
}
