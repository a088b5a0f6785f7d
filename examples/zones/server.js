/** One process of the game. Given the same Redis and database, any number of them share the zones. */
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { matchMaker, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { buildSync } from 'esbuild';
import express from 'express';
import { Redis } from 'ioredis';
import { defineZones } from 'teeming/colyseus';
import { game, giveDog } from './game.js';
import { Peers } from './peers.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function fail({ message }) {
  console.error(message);
  process.exit(1);
}

async function main() {
  const { values: flags } = parseArgs({
    options: {
      port: { type: 'string', default: '2567' },
      host: { type: 'string', default: '127.0.0.1' },
      redis: { type: 'string' },
      db: { type: 'string', default: here('zones.db') },
    },
  });
  const address = `${flags.host}:${flags.port}`;
  const zones = new Map();
  const peers = new Peers(address, () => zones.forEach((zone) => zone.broadcast('servers', peers.addresses)));
  const bundle = buildSync({ entryPoints: [here('page/main.js')], bundle: true, format: 'esm', write: false });

  const shared = flags.redis && {
    presence: new RedisPresence(flags.redis),
    // With no listener, ioredis prints a stack trace for each attempt. Teeming logs the outage once.
    driver: new RedisDriver(new Redis(flags.redis).on('error', () => {})),
    publicAddress: address,
  };
  const server = new Server({
    transport: new WebSocketTransport(),
    greet: false,
    ...shared,
    express(app) {
      app.get('/servers', (_, response) => response.json(peers.addresses));
      app.get('/bundle.js', (_, response) => response.type('js').send(bundle.outputFiles[0].text));
      app.use(express.static(here('page')));
    },
  });
  server.transport.server.prependOnceListener('error', fail);

  await defineZones(server, {
    ...game,
    store: flags.db,
    onOpen(zone) {
      zones.set(zone.roomName, zone);
      console.log(`Running ${zone.roomName}`);
    },
    onJoin(zone, player) {
      zone.clientOf(player)?.send('servers', peers.addresses);
      giveDog(zone, player);
    },
  });
  await server.listen(Number(flags.port), flags.host);
  await peers.start(matchMaker.presence);
  console.log(`Play at http://${address}/`);
}

await main().catch(fail);
