/**
 * One zone at 20 ticks a second, with its store in SQLite, and real clients over WebSockets in a second process. Each
 * applies its feed to a mirror, walks ten times a second and attacks. A tick's time includes sending to every client.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { percentiles } from '../measure.js';
import { noise } from '../random.js';

const FILE = fileURLToPath(import.meta.url);
const COLUMNS_EACH = 32;
const STEP_MS = 100;
const STEP_BLOCKS = 0.4;
const STEPS_PER_LOOK = 5;
/** Fewer than the connections that a listening socket lets wait. */
const JOINS_AT_ONCE = 100;

export async function measure({ clients, creatures, brief }) {
  const [{ Server }, { WebSocketTransport }, { defineZones }] = await Promise.all(
    ['@colyseus/core', '@colyseus/ws-transport', 'teeming/colyseus'].map((name) => import(name)),
  );
  const width = Math.ceil(Math.sqrt(creatures * COLUMNS_EACH));
  const area = { min: [0, 0], max: [width, width] };
  const timers = { respawnTimerMs: 15_000, bodyRemoveTimerMs: 10_000 };
  const templates = { Wolf: { ...timers, detectionRange: 10 }, Deer: timers };
  const spawnPoints = Object.keys(templates).map((name) => ({ name, template: name, ...area, count: creatures / 2 }));
  const folder = mkdtempSync(join(tmpdir(), 'teeming-'));
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  let zone;
  let samples = [];
  await defineZones(server, {
    zones: {
      plain: {
        world: { terrain: area, templates, spawnPoints, viewRadius: 32 },
        entrance: [1, 64, 1],
        maxClients: clients,
      },
    },
    store: join(folder, 'realm.db'),
    authenticate: (token) => token,
    players: { health: 1_000_000, attackDamage: 50 },
    onOpen(room) {
      zone = room;
      const tick = room.world.tick.bind(room.world);
      room.world.tick = async () => {
        const start = performance.now();
        return tick().finally(() => samples.push(performance.now() - start));
      };
    },
    onJoin: (room, key) => room.travel(key, 'plain', [noise(+key, 1) * width, 64, noise(+key, 2) * width]),
  });
  await server.listen(0, '127.0.0.1');

  const crowd = fork(FILE, [transport.server.address().port, clients], { stdio: ['ignore', 2, 2, 'ipc'] });
  const died = once(crowd, 'exit').then(() => Promise.reject(new Error('The clients have ended')));
  const reply = async () => (await Promise.race([once(crowd, 'message'), died]))[0];
  try {
    await reply();
    await sleep(brief ? 500 : 10_000);
    samples = [];
    crowd.send('start');
    const [start, before, idle] = [performance.now(), zone.world.stats(), performance.eventLoopUtilization()];
    await sleep(brief ? 1500 : 30_000);
    const seconds = (performance.now() - start) / 1000;
    const { alive, threads, killed } = zone.world.stats();
    const row = {
      ...percentiles(samples),
      creatures: alive,
      threads,
      kills: killed - before.killed,
      ticksPerSecond: samples.length / seconds,
      busyShare: performance.eventLoopUtilization(idle).utilization,
      memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20),
    };
    crowd.send('report');
    const { bytes, ...seen } = await reply();
    if (zone.clients.length !== clients) throw new Error(`Only ${zone.clients.length} clients stayed`);
    return { ...row, ...seen, clients, kilobytesEach: bytes / 1000 / seconds / clients };
  } finally {
    crowd.kill();
    await server.gracefullyShutdown(false);
    rmSync(folder, { recursive: true });
  }
}

function play(room, mirror, key, tally) {
  let at = null;
  let asked = null;
  let steps = 0;
  let heading = noise(key, 3) * 2 * Math.PI;
  room.connection.transport.ws.addEventListener('message', ({ data }) => (tally.bytes += data.byteLength));
  room.onMessage('update', ({ feed, receipt }) => {
    if (receipt) room.send('receipt', receipt);
    for (const { type, by, creature } of feed ? mirror.apply(feed) : []) {
      if (type === 'damaged' && by === String(key) && creature === asked?.creature)
        tally.answers.push(performance.now() - asked.at);
    }
  });
  room.onMessage('placed', (placed) => ([at, heading] = [placed.at, heading + 2]));
  room.onMessage('*', () => {});

  function step() {
    if (!at) return;
    at = [at[0] + Math.sin(heading) * STEP_BLOCKS, at[1], at[2] + Math.cos(heading) * STEP_BLOCKS];
    room.send('move', { to: [at[0], at[2]] });
    if (++steps % STEPS_PER_LOOK !== 0 || (asked && performance.now() - asked.at < 1000)) return;
    const tick = mirror.tickAt(undefined, 0);
    for (const { id, health } of mirror.creatures.values()) {
      const [x, , z] = mirror.positionAt(id, tick);
      if (health === 0 || Math.hypot(x - at[0], z - at[2]) > 2.5) continue;
      asked = { creature: id, at: performance.now() };
      room.send('attack', { creature: id });
      break;
    }
  }
  setTimeout(() => setInterval(step, STEP_MS), noise(key, 4) * STEP_MS);
  return mirror.creatures;
}

async function runClients(port, count) {
  const [{ Client }, { createMirror }] = await Promise.all([import('@colyseus/sdk'), import('teeming/client')]);
  const tally = { bytes: 0, answers: [] };
  const views = [];
  async function join(key) {
    const client = new Client(`ws://127.0.0.1:${port}`);
    client.http.authToken = String(key);
    return play(await client.joinOrCreate('plain'), createMirror(), key, tally);
  }
  while (views.length < count) {
    const length = Math.min(JOINS_AT_ONCE, count - views.length);
    views.push(...(await Promise.all(Array.from({ length }, (_, i) => join(views.length + i)))));
  }
  process.on('disconnect', () => process.exit()).send('ready');
  process.on('message', (order) => {
    if (order === 'start') return Object.assign(tally, { bytes: 0, answers: [] });
    const inView = views.reduce((sum, { size }) => sum + size, 0) / count;
    return process.send({ bytes: tally.bytes, inView, answerMs: percentiles(tally.answers) });
  });
}

if (process.argv[1] === FILE) await runClients(...process.argv.slice(2).map(Number));
