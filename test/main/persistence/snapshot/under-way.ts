/** The worlds of test/fixtures/stored/under-way, which version 0.1.0 saved in format 1. Do not change them. */
import type { Input, Position, WorldOptions } from '../../../../src/index.ts';

export interface Scene {
  options: WorldOptions;
  /** What the host sent, by tick. The snapshot was taken after `SAVED_AT`. */
  inputs: Record<number, Input[]>;
}

export const SAVED_AT = 160;

const at = (x: number, z: number, y = 64): Position => [x + 0.5, y, z + 0.5];
const area = (x: number, z: number, width: number, depth: number) => ({
  min: [x, z] as [number, number],
  max: [x + width, z + depth] as [number, number],
});
const ground = area(-128, -128, 256, 256);
const point = (name: string, template: string, x: number, z: number, more = {}) => ({
  name,
  template,
  at: at(x, z),
  ...more,
});
const enter = (player: string, x: number, z: number): Input => ({ type: 'join', player, at: at(x, z) });
const hit = (source: string, by: string, damage = 10): Input => ({ type: 'hit', creature: { source }, by, damage });

/** Walls to wind between, so that a route has more corners than a creature's record holds. */
const maze = Array.from({ length: 10 }, (_, i) => ({ ...area(4 + i * 4, i % 2 ? 3 : 0, 1, 9), solid: true }));

const walks: Scene = {
  options: {
    seed: 'walks',
    scripts: [new URL('under-way-scripts.js', import.meta.url)],
    terrain: {
      ...ground,
      patches: [
        { ...area(-1, -1, 48, 14), solid: true },
        { ...area(0, 0, 46, 12), solid: false },
        ...maze,
        { ...area(4, 40, 24, 30), floor: 63, fluid: { tag: 'Water', depth: 3 } },
        { ...area(20, -50, 1, 20), solid: true },
      ],
    },
    templates: { Deer: {}, Guard: { script: 'patrol' }, Courier: { script: 'courier' }, Dog: {}, Sheep: {} },
    rules: {
      markers: {
        Fold: { NPCs: [{ Name: 'Sheep', RealtimeRespawnTime: 60, Flock: { Size: [4, 4] } }], RealtimeRespawn: true },
      },
    },
    markers: [{ name: 'flock', rule: 'Fold', at: at(-30, -20) }],
    spawnPoints: [
      point('roamer', 'Deer', -60, 60, { count: 8, radius: 6 }),
      point('winder', 'Guard', 1, 1, { waypoints: [at(44, 1), at(1, 1)] }),
      point('swimmer', 'Guard', 0, 55, { waypoints: [at(32, 55), at(0, 55)] }),
      point('waiter', 'Guard', 60, 60, { waypoints: [{ at: at(64, 60), waitMs: 10_000 }, at(80, 60)] }),
      point('courier', 'Courier', 0, -40),
    ],
  },
  inputs: {
    1: [enter('ada', -40, -20), { type: 'spawn', template: 'Dog', name: 'pet', owner: 'ada', at: at(-41, -20) }],
    130: [{ type: 'move', player: 'ada', at: at(-40, 10) }],
  },
};

const fighters = ['brawler', 'chaser', 'caster', 'stunned', 'slowed', 'coward', 'returner', 'quarry'];
const row = (name: string) => -112 + fighters.indexOf(name) * 30;
const kinds = { caster: 'Witch', coward: 'Hare' };
const gaps = { brawler: 1, caster: 8, coward: 1, quarry: 14 };

const fights: Scene = {
  options: {
    seed: 'fights',
    terrain: ground,
    spells: { bolt: { damage: 25, range: 12, castMs: 2000 } },
    templates: {
      Wolf: { roamRadius: 0, health: 500 },
      Witch: { roamRadius: 0, spellIds: ['bolt'] },
      Hare: { roamRadius: 0, whenHit: 'flee' },
      Dog: { roamRadius: 0, health: 500 },
    },
    spawnPoints: fighters.map((name) => point(name, kinds[name] ?? 'Wolf', 0, row(name))),
  },
  inputs: {
    1: [
      ...fighters.map((name) => enter(`foe of ${name}`, gaps[name] ?? 20, row(name))),
      { type: 'spawn', template: 'Dog', name: 'pet', owner: 'foe of quarry', at: at(15, row('quarry')) },
    ],
    90: ['brawler', 'returner', 'quarry'].map((name) => hit(name, `foe of ${name}`, 100)),
    140: ['chaser', 'caster', 'stunned', 'slowed', 'coward'].map((name) => hit(name, `foe of ${name}`)),
    150: [
      { type: 'control', creature: { source: 'stunned' }, stun: true, durationMs: 3000 },
      { type: 'control', creature: { source: 'slowed' }, speedFactor: 0.2, durationMs: 3000 },
      { type: 'leave', player: 'foe of returner' },
    ],
  },
};

const rests: Scene = {
  options: {
    seed: 'rests',
    terrain: ground,
    sleepDistance: 30,
    templates: { Deer: { bodyRemoveTimerMs: 5000, respawnTimerMs: 8000 }, Guard: { script: 'patrol' } },
    spawnPoints: [
      point('sleeper', 'Guard', 100, 100, { waypoints: [at(100, 60), at(100, 100)] }),
      point('parked', 'Guard', 40, 2, { waypoints: [at(40, 28), at(40, 2)] }),
      point('corpse', 'Deer', 10, 10),
    ],
  },
  inputs: {
    1: [enter('ada', 25, 10), enter('bo', 100, 95)],
    60: [
      { type: 'leave', player: 'bo' },
      { type: 'unloadChunk', chunk: [1, 0] },
    ],
    140: [{ type: 'kill', creature: { source: 'corpse' }, by: 'ada' }],
  },
};

export const SCENES = { walks, fights, rests };
