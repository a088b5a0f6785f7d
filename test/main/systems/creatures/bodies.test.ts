import { describe, expect, test } from 'vitest';
import { createMirror } from '../../../../src/client.ts';
import { chunkFromHeights, type Position, type WorldOptions } from '../../../../src/index.ts';
import { creatureDetails } from '../../../../src/main/queries/map/details.ts';
import { SURFACE } from '../../../../src/main/queries/map/protocol.ts';
import { distance, FLAT, stage } from '../../../support/world.ts';
import { scripted } from '../../../workers/scripts/support.ts';
import { at, den, flatWith, hit, join, kill, move, type Patch, type Template, wall } from './support.ts';

/** A band right across the world, from x = 4 up to `to`. */
const band = (column: Partial<Patch>, to = 12): Patch => ({ min: [4, -128], max: [to, 128], ...column });
const lake = (depth: number, tag = 'Water') => ({ floor: 64 - depth, fluid: { tag, depth } });
const FISH: Template = { moves: ['swim'], height: 0.5, speedSwim: 3 };
const BIRD: Template = { moves: ['fly'], height: 1 };
const heightsOf = (places: Position[]) => places.map(([, y]) => y);

async function chase(wolf: Template, patches: Patch[], ada: Position, ticks = 300, from = at(0)) {
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: from }];
  const scene = await den(wolf, { terrain: flatWith(...patches), spawnPoints }, { ada });
  scene.world.send(hit('ada'));
  const places = await scene.trail(ticks);
  return { ...scene, places, strikes: scene.seen('attack').length > 0 && scene.seen('returning').length === 0 };
}

describe('one that walks and swims', () => {
  test.each([64, 63, 55, 44])('strikes a player at height %d in a lake 20 deep', async (y) => {
    expect((await chase({}, [band(lake(20))], at(8, 0, y), 400)).strikes).toBe(true);
  });

  test('crosses at the surface, there and back', async () => {
    const { places, strikes, step, trail, creature } = await chase({}, [band(lake(6))], at(16));
    await step({ type: 'leave', player: 'ada' });
    places.push(...(await trail(300)));
    expect([strikes, creature().at]).toEqual([true, at(0)]);
    expect(new Set(heightsOf(places))).toEqual(new Set([64, 63]));
  });

  test('comes up again after a dive', async () => {
    const { step, trail, creature } = await chase({}, [band(lake(10), 30)], at(20, 0, 54), 400);
    expect(creature().at[1]).toBeLessThan(57);
    await step({ type: 'leave', player: 'ada' });
    const places = await trail(500);
    expect(new Set(heightsOf(places.filter(([x]) => x < 15)))).toEqual(new Set([63, 64]));
  });

  test.each([
    [65, true],
    [66, false],
  ])('climbs out at a bank of height %d: %s', async (floor, climbs) => {
    const patches = [band({ floor }, 40), band(lake(6))];
    expect((await chase({}, patches, at(18, 0, floor))).strikes).toBe(climbs);
  });

  test('dives through a flooded tunnel under a wall', async () => {
    const tunnel: Patch = { min: [7, 5], max: [9, 6], spans: [{ ...lake(8), ceiling: 59 }, { floor: 80 }] };
    const patches = [band(lake(8)), { min: [7, -128], max: [9, 128], floor: 80, fluid: null } as Patch, tunnel];
    const { strikes, places } = await chase({}, patches, at(16), 600);
    expect(strikes).toBe(true);
    expect(Math.max(...heightsOf(places.filter(([x]) => x >= 7 && x < 9)))).toBeLessThanOrEqual(57);
  });
});

