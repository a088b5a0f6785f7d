import { expect, test, vi } from 'vitest';
import { MAX_DOTS } from '../../../../src/main/queries/map/creatures.ts';
import { MAX_RULES } from '../../../../src/main/queries/map/ground.ts';
import { Ground, Mark, STATES, SURFACE, TILE, unpackMesh } from '../../../../src/main/queries/map/protocol.ts';
import { COVEN, GLADE, herd, inspected, WINGS_AND_FINS, YARD } from './support.ts';

const total = (values: Float32Array) => values.reduce((sum, value) => sum + value, 0);

test.each([1, 100])('a frame holds exactly the creatures in view, at region size %i', async (regionSize) => {
  const { world, run, frame } = await inspected({ ...herd(2000), regionSize });
  await run(40);
  const { id, x, z, state, origin } = await frame({ minX: -70.5, minZ: -33, maxX: -3, maxZ: 41.25 });
  const inView = world.creatures().filter(({ at }) => at[0] >= -70.5 && at[0] <= -3 && at[2] >= -33 && at[2] <= 41.25);
  expect(inView.length).toBeGreaterThan(100);
  expect([...id].sort((a, b) => a - b)).toEqual(inView.map((creature) => creature.id));
  id.forEach((each, i) => {
    const creature = world.creature(each)!;
    expect(Math.hypot(origin[0] + x[i] - creature.at[0], origin[1] + z[i] - creature.at[2])).toBeLessThan(0.001);
    expect(STATES[state[i]]).toBe(creature.state);
  });
  expect((await frame({ hidden: 1 << STATES.indexOf('idle') })).id).toHaveLength(0);
});

test.each([2 * MAX_DOTS, 120_000])('%i creatures come as a small density grid, until one zooms in', async (count) => {
  const { world, run, frame, ask } = await inspected(herd(count));
  for (let i = 0; i < 100 && world.stats().alive < count; i++) await run();
  const far = await frame({ minX: -256, minZ: -256, maxX: 256, maxZ: 256 });
  const { cell, columns } = far.grid!;
  expect(far.id).toHaveLength(0);
  expect(Math.abs(total(far.density) - count)).toBeLessThan(3);
  expect(total(far.density.filter((_, i) => far.origin[0] + (i % columns) * cell > 16))).toBe(0);
  expect((await ask('frame', { minX: -1e7, minZ: -1e7, maxX: 1e7, maxZ: 1e7 })).byteLength).toBeLessThan(200_000);
  const near = await frame({ minX: -60, minZ: 0, maxX: -40, maxZ: 20 });
  expect(near.grid).toBeNull();
  expect(near.id.length).toBeGreaterThan(100);
});

test('the density of a crowd is counted without working out where anyone is', async () => {
  const far = { min: [-70_000, 9000], max: [-69_872, 9128] } as const;
  const { world, run, frame } = await inspected({
    terrain: far,
    templates: { Ox: {} },
    spawnPoints: [{ name: 'all', template: 'Ox', ...far, count: 3 * MAX_DOTS }],
  } as typeof GLADE);
  await run(10);
  const legsRead = vi.spyOn(world.internals.sim.state.creatures.motion, 'legOf');
  const { density, origin, grid } = await frame({ minX: -70_100, minZ: 8900, maxX: -69_700, maxZ: 9300 });
  expect(legsRead).not.toHaveBeenCalled();
  legsRead.mockRestore();
  const west = total(density.filter((_, i) => origin[0] + (i % grid!.columns) * grid!.cell < -69_936));
  expect(total(density)).toBe(3 * MAX_DOTS);
  expect(west / world.creatures().filter(({ at }) => at[0] < -69_936).length).toBeCloseTo(1, 1);
});

test("a creature's leg ends where it then comes to be", async () => {
  const { world, run, frame } = await inspected(herd(1));
  let shown = await frame({ selected: 1 });
  while (!shown.selected?.leg) shown = await run(5).then(() => frame({ selected: 1 }));
  const { origin, x, z, legX, legZ, selected } = shown;
  await run(selected.timers.find(({ name }) => name === 'Leg ends')!.ticks);
  const { at } = world.creature(1)!;
  expect(Math.hypot(legX[0], legZ[0])).toBeGreaterThan(0);
  expect(Math.hypot(origin[0] + x[0] + legX[0] - at[0], origin[1] + z[0] + legZ[0] - at[2])).toBeLessThan(0.001);
  expect(selected.leg![1]).toEqual([at[0], at[2]]);
});

test('effects are marked on creatures and players, and a lingering spell on the ground', async () => {
  const { step, until, frame } = await inspected(COVEN);
  await step({ type: 'join', player: 'ada', at: [8, 64, 0] });
  await step({ type: 'effect', creature: 1, effect: 'ward' }, { type: 'effect', player: 'ada', effect: 'hex' });
  const { at } = await until('areaStarted');
  const { marks, players, areas, selected } = await frame({ selected: 'ada' });
  expect([marks[0], players[0].marks]).toEqual([Mark.helped, Mark.harmed]);
  expect(areas).toEqual([{ spell: 'fire', at: [at[0], at[2]], radius: 3, heals: false, marks: 0 }]);
  expect(selected!.effects).toMatchObject([{ name: 'hex', stacks: 1, isHarmful: true }]);
  expect((await frame({ minX: 50 })).areas).toEqual([]);
});

