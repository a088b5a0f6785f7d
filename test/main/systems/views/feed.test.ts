import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMirror } from '../../../../src/client.ts';
import { distance, stage } from '../../../support/world.ts';
import { at, den, hit, kill, move, stun } from '../creatures/support.ts';

/** Ada's client follows a wolf's den. */
async function watched(...[wolf, options, players]: Parameters<typeof den>) {
  const scene = await den(wolf, { viewRadius: 32, ...options }, players);
  const mirror = createMirror();
  mirror.apply(scene.world.feed('ada')!);
  async function follow(...inputs: Parameters<typeof scene.step>) {
    await scene.step(...inputs);
    return mirror.apply(scene.world.feed('ada')!);
  }
  return { ...scene, mirror, follow };
}

test('a feed is empty when there is nothing to say, and a walk is told once', async () => {
  const { world, run, creature } = await watched({ roamRadius: 8 }, {}, { ada: at(20) });
  let told = 0;
  let moved = 0;
  let last = creature().at;
  await run(400, () => {
    if (world.feed('ada')!.length > 0) told++;
    if (distance(last, (last = creature().at)) > 0) moved++;
  });
  expect(moved).toBeGreaterThan(80);
  expect(told).toBeLessThan(10);
});

test('a chaser is sent no more legs for a player who jumps as she runs', async () => {
  async function messagesFor(jump: number) {
    const { world, step } = await watched({ maxChaseDistance: 500, attackIntervalMs: 60_000 });
    await step(hit('ada'));
    let told = 0;
    for (let tick = 1; tick <= 400; tick++) {
      await step(move('ada', at(1 + tick * 0.2, 0, 64 + jump * Math.sin(((tick % 12) * Math.PI) / 12))));
      if (world.feed('ada')!.length > 0) told++;
    }
    expect(distance(world.creature(1)!.at, at(81))).toBeLessThan(2);
    return told;
  }
  expect(await messagesFor(1.1)).toBeLessThanOrEqual((await messagesFor(0)) + 2);
});

test('each player gets its own feed, in whatever order they are taken, and none after leaving', async () => {
  const { world, step } = await den({ health: 1000 }, { viewRadius: 8 }, { ada: at(1), bob: at(90), cy: at(-90) });
  const mirrors = { ada: createMirror(), bob: createMirror(), cy: createMirror() };
  for (const order of ['ada bob cy', 'ada bob cy', 'ada bob cy', 'ada cy bob', 'cy ada bob', 'bob ada cy']) {
    await step(hit('ada'));
    for (const key of order.split(' ') as (keyof typeof mirrors)[]) mirrors[key].apply(world.feed(key)!);
    const healths = Object.values(mirrors).map(({ creatures }) => creatures.get(1)?.health);
    expect(healths).toEqual([world.creature(1)!.health, undefined, undefined]);
  }
  await step({ type: 'leave', player: 'cy' });
  expect(['bob', 'ada', 'cy'].map((key) => world.feed(key) !== undefined)).toEqual([true, true, false]);
});

test('a feed needs viewRadius and a player, and checks its options', async () => {
  const { world } = await watched();
  expect(world.feed('nobody')).toBeUndefined();
  expect(() => world.feed('ada', { ful: true } as never)).toThrow('ful');
  const plain = await stage();
  expect(() => plain.world.feed('ada')).toThrow('viewRadius');
});

test('a message is the host’s to keep', async () => {
  const { world, step, run } = await watched();
  await step(hit('ada'));
  const message = world.feed('ada')!;
  const copy = [...message];
  await run(50, () => world.feed('ada'));
  expect(copy.length).toBeGreaterThan(0);
  expect([...message]).toEqual(copy);
  expect(message.buffer).toBeInstanceOf(ArrayBuffer);
});

test('a bystander sees the death, and only the killer its XP and loot, from however far', async () => {
  const { world, follow } = await watched({ loot: [{ item: 'pelt' }] }, {}, { ada: at(20), bo: at(120) });
  const seen = await follow(kill('bo'));
  const own = createMirror().apply(world.feed('bo')!);
  expect(seen.map(({ type }) => type)).toEqual(['damaged', 'killed']);
  expect(own.map(({ type }) => type)).toEqual(['damaged', 'killed', 'experience', 'loot']);
});

test('being put somewhere is a teleport, and a run is not', async () => {
  const { mirror, follow } = await watched({}, {}, { ada: at(20) });
  await follow(hit('ada'));
  for (let i = 0; i < 8; i++) await follow();
  expect(mirror.teleported(1, 0, 10)).toBe(false);
  await follow({ type: 'setCreature', creature: 1, at: [2.5, 64, 5.5] });
  expect([mirror.teleported(1, 10, 11), mirror.teleported(1, 11, 12)]).toEqual([true, false]);
  expect([10.9, 11].map((tick) => Math.floor(mirror.positionAt(1, tick)![2]))).toEqual([0, 5]);
});

test('between ticks, a creature that is stopped does not run on and jump back', async () => {
  const { mirror, follow } = await watched({}, {}, { ada: at(20) });
  await follow(hit('ada'));
  for (let i = 0; i < 8; i++) await follow();
  await follow(stun(1000));
  const xs = [9, 9.5, 10, 10.5, 10.99, 11].map((tick) => mirror.positionAt(1, tick)![0]);
  expect(xs[1]).toBeGreaterThan(xs[0]);
  expect(xs).toEqual(xs.toSorted((a, b) => a - b));
});

test('a client that connects just after a reload is not left holding what the reload stopped', async () => {
  const { world, step, run } = await den({}, { viewRadius: 4 }, { ada: at(30), bo: at(-11) });
  world.feed('ada');
  await step(hit('ada'));
  await world.reload({ templates: { Wolf: { roamRadius: 0, health: 70 } } });
  const mirror = createMirror();
  mirror.apply(world.feed('bo')!);
  expect(mirror.creatures.size).toBe(1);
  await run(100, () => mirror.apply(world.feed('bo')!));
  expect(mirror.creatures.size).toBe(0);
});

test('the clock follows the earliest messages, and runs two ticks behind', async () => {
  const { world, step } = await den({}, { viewRadius: 32 });
  const mirror = createMirror();
  mirror.apply(world.feed('ada')!, 1000);
  expect(mirror.tickAt(1125)).toBeCloseTo(1.5);
  await step(hit('ada'));
  mirror.apply(world.feed('ada')!, 1040);
  expect(mirror.tickAt(1040, 0)).toBeCloseTo(2);
  await step(hit('ada'));
  mirror.apply(world.feed('ada')!, 1190);
  expect(mirror.tickAt(1190, 0)).toBeCloseTo(5, 1);
});

test('the example in the manual is what a world sends', async () => {
  const { world } = await den({}, { viewRadius: 32 }, { ada: at(20) });
  const page = readFileSync(new URL('../../../../docs/feed.md', import.meta.url), 'utf8');
  const example = page.split('### An example')[1].match(/^([0-9a-f]{2} )+/gm)!;
  expect(Buffer.from(world.feed('ada')!).toString('hex')).toBe(example.join('').replaceAll(' ', ''));
});
