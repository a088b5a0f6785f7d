import { request } from 'node:http';
import { Client } from '@colyseus/sdk';
import { expect, test } from 'vitest';
import { connect } from './client.ts';
import { AT, caughtUp, FIELD, openZones, url } from './support.ts';

const JOIN_URL = `${url.replace('ws:', 'http:')}/matchmake/joinOrCreate/east`;
const FOR_TWO = { zones: { east: { world: FIELD, entrance: AT, maxClients: 2 } } };

test('a client can neither make a second room for a zone, nor enter one that is full', async () => {
  const { join, rooms, errors } = await openZones({}, FOR_TWO);
  const ada = await join('ada');
  const { east } = rooms;
  const client = new Client(url);
  client.http.authToken = 'bo';
  await expect(client.create('east')).rejects.toMatchObject({ code: 503, message: expect.stringContaining('is open') });
  await join('bo');
  await expect(connect(url, 'east', 'cy')).rejects.toMatchObject({ code: 4303, message: 'The zone east is full' });
  expect((await join('bo')).self.key).toBe('bo');
  await caughtUp(east, ada);
  expect([rooms.east === east, ada.farewell, errors]).toEqual([true, null, []]);
});

test('a player who reserves seats and never connects keeps nobody out', async () => {
  const { join, rooms } = await openZones({}, FOR_TWO);
  await join('ada');
  const { seatReservationTimeout } = rooms.east;
  rooms.east.seatReservationTimeout = 2;
  const headers = { authorization: 'Bearer hog', 'content-type': 'application/json' };
  for (let i = 0; i < 10; i++) expect((await fetch(JOIN_URL, { method: 'POST', headers, body: '{}' })).ok).toBe(true);
  rooms.east.seatReservationTimeout = seatReservationTimeout;
  expect((await join('bo')).self.key).toBe('bo');
});

test('what authenticate throws goes to onError, and not to the client', async () => {
  const authenticate = (token) => (token === 'odd' ? { id: 1 } : Promise.reject(new Error('password=hunter2')));
  const { join, errors } = await openZones({}, { authenticate });
  await expect(join('ada')).rejects.toMatchObject({ code: 503, message: 'The server cannot check who the player is' });
  await expect(join('odd')).rejects.toMatchObject({ code: 525 });
  expect(errors).toEqual(['password=hunter2', expect.stringContaining("must give a player's key")]);
});

test.each([
  ['its length', { 'content-length': 100_000_000 }],
  ['no length', {}],
])(
  'a huge join request with %s is refused before it has been sent, and one cut short does no harm',
  async (_, length) => {
    const { join } = await openZones();
    const post = () =>
      request(JOIN_URL, { method: 'POST', headers: { 'content-type': 'application/json', ...length } });
    const huge = post().on('error', () => {});
    huge.write(`{"padding":"${'x'.repeat(70_000)}`);
    expect((await new Promise((resolve) => huge.on('response', resolve))).statusCode).toBe(413);
    huge.destroy();
    const cut = post().on('error', () => {});
    await new Promise((resolve) => cut.write('{"padding":', resolve));
    await join('bo');
    cut.destroy();
    expect((await join('ada', 'east', { padding: 'x'.repeat(20_000) })).self.key).toBe('ada');
  },
);
