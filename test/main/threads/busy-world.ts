import { createHash } from 'node:crypto';
import seedrandom from 'seedrandom';
// The built package, whose workers start several times faster than those that compile the source.
import { createWorld, type Input, type Position, type World, type WorldOptions } from '../../../dist/index.js';

export interface Story {
  seed: string;
  /** Half the width of the map, which is centred on `origin`. */
  reach: number;
  origin: number;
  creatures: number;
  players: number;
  ticks: number;
  options?: WorldOptions;
}

const quick = { respawnTimerMs: 2500, bodyRemoveTimerMs: 1500, health: 40, maxChaseDistance: 25 };

const TEMPLATES: WorldOptions['templates'] = {
  Wolf: { ...quick, detectionRange: 10, helpRange: 6, groups: ['Aggressive'], loot: [{ item: 'pelt', chance: 0.5 }] },
  Deer: { ...quick, whenHit: 'flee', groups: ['Prey'] },
  Lynx: { ...quick, hostileTo: ['Prey'], fleeBelow: 0.5, speedRun: 30, radius: 0.6 },
  Guard: { ...quick, script: 'patrol', detectionRange: 8, hostileTo: ['Aggressive'], height: 3 },
  Shaman: { ...quick, script: 'rangeDetector', spellIds: ['Mend', 'Bolt'], groups: ['Aggressive'] },
  Warlock: { ...quick, script: 'warlock', detectionRange: 6 },
  Jester: { ...quick, script: 'clumsy' },
};
const NAMES = Object.keys(TEMPLATES);

const RULES: WorldOptions['rules'] = {
  world: {
    Herds: {
      Environments: ['Meadow'],
      NPCs: [{ Id: 'Deer', Flock: 'Group_Small' }, { Id: 'Lynx' }],
      Despawn: { DayTimeRange: [20, 4] },
    },
    Storm: { Environments: ['Meadow', 'Cave'], NPCs: [{ Id: 'Wolf', Flock: 'Pack_Small' }], Conditions: ['stormy'] },
  },
  beacons: {
    Ambush: {
      Environments: ['Meadow'],
      NPCs: [{ Id: 'Wolf', Flock: 'One_Or_Two' }, { Id: 'Shaman' }],
      MaxSpawnedNPCs: 4,
      ConcurrentSpawnsRange: [1, 2],
      SpawnAfterRealTimeRange: ['PT1S', 'PT2S'],
      NPCIdleDespawnTime: 3,
      BeaconVacantDespawnGameTime: 'PT1H',
    },
  },
  markers: {
    Lair: {
      NPCs: [{ Name: 'Wolf', RealtimeRespawnTime: 2, Flock: 'One_Or_Two' }],
      RealtimeRespawn: true,
      ExclusionRadius: 20,
      MaxDropHeight: 30,
    },
  },
  suppression: { Shrine: { SuppressionRadius: 20, SuppressedGroups: ['Aggressive'], SuppressSpawnMarkers: true } },
};