test('the search takes a thing by whatever it is called', async () => {
  const { step, find } = await inspected(GLADE);
  const join = (player: string) => ({ type: 'join', player, at: [20, 64, 0] }) as const;
  await step(...['bot-1', 'Bot-1', '7', 'Ada#12', 'Zoë#f3'].map(join));
  const answers = {
    '8': { actor: 8 },
    ' #08 ': { actor: 8 },
    'Ox #1': { actor: 1 },
    ox: { actor: 1 },
    '7': { actor: '7' },
    '#7': { actor: 7 },
    'BOT-1': { actor: 'bot-1' },
    'Bot-1': { actor: 'Bot-1' },
    'ada#12': { actor: 'Ada#12' },
    'ZOE\u0308': { actor: 'Zoë#f3' },
    '3, -4.5': { place: [3, -4.5] },
    'x 3, z −4': { place: [3, -4] },
    '[40, 50, 41]': { place: [40, 41], cut: 52 },
    '40 64 41': { place: [40, 41], cut: SURFACE },
    Den: { place: [-30, -30], cut: SURFACE },
    Wolf: null,
    '1e99, 0': null,
    '': null,
  };
  for (const [text, answer] of Object.entries(answers)) expect([text, await find(text)]).toEqual([text, answer]);
});

test('placed things come with their radii, whenever those reach into view', async () => {
  const { run, step, frame } = await inspected(GLADE);
  await run();
  expect((await frame()).sources.map(({ kind, name, radii }) => [kind, name, radii[0][1]])).toEqual([
    ['suppressor', 'chapel', 12],
    ['beacon', 'cairn', 6],
    ['marker', 'den', 7],
    ['point', 'stall', 0],
  ]);
  const names = async (area: object) => (await frame(area)).sources.map(({ name }) => name);
  expect(await names({ minX: 48, maxX: 60, minZ: -50, maxZ: -30 })).toEqual(['cairn']);
  await step({ type: 'place', spawnPoint: { name: 'pen', template: 'Ox', min: [52, 52], max: [60, 60] } });
  await expect.poll(() => names({ minX: 55, minZ: 55 }), { timeout: 30_000 }).toEqual(['pen']);
});

test("a creature's details hold its target, threat, path and timers", async () => {
  const { world, run, step, frame } = await inspected(GLADE);
  await step({ type: 'join', player: 'ada', at: [20, 64, 0] }, { type: 'join', player: 'bo', at: [0, 64, 20] });
  const [{ id }] = world.creatures();
  await step({ type: 'hit', creature: id, by: 'ada', damage: 30 }, { type: 'hit', creature: id, by: 'bo', damage: 10 });
  await run(5);
  const { selected, aims } = await frame({ selected: id });
  expect(selected).toMatchObject({
    title: `Ox #${id}`,
    badge: 'combat',
    health: [160, 200],
    target: { actor: 'ada', at: [20, 0] },
    threat: [
      { actor: 'ada', amount: 30 },
      { actor: 'bo', amount: 10 },
    ],
  });
  expect(selected!.path.at(-1)![0]).toBeGreaterThan(15);
  expect(aims).toHaveLength(4);

  await step({ type: 'kill', creature: id });
  const { timers } = (await frame({ selected: id })).selected!;
  await run(timers.find(({ name }) => name === 'Corpse goes')!.ticks - 1);
  expect(world.creature(id)?.state).toBe('dead');
  await run();
  expect((await frame({ selected: id })).selected).toBeNull();
});

test('a cut shows the cave under the surface, in tiles, creatures and the ground', async () => {
  const { step, tile, frame, ground } = await inspected(GLADE);
  await step({ type: 'spawn', template: 'Ox', at: [40, 50, 40] });
  const column = async (x: number, z: number, cut?: number) => {
    const { palette, look, floor, ground } = await tile({ level: 0, x: 0, z: 0, cut });
    const i = (z + 1) * (TILE + 1) + x + 1;
    return ground[i] < Ground.open ? ground[i] : [floor[i], palette[look[i]].environment];
  };
  expect(await column(40, 40)).toEqual([64, 'Meadow']);
  expect(await column(40, 40, 52)).toEqual([50, 'Cave']);
  expect(await column(29, 40, 52)).toBe(Ground.solid);
  expect(await column(64, 40)).toBe(Ground.unloaded);
  expect([...(await frame({ minX: 30 })).marks]).toEqual([Mark.otherFloor]);
  expect([...(await frame({ minX: 30, cut: 52 })).marks]).toEqual([0]);
  expect(await ground({ x: 40, z: 40, cut: 52 })).toMatchObject({ at: [40, 50, 40], floors: [50, 64] });
});

