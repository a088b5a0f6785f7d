import { describe, expect, test } from 'vitest';
import { createMirror } from '../../../../src/client.ts';
import { createWorld, type Input, type WorldOptions } from '../../../../src/index.ts';
import { distance, only, stage } from '../../../support/world.ts';
import { at, den, hit, join, kill, move, strides, stun, ticksOf, typesOf } from '../creatures/support.ts';

const effects = {
  poison: { durationMs: 3000, everyMs: 1000, damage: 5, maxStacks: 3 },
  mend: { durationMs: 2000, everyMs: 1000, heal: 8 },
  daze: { durationMs: 60_000, stun: true },
  sap: { durationMs: 60_000, stun: true, breaksOnDamage: true },
  chill: { durationMs: 10_000, speedFactor: 0.5 },
  root: { durationMs: 1000, speedFactor: 0 },
  hush: { durationMs: 2000, silence: true },
  dread: { durationMs: 2000, fear: true },
  bubble: { durationMs: 1000, immune: true },
  rage: { durationMs: 60_000, damageDealtFactor: 2 },
  sunder: { durationMs: 60_000, damageTakenFactor: 1.5, maxStacks: 2 },
} satisfies WorldOptions['effects'];

const apply = (effect: string, more = {}): Input => ({ type: 'effect', creature: 1, effect, ...more });
const onAda = (effect: string, more = {}): Input => ({ type: 'effect', player: 'ada', effect, ...more });
const slow = (speedFactor: number, durationMs: number): Input => ({
  type: 'control',
  creature: 1,
  speedFactor,
  durationMs,
});

describe('pulses', () => {
  test('the first is one interval after the start, and the last falls on the end', async () => {
    const { step, run, seen, creature } = await den({}, { effects });
    const [started] = await step(apply('poison', { by: 'ada' }));
    expect(started).toMatchObject({ type: 'effectStarted', creature: 1, effect: 'poison', by: 'ada', endsTick: 62 });
    expect(creature()).toMatchObject({ target: 'ada', effects: [{ name: 'poison', stacks: 1, endsTick: 62 }] });
    await run(100);
    expect(seen('damaged')).toMatchObject(
      [22, 42, 62].map((tick) => ({ tick, by: 'ada', damage: 5, effect: 'poison' })),
    );
    expect(seen('effectEnded')).toMatchObject([{ tick: 62, creature: 1, effect: 'poison', reason: 'expired' }]);
    expect(creature()).toMatchObject({ health: 85, effects: [] });
  });

  test('stacks add up to their limit, renew the end, keep the beat, and are dealt by who applied them', async () => {
    const { step, run, seen } = await den({ whenHit: 'ignore' }, { effects }, { ada: at(1), bob: at(2) });
    await step(apply('poison', { by: 'ada' }), apply('poison', { by: 'ada' }));
    await run(9);
    await step(apply('poison', { by: 'bob' }), apply('poison', { by: 'bob' }));
    await run(100);
    expect(seen('effectStarted').map(({ stacks }) => stacks)).toEqual([1, 2, 3, 3]);
    expect(seen('damaged').map(({ tick, by, damage }) => [tick, by, damage])).toEqual(
      [22, 42, 62].flatMap((tick) => [
        [tick, 'ada', 5],
        [tick, 'bob', 10],
      ]),
    );
    expect(ticksOf(seen('effectEnded'))).toEqual([72]);
  });

  test('a pulse that kills earns the XP, and death ends every effect', async () => {
    const { step, run } = await den({ health: 5, whenHit: 'ignore' }, { effects });
    await step(apply('poison', { by: 'ada' }), apply('chill'));
    expect(typesOf(await run(100))).toEqual(['damaged', 'effectEnded', 'effectEnded', 'killed', 'experience']);
  });

  test('a player whose health the host keeps is told of damage and healing', async () => {
    const { world, step, run, seen } = await den({}, { effects });
    await step(onAda('poison'), onAda('mend'));
    expect(world.player('ada')).toMatchObject({ health: null, effects: [{ name: 'poison' }, { name: 'mend' }] });
    await run(100);
    expect(seen('attack')).toMatchObject(Array(3).fill({ creature: 0, target: 'ada', damage: 5, effect: 'poison' }));
    expect(seen('playerHealed')).toMatchObject(Array(2).fill({ player: 'ada', amount: 8, health: null }));
  });

  test('healing over time draws threat', async () => {
    const { world, step, run } = await den({}, { effects }, { ada: at(1), bob: at(5) });
    await step(hit('ada', 20), onAda('mend', { by: 'bob' }));
    await run(50);
    expect(world.threat(1)).toEqual([
      { by: 'ada', threat: 20 },
      { by: 'bob', threat: 8 },
    ]);
  });

  test("melee applies attackApplies, and a player's death ends it", async () => {
    const { step, run, seen } = await den({ attackApplies: 'poison', attackIntervalMs: 60_000 }, { effects }, {});
    await step(join('ada', at(1), { health: 20 }), hit('ada'));
    await run(100);
    expect(seen('attack').map(({ creature, damage }) => [creature, damage])).toEqual([
      [1, 10],
      [1, 5],
      [1, 5],
    ]);
    expect(seen('effectEnded')).toMatchObject([{ player: 'ada', reason: 'death' }]);
    expect(seen('playerDied')).toMatchObject([{ by: 1 }]);
  });
});

