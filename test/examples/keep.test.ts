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

test('check bakes a level, shows that it does, and names what is wrong with it', async () => {
  const world = (scale) => worldFile({ terrain: { mesh: { file: 'yard.obj', scale } } }, { 'yard.obj': yard().obj() });
  const sound = await teeming('check', world(1));
  expect(sound).toMatchObject({ status: 0, stderr: expect.stringContaining('Baking the mesh: 100%') });
  const small = await teeming('check', world(0.01));
  expect(small).toMatchObject({ status: 1, stdout: expect.stringMatching(/yard\.obj[^]*scale/) });
});
