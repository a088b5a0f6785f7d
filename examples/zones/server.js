/** One process of the game. Given the same Redis and database, any number of them share the zones. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { matchMaker, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { defineZones } from 'teeming/colyseus';
import { game } from './game.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: flags } = parseArgs({
  options: {
    port: { type: 'string', default: '2567' },
    host: { type: 'string', default: '127.0.0.1' },
    redis: { type: 'string' },
    db: { type: 'string', default: here('zones.db') },
  },
});
const address = `${flags.host}:${flags.port}`;

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const library = dirname(createRequire(import.meta.url).resolve('colyseus.js/package.json'));
const files = new Map([
  ['/', here('page/index.html')],
  ['/colyseus.js', join(library, 'dist/colyseus.js')],
  ...['style.css', 'main.js', 'link.js', 'draw.js', 'maps.js'].map((name) => [`/${name}`, here(`page/${name}`)]),
]);

async function serve(request, response) {
  const path = request.url.split('?')[0];
  // In place of a load balancer, the page is told of every process, and tries each in turn.
  if (path === '/doors') return response.end(JSON.stringify(await matchMaker.presence.smembers('doors')));
  const file = files.get(path);
  if (!file) return response.writeHead(404).end();
  return response.writeHead(200, { 'content-type': `${TYPES[extname(file)]}; charset=utf-8` }).end(readFileSync(file));
}

const http = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
const shared = flags.redis && {
  presence: new RedisPresence(flags.redis),
  driver: new RedisDriver(flags.redis),
  publicAddress: address,
};
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false, ...shared });

await defineZones(server, { ...game, store: flags.db, onOpen: (zone) => console.log(`Running ${zone.roomName}`) });
await server.listen(Number(flags.port), flags.host);
if (shared) await matchMaker.presence.sadd('doors', address);
console.log(`Play at http://${address}/`);
