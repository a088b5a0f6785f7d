/** One Colyseus server in this process, since its matchmaker is global. Each test defines its own zones on it. */
import { join } from 'node:path';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { afterAll, onTestFinished } from 'vitest';
import { defineZones } from '../../../../dist/colyseus.js';
import { freePort } from '../../../support/servers.ts';
import { tempFolder } from '../../persistence/store/support.ts';
import { connect } from './client.ts';

const silent = () => {};
export const server = new Server({
  transport: new WebSocketTransport({ pingInterval: 0 }),
  greet: false,
  gracefullyShutdown: false,
  logger: { debug: silent, info: silent, warn: silent, error: silent },
});
// Or it may close an idle connection just as a client uses it again.
server.transport.server.keepAliveTimeout = 0;
const port = await freePort();
export const url = `ws://127.0.0.1:${port}`;
let listening;
afterAll(() => server.gracefullyShutdown(false));

export const AT = [0.5, 64, 0.5];
export const FIELD = { terrain: { min: [-128, -128], max: [128, 128] }, viewRadius: 20, threads: 0 };

/** The zones `east`, where players start, and `west`. A client's token is its player. */
export async function openZones(world = {}, options = {}) {
  const store = options.store ?? join(tempFolder(), 'realm.db');
  const rooms = {};
  const errors = [];
  const zone = { world: { ...FIELD, ...world }, entrance: AT };
  await defineZones(server, {
    zones: { east: zone, west: zone },
    store,
    authenticate: (token) => token,
    onOpen: (room) => (rooms[room.roomName] = room),
    onError: (error) => errors.push(error.message),
    ...options,
  });
  await (listening ??= server.listen(port, '127.0.0.1'));
  onTestFinished(async () => {
    await Promise.all(Object.values(rooms).map((room) => room.disconnect()));
  });
  return { store, rooms, errors, join: (player, name = 'east', given?) => connect(url, name, player, given) };
}

export const tickOf = ({ world }) => world.stats().ticks;

/** Resolves once a client has been sent all that the inputs queued so far lead to. */
export async function caughtUp(room, client) {
  await client.ask('no-such-message');
  const tick = tickOf(room);
  while (tickOf(room) < tick + 2) await new Promise((resolve) => setTimeout(resolve, 10));
  await client.ask('no-such-message');
}
