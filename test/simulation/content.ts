/** Random worlds: small and crowded, with short timers, so that a few hundred ticks see many whole lives. */
import type { Position, WorldOptions } from '../../dist/index.js';
import type { Dice } from './dice.ts';

/** Rules and scripts name only these. A reload may add or remove `Ghost`, which only inputs name. */
const ROLES = ['Wolf', 'Deer', 'Lynx', 'Guard', 'Shaman'];
export const TEMPLATES = [...ROLES, 'Ghost'];
const SCRIPTS = ['idle', 'idle', 'patrol', 'rangeDetector', 'combat', 'warlock', 'clumsy'];

export const EFFECTS = {
  Poison: { durationMs: 2000, everyMs: 400, damage: 2, maxStacks: 3 },
  Chill: { durationMs: 1500, speedFactor: 0.5 },
  Sap: { durationMs: 1000, stun: true, breaksOnDamage: true },
  Hush: { durationMs: 1000, silence: true },
  Dread: { durationMs: 700, fear: true },
  Bubble: { durationMs: 600, immune: true },
  Rage: { durationMs: 3000, damageDealtFactor: 1.5 },
  Sunder: { durationMs: 3000, damageTakenFactor: 2, maxStacks: 2 },
};
/** Only for players, since a creature's `healed` does not say what healed it. */
const RENEW = { durationMs: 1000, everyMs: 250, heal: 3 };

/** A square of whole chunks. */
export interface Land {
  min: [number, number];
  max: [number, number];
}

export function placeIn({ unit }: Dice, { min, max }: Land): Position {
  return [min[0] + unit() * (max[0] - min[0]), 64, min[1] + unit() * (max[1] - min[1])];
}

export function inventPatch(dice: Dice, at: Position) {
  const { pick, between } = dice;
  const [x, , z] = at.map(Math.floor);
  const [width, depth] = pick([
    [1, 20],
    [20, 1],
    [between(1, 6), between(1, 6)],
  ]);
  const column = pick([
    { solid: true },
    { solid: false },
    { floor: pick([60, 64.5, 65, 69]) },
    { fluid: { tag: 'Water', depth: 3 } },
    { spans: [{ floor: 63, ceiling: 65, environment: 'Cave' }, { floor: 66 }] },
  ]);
  return { min: [x, z] as [number, number], max: [x + width, z + depth] as [number, number], ...column };
}

/** Only fields that the checker does not read. */
export function inventOverrides({ pick, chance }: Dice) {
  return {
    speedRun: pick([2, 9]),
    ...(chance(0.5) && { hostileTo: [pick(['Aggressive', 'Prey'])], detectionRange: 9 }),
  };
}

export function inventPoint(dice: Dice, land: Land, name: string, templates = ROLES) {
  const { pick, chance, between, several } = dice;
  const waypoints = several(1, 3, () => ({ at: placeIn(dice, land), waitMs: pick([0, 300]) }));
  const point = {
    name,
    template: pick(templates),
    at: placeIn(dice, land),
    ...(chance(0.3) && { encounter: pick(['hall', 'gate']) }),
    ...(chance(0.2) && { spawnPool: pick(['rare', 'common']) }),
    ...(chance(0.2) && { with: inventOverrides(dice) }),
  };
  return { ...point, count: between(0, pick([2, 8, 40])), radius: pick([0, 3, 12]), ...(chance(0.5) && { waypoints }) };
}

function inventTemplate({ pick, chance, between, several }: Dice, scripts: string[]) {
  const timer = () => pick([0, 1, 50, 51, between(0, 1500), between(0, 6000)]);
  return {
    script: pick(scripts),
    health: pick([1, 10, between(1, 80), 300]),
    experience: pick([0, 1, 7, between(0, 200)]),
    respawnTimerMs: timer(),
    bodyRemoveTimerMs: timer(),
    attackIntervalMs: timer(),
    attackDamage: between(0, 15),
    attackRange: pick([1.5, 1.5, 6]),
    detectionRange: pick([0, 6, 14]),
    maxChaseDistance: pick([4, 15, 40]),
    speedWalk: pick([0, 2, 6]),
    speedRun: pick([1, 5, 30]),
    speedSwim: pick([0, 1.5]),
    roamRadius: pick([0, 8, 30]),
    height: pick([1, 2, 3]),
    radius: pick([0, 0, 0.6]),
    ...(chance(0.2) && { moves: ['fly' as const] }),
    whenHit: pick(['fight', 'fight', 'flee', 'ignore'] as const),
    fleeBelow: pick([0, 0, 0.5]),
    helpRange: pick([0, 8]),
    groups: [pick(['Aggressive', 'Prey'])],
    hostileTo: chance(0.35) ? [pick(['Aggressive', 'Prey'])] : [],
    friendlyTo: chance(0.25) ? [pick(['Town', 'Prey'])] : [],
    spellIds: ['Mend', 'Bolt', 'Blaze'].filter(() => chance(0.3)),
    attackApplies: Object.keys(EFFECTS).filter(() => chance(0.08)),
    immuneTo: ['control', 'Poison', 'Sap'].filter(() => chance(0.1)),
    keepDistance: pick([0, 0, 5]),
    loot: several(0, 2, (i) => ({ item: `item ${i}`, chance: pick([0, 0.5, 1]), count: [1, 3] as [number, number] })),
  };
}