/** A world that uses every feature, and a host that sends it every kind of input, all drawn from one seed. */
export function tell({ seed, reach, origin, creatures, players, options }: Story) {
  const random = seedrandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = <T>(list: readonly T[]) => list[below(list.length)];
  const place = (): Position => [origin + (random() * 2 - 1) * reach, 64, -origin + (random() * 2 - 1) * reach];
  const keys = Array.from({ length: players }, (_, i) => `player ${i}`);

  function patch() {
    const [x, , z] = place().map(Math.floor);
    const isWall = random() < 0.3;
    const size = isWall
      ? pick([
          [1, 45],
          [45, 1],
        ])
      : [1 + below(6), 1 + below(6)];
    const cave = { spans: [{ floor: 63, ceiling: 65, environment: 'Cave' }, { floor: 66 }] };
    const column = pick([
      { solid: true },
      { solid: false },
      { floor: 65 },
      { floor: 69 },
      { fluid: { tag: 'Water', depth: 3 } },
      cave,
    ]);
    return {
      min: [x, z] as [number, number],
      max: [x + size[0], z + size[1]] as [number, number],
      ...(isWall ? { solid: true } : column),
    };
  }

  const placed = (rule: string, count: number) =>
    Array.from({ length: count }, (_, i) => ({ name: `${rule} ${i}`, rule, at: place() }));
  const points = Math.ceil(creatures / 12);
  const worldOptions: WorldOptions = {
    seed,
    scripts: [new URL('busy-scripts.js', import.meta.url)],
    clock: { daySeconds: 40 },
    terrain: {
      min: [origin - reach, -origin - reach],
      max: [origin + reach, -origin + reach],
      environment: 'Meadow',
      patches: Array.from({ length: (reach * reach) / 100 }, patch),
    },
    templates: TEMPLATES,
    spells: {
      Bolt: { damage: 7, range: 12, cooldownMs: 1500, castMs: 500 },
      Mend: { heal: 9, range: 8, cooldownMs: 2000 },
      Nova: { damage: 3, range: 6, cooldownMs: 1000 },
    },
    rules: RULES,
    worldSpawns: { minPlayerDistance: 6, everySeconds: 2 },
    credit: 'shared',
    levels: [30, 60, 90],
    spawnPoints: Array.from({ length: points }, (_, i) => {
      const at = place();
      const template = i % 3 === 0 ? 'Wolf' : NAMES[i % NAMES.length];
      return {
        name: `point ${i}`,
        template,
        at,
        count: 12,
        radius: 14,
        ...(template === 'Guard' && { waypoints: [at, place()] }),
      };
    }),
    markers: placed('Lair', players * 2),
    beacons: placed('Ambush', 3),
    suppressors: placed('Shrine', 3),
    director: {
      rules: { preset: 'teamDeathmatch', respawnSeconds: 1 },
      sites: [0, 1, 2].map((i) => ({ id: `site ${i}`, sphere: { center: place(), radius: 6 } })),
    },
    ...options,
  };

  const headings = keys.map(() => [0, 0]);
  const unloaded: [number, number][] = [];
  let made = 0;

  function meddle(world: World, player: string): Input {
    const at = world.player(player)?.at ?? place();
    const near = world.creaturesNear(at, 14);
    const creature = near.length > 0 ? pick(near).id : 1;
    if (random() < 0.6) return { type: 'hit', creature, by: player, damage: below(35) };
    return pick<() => Input>([
      () => ({ type: 'kill', creature: { source: `point ${below(points)}` }, by: player }),
      () => ({ type: 'despawn', creature }),
      () => ({ type: 'heal', creature, amount: 5 }),
      () => ({ type: 'taunt', creature, by: player, durationMs: 1000 }),
      () => ({
        type: 'control',
        creature,
        durationMs: 800,
        ...(random() < 0.5 ? { stun: true } : { speedFactor: random() }),
      }),
      () => ({ type: 'push', creature, offset: [below(80) - 40, 0, below(80) - 40] }),
      () => ({ type: 'spawn', template: pick(NAMES), at, name: 'guests', ...(random() < 0.5 && { owner: player }) }),
      () => (world.player(player) ? { type: 'leave', player } : { type: 'join', player, at: place() }),
      () => ({ type: 'join', player: pick(keys), at: place(), health: 60 }),
      () => ({ type: 'move', player, at: place() }),
      () => ({ type: 'setPlayer', player, targetable: random() < 0.8 }),
      () => ({ type: 'publish', key: 'storm', value: random() < 0.5 }),
      () => ({ type: 'skipTime', durationMs: 300 }),
      () => ({ type: 'patch', ...patch() }),
      () => ({ type: 'place', marker: { name: `made ${made++}`, rule: 'Lair', at } }),
      () => ({ type: 'remove', name: pick([`made ${below(made)}`, 'guests', `Shrine ${below(3)}`]) }),
      () => {
        const chunk = unloaded.pop();
        if (chunk)
          return {
            type: 'loadChunk',
            chunk: { at: chunk, palette: [{ environment: 'Meadow' }], columns: new Uint16Array(1024) },
          };
        unloaded.push([Math.floor(at[0] / 32), Math.floor(at[2] / 32)]);
        return { type: 'unloadChunk', chunk: unloaded[0] };
      },
    ])();
  }

  function sendInputs(world: World, tick: number) {
    keys.forEach((player, i) => {
      if (tick === 1) world.send({ type: 'join', player, at: place(), health: 60, team: i % 2 ? 'red' : 'blue' });
      if (random() < 0.03) headings[i] = [random() * 0.6 - 0.3, random() * 0.6 - 0.3];
      const at = world.player(player)?.at;
      if (at) world.movePlayer(player, at[0] + headings[i][0], 64, at[2] + headings[i][1]);
      if (random() < 0.1) world.send(meddle(world, player));
    });
  }

  return { worldOptions, sendInputs };
}

/** Runs a story, and returns what a host could compare between two runs. `during` is called while each tick runs. */
export async function play(story: Story, partition: WorldOptions, during?: (world: World, tick: number) => unknown) {
  const { worldOptions, sendInputs } = tell(story);
  const world = await createWorld({ ...worldOptions, ...partition });
  try {
    const digests: string[] = [];
    const kinds = new Set<string>();
    for (let tick = 1; tick <= story.ticks; tick++) {
      sendInputs(world, tick);
      const [{ events }] = await Promise.all([world.tick(), during?.(world, tick)]);
      for (const event of events) kinds.add(event.type === 'spawned' ? `spawned ${event.kind}` : event.type);
      const digest = createHash('md5').update(JSON.stringify(events)).digest('hex').slice(0, 8);
      digests.push(`${tick} ${digest} ${tick % 50 === 0 ? world.hash() : ''}`);
    }
    return { outcome: { digests, hash: world.hash() }, kinds, stats: world.stats() };
  } finally {
    await world.close();
  }
}
