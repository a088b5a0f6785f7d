/** One process of a two-zone game, whose clients may do what tests need. */
import { matchMaker, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { z } from 'zod';
import { defineZones } from '../../../../dist/colyseus.js';

const { port, redis, store, checkEveryMs, writeEveryMs, snapshotEveryMs = 200 } = JSON.parse(process.argv[2]);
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
spawnPoints.push({ name: 'flock', template: 'Sheep', at: [8, 64, 8], count: 4, radius: 4 });
const templates = { Boss: { whenHit: 'ignore', roamRadius: 0, experience: 150 }, Sheep: { roamRadius: 0 }, Dog: {} };
const world = { terrain: { min: [-16, -16], max: [16, 16] }, templates, spawnPoints, regenPerSecond: 0 };
const zone = { world, entrance: [0, 64, 0] };
const log = ({ event }) => process.send({ logged: event });
const on = (handle) => ({ schema: z.unknown(), handle });

await defineZones(server, {
  zones: { east: zone, west: zone },
  store: { url: store, writeEveryMs },
  snapshotEveryMs,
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
  logger: { info: log, warn: log, error: log },
  onOpen: ({ roomName }) => process.send(`opened ${roomName}`),
  onError: (error) => process.send(error.message),
});
// Colyseus only prints this, and would never listen.
server.transport.server.on('error', () => process.exit(1));
// Or it may close an idle connection just as a client uses it again.
server.transport.server.keepAliveTimeout = 0;
await server.listen(port, '127.0.0.1');
process.on('disconnect', () => process.exit()).send('listening');