describe('one that only swims', () => {
  const pond: Patch = { min: [4, -6], max: [14, 6], ...lake(5) };
  const isInPond = ([x, y, z]: Position) => x >= 4 && x < 14 && z >= -6 && z < 6 && y >= 59 && y <= 63.5;

  test('spawns in fluid, and roams and flees through all of it and nowhere else', async () => {
    const { world, run, step } = await stage({
      terrain: flatWith(pond),
      templates: { Fish: { ...FISH, whenHit: 'flee' } },
      spawnPoints: [{ name: 'shoal', template: 'Fish', at: at(0), radius: 15, count: 8 }],
    });
    const places: Position[] = [];
    const note = () => places.push(...world.creatures().map((fish) => fish.at));
    await run(600, note);
    await step(join('ada', at(3)), ...world.creatures().map(({ id }) => hit('ada', 1, id)));
    await run(400, note);
    expect(places).toHaveLength(8000);
    expect(places.filter((place) => !isInPond(place))).toEqual([]);
    expect(new Set(heightsOf(places).map(Math.floor)).size).toBeGreaterThanOrEqual(4);
  });

  test('strikes a player in the water or on the bank, and gives up on one inland', async () => {
    const results = [];
    for (const ada of [at(12, 4, 59), at(14, 0), at(20)])
      results.push(await chase(FISH, [pond], ada, 300, at(5, 0, 62)));
    expect(results.map(({ strikes }) => strikes)).toEqual([true, true, false]);
    expect(results.flatMap(({ places }) => places).every(isInPond)).toBe(true);
  });

  test('is refused a place on land, and is not pushed onto it', async () => {
    const { world, step, run } = await stage({ terrain: flatWith(pond), templates: { Fish: FISH } });
    expect(await step({ type: 'spawn', template: 'Fish', at: at(0) })).toMatchObject([{ reason: 'room' }]);
    await step(
      { type: 'spawn', template: 'Fish', at: at(8, 0, 61) },
      { type: 'push', creature: 1, offset: [20, 0, 0] },
    );
    await run(5);
    expect(world.creature(1)!.at).toEqual([expect.closeTo(14, 1), 61, 0.5]);
  });
});

describe('a flier', () => {
  test.each<[string, Patch[], Position]>([
    ['over a wall', [band({ floor: 72 }, 5)], at(10)],
    ['over a pit', [band({ floor: 20 })], at(16)],
    ['over water', [band(lake(6))], at(16)],
    ['on a pillar', [{ min: [10, 0], max: [11, 1], floor: 76 }], at(10, 0, 76)],
    ['in the air', [], at(6, 0, 80)],
    ['straight above', [], at(0, 0, 80)],
    ['round a tower too high to cross', [{ min: [4, -5], max: [8, 5], floor: 200 }], at(12)],
    [
      'through a window',
      [band({ solid: true }, 5), { min: [4, 6], max: [5, 7], spans: [{ floor: 70, ceiling: 71 }] }],
      at(9),
    ],
    ['under a roof', [band({ spans: [{ floor: 64, ceiling: 66 }, { floor: 67 }] }, 20)], at(15)],
    ['on a roof', [band({ spans: [{ floor: 64, ceiling: 66 }, { floor: 67 }] }, 20)], at(15, 0, 67)],
  ])('reaches a player %s, and flies home', async (_, patches, ada) => {
    const { world, strikes, places, step, trail, creature, seen } = await chase(BIRD, patches, ada, 200);
    await step({ type: 'leave', player: 'ada' });
    places.push(...(await trail(200)));
    expect([strikes, seen('returned').length, creature().at]).toEqual([true, 1, at(0, 0, 65)]);
    const { navigation } = world.internals.sim.state;
    for (const [i, [x, y, z]] of places.entries()) {
      const spot = navigation.spotBelow({ x, y, z })!;
      expect(y).toBeGreaterThanOrEqual(spot.y + spot.depth);
      expect(y + 1).toBeLessThanOrEqual(spot.y + spot.headroom);
      expect(distance(places[i], places[Math.max(0, i - 1)])).toBeLessThan(0.2501);
    }
  });

  test('keeps to its flyHeight at peace, and under a ceiling that is lower', async () => {
    const { trail } = await den(
      { ...BIRD, flyHeight: [5, 8], roamRadius: 12 },
      { terrain: flatWith(band({ ceiling: 68 })) },
    );
    const places = await trail(3000);
    const outside = heightsOf(places.filter(([x]) => x < 2));
    expect(Math.min(...outside)).toBeGreaterThanOrEqual(69);
    expect(Math.max(...outside)).toBeLessThanOrEqual(72);
    expect(Math.max(...outside) - Math.min(...outside)).toBeGreaterThan(1);
    expect(new Set(heightsOf(places.filter(([x]) => x >= 4)))).toEqual(new Set([67]));
  });

  test('falls when it dies, and a client sees all of it', async () => {
    const { world, step, run } = await stage({ viewRadius: 64, templates: { Bird: { ...BIRD, flyHeight: [10, 20] } } });
    const mirror = createMirror();
    const heights: number[] = [];
    const watch = (tick: number) => {
      mirror.apply(world.feed('ada')!);
      heights.push(world.creature(1)!.at[1]);
      expect(distance(mirror.positionAt(1, tick)!, world.creature(1)!.at)).toBeLessThan(0.04);
    };
    await step(join('ada', at(5)), { type: 'spawn', template: 'Bird', at: at(0) });
    watch(1);
    await run(400, watch);
    world.send(kill());
    await run(40, watch);
    const fall = heights.slice(400);
    expect([fall[0] >= 74, fall[3] > 72, fall.at(-1)]).toEqual([true, true, 64]);
  });

  test('keeps up with a player who flies', async () => {
    const { step, seen } = await den({ ...BIRD, maxChaseDistance: 200 });
    await step(hit('ada'));
    for (let i = 0; i < 300; i++) await step(move('ada', [1.5 + i / 10, 64 + i / 12, 0.5]));
    expect(seen('attack').filter(({ tick }) => tick > 200).length).toBeGreaterThan(1);
  });
});

