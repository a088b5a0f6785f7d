import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { summaryOf, teeming, worldFile } from '../main/tools/cli/support.ts';
import { yard } from '../support/mesh.ts';

const KEEP = fileURLToPath(new URL('../../examples/keep/world.json', import.meta.url));

test('the keep is populated, and its bots find fights there', async () => {
  const summary = await summaryOf(KEEP, '--threads', '0');
  expect(summary.spawned).toBeGreaterThan(12);
  expect(summary.killed).toBeGreaterThan(3);
});

test('the baker and the readers are loaded only for a mesh', () => {
  const hook = `import { writeSync } from 'node:fs';
    export const resolve = (name, context, next) => (writeSync(1, name + ' '), next(name, context));`;
  const loadedFor = (terrain) => {
    const program = `
      (await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
      const world = await (await import('teeming')).createWorld({ threads: 0, terrain: ${JSON.stringify(terrain)} });
      await world.close();`;
    const names = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
      cwd: dirname(KEEP),
      encoding: 'utf8',
    });
    return [...new Set(names.match(/@recast-navigation|@gltf-transform|three\/addons/g))];
  };
  expect(loadedFor({ rows: ['..'] })).toEqual([]);
  expect(loadedFor({ mesh: yard().mesh })).toEqual(['@recast-navigation']);
});

test('check bakes a level, shows that it does, and names what is wrong with it', async () => {
  const world = (scale) => worldFile({ terrain: { mesh: { file: 'yard.obj', scale } } }, { 'yard.obj': yard().obj() });
  const sound = await teeming('check', world(1));
  expect(sound).toMatchObject({ status: 0, stderr: expect.stringContaining('Baking the mesh: 100%') });
  const small = await teeming('check', world(0.01));
  expect(small).toMatchObject({ status: 1, stdout: expect.stringMatching(/yard\.obj[^]*scale/) });
});
