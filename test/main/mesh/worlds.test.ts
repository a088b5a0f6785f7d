import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld, replay } from '../../../src/index.ts';
import { Solids, twoRooms, yard } from '../../support/mesh.ts';
import { stage } from '../../support/world.ts';
import { tempFolder } from '../persistence/store/support.ts';

describe('spawning on a mesh', () => {
  const level = yard();
  const parts = [{ min: [14, 3.9, 2], max: [20, 4.1, 26], environment: 'Deck', block: 'Plank' }];
  const terrain = { mesh: { ...level.mesh, parts }, environment: 'Yard' };

  test('a world rule fills only the part that has its environment, and explainSpawn says why', async () => {
    const rules = { world: { Gulls: { Environments: ['Deck'], NPCs: [{ Id: 'Gull', Flock: { Size: [2, 3] } }] } } };
    const { world, run, seen } = await stage({ terrain, rules, worldSpawns: { perChunk: 8 }, templates: { Gull: {} } });
    await run(1500);
    expect(seen('spawned').length).toBeGreaterThan(4);
    expect(seen('spawned').filter(({ at: [x, y] }) => y !== 4 || x < 13 || x > 21)).toEqual([]);
    expect(await world.explainSpawn({ at: [17, 0, 14] })).toMatchObject([{ gate: 'environment', actual: 'Yard' }]);
    expect((await world.explainSpawn({ at: [17, 4, 14] }))[0].gate).not.toBe('environment');
    expect(await world.explainSpawn({ at: [45, 0, 14] })).toMatchObject([
      { gate: 'floor', message: expect.stringContaining('mesh') },
    ]);
  });

  test('nothing spawns inside a solid, or nearer to a wall than its width allows', async () => {
    const solids = new Solids().floor(30).box([5, 0, 5], [15, 8, 15]).box([18, 0, 0], [19, 8, 30]);
    const { run, seen } = await stage({
      terrain: { mesh: solids.mesh, environment: 'Yard' },
      templates: { Rat: {}, Ogre: { width: 3 } },
      rules: { world: { Ogres: { Environments: ['Yard'], NPCs: [{ Id: 'Ogre' }] } } },
      worldSpawns: { perChunk: 20 },
      spawnPoints: ['Rat', 'Ogre'].map((template) => ({
        name: template,
        template,
        min: [0, 0],
        max: [30, 30],
        count: 60,
      })),
    });
    await run(1000);
    expect(seen('spawned').length).toBeGreaterThan(125);
    const margins = { Rat: 0.15, Ogre: 0.8 };
    expect(seen('spawned').filter(({ at, template }) => solids.touches(at, 0.1, 2, margins[template]))).toEqual([]);
  });

  test('a body that the mesh was not baked for is refused, unless `bodies` foresaw it', async () => {
    const templates = { Giant: { width: 4 } };
    const plain = await stage({ terrain });
    await expect(plain.world.reload({ templates })).rejects.toThrow(/templates\.Giant.*terrain\.mesh\.bodies/);
    const { world, step } = await stage({ terrain: { mesh: { ...level.mesh, bodies: [{ width: 4 }] } } });
    await world.reload({ templates });
    expect(await step({ type: 'spawn', template: 'Giant', at: [25, 0, 8] })).toMatchObject([{ type: 'spawned' }]);
  });
});