test.each([
  [1, 1, true],
  [1.5, 1, false],
  [2, 2, true],
  [3, 2, false],
  [3, 3, true],
  [4, 3, false],
  [4, 4, true],
])('a body %d wide, at a gap of %d, passes: %s', async (width, gap, passes) => {
  const patches = [wall([6, -128], [7, 5]), wall([6, 5 + gap], [7, 128])];
  for (const body of [{}, BIRD]) expect((await chase({ ...body, width }, patches, at(14))).strikes).toBe(passes);
});

test('a wide body climbs stairs, and reaches a player in a corner', async () => {
  const stairs = [4, 5, 6].map((x): Patch => ({ min: [x, -128], max: [20, 128], floor: 61 + x }));
  const corner = [wall([15, -9], [16, 9]), wall([8, -9], [16, -3])];
  expect((await chase({ width: 4 }, [...stairs, ...corner], at(14, -3, 67))).strikes).toBe(true);
});

describe('avoided ground', () => {
  const moat = (column: Partial<Patch>): Patch => ({ min: [4, -6], max: [7, 6], ...column });
  const isInMoat = ([x, , z]: Position) => x >= 4 && x < 7 && z >= -6 && z < 6;

  test.each<[string, Template, Partial<Patch>, boolean]>([
    ['shallow lava', {}, lake(1, 'Lava'), false],
    ['deep lava', {}, lake(3, 'Lava'), false],
    ['a block that it names', { avoids: ['Thorns'] }, { block: 'Thorns' }, false],
    ['a fluid that it names', { avoids: ['Water'] }, lake(1), false],
    ['lava, if it avoids nothing', { avoids: [] }, lake(1, 'Lava'), true],
  ])('%s', async (_, wolf, column, enters) => {
    const { places, strikes } = await chase(wolf, [moat(column)], at(12));
    expect([strikes, places.some(isInMoat)]).toEqual([true, enters]);
  });

  test('one that is pushed in walks out, and stays out', async () => {
    const { step, trail } = await den({ roamRadius: 10 }, { terrain: flatWith(moat(lake(1, 'Lava'))) });
    await step({ type: 'push', creature: 1, offset: [5, 0, 0] });
    const inside = (await trail(1500)).map(isInMoat);
    expect(inside[5]).toBe(true);
    expect(inside.slice(inside.indexOf(false, 5))).not.toContain(true);
    expect(inside.at(-1)).toBe(false);
  });

  test.each(['idle', 'rangeDetector'])('one that stands, as %s, goes back to its post', async (script) => {
    const { step, trail } = await den({ script }, { terrain: flatWith(band(lake(1, 'Lava'))) }, {});
    await step({ type: 'push', creature: 1, offset: [6, 0, 0] }, join('ada', at(-30)));
    const places = await trail(200);
    expect([places[3], places.at(-1)]).toEqual([at(6, 0, 63), at(0)]);
  });
});

