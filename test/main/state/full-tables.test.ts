import { expect, test, vi } from 'vitest';
import type { Input } from '../../../src/index.ts';
import { Memory } from '../../../src/shared/base/memory.ts';
import { stage } from '../../support/world.ts';

test.each<[string, Input]>([
  ['a chunk', { type: 'loadChunk', chunk: { at: [9, 9], palette: [{}], columns: new Uint16Array(1024) } }],
  ['a patch', { type: 'patch', min: [0, 0], max: [4, 4], floor: 60 }],
  ['a patrol', { type: 'place', spawnPoint: { name: 'p', template: 'Wolf', at: [0, 64, 0], waypoints: [[4, 64, 0]] } }],
])('%s that a table of shared memory has no room for is refused, and the world goes on', async (_, input) => {
  const { step } = await stage({ templates: { Wolf: { script: 'patrol' } } });
  // The real bound is 4 GB.
  const full = vi.spyOn(Memory.prototype, 'maxRowsOf').mockReturnValue(1);
  expect(await step(input)).toMatchObject([{ type: 'refused', reason: 'limit' }]);
  full.mockRestore();
  expect((await step(input)).map(({ type }) => type)).not.toContain('refused');
});