describe('stuns and slows', () => {
  test.each([
    ['effects', apply('chill'), apply('root')],
    ['control', slow(0.5, 10_000), slow(0, 1000)],
  ])('a short root does not end a long slow: %s', async (_, chill, root) => {
    const { step, trail } = await den({ speedRun: 4, maxChaseDistance: 200 }, { effects }, { ada: at(100) });
    await step(hit('ada'), chill, root);
    const steps = strides(await trail(240));
    expect([steps[10], steps[30], steps[190], steps[210]]).toEqual([0, 0.1, 0.1, 0.2].map((n) => expect.closeTo(n, 2)));
  });

  test('a speedFactor of 1 clears only the slows that control made', async () => {
    const { step, trail, creature } = await den({ speedRun: 4 }, { effects }, { ada: at(30) });
    await step(hit('ada'), apply('chill'), slow(0.1, 5000), slow(0, 4000));
    expect(creature().effects).toMatchObject([{ name: 'chill' }, { name: 'control', endsTick: 102 }]);
    expect(await step(slow(1, 0))).toMatchObject([{ type: 'effectEnded', effect: 'control', reason: 'removed' }]);
    expect(strides(await trail(5))[3]).toBeCloseTo(0.1, 2);
  });

  test.each([
    ['removed', apply('daze'), apply('daze', { remove: true })],
    ['removed', stun(60_000), apply('control', { remove: true })],
    ['damage', apply('sap'), hit('ada')],
  ])('a stun that is ended early frees the creature at once: %s', async (reason, start, end) => {
    const { step, run } = await den({}, { effects });
    await step(hit('ada'), start, hit('ada', 0));
    expect(await run(40)).toEqual([]);
    const events = await step(end);
    expect(only(events, 'effectEnded')).toMatchObject([{ reason }]);
    expect(only(events, 'attack')).toHaveLength(1);
  });

  test('silence cancels a cast, and leaves melee', async () => {
    const spells = { bolt: { damage: 1, castMs: 500 } };
    const { step, run, seen } = await den({ spellIds: ['bolt'] }, { effects, spells });
    await step(hit('ada'));
    expect(typesOf(await step(apply('hush')))).toEqual(['castCancelled', 'effectStarted', 'attack']);
    await run(60);
    expect(ticksOf(seen('castStarted'))).toEqual([2, 43]);
  });

  test('fear makes it run, and then it comes back to fight', async () => {
    const { step, run, creature, until } = await den({}, { effects });
    await step(apply('dread', { by: 'ada' }), { type: 'heal', creature: 1, amount: 1 });
    expect(only(await run(38), 'attack')).toEqual([]);
    expect(creature().state).toBe('fleeing');
    expect(distance(creature().at, at(1))).toBeGreaterThan(8);
    expect(await until('attack', 100)).toMatchObject({ target: 'ada' });
  });
});

