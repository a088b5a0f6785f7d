/** Runs a small world, and draws the run as the README's animated picture: npm run animation */
import { writeFileSync } from 'node:fs';
import { chunkFromTiles, createWorld, type Position, type World } from 'teeming';

const OUTPUT = new URL('../docs/images/world.svg', import.meta.url);
/** In blocks. */
const [WIDTH, HEIGHT] = [96, 30];
const PIXELS_PER_BLOCK = 9;
const WARM_UP_TICKS = 120;
const TICKS_PER_FRAME = 5;
const FRAMES = 64;
/** Each is x, z, width and depth. */
const WALLS = [
  [22, 0, 2, 11],
  [22, 17, 2, 8],
  [44, 10, 9, 2],
  [44, 19, 9, 2],
  [70, 6, 2, 15],
];
const COLOURS: Record<string, string> = { Wolf: '#f0883e', Deer: '#c9b18c', combat: '#ff4d4d', dead: '#59636e' };
/** Where each player starts, and how far along x it walks in a tick. */
const PLAYERS = [
  { key: 'west', x: 10, z: 14, pace: 0.16 },
  { key: 'middle', x: 46, z: 15, pace: 0.12 },
  { key: 'east', x: 92, z: 25, pace: -0.16 },
];

interface Mark {
  at: Readonly<Position>;
  colour: string;
}

/** By creature's id or player's key, its mark in each frame that has one. */
type Tracks = Map<number | string, (Mark | undefined)[]>;

async function openWorld(): Promise<World> {
  const world = await createWorld({
    threads: 0,
    templates: {
      Deer: { health: 20, whenHit: 'flee' },
      Wolf: { health: 40, detectionRange: 8, helpRange: 7, roamRadius: 5 },
    },
  });
  const isWall = (x: number, z: number): boolean =>
    z >= HEIGHT ||
    WALLS.some(([left, top, width, depth]) => x >= left && x < left + width && z >= top && z < top + depth);
  for (let x = 0; x < WIDTH; x += 32) {
    world.send({ type: 'loadChunk', chunk: chunkFromTiles([x / 32, 0], (x, z) => (isWall(x, z) ? '#' : '.')) });
    const herd = { name: `herd ${x}`, template: 'Deer', at: [x + 16, 64, 15], radius: 17, count: 36 };
    world.send({ type: 'place', spawnPoint: herd });
  }
  for (const [x, z] of [
    [29, 9],
    [34, 22],
    [62, 12],
    [75, 20],
  ]) {
    world.send({
      type: 'place',
      spawnPoint: { name: `den ${x}`, template: 'Wolf', at: [x, 64, z], radius: 5, count: 6 },
    });
  }
  for (let i = 0; i < WARM_UP_TICKS; i++) await world.tick();
  return world;
}

/** Each player walks on, and stops to fight what attacks it. */
function play(world: World, tick: number): void {
  for (const player of PLAYERS) {
    const foe = world.creaturesNear([player.x, 64, player.z], 2.5).find(({ state }) => state === 'combat');
    if (!foe) world.movePlayer(player.key, (player.x += player.pace), 64, player.z);
    else if (tick % 12 === 0) world.send({ type: 'hit', creature: foe.id, by: player.key, damage: 20 });
  }
}

async function record(world: World): Promise<Tracks> {
  const tracks: Tracks = new Map();
  for (const { key, x, z } of PLAYERS) world.send({ type: 'join', player: key, at: [x, 64, z] });
  for (let frame = 0; frame < FRAMES; frame++) {
    for (let i = 0; i < TICKS_PER_FRAME; i++) play(world, (await world.tick()).tick);
    const mark = (id: number | string, at: Mark['at'], colour: string): void => {
      if (!tracks.has(id)) tracks.set(id, Array.from({ length: FRAMES }));
      tracks.get(id)![frame] = { at, colour };
    };
    for (const { id, at, state, template } of world.creatures()) mark(id, at, COLOURS[state] ?? COLOURS[template]);
    for (const { key, at } of world.players()) mark(key, at, '#58a6ff');
  }
  return tracks;
}

/** A value that repeats is given only where its run begins and ends. */
function animate(attribute: string, values: (string | number)[], calcMode: 'linear' | 'discrete'): string {
  const kept = [...values.keys()].filter((i) => values[i] !== values[i - 1] || values[i] !== values[i + 1]);
  const times = kept.map((i) => Number((i / (FRAMES - 1)).toFixed(3)));
  const timing = `dur="${(FRAMES * TICKS_PER_FRAME) / 20}s" repeatCount="indefinite" calcMode="${calcMode}"`;
  return `<animate attributeName="${attribute}" ${timing} keyTimes="${times.join(';')}" values="${kept.map((i) => values[i]).join(';')}"/>`;
}

function drawTrack(track: (Mark | undefined)[], radius: number): string {
  const first = track.find((mark) => mark !== undefined)!;
  const [xs, ys] = [0, 2].map((axis) => track.map((mark) => Math.round((mark ?? first).at[axis] * PIXELS_PER_BLOCK)));
  const colours = track.map((mark) => mark?.colour ?? 'none');
  const changes = animate('cx', xs, 'linear') + animate('cy', ys, 'linear') + animate('fill', colours, 'discrete');
  return `<circle r="${radius}" cx="${xs[0]}" cy="${ys[0]}" fill="${colours[0]}">${changes}</circle>`;
}

function rectangle(blocks: number[], colour: string): string {
  const [x, y, width, height] = blocks.map((length) => length * PIXELS_PER_BLOCK);
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="4" fill="${colour}"/>`;
}

const world = await openWorld();
const tracks = await record(world);
await world.close();
const [width, height] = [WIDTH * PIXELS_PER_BLOCK, HEIGHT * PIXELS_PER_BLOCK];
const lines = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
  rectangle([0, 0, WIDTH, HEIGHT], '#1d3327'),
  ...WALLS.map((wall) => rectangle(wall, '#77828c')),
  ...Array.from(tracks, ([id, track]) => drawTrack(track, typeof id === 'string' ? 6 : 3.5)),
  '</svg>\n',
];
writeFileSync(OUTPUT, lines.join('\n'));