/** What a reload may replace. */
export function inventContent(dice: Dice, hasScripts: boolean) {
  const { pick, chance, between } = dice;
  const scripts = hasScripts ? SCRIPTS : SCRIPTS.slice(0, -2);
  const names = (chance(0.7) ? TEMPLATES : ROLES).toSorted(() => pick([-1, 1]));
  const timing = () => ({ range: pick([5, 12]), cooldownMs: pick([0, 700, 2000]), castMs: pick([0, 1, 400]) });
  const entries = (key: string, more = () => ({})) =>
    ROLES.filter((role) => role === 'Wolf' || chance(0.3)).map((role) => ({
      [key]: role,
      ...(chance(0.4) && { Flock: pick(['One_Or_Two', 'Group_Small']) }),
      ...more(),
    }));
  const marker = (ManualTrigger: boolean) => ({
    NPCs: entries('Name', () => ({ RealtimeRespawnTime: between(1, 4) })),
    RealtimeRespawn: true,
    ManualTrigger,
    ExclusionRadius: pick([0, 10]),
    MaxDropHeight: 30,
  });
  const Environments = ['Meadow', 'Cave'];
  return {
    templates: Object.fromEntries(names.map((name) => [name, inventTemplate(dice, scripts)])),
    spells: {
      Blaze: { damage: 2, radius: 4, lingerMs: 1200, everyMs: 400, ...timing() },
      Bolt: { damage: 7, applies: pick(['Chill', 'Sap', []]), ...timing() },
      Nova: { damage: 3, ...timing() },
      Mend: { heal: 9, ...timing() },
    },
    rules: {
      world: {
        Herds: { Environments, NPCs: entries('Id'), ...(chance(0.5) && { Despawn: { DayTimeRange: [20, 4] } }) },
        ...(hasScripts && chance(0.5) && { Storm: { Environments, NPCs: entries('Id'), Conditions: ['stormy'] } }),
      },
      beacons: {
        Ambush: {
          Environments,
          NPCs: entries('Id'),
          MaxSpawnedNPCs: between(1, 6),
          ConcurrentSpawnsRange: [1, 3],
          SpawnAfterRealTimeRange: ['PT1S', 'PT2S'],
          NPCIdleDespawnTime: between(1, 6),
          BeaconVacantDespawnGameTime: 'PT1H',
        },
      },
      markers: { Lair: marker(false), Altar: marker(true) },
      suppression: {
        Shrine: { SuppressionRadius: 15, SuppressedGroups: ['Aggressive'], SuppressSpawnMarkers: chance(0.5) },
      },
    },
  } satisfies WorldOptions;
}

export function inventWorld(dice: Dice, seed: string): { land: Land; options: WorldOptions } {
  const { pick, chance, between, several } = dice;
  const side = between(1, 4);
  const corner = () => pick([0, -1, -2, 31_000, -31_000]) * 32;
  const min: Land['min'] = [corner(), corner()];
  const land: Land = { min, max: [min[0] + side * 32, min[1] + side * 32] };
  const place = () => placeIn(dice, land);
  const placed = (rule: string, most: number) => several(0, most, (i) => ({ name: `${rule} ${i}`, rule, at: place() }));
  const hasScripts = chance(0.6);
  const sources = {
    spawnPoints: several(1, 10, (i) => inventPoint(dice, land, `point ${i}`)),
    markers: [...placed('Lair', 5), ...placed('Altar', 3)],
    beacons: placed('Ambush', 3),
    suppressors: placed('Shrine', 2),
  };
  // The checker cannot count automatic beacons, so they and a limit on sources never come together.
  const autoBeacons = chance(0.5);
  const wanted = sources.spawnPoints.reduce((sum, { count }) => sum + count, 0);
  const options: WorldOptions = {
    seed,
    tickRate: pick([20, 20, 7, 30]),
    clock: { daySeconds: 40 },
    terrain: { ...land, environment: 'Meadow', patches: several(0, side * side * 3, () => inventPatch(dice, place())) },
    scripts: hasScripts ? [new URL('../main/threads/busy-scripts.js', import.meta.url)] : [],
    ...inventContent(dice, hasScripts),
    ...sources,
    effects: { ...EFFECTS, Renew: RENEW },
    ...(chance(0.4) && { damage: ({ amount }) => amount + (amount % 3) }),
    spawnPools: { rare: { max: 1 }, common: { max: between(0, 12) } },
    autoBeacons,
    worldSpawns: {
      perChunk: pick([0, 1, 3]),
      minPlayerDistance: pick([0, 8]),
      everySeconds: 1,
      ...(chance(0.3) && { nearPlayers: { distance: 30, cap: 4, despawnDistance: 40 } }),
    },
    credit: pick(['lastHit', 'firstHit', 'mostDamage', 'shared'] as const),
    evades: chance(0.85),
    regenPerSecond: pick([0, 0.02, 0.3]),
    levels: several(0, 12, () => between(1, 150)),
    limits: {
      ...(chance(0.35) && { creatures: wanted + between(1, 15) }),
      ...(chance(0.2) && { players: between(1, 4) }),
      ...(chance(0.2) && { chunks: side * side }),
      ...(chance(0.2) && { inputsPerTick: between(3, 10) }),
      ...(chance(0.3) && { pathNodesPerTick: pick([1, 2000]) }),
      ...(chance(0.5) && !autoBeacons && { sources: Object.values(sources).flat().length + 1 }),
    },
  };
  if (chance(0.3)) options.sleepDistance = 20;
  if (chance(0.3)) options.viewRadius = 24;
  if (chance(0.6)) {
    const sites = several(0, 3, (i) => ({ id: `site ${i}`, sphere: { center: place(), radius: 5 } }));
    options.director = { rules: { preset: 'teamDeathmatch', respawnSeconds: pick([0, 1, 2.5]) }, sites };
  }
  return { land, options };
}
