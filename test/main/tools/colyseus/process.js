/** One process of a two-zone game, whose clients may do what tests need. */
import { matchMaker, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { z } from 'zod';
import { defineZones } from '../../../../dist/colyseus.js';

const { port, redis, store, checkEveryMs } = JSON.parse(process.argv[2]);
const server = new Server({
  transport: new WebSocketTransport({ pingInterval: 0 }),
  presence: new RedisPresence(redis),
  driver: new RedisDriver(redis),
  publicAddress: `127.0.0.1:${port}`,
  // So that a test chooses where a zone opens, by the door that it uses.
  selectProcessIdToCreateRoom: async () => matchMaker.processId,
  greet: false,
});

const spawnPoints = ['lair', 'post'].map((name, x) => ({ name, template: 'Boss', at: [x, 64, 3] }));
const templates = { Boss: { whenHit: 'ignore', roamRadius: 0, experience: 150 } };
const world = { terrain: { min: [-16, -16], max: [16, 16] }, templates, spawnPoints };
const zone = { world, entrance: [0, 64, 0] };
const on = (handle) => ({ schema: z.unknown(), handle });

await defineZones(server, {
  zones: { east: zone, west: zone },
  // Only when asked, so that a test knows what the store holds and which write it has caught.
  store: { url: store, writeEveryMs: 1e9 },
  snapshotEveryMs: 200,
  checkEveryMs,
  authenticate: (token) => token,
  messages: {
    input: on((room, _, input) => room.world.send(input)),
    flush: on((room, player) => room.world.flush().then(() => room.clientOf(player).send('flushed'))),
    go: on((room, player, to) => room.travel(player, to)),
    goAndDie: on((room, player, to) => {
      room.clientOf(player).leave = () => process.kill(process.pid, 'SIGKILL');
      return room.travel(player, to);
    }),
  },
  onOpen: ({ roomName }) => process.send(`opened ${roomName}`),
  onError: (error) => process.send(error.message),
});
await server.listen(port, '127.0.0.1');
process.on('disconnect', () => process.exit()).send('listening');