describe.each([2, 3, 5])('a walker %d wide', (width) => {
  test('comes down from a ledge, but not into a trench that is too narrow', async () => {
    const ledge = await chase({ width }, [band({ floor: 61 }, 40), wall([8, -4], [9, 4])], at(20, 0, 61));
    expect(ledge.strikes).toBe(true);
    const trench = await chase({ width }, [{ min: [4, 0], max: [40, 1], floor: 61 }], at(20, 0, 61));
    expect(Math.min(...heightsOf(trench.places))).toBe(64);
  });

  test('is pushed over a cliff, and lands clear of it', async () => {
    const { step, run, seen, creature } = await den({ width }, { terrain: flatWith(band({ floor: 50 }, 40)) });
    await step({ type: 'push', creature: 1, offset: [4, 0, 0] });
    await run(40);
    expect([seen('fell')[0].height, creature().at]).toEqual([14, at(4 + (width >> 1), 0, 50)]);
  });
});

test.each([
  ['a flier goes up to its owner', BIRD, [], 80, 80],
  ['a flier stays at its flyHeight', { ...BIRD, flyHeight: [6, 12] }, [], 64, 70],
  ['a swimmer stays at the surface', {}, [band(lake(10), 40)], 54, 63],
] as [string, Template, Patch[], number, number][])('as a pet, %s, and rests', async (_, Pet, patches, owner, y) => {
  const { world, step, run } = await stage({ terrain: flatWith(...patches), templates: { Pet } });
  await step(join('ada', at(10, 0, owner)), { type: 'spawn', template: 'Pet', at: at(0), owner: 'ada' });
  await run(300);
  const rest = world.creature(1)!.at;
  await run(60, () => expect(world.creature(1)!.at).toEqual(rest));
  expect(rest[1]).toBe(y);
});

test.each([
  ['a fish, at a player inland', FISH, [{ ...band(lake(6), 12), min: [-20, -128] }], at(18), 62],
  ['a walker, at a player on a pillar', {}, [{ min: [25, 0], max: [26, 1], floor: 70 }], at(25, 0, 70), 64],
] as [string, Template, Patch[], Position, number][])(
  '%s, comes near enough to shoot',
  async (_, body, patches, ada, y) => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0, 0, y) }];
    const options = { terrain: flatWith(...patches), spawnPoints, spells: { spit: { damage: 1, range: 12 } } };
    const { step, run, seen } = await den({ ...body, spellIds: ['spit'], keepDistance: 6 }, options, { ada });
    await step(hit('ada'));
    await run(400);
    expect([seen('attack').length > 1, seen('returning')]).toEqual([true, []]);
  },
);

test('findPath crosses deep water at the surface', async () => {
  const { world } = await stage({ terrain: flatWith(band(lake(6), 6)) });
  expect(heightsOf((await world.findPath(at(3), at(6)))!.points)).toEqual([64, 63, 63, 64]);
});

describe('fractional heights', () => {
  test.each([
    [0.6, 64.6, true],
    [0.6, 64.625, false],
    [0.5, 64.5, true],
    [0.6, 65, false],
  ])('stepHeight %d at a floor of %d climbs: %s', async (stepHeight, floor, climbs) => {
    const { strikes, places } = await chase({ stepHeight }, [band({ floor })], at(16));
    expect([strikes, Math.max(...heightsOf(places))]).toEqual([climbs, expect.closeTo(climbs ? floor : 64, 2)]);
  });

  test('chunkFromHeights rounds down unless asked not to, and feet follow a smooth hill', async () => {
    const hill = (x: number) => 64 + x / 16;
    expect(chunkFromHeights([0, 0], hill).palette).toEqual([{ floor: 64 }, { floor: 65 }]);
    const { world, step, run } = await stage({ terrain: undefined, templates: { Wolf: { stepHeight: 0.1 } } });
    await step(
      { type: 'loadChunk', chunk: chunkFromHeights([0, 0], hill, {}, { roundDown: false }) },
      { type: 'spawn', template: 'Wolf', at: at(1, 5) },
      join('ada', at(25, 9, hill(25))),
      hit('ada'),
    );
    const events = await run(150, () =>
      expect(world.creature(1)!.at[1]).toBe(hill(Math.floor(world.creature(1)!.at[0]))),
    );
    expect(events.map(({ type }) => type)).toContain('attack');
  });
});

