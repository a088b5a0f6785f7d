import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorld, replay } from '../../dist/index.js';
import { dungeon } from '../../examples/dungeon/dungeon.js';
import { play } from '../../examples/dungeon/party.js';

const folder = mkdtempSync(join(tmpdir(), 'teeming-dungeon-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Plays until the boss is dead, and closes the world. */
async function finish(world, from = 1, afterTick = async (_events) => {}) {
  const events: any[] = [];
  try {
    for (let tick = from; !events.some(({ type, source }) => type === 'killed' && source === 'throne'); tick++) {
      if (tick > 5000) throw new Error('The party never won');
      play(world, tick);
      const result = await world.tick();
      events.push(...result.events);
      await afterTick(result.events);
    }
    return { events, hash: world.hash() };
  } finally {
    await world.close();
  }
}

let inline: Awaited<ReturnType<typeof finish>>;
const saves: { tick: number; restore: Uint8Array }[] = [];
const pulls: object[] = [];
const bolts: { x: number; gap: number }[] = [];

beforeAll(async () => {
  const world = await createWorld({ ...dungeon, threads: 0 });
  await world.record(join(folder, 'pull.rec'));
  inline = await finish(world, 1, async (events) => {
    for (const event of events) {
      if (event.type === 'areaStarted' || event.effect === 'fury')
        saves.push({ tick: event.tick + 1, restore: await world.save() });
      if (event.type === 'castStarted' && event.spell === 'bolt' && typeof event.target === 'string') {
        const [from, to] = [world.creature(event.creature)!.at, world.player(event.target)!.at];
        bolts.push({ x: from[0], gap: Math.hypot(from[0] - to[0], from[2] - to[2]) });
      }
      if (event.type !== 'returned' || world.creature(event.creature)!.source !== 'throne') continue;
      pulls.push(world.creatures().filter(({ state, at }) => state !== 'dead' && at[0] > 110 && at[0] < 140));
    }
  });
});

const all = (type: string, fields = {}) =>
  inline.events.filter((event) => event.type === type && Object.entries(fields).every(([k, v]) => event[k] === v));
const idsOf = (template: string) => all('spawned', { template }).map(({ creature }) => creature);

test('the trash: guards, a linked pack, poison, fire, a caster at range, a pet and a rare', () => {
  expect(all('fault')).toEqual([]);
  expect(idsOf('Guard').flatMap((creature) => all('aggro', { creature }).map(({ target }) => target))).toEqual([
    'outlaw',
    'outlaw',
  ]);
  const pack = all('spawned').filter(({ source }) => source === 'ghouls' || source === 'cultist');
  expect(new Set(pack.map(({ creature }) => all('aggro', { creature })[0].tick)).size).toBe(1);
  expect(all('attack', { effect: 'poison', target: 'tank' })[0].damage).toBe(4);
  expect(all('attack', { spell: 'groundFire' }).length).toBeGreaterThan(all('areaStarted').length);
  // The party comes from the west, and the caster gives ground between its bolts.
  expect(Math.min(bolts[0].gap, bolts[1].gap)).toBeGreaterThan(8);
  expect(bolts[1].x - bolts[0].x).toBeGreaterThan(3);
  expect(all('attack', { creature: idsOf('Cultist')[0], spell: null })).toEqual([]);
  expect(all('damaged', { by: idsOf('Hound')[0] }).length).toBeGreaterThan(5);
  expect(all('spawned').filter(({ source }) => source?.startsWith('alcove'))).toMatchObject([
    { data: { title: 'Old Gnawer' } },
  ]);
});

test('the boss: armour, crits, a dispel, a healer who draws threat, and a clean reset after a wipe', () => {
  const [creature] = idsOf('BoneKing');
  expect(all('damaged', { creature, by: 'archer', tag: undefined })[0].damage).toBe(40);
  expect(all('damaged', { creature, by: 'archer', tag: 'crit' })[0].damage).toBe(80);
  expect(all('effectEnded', { effect: 'dazed', reason: 'removed' }).length).toBeGreaterThan(1);
  expect(all('aggro', { creature: idsOf('Skeleton')[0] }).map(({ target }) => target)).toContain('healer');
  expect(new Set(all('playerDied').map(({ player }) => player))).toEqual(
    new Set(['archer', 'healer', 'outlaw', 'tank']),
  );
  const fight = ['BoneKing', 'EnragedBoneKing'];
  expect(all('changed', { creature }).map(({ template }) => template)).toEqual([...fight, 'BoneKing', ...fight]);
  expect(all('changed', { creature })[0].at).toEqual([135, 64, 10]);
  expect(pulls).toMatchObject([[{ id: creature, template: 'BoneKing', health: 3000, at: [125, 64, 0], effects: [] }]]);
  expect(idsOf('Skeleton')).toHaveLength(4);
  expect(all('loot', { creature })[0].items).toHaveLength(3);
});

test('workers give the same events and hash', async () => {
  expect(await finish(await createWorld({ ...dungeon, threads: 2, regionSize: 1 }))).toEqual(inline);
});

test('it goes on the same from a save in mid-fight', async () => {
  const enraged = all('effectStarted', { effect: 'fury' })[0].tick;
  for (const { tick, restore } of [saves[0], saves.find((save) => save.tick > enraged)!]) {
    const { events, hash } = await finish(await createWorld({ ...dungeon, threads: 0, restore }), tick);
    expect(events).toEqual(inline.events.filter((event) => event.tick >= tick));
    expect(hash).toBe(inline.hash);
  }
});

test('its recording replays with no damage function', async () => {
  const result = await replay(join(folder, 'pull.rec'), { threads: 0 });
  expect(result).toMatchObject({ difference: null, ending: 'whole', hash: inline.hash });
});

test('the program tells the story', () => {
  const program = fileURLToPath(new URL('../../examples/dungeon/run.js', import.meta.url));
  const output = execFileSync(process.execPath, [program], { encoding: 'utf8', timeout: 120_000 });
  expect(output).toMatch(/gains fury.*BoneKing resets.*Who is next.*kills BoneKing.*loots \d+ gold/s);
});
