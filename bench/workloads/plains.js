import { CHUNK_SIZE, createWorld } from 'teeming';
import { groundNear, streamLand } from '../land.js';
import { measureTicks } from '../measure.js';
import { noise } from '../random.js';
import { createWalkers } from '../walkers.js';

const COLUMNS_EACH = 32;
/** What world rules, markers and beacons keep alive, as a share of the whole; spawn points supply the rest. */
const RULE_SHARE = 0.082;

const timers = { respawnTimerMs: 15_000, bodyRemoveTimerMs: 10_000 };
const both = [{ Id: 'Wolf' }, { Id: 'Deer', Flock: 'One_Or_Two' }];

export const content = {
  templates: {
    Wolf: { ...timers, detectionRange: 10, groups: ['Aggressive'] },
    Deer: timers,
  },
  rules: {
    world: { Grazers: { Environments: ['Meadow'], NPCs: both } },
    markers: {
      Lair: { NPCs: [{ Name: 'Wolf', RealtimeRespawnTime: 15 }], RealtimeRespawn: true, ExclusionRadius: 10 },
    },
    beacons: { Ambush: { Environments: [], NPCs: both, MaxSpawnedNPCs: 3, BeaconRadius: 40, NPCIdleDespawnTime: 20 } },
    suppression: { Camp: { SuppressionRadius: 30, SuppressedGroups: ['Aggressive'] } },
  },
};

const withWolf = (more) => ({ ...content.templates, Wolf: { ...content.templates.Wolf, ...more } });

const VARIANTS = {
  spell: { spells: { bolt: { damage: 10, castMs: 1000 } }, templates: withWolf({ spellIds: ['bolt'] }) },
  hostile: { templates: { ...withWolf({ hostileTo: ['Bandits'] }), Bandit: { groups: ['Bandits'] } } },
};

/** The world and its players, before their first tick. `options` add to its own, and `templateOf` names each spawn point's. */
export async function openPlains({ creatures, threads, options, templateOf = (i) => (i & 1 ? 'Wolf' : 'Deer') }) {
  const chunksWide = Math.ceil(Math.sqrt(creatures * COLUMNS_EACH) / CHUNK_SIZE);
  const width = chunksWide * CHUNK_SIZE;
  const world = await createWorld({ ...content, seed: 'plains', threads, ...options });
  await streamLand(world, chunksWide, 'Meadow');
  await placeSources(world, creatures, chunksWide, templateOf);
  const bots = createWalkers(world, { count: Math.ceil(creatures / 100), width, hitTicks: 200, damage: 100 });
  return { world, bots };
}

export async function measure({ creatures, threads, variant, brief }) {
  const { world, bots } = await openPlains({ creatures, threads, options: VARIANTS[variant] });
  return measureTicks(world, { bots, warmUp: brief ? 20 : 500, ticks: brief ? 20 : 600 });
}

/** A few thousand spawn points a tick, as a host that streams its map would place them. */
async function placeSources(world, creatures, chunksWide, templateOf) {
  const width = chunksWide * CHUNK_SIZE;
  const perPoint = (creatures * (1 - RULE_SHARE)) / (chunksWide * chunksWide * 2);
  for (let i = 0; i < chunksWide * chunksWide * 2; i++) {
    const min = [((i >> 1) % chunksWide) * CHUNK_SIZE, Math.floor((i >> 1) / chunksWide) * CHUNK_SIZE];
    const max = [min[0] + CHUNK_SIZE, min[1] + CHUNK_SIZE];
    const count = Math.floor(perPoint + noise(i, 5));
    world.send({
      type: 'place',
      spawnPoint: { name: `point-${i}`, template: templateOf(i), min, max, count },
    });
    if (i % 2000 === 1999) await world.tick();
  }
  const kinds = [
    ['marker', 'Lair', 200],
    ['beacon', 'Ambush', 500],
    ['suppressor', 'Camp', 2000],
  ];
  for (const [kind, rule, creaturesEach] of kinds) {
    for (let i = 0; i < creatures / creaturesEach; i++) {
      const at = groundNear(noise(i, creaturesEach, 6) * (width - 8), noise(i, creaturesEach, 7) * width);
      world.send({ type: 'place', [kind]: { name: `${kind}-${i}`, rule, at } });
    }
  }
}
