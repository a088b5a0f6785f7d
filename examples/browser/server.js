// Serves a world to browsers over a plain WebSocket: node examples/browser/server.js [port]
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { createWorld } from 'teeming';
import { WebSocketServer } from 'ws';

const EDGE = 96;
const FLOOR = 64;
/** Blocks a tick. */
const PACE = 0.2;
const REACH = 4;
const MAX_BUFFERED_BYTES = 64 * 1024;

const timers = { respawnTimerMs: 10_000, bodyRemoveTimerMs: 3000 };
const world = await createWorld({
  viewRadius: 32,
  terrain: { min: [-EDGE, -EDGE], max: [EDGE, EDGE], floor: FLOOR },
  templates: {
    Deer: { ...timers, health: 20, whenHit: 'flee', speedRun: 3 },
    Wolf: { ...timers, health: 60, detectionRange: 8, loot: [{ item: 'pelt' }] },
  },
  spawnPoints: [
    { name: 'deer', template: 'Deer', at: [0, FLOOR, 0], count: 300, radius: 90 },
    { name: 'wolves', template: 'Wolf', at: [0, FLOOR, 0], count: 80, radius: 90 },
    { name: 'den', template: 'Wolf', at: [3, FLOOR, 3] },
  ],
});

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const [script] = buildSync({ entryPoints: [here('page.js')], bundle: true, format: 'esm', write: false }).outputFiles;
const files = new Map([
  ['/', ['text/html', readFileSync(here('index.html'), 'utf8')]],
  ['/page.js', ['text/javascript', script.text]],
]);
const server = createServer((request, response) => {
  const [type, body] = files.get(request.url) ?? ['text/plain', 'Not found'];
  response.writeHead(files.has(request.url) ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(body);
});
const address = () => `http://127.0.0.1:${server.address().port}`;

const clients = new Map();
let guests = 0;
// Any site that the user visits could open a socket to this machine, so only our own page may.
const sockets = new WebSocketServer({ server, maxPayload: 64, verifyClient: ({ origin }) => origin === address() });
sockets.on('connection', (socket) => {
  const key = `guest ${++guests}`;
  const client = { socket, x: 0, z: 0, keys: '', nextBlowTick: 0 };
  clients.set(key, client);
  world.send({ type: 'join', player: key, at: [0, FLOOR, 0] });
  // A message lists the keys that are held down.
  socket.on('message', (data) => (client.keys = new TextDecoder().decode(data)));
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    clients.delete(key);
    world.send({ type: 'leave', player: key });
  });
});

function play(key, client, tick) {
  const held = (letter) => Number(client.keys.includes(letter));
  const [dx, dz] = [held('d') - held('a'), held('s') - held('w')];
  if (dx !== 0 || dz !== 0) {
    const step = (from, by) => Math.max(1 - EDGE, Math.min(EDGE - 1, from + (by * PACE) / Math.hypot(dx, dz)));
    [client.x, client.z] = [step(client.x, dx), step(client.z, dz)];
    world.movePlayer(key, client.x, FLOOR, client.z);
    // The feed holds creatures only, so the player's own place goes as text.
    client.socket.send(JSON.stringify([client.x, client.z]));
  }
  if (!held(' ') || tick < client.nextBlowTick) return;
  client.nextBlowTick = tick + 10;
  for (const { id, state } of world.creaturesNear([client.x, FLOOR, client.z], REACH))
    if (state !== 'dead') world.send({ type: 'hit', creature: id, by: key, damage: 20 });
}

world.start(({ tick }) => {
  for (const [key, client] of clients) {
    // A client that has fallen behind is skipped. Its next message is then a full one.
    if (client.socket.bufferedAmount > MAX_BUFFERED_BYTES) continue;
    const bytes = world.feed(key);
    if (bytes?.length) client.socket.send(bytes);
    play(key, client, tick);
  }
});

server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () => console.log(`Play at ${address()}`));