describe('a push', () => {
  const cliff = flatWith(band({ floor: 50 }, 40));

  test('takes its time, in which the creature strikes but does not run', async () => {
    const { step, trail, seen } = await den({}, {}, { ada: at(-1) });
    await step(hit('ada'), { type: 'push', creature: 1, offset: [5, 0, 0], durationMs: 500 });
    expect((await trail(10)).map(([x]) => x)).toEqual([1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 5.25]);
    expect(seen('attack')).toMatchObject([{ tick: 2 }]);
  });

  test('over an edge ends in a fall, whose height is told once', async () => {
    const { step, trail, seen } = await den({}, { terrain: cliff });
    await step({ type: 'push', creature: 1, offset: [6, 0, 0] });
    const places = await trail(40);
    expect(seen('fell')).toMatchObject([{ creature: 1, height: 14, at: at(6, 0, 50) }]);
    expect(new Set(heightsOf(places)).size).toBeGreaterThan(15);
  });

  test('a flier does not fall', async () => {
    const { step, trail, seen } = await den(BIRD, { terrain: cliff });
    await step({ type: 'push', creature: 1, offset: [6, 0, 0] });
    expect([(await trail(40)).at(-1), seen('fell')]).toEqual([at(6, 0, 65), []]);
  });

  test('goes on through a snapshot', async () => {
    const options: WorldOptions = { terrain: cliff, templates: { Wolf: { roamRadius: 0 } } };
    const first = await stage(options);
    await first.step({ type: 'spawn', template: 'Wolf', at: at(2) }, { type: 'push', creature: 1, offset: [6, 0, 0] });
    await first.run(2);
    const second = await stage({ ...options, restore: await first.world.save() });
    const events = await first.run(40);
    expect(events).toMatchObject([{ type: 'fell' }]);
    expect([await second.run(40), second.world.hash()]).toEqual([events, first.world.hash()]);
  });
});

test.each<[string, Template, number, boolean]>([
  ['a walker, to the ground', {}, 65, true],
  ['a walker, to the air', {}, 94, false],
  ['a walker, into the rock', {}, 34, false],
  ['a flier, to the air', { ...BIRD, speedWalk: 10 }, 94, true],
])('walkTo: %s', async (_, body, y, reached) => {
  const script = `onSpawn: (me) => me.walkTo([5.5, ${y}, 0.5]), onArrive: (me, reached) => me.emit('done', reached)`;
  const { run, said, world } = await scripted(script, body);
  await run(200);
  expect(said('done')).toEqual([reached]);
  expect(distance(world.creature(1)!.at, at(5, 0, y)) <= 1).toBe(reached);
});

test('spawns keep clear of walls by their radius where there is room, and go ahead where there is none', async () => {
  const spawn = async (side: number) => {
    const { step, seen } = await stage({
      terrain: { ...FLAT, min: [0, 0], max: [side, side] },
      templates: { Ogre: { radius: 1.5 } },
      rules: { world: { Ogres: { Environments: ['Env_Forest'], NPCs: [{ Id: 'Ogre' }] } } },
      worldSpawns: { perChunk: 12, everySeconds: 0.5 },
      spawnPoints: [{ name: 'camp', template: 'Ogre', min: [0, 0], max: [side, side], count: 6 }],
    });
    for (let i = 0; i < 300; i++) await step();
    return seen('spawned').map(({ kind, at: [x, , z] }) => ({ kind, gap: Math.min(x, z, side - x, side - z) }));
  };
  const [roomy, cramped] = [await spawn(9), await spawn(2)];
  expect(roomy.filter(({ kind }) => kind === 'world').length).toBeGreaterThan(8);
  expect(roomy.filter(({ gap }) => gap < 1.5)).toEqual([]);
  expect(cramped.length).toBeGreaterThan(6);
});

test('a reload that takes away its wings puts it on the ground', async () => {
  const { world, run, creature } = await den({ ...BIRD, flyHeight: [9, 9] });
  await world.reload({ templates: { Wolf: { roamRadius: 0 } } });
  await run(2);
  expect(creature().at).toEqual(at(0));
});

test("the inspector draws a flier's route without its heights", async () => {
  const { world, run } = await chase(BIRD, [{ min: [4, -5], max: [8, 5], floor: 200 }], at(12), 1);
  const paths = [];
  await run(40, () => paths.push(creatureDetails(world.internals.sim, 1, SURFACE).path));
  expect(Math.max(...paths.map(({ length }) => length))).toBeGreaterThan(1);
  expect(Math.max(...paths.flat(2).map(Math.abs))).toBeLessThan(20);
});