describe('factors and immunity', () => {
  test('factors multiply, once for each stack', async () => {
    const { step } = await den({}, { effects });
    const events = await step(onAda('rage'), apply('rage'), apply('sunder'), apply('sunder'), hit('ada', 10));
    expect(only(events, 'damaged')).toMatchObject([{ damage: 45 }]);
    expect(only(events, 'attack')).toMatchObject([{ damage: 20 }]);
  });

  test('one who is immune takes no hit, pulse or harmful effect, but can be killed outright', async () => {
    const { step, run, creature } = await den({}, { effects });
    await step(apply('poison'));
    await run(5);
    const events = await step(apply('bubble'), hit('ada'), apply('daze'), apply('rage'));
    expect(only(events, 'refused').map(({ reason }) => reason)).toEqual(['immune', 'immune']);
    await run(15);
    expect(creature().health).toBe(100);
    expect(typesOf(await step(kill()))).toContain('killed');
  });

  test('refusals change nothing', async () => {
    const { step, creature } = await den({ immuneTo: ['daze', 'control'] }, { effects });
    const events = await step(
      apply('daze', { by: 'ada' }),
      stun(100),
      apply('nothing'),
      apply('poison', { by: 'eve' }),
    );
    expect(events).toMatchObject(['immune', 'immune', 'unknown', 'unknown'].map((reason) => ({ reason })));
    expect(creature()).toMatchObject({ state: 'idle', effects: [] });
  });

  test('a bearer has at most 64', async () => {
    const many = Object.fromEntries(Array.from({ length: 65 }, (_, i) => [`e${i}`, { durationMs: 1000 }]));
    const { step, creature } = await den({}, { effects: many });
    const events = await step(...Object.keys(many).map((name) => apply(name)), apply('e0'));
    expect(only(events, 'refused')).toMatchObject([{ reason: 'limit' }]);
    expect(creature().effects).toHaveLength(64);
  });
});

test('a reset ends its effects', async () => {
  const { step, run, seen, creature } = await den({}, { effects });
  await step(apply('poison', { by: 'ada' }), apply('rage'));
  await step({ type: 'die', player: 'ada' });
  await run(100);
  expect(seen('effectEnded').map(({ reason }) => reason)).toEqual(['reset', 'reset']);
  expect(creature()).toMatchObject({ health: 100, effects: [] });
});

test('one that is running outlasts a reload, and can be removed', async () => {
  const { world, step, run, seen } = await den({ whenHit: 'ignore' }, { effects });
  await step(apply('poison'));
  await world.reload({ effects: {} });
  await run(25);
  expect(seen('damaged')).toHaveLength(1);
  expect(await step(apply('poison'), apply('poison', { remove: true }))).toMatchObject([
    { reason: 'unknown' },
    { reason: 'removed' },
  ]);
});

test('views and feeds show target, cast and effects, also after a restore', async () => {
  const options = { effects, spells: { bolt: { damage: 1, castMs: 2000 } }, viewRadius: 16 };
  const { world, step } = await den({ spellIds: ['bolt'] }, options, { ada: at(1), bob: at(2) });
  const mirror = createMirror();
  const look = () => [mirror.apply(world.feed('bob')!), world.view('bob')!.changed] as const;
  look();
  await step(hit('ada'));
  look();
  await step(apply('chill'), apply('rage'), onAda('rage'));
  const [events, changed] = look();
  const shown = { target: 'ada', casting: { spell: 'bolt', endsTick: 42 }, effects: ['chill', 'rage'] };
  expect(events).toMatchObject(shown.effects.map((effect) => ({ type: 'effectStarted', creature: 1, effect })));
  expect(changed).toMatchObject([shown]);
  expect(mirror.creatures.get(1)).toMatchObject(shown);

  const templates = { Wolf: { roamRadius: 0, spellIds: ['bolt'] } };
  const copy = await stage({ ...options, templates, restore: await world.save() });
  const fresh = createMirror();
  fresh.apply(copy.world.feed('bob')!);
  expect(fresh.creatures.get(1)).toMatchObject(shown);

  await step(apply('chill', { remove: true }), move('ada', at(1)));
  expect(look()[1]).toMatchObject([{ effects: ['rage'] }]);
  expect(mirror.creatures.get(1)!.effects).toEqual(['rage']);
});

test.each([
  [{ effects: { a: { durationMs: 100, damage: 1 } } }, /effects\.a\.everyMs.*never pulse/],
  [{ effects: { a: { durationMs: 100, maxStacks: 101 } } }, /effects\.a\.maxStacks/],
  [{ effects: { control: { durationMs: 100 } } }, /effects\.control.*control input/],
  [{ effects, templates: { Wolf: { attackApplies: 'poisn' } } }, /attackApplies.*unknown effect[^]*poison/],
  [{ templates: { Wolf: { immuneTo: ['control', 'x'] } } }, /immuneTo\[1\].*unknown effect/],
  [{ spells: { a: { applies: ['x'] } } }, /spells\.a\.applies\[0\].*unknown effect/],
  [{ spells: { a: { damage: 1, lingerMs: 5 } } }, /spells\.a\.lingerMs.*needs a radius/],
  [{ templates: { Wolf: { stats: { armour: NaN } } } }, /stats\.armour/],
  [{ damage: 5 }, /damage.*must be a function/],
])('bad content is refused by name: %j', async (options, message) => {
  await expect(createWorld(options as WorldOptions)).rejects.toThrow(message);
});
