import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { describe, expect, test } from 'vitest';
import { type ContentError, createWorld } from '../../../src/index.ts';
import { Solids, twoRooms, yard } from '../../support/mesh.ts';
import { stage } from '../../support/world.ts';
import { tempFolder } from '../persistence/store/support.ts';

function written(name: string, content: string | Uint8Array) {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** The level as one node, inside another that has these settings. */
async function gltf(name: string, level: Solids, { scale = [1, 1, 1], translation = [0, 0, 0] } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', new Float32Array(level.positions)))
    .setIndices(accessor('SCALAR', new Uint16Array(level.indices)));
  const node = document.createNode('Rooms').setMesh(document.createMesh().addPrimitive(primitive));
  document
    .createScene()
    .addChild(document.createNode('Level').setScale(scale).setTranslation(translation).addChild(node));
  const path = join(tempFolder(), name);
  await new NodeIO().write(path, document);
  return path;
}

const hashOn = async (mesh, options = {}) => (await stage({ terrain: { mesh }, ...options })).world.hash();

async function errorOf(mesh, terrain = {}) {
  const error: ContentError = await createWorld({ threads: 0, terrain: { mesh, ...terrain } }).then(
    (world) => world.close().then(() => expect.unreachable('The world opened')),
    (thrown) => thrown,
  );
  expect(error.errors).toHaveLength(1);
  return error.errors[0];
}

describe('a level in a file', () => {
  const obj = twoRooms().obj();

  test('is the same level as OBJ, glTF, GLB or lists', async () => {
    const expected = await hashOn(twoRooms().mesh);
    expect(await hashOn(written('rooms.obj', obj))).toBe(expected);
    expect(await hashOn(await gltf('rooms.gltf', twoRooms()))).toBe(expected);
    expect(await hashOn(await gltf('rooms.glb', twoRooms()))).toBe(expected);
    expect(await hashOn(twoRooms(3).mesh)).not.toBe(expected);
  });

  test.each([
    ['a byte order mark and CRLF', `\ufeff${obj.replaceAll('\n', '\r\n')}`],
    ['old Mac line ends', obj.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\ufeff${obj}`, 'utf16le')],
    [
      'tabs, comments and lines that it has no use for',
      `mtllib none.mtl\ng\nl 1 2\n${obj.replaceAll(' ', '\t').replaceAll('\n', ' # x\n')}`,
    ],
    [
      'texture and normal numbers',
      `vt 0 0\nvn 0 1 0\n${obj.replace(/^f (\d+) (\d+) (\d+)/gm, 'f $1/1/1 $2/1/1 $3/1/1')}`,
    ],
    [
      'corners counted from the end',
      obj.replace(/^f .*/gm, (line) => line.replace(/\d+/g, (n) => String(Number(n) - 33))),
    ],
    ['continued lines', obj.replace(/^(f \d+) /gm, '$1 \\\n')],
  ])('may have %s', async (_, text) => {
    expect(await hashOn(written('ROOMS.OBJ', text))).toBe(await hashOn(twoRooms().mesh));
  });

  test('may have a concave face', async () => {
    const corners = ['20 0 6', '20 0 0', '0 0 0', '0 0 20', '6 0 20', '6 0 6'];
    const { world } = await stage({
      terrain: { mesh: written('bend.obj', `v ${corners.join('\nv ')}\nf 1 2 3 4 5 6\n`) },
    });
    expect((await world.findPath([18, 0, 3], [3, 0, 18])).length).toBeCloseTo(25.5, 0);
    expect(await world.findPath([18, 0, 3], [9, 0, 9])).toBeNull();
  });

  test('is placed by its nodes, mirrored ones included, whose names pick parts', async () => {
    const file = await gltf('rooms.glb', twoRooms(), { scale: [-2, 1, 1], translation: [0, 7, 0] });
    const { world } = await stage({ terrain: { mesh: { file, parts: [{ name: 'Lev*', environment: 'Crypt' }] } } });
    expect((await world.findPath([-2, 7, 10], [-38, 7, 10])).points).toEqual([
      [-2, 7, 10],
      [-38, 7, 10],
    ]);
    expect(world.warnings).toEqual([]);
  });

  test.each([
    ['empty.obj', '', 'is empty', null],
    ['comments.obj', '# nothing\n', 'has no triangles', null],
    ['points.obj', 'v 0 0 0\nv 1 0 0\n', 'has no triangles', null],
    ['commas.obj', 'v 0 0 0\nv 1,5 0 0\n', 'a corner needs three numbers', 2],
    ['cut.obj', `${obj}f 1 2`, 'a face needs three or more corners', 81],
    ['beyond.obj', `${obj}f 1 2 999\n`, 'a corner that the file does not list', null],
    ['binary.obj', new Uint8Array([1, 0, 2, 0, 255]), 'it is not text', null],
    ['level.fbx', 'x', 'is not named .obj, .gltf or .glb', null],
    ['broken.gltf', '{ "asset": ', 'cannot be read as glTF', null],
    ['bare.gltf', '{ "asset": { "version": "2.0" } }', 'has no triangles', null],
    [
      'draco.gltf',
      '{ "asset": { "version": "2.0" }, "extensionsRequired": ["KHR_draco_mesh_compression"] }',
      'is compressed',
      null,
    ],
    [
      'lone.gltf',
      '{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "lone.bin" }] }',
      'lone.bin, which does not exist',
      null,
    ],
    ['vast.gltf', '{ "asset": { "version": "2.0" }, "accessors": [{ "count": 1e10 }] }', 'more than the limit', null],
  ])('%s is refused by name', async (name, content, words, line) => {
    const file = written(name, content);
    expect(await errorOf(file)).toMatchObject({ file, line, message: expect.stringContaining(words) });
  });

  test('that is cut short, missing or too large is refused', async () => {
    const glb = await gltf('rooms.glb', twoRooms());
    truncateSync(glb, statSync(glb).size - 100);
    expect((await errorOf(glb)).message).toContain('is cut short');
    const bin = (await gltf('rooms.gltf', twoRooms())).replace('.gltf', '.bin');
    truncateSync(bin, 200);
    expect((await errorOf(bin.replace('.bin', '.gltf'))).fix).toContain('damaged or cut short');
    expect((await errorOf(`${glb}.obj`)).message).toBe('does not exist');
    const large = written('large.obj', '');
    truncateSync(large, 300 << 20);
    expect((await errorOf(large)).message).toContain('the limit is 256 MiB');
  });
});

describe('a level that cannot be used is named as such:', () => {
  const { positions, indices } = yard();
  const square = { positions: [0, 0, 0, 0, 0, 30, 30, 0, 30, 30, 0, 0], indices: [0, 1, 2, 0, 2, 3] };

  test.each([
    ['too small', { positions, indices, scale: 0.01 }, 'mesh-scale', 'scale'],
    ['too large', { positions, indices, scale: 100 }, 'mesh-scale', 'centimetres'],
    ['in centimetres', { positions: positions.map((value) => value * 50), indices }, 'mesh-scale', 'set scale to 0.01'],
    ['inside out', { ...square, indices: square.indices.toReversed() }, 'mesh-unwalkable', 'face down'],
    ['with z up', { ...square, positions: [0, 0, 0, 30, 0, 0, 30, 30, 0, 0, 30, 0] }, 'mesh-unwalkable', 'z up'],
    ['too steep', { ...square, positions: [0, 0, 0, 0, 0, 30, 10, 20, 30, 10, 20, 0] }, 'mesh-unwalkable', 'maxSlope'],
  ])('%s', async (_, mesh, code, words) => {
    expect(await errorOf(mesh)).toMatchObject({ field: 'terrain.mesh', code, fix: expect.stringContaining(words) });
  });

  test.each([
    [{ ...square, indices: [0, 1, 4] }, 'terrain.mesh.indices[2]'],
    [{ ...square, indices: [0, 1] }, 'terrain.mesh.indices'],
    [{ ...square, positions: square.positions.with(4, NaN) }, 'terrain.mesh.positions[4]'],
    [{ positions }, 'terrain.mesh.indices'],
    [{ ...square, links: [{ from: [5, 0, 5], to: [5, 9, 9] }] }, 'terrain.mesh.links[0]'],
  ])('bad lists, case %#', async (mesh, field) => {
    expect((await errorOf(mesh)).field).toBe(field);
  });

  test('one that also has blocks', async () => {
    expect(await errorOf(square, { floor: 3 })).toMatchObject({
      field: 'terrain.floor',
      message: 'cannot be given with mesh',
    });
  });

  test('a part that picks nothing earns a warning', async () => {
    const file = written('rooms.obj', `o Crypt\n${twoRooms().obj()}`);
    const { world } = await stage({ terrain: { mesh: { file, parts: [{ name: 'Crpyt', block: 'Bone' }] } } });
    expect(world.warnings).toMatchObject([{ field: 'terrain.mesh.parts[0]', fix: expect.stringContaining('Crypt') }]);
  });
});

test('a save does not replace the level', async () => {
  const file = written('rooms.obj', twoRooms().obj());
  const { world } = await stage({ terrain: { mesh: file } });
  await expect(world.save(file)).rejects.toThrow('the level');
  expect(readFileSync(file, 'utf8')).toBe(twoRooms().obj());
});

describe('the baked file', () => {
  test('is written once, stands in for the level, and is renewed when the level changes', async () => {
    const baked = join(tempFolder(), 'level.navmesh');
    const shares = [];
    const hash = await hashOn({ ...twoRooms(2.125).mesh, baked, onProgress: (share) => shares.push(share) });
    expect([shares[0], shares.at(-1), shares.length > 2]).toEqual([0, 1, true]);
    const { ino } = statSync(baked);
    expect(await hashOn({ ...twoRooms(2.125).mesh, baked })).toBe(hash);
    expect(await hashOn({ baked })).toBe(hash);
    expect(statSync(baked).ino).toBe(ino);
    const changed = await hashOn({ ...twoRooms(3).mesh, baked });
    expect(await hashOn({ baked })).toBe(changed);
  });

  test('never takes the place of another file, and is checked for damage', async () => {
    const other = written('notes.txt', 'Buy more torches.');
    expect(await errorOf({ ...twoRooms().mesh, baked: other })).toMatchObject({
      field: 'terrain.mesh.baked',
      message: expect.stringContaining('is not a baked mesh'),
    });
    expect(readFileSync(other, 'utf8')).toBe('Buy more torches.');
    const baked = join(tempFolder(), 'level.navmesh');
    await hashOn({ ...twoRooms().mesh, baked });
    const bytes = readFileSync(baked);
    bytes[200] ^= 1;
    expect((await errorOf({ baked: written('level.navmesh', bytes) })).message).toContain('is damaged');
  });
});