test('on a mesh, a cut picks the storey, and links are shown as they stand', async () => {
  const { step, frame, ground, find, ask } = await inspected(YARD);
  await step({ type: 'setLink', name: 'rungs', open: false });
  const { terrain, links, selected, marks, id } = await frame({ selected: 2 });
  expect(terrain).toMatchObject({ isMesh: true, extent: { minY: 0, maxY: 4 } });
  expect(links).toMatchObject([{ name: 'rungs', kind: 'ladder', isOpen: false, isOnShow: true }]);
  expect([[...id], [...marks], selected!.elsewhere]).toEqual([[1, 2], [0, Mark.otherFloor], 2]);
  expect([...(await frame({ cut: 2 })).marks]).toEqual([Mark.otherFloor, 0]);
  expect(await find('17, 0, 10')).toEqual({ place: [17, 10], cut: 2 });
  expect(await ground({ x: 17, z: 10 })).toMatchObject({ at: [17, 4, 10], floors: [0, 4] });
  expect((await ground({ x: 17, z: 10, cut: 2 })).facts).toContainEqual(['Ceiling', '3.7']);
  expect((await ground({ x: -5, z: 0 })).facts).toEqual([['Ground', 'off the mesh, so nothing spawns here']]);
  const { x, y, firstCorner, palette } = unpackMesh(await ask('mesh', {}));
  expect([firstCorner.at(-1), Math.min(...y), Math.max(...y)]).toEqual([x.length, 0, 4]);
  expect(palette).toContainEqual({ environment: 'Deck', block: 'Snow' });
});

test('those in the air and in deep water are marked', async () => {
  const { step, frame } = await inspected(WINGS_AND_FINS);
  await step(
    { type: 'spawn', template: 'Crow', at: [0, 70, 0] },
    { type: 'spawn', template: 'Pike', at: [-30, 62.5, 30] },
  );
  const look = async (selected: number) => {
    const shown = await frame({ selected });
    return [shown.marks[shown.id.indexOf(selected)], shown.selected!.facts[1].join(' ')];
  };
  expect(await look(1)).toEqual([Mark.flying, expect.stringMatching(/^In the air [\d.]+ above the ground/)]);
  expect(await look(2)).toEqual([Mark.swimming, expect.stringMatching(/^Swimming [\d.]+ below the surface/)]);
});

test('the ground gives the same answers as explainSpawn', async () => {
  const { world, step, ground } = await inspected(GLADE);
  await step({ type: 'join', player: 'ada', at: [44, 64, -44] });
  const gates = new Set();
  for (const [x, z, cut] of [
    [0, 0],
    [-30, -30],
    [-40, -5],
    [38, -38],
    [40, 40, 52],
    [-30, 30],
  ]) {
    const { at, rules } = await ground({ x, z, cut });
    const wanted = (await world.explainSpawn({ at })).map(({ rule, gate, message }) => [rule, gate ?? null, message]);
    expect(new Set(rules.map(({ rule, gate, message }) => [rule, gate, message]))).toEqual(new Set(wanted));
    for (const { gate } of rules) gates.add(gate);
  }
  expect(gates.size).toBeGreaterThan(3);
  expect((await ground({ x: 500, z: 0 })).facts).toEqual([['Ground', 'not loaded, so nothing spawns here']]);
});

test('rules past the limit are reached through the filter', async () => {
  const rule = { Environments: ['Cave'], NPCs: [{ Id: 'Wolf' }] };
  const world = Object.fromEntries(Array.from({ length: MAX_RULES + 50 }, (_, i) => [`Rule_${1000 + i}`, rule]));
  const { ground } = await inspected({ templates: { Wolf: {} }, rules: { world } });
  expect((await ground({ x: 0, z: 0 })).more).toBe(50);
  expect((await ground({ x: 0, z: 0, filter: 'rule_1249' })).rules).toMatchObject([{ rule: 'Rule_1249' }]);
});

test.each([0, 2])('inspecting at %i threads changes neither the events nor the hash', async (threads) => {
  async function play(isWatched: boolean) {
    const busy = {
      ...GLADE,
      threads,
      worldSpawns: { perChunk: 3 },
      spawnPoints: [{ name: 'all', template: 'Wolf', at: [0, 64, 0], radius: 50, count: 300 }],
    };
    const { world, events, run, frame, tile, ground, inspector } = await inspected(busy as typeof GLADE);
    if (!isWatched) await inspector.close();
    world.send({ type: 'join', player: 'ada', at: [38, 64, -38] });
    for (let tick = 1; tick <= 80; tick++) {
      world.movePlayer('ada', 38 - tick, 64, -38 + tick / 2);
      if (tick > 1) world.send({ type: 'hit', creature: tick, by: 'ada', damage: 40 * (tick % 4) });
      const looks =
        isWatched && tick % 4 === 0
          ? [frame({ selected: tick - 2 }), ground({ x: 38, z: -38 }), tile({ level: 0, x: 0, z: 0 })]
          : [];
      await Promise.all([run(), ...looks]);
    }
    return { hash: world.hash(), events, refusals: world.stats().refusals };
  }
  const alone = await play(false);
  expect(alone.events.some(({ type }) => type === 'killed')).toBe(true);
  expect(await play(true)).toEqual(alone);
});
