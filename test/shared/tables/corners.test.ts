import { expect, test } from 'vitest';
import { cornerX, cornerZ, packCorner } from '../../../src/shared/tables/creatures/corners.ts';

test.each([
  [3, -4],
  [-16_000, 16_000],
  [0, 1 / 64],
  [-254.75, 254.5],
  [0.25, -7],
])('a corner %d, %d away is kept exactly', (x, z) => {
  const corner = packCorner({ x, z }) | 0;
  expect([cornerX(corner), cornerZ(corner)]).toEqual([x, z]);
});
