import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../../../dist/main/database/content.js';
import { onBoth, query, storedPlayers } from './support.ts';

const ZONES = ['east', 'west'];

function open(url) {
  const links = Object.fromEntries(ZONES.map((world) => [world, clientFor({ store: { url, world } })]));
  onTestFinished(async () => {
    await Promise.all(ZONES.map((zone) => links[zone].close()));
  });
  const call = (zone, name, ...args) => links[zone].call((calls) => calls[name](...args));
  const blank = { players: new Map(), snapshot: null, isLast: false };
  return {
    call,
    enter: (zone, room, player) => call(zone, 'admit', { room, zones: ZONES }, player),
    write: (zone, changes) => call(zone, 'writeZone', { ...blank, ...changes }, null),
  };
}

onBoth((fresh) => {
  test('of two rooms that saw the same holder, one takes the zone', async () => {
    const { call, write, enter } = open(await fresh());
    const takeFrom = async (from, ...rooms) => Promise.all(rooms.map((room) => call('east', 'takeZone', room, from)));
    expect(await takeFrom(null, 'a', 'b')).toEqual([true, false]);
    expect(await takeFrom('a', 'c', 'd')).toEqual([true, false]);
    expect(await enter('east', 'a', 'ada')).toBeNull();
    const snapshot = Uint8Array.from({ length: 70_000 }, (_, i) => i).subarray(5);
    expect(await write('east', { room: 'c', snapshot, isLast: true })).toEqual([]);
    expect(await write('east', { room: 'a', snapshot: new Uint8Array(3) })).toBeNull();
    expect(await call('east', 'readHolder')).toBeNull();
    expect(Buffer.compare(await call('east', 'readSnapshot'), snapshot)).toBe(0);
  });

  test("a zone's write keeps what another world has added to the row, however often it arrives", async () => {
    const url = await fresh();
    const { call, write, enter } = open(url);
    await call('east', 'takeZone', 'a', null);
    const row = await enter('east', 'a', 'ada');
    await query(url, `insert into player_progress values ('ada', 1, 5000)`);
    for (let i = 0; i < 2; i++)
      await write('east', { room: 'a', players: new Map([['ada', { ...row, experience: 10 }]]) });
    expect((await storedPlayers(url)).get('ada')).toEqual([1, 5010]);
  });

  test('a write from an earlier stay or an earlier room changes nothing, whenever it arrives', async () => {
    const { call, write, enter } = open(await fresh());
    const rooms = {};
    let serial = 0;
    const takeOver = async (zone) =>
      call(zone, 'takeZone', (rooms[zone] = `room${serial++}`), await call(zone, 'readHolder'));
    for (const zone of ZONES) await takeOver(zone);
    const step = fc.tuple(fc.constantFrom('gain', 'move', 'takeover', 'echo'), fc.nat());

    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), async (steps) => {
        const player = `\0player${serial++}`;
        let [zone, experience] = ['east', 0];
        const recent = [];
        const stale = [];
        for (const [action, number] of steps) {
          const row = await enter(zone, rooms[zone], player);
          expect(row).toMatchObject({ zone, experience });
          if (action === 'echo') {
            if (stale.length > 0) await write(...stale[number % stale.length]);
            continue;
          }
          if (action === 'takeover') await takeOver(zone);
          else {
            const next = action === 'move' ? ZONES.find((other) => other !== zone) : zone;
            const players = new Map([[player, { ...row, experience: ++experience, zone: next }]]);
            recent.push([zone, { room: rooms[zone], players }]);
            await write(...recent.at(-1));
            zone = next;
          }
          if (action !== 'gain') stale.push(...recent.splice(0));
        }
      }),
      { seed: 8, numRuns: 15 },
    );
  });
});
