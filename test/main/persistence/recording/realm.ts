/** A small world with some of everything, and a host for it. The stored recordings are of this one. */
import { fileURLToPath } from 'node:url';
import { chunkFromHeights, type Input, type World, type WorldOptions } from '../../../../src/index.ts';
import { FORMAT_VERSION } from '../../../../src/main/persistence/recording/format.ts';
import { SIMULATION_VERSION } from '../../../../src/main/persistence/recording/simulation-version.ts';

export const STORED = fileURLToPath(new URL('../../../fixtures/stored/', import.meta.url));
export const CURRENT = `${STORED}format-${FORMAT_VERSION}-simulation-${SIMULATION_VERSION}.rec`;
export const ODD = '__proto__';
const QUOTED = 'o\'"brien\n';

const templates = {
  Wolf: { health: 60, experience: 150, detectionRange: 10, helpRange: 6, respawnTimerMs: 2000, groups: ['Wild'] },
  Deer: { whenHit: 'flee', bodyRemoveTimerMs: 1000, loot: [{ item: 'hide', chance: 0.5 }], data: { model: 7 } },
  Guard: { script: 'patrol', hostileTo: ['Wild'], spellIds: ['bolt'], radius: 0.5 },
  [ODD]: {},
} satisfies WorldOptions['templates'];

export const REALM = {
  seed: 'realm',
  threads: 0,
  terrain: {
    min: [-32, -32],
    max: [64, 32],
    environment: 'Heath',
    patches: [{ min: [4, -6], max: [5, 6], solid: true }],
  },
  templates,
  spells: { bolt: { damage: 15, castMs: 500, cooldownMs: 2000 } },
  credit: 'shared',
  rules: {
    world: { Herds: { Environments: ['Heath'], NPCs: [{ Id: 'Deer', Flock: 'Pair' }] } },
    beacons: { Howl: { Environments: ['Heath'], NPCs: [{ Id: 'Wolf' }], SpawnAfterRealTimeRange: ['PT1S', 'PT3S'] } },
    markers: { Base: { NPCs: [{ Name: ODD }] }, Lair: { Parent: 'Base', ExclusionRadius: 5 } },
    suppression: { Ward: { SuppressionRadius: 8, SuppressedGroups: ['Wild'] } },
  },
  flocks: { Pair: [2, 2] },
  worldSpawns: { everySeconds: 1, minPlayerDistance: 8 },
  spawnPoints: [
    { name: 'den', template: 'Wolf', at: [10, 64, 0], count: 4, radius: 3 },
    {
      name: 'gate',
      template: 'Guard',
      at: [20, 64, 10],
      waypoints: [[20, 64, 10], { at: [12, 64, 6], waitMs: 500 }],
    },
  ],
  markers: [{ name: 'lair', rule: 'Lair', at: [-10, 64, 10] }],
  suppressors: [{ name: 'ward', rule: 'Ward', at: [-20, 64, -20] }],
  director: {
    rules: { respawnSeconds: 1 },
    sites: [
      { id: 'west', at: [-20, 64, -20] },
      { id: 'east', at: [10, 64, 2] },
    ],
    conditions: [{ type: 'minimumEnemyDistance', blocks: 6 }],
  },
} satisfies WorldOptions;

const den = { source: 'den' };
const INPUTS: Record<number, Input[]> = {
  1: [
    { type: 'join', player: ODD, at: [0, 64, 0], health: 40, level: 1 },
    { type: 'join', player: QUOTED, at: [12, 64, 4], health: 500, level: 1 },
  ],
  30: [{ type: 'spawn', template: 'Guard', at: [0, 64, 2], owner: ODD }],
  40: [{ type: 'taunt', creature: den, by: ODD, durationMs: 2000 }],
  50: [{ type: 'control', creature: den, stun: true, durationMs: 500 }],
  60: [{ type: 'push', creature: den, offset: [-9, 0, -0] }],
  70: [{ type: 'publish', key: ODD, value: { rain: [1, null] } }],
  80: [
    {
      type: 'loadChunk',
      chunk: chunkFromHeights(
        [2, 0],
        Array.from({ length: 1024 }, (_, i) => 64 + (i >> 8)),
      ),
    },
  ],
  90: [{ type: 'patch', min: [4, -2], max: [5, 2], solid: false }],
  110: [{ type: 'unloadChunk', chunk: [1, -1] }],
  130: [{ type: 'place', beacon: { name: 'cairn', rule: 'Howl', at: [15, 64, 15] } }],
  150: [{ type: 'die', player: QUOTED }],
  160: [{ type: 'setClock', hour: 23 }],
  170: [{ type: 'skipTime', durationMs: 5000 }],
  240: [{ type: 'leave', player: ODD }],
};

/** Plays the host's part up to a tick, from wherever the world is. Returns the events. */
export async function playRealm(world: World, lastTick: number) {
  const events = [];
  for (let tick = world.stats().ticks + 1; tick <= lastTick; tick++) {
    if (tick === 120) await world.reload({ templates: { ...templates, Wolf: { ...templates.Wolf, speedRun: 7 } } });
    for (const input of INPUTS[tick] ?? []) world.send(input);
    if (tick % 2 === 0) world.movePlayer(QUOTED, 12 + tick / 30, 64, 4 - tick / 70);
    if (tick % 10 === 0) world.send({ type: 'hit', creature: den, by: QUOTED, damage: 25 });
    events.push(...(await world.tick()).events);
  }
  return events;
}