describe('a world on a mesh', () => {
  const links = [{ kind: 'door', name: 'gate', from: [9, 0, 10], to: [11, 0, 10] }];
  const content = {
    templates: { Rat: {} },
    spawnPoints: [{ name: 'nest', template: 'Rat', at: [5, 0, 10], radius: 4, count: 9 }],
  };
  const terrain = { mesh: { ...twoRooms().mesh, links } };

  async function played() {
    const scene = await stage({ ...content, terrain });
    await scene.run(50);
    const open = scene.world.hash();
    await scene.step({ type: 'setLink', name: 'gate', open: false });
    return { ...scene, open };
  }

  test('is restored from its snapshot alone, with its doors as they were', async () => {
    const { world } = await played();
    const copy = (await stage({ ...content, terrain: undefined, restore: await world.save() })).world;
    expect(copy.hash()).toBe(world.hash());
    expect(await copy.findPath([4, 0, 4], [16, 0, 4])).toBeNull();
  });

  test('that is restored on another level puts its creatures on their feet', async () => {
    const { world } = await played();
    const raised = twoRooms().box([0, 0, 0], [7, 0.5, 20]);
    const copy = (
      await stage({ ...content, terrain: { mesh: { ...raised.mesh, links } }, restore: await world.save() })
    ).world;
    expect(copy.creatures().filter(({ at }) => at[1] === 0.5).length).toBeGreaterThan(2);
    expect(copy.creatures().filter(({ at }) => raised.touches(at, 0.1, 2))).toEqual([]);
    expect(await copy.findPath([4, 0.5, 4], [16, 0, 4])).toBeNull();
  });

  test('goes on exactly after a reload has changed its bodies, and a restore', async () => {
    const { world, run } = await played();
    const templates = { Rat: { width: 0.5, height: 0.7 }, Bat: { moves: ['fly'], height: 1.1 } };
    await world.reload({ templates });
    const copy = await stage({ ...content, templates, terrain, restore: await world.save() });
    expect(await copy.run(200)).toEqual(await run(200));
    expect(copy.world.hash()).toBe(world.hash());
  });

  test.each([
    ['the same level', terrain],
    ['another level', { mesh: new Solids().floor(21).mesh }],
  ])('keeps the large creatures of a lost template and of a `with`, on %s', async (_, next) => {
    const { world, step } = await stage({ terrain, templates: { Rat: {}, Ogre: { width: 3 } } });
    await step(
      { type: 'spawn', template: 'Ogre', at: [5, 0, 5] },
      { type: 'spawn', template: 'Rat', at: [5, 0, 15], with: { width: 2 } },
    );
    const copy = await stage({ terrain: next, templates: { Rat: { height: 3 } }, restore: await world.save() });
    await copy.run(2);
    expect(copy.world.creatures().map(({ state }) => state)).toEqual(['idle', 'idle']);
  });

  test('refuses a reload that leaves no room for a `with`', async () => {
    const { world } = await stage({
      terrain,
      templates: { Rat: {}, Stork: { height: 3 } },
      spawnPoints: [{ name: 'nest', template: 'Rat', at: [5, 0, 10], with: { width: 3 } }],
    });
    await expect(world.reload({ templates: { Rat: { height: 3 } } })).rejects.toThrow(/templates\.Rat.*`with`/);
  });

  test('brings a pet to the edge of the lava that its owner stands in', async () => {
    const parts = [{ min: [30, -1, 0], max: [40, 1, 40], block: 'Lava' }];
    const { world, step, until } = await stage({
      terrain: { mesh: { ...new Solids().floor(30, 40).box([30, -1, 0], [40, 0, 40]).mesh, parts } },
      templates: { Dog: { maxChaseDistance: 16 } },
    });
    await step(
      { type: 'join', player: 'ada', at: [2, 0, 20] },
      { type: 'spawn', template: 'Dog', at: [2, 0, 20], owner: 'ada' },
    );
    world.send({ type: 'move', player: 'ada', at: [35, 0, 20] });
    expect((await until('changed')).at[0]).toBeCloseTo(30, 0);
  });

  test('is not restored on blocks', async () => {
    const restore = await (await played()).world.save();
    await expect(createWorld({ threads: 0, terrain: { rows: ['..'] }, restore })).rejects.toThrow(
      'is of a world on a mesh',
    );
  });

  test('replays from a recording', async () => {
    const { world, run, step } = await played();
    const path = join(tempFolder(), 'run.rec');
    await world.record(path);
    await step({ type: 'setLink', name: 'gate', open: true }, { type: 'join', player: 'ada', at: [16, 0, 4] });
    await step({ type: 'hit', creature: 1, by: 'ada', damage: 1 });
    expect((await run(200)).some(({ type }) => type === 'attack')).toBe(true);
    await world.close();
    expect(await replay(path, { threads: 0 })).toMatchObject({ hash: world.hash(), matches: true });
  });
});

test('a way that takes more nodes than a whole tick has is found all the same', async () => {
  const level = new Solids().floor(450, 12);
  for (let i = 1; i < 150; i++) level.box([i * 3, 0, i % 2 ? 0 : 2], [i * 3 + 0.5, 3, i % 2 ? 10 : 12]);
  const { step, until } = await stage({
    terrain: { mesh: level.mesh },
    limits: { pathNodesPerTick: 128 },
    templates: { Wolf: { maxChaseDistance: 500, speedRun: 40 } },
    spawnPoints: [{ name: 'den', template: 'Wolf', at: [1, 0, 1] }],
  });
  await step({ type: 'join', player: 'ada', at: [449, 0, 6] });
  await step({ type: 'hit', creature: 1, by: 'ada', damage: 1 });
  expect(await until('attack')).toMatchObject({ creature: 1 });
});
