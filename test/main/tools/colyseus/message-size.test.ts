import { expect, test } from 'vitest';
import { sizeOf, sizeOfUpdate } from '../../../../src/main/tools/colyseus/message-size.ts';

const ada = { key: 'ada', at: [0.5, 64, 300], level: 1, alive: true };

test.each([
  { tick: 5, feed: new Uint8Array(50) },
  { tick: 200, receipt: 1e9 },
  { tick: 1000, players: [ada, { ...ada, key: 'a longer key' }] },
  { tick: 1e6, feed: new Uint8Array(9), players: [ada], receipt: 1e9 },
  { tick: 1e6, playersLeft: ['ada'] },
])('an update is added up to the length that Colyseus encodes it to: %#', (update) => {
  expect(sizeOfUpdate(update)).toBe(sizeOf('update', update, false));
});
