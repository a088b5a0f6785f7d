/**
 * A world with a store is killed again and again, among saves, flushes, outages and answers that get lost. After each
 * restore, what has been paid must be the payments up to some moment no earlier than the last that was confirmed.
 * A kill here cuts the world off from its database for good; test/main/persistence/store/crashes.test.ts kills real processes.
 */
import assert from 'node:assert/strict';
import { createWorld, type World, type WorldOptions } from '../../dist/index.js';
import { diceOf } from './dice.ts';

const PLAYERS = ['ada', 'bob', 'cy'];
const LEVELS = [50, 100, 200, 400, 800];
const AT: [number, number, number] = [0, 64, 0];
const OPTIONS: WorldOptions = {
  threads: 0,
  levels: LEVELS,
  terrain: { min: [-16, -16], max: [16, 16] },
  templates: { Boss: { experience: 7, respawnTimerMs: 400, bodyRemoveTimerMs: 200, roamRadius: 0 } },
  rules: { markers: { Nest: { NPCs: [{ Name: 'Boss', RealtimeRespawnTime: 1 }], RealtimeRespawn: true } } },
  spawnPoints: [{ name: 'den', template: 'Boss', at: AT, count: 4, radius: 5 }],
  markers: [{ name: 'nest', rule: 'Nest', at: [8, 64, 8] }],
};

type Line = 'up' | 'down' | 'losesAnswers';

/** Puts a switch between a world and its real database. */
function tap(world: World) {
  const { client, scheduler } = [...(world as any).internals.observers][0];
  const call = client.call.bind(client);
  const line = { state: 'up' as Line, failed: () => {}, cut: () => Object.assign(client, { call }).close() };
  client.call = async (action: unknown) => {
    const { state } = line;
    const result = state === 'down' ? undefined : await call(action);
    if (state === 'up') return result;
    // Or most of a run would be spent waiting to try again.
    scheduler.retryMs = 5;
    line.failed();
    throw new Error('cut off');
  };
  return line;
}

const totalOf = ({ level, experience }: { level: number; experience: number }) =>
  LEVELS.slice(0, level - 1).reduce((sum, needed) => sum + needed, experience);

/** `url` is an empty database. It rejects with the seed if anything is wrong. */
export async function simulateCrashes(seed: string, url: string, crashes = 8) {
  const { chance, pick, between } = diceOf(seed);
  const tally = { crashes: 0, payments: 0, saves: 0, flushes: 0, outages: 0, takenAway: 0 };
  const open = (world: string, restore?: Uint8Array) =>
    createWorld({ ...OPTIONS, restore, store: { url, world, writeEveryMs: 1e9, closeTimeoutMs: 1 } });
  /** Each life and each input has a key that no restore hands out again. */
  let keys = 0;
  let lives = new Map<number, number>();
  let inputs = new Map<number, number>();
  const paid: { key: number; player: string; gain: number }[] = [];
  let confirmed = 0;
  let snapshot: { bytes?: Uint8Array; lives: typeof lives; inputs: typeof inputs } = {
    lives: new Map(),
    inputs: new Map(),
  };
  const elsewhere = new Map(PLAYERS.map((player) => [player, 0]));

  async function tick(world: World) {
    let victim = 0;
    for (const event of (await world.tick()).events) {
      if (event.type === 'spawned')
        lives.set(event.creature, (event.kind === 'host' && inputs.get(event.input!)) || ++keys);
      if (event.type === 'killed') {
        victim = lives.get(event.creature)!;
        lives.delete(event.creature);
      }
      if (event.type !== 'experience') continue;
      const key = inputs.get(event.input!) ?? victim;
      assert(!paid.some((payment) => payment.key === key), 'something paid twice');
      paid.push({ key, player: event.player, gain: event.gain });
      tally.payments++;
    }
  }

  function meddle(world: World) {
    const player = pick(PLAYERS);
    const creature = pick([...lives.keys()]);
    if (!world.player(player)) world.send({ type: 'join', player, at: AT });
    else if (chance(0.1)) world.send({ type: 'leave', player });
    else if (chance(0.3)) inputs.set(world.send({ type: 'grantExperience', player, amount: between(1, 40) }), ++keys);
    else if (chance(0.25)) inputs.set(world.send({ type: 'spawn', template: 'Boss', at: AT }), ++keys);
    else if (creature) world.send({ type: 'kill', creature, by: player });
  }

  /** Through a second world, which may add XP of its own. */
  async function visit(adds: boolean) {
    const other = await createWorld({ threads: 0, levels: LEVELS, store: { url, world: 'other' } });
    for (const player of PLAYERS) other.send({ type: 'join', player, at: AT });
    await other.flush();
    const player = pick(PLAYERS);
    if (adds) other.send({ type: 'grantExperience', player, amount: 1000 });
    if (adds) elsewhere.set(player, elsewhere.get(player)! + 1000);
    await other.tick();
    await other.close();
    return PLAYERS.map((key) => totalOf(other.player(key)!) - elsewhere.get(key)!);
  }

  async function check(world: World) {
    await world.flush();
    const found = await visit(false);
    const totals = () =>
      PLAYERS.map((key) => paid.reduce((sum, { player, gain }) => sum + (player === key ? gain : 0), 0));
    while (paid.length > confirmed && String(totals()) !== String(found)) paid.pop();
    assert.deepEqual(found, totals(), 'the rows hold less than was confirmed, or more than was paid');
    confirmed = paid.length;
    for (const player of world.players())
      assert.equal(
        totalOf(player) - elsewhere.get(player.key)!,
        found[PLAYERS.indexOf(player.key)],
        'a player differs from the row',
      );
    lives = new Map([...snapshot.lives].filter(([, life]) => !paid.some(({ key }) => key === life)));
    inputs = new Map(snapshot.inputs);
    const living = world.creatures().filter(({ state }) => state !== 'dead');
    assert.deepEqual(
      living.map(({ id }) => id),
      [...lives.keys()],
      'the wrong creatures are alive',
    );
    tally.takenAway += snapshot.lives.size - lives.size;
  }

  async function play(world: World, line: ReturnType<typeof tap>) {
    for (let steps = between(5, 60); steps > 0; steps--) {
      if (chance(0.6)) meddle(world);
      if (chance(0.06)) {
        snapshot = { bytes: await world.save(), lives: new Map(lives), inputs: new Map(inputs) };
        confirmed = paid.length;
        tally.saves++;
      }
      if (chance(0.7)) await tick(world);
      if (chance(0.02)) await visit(true);
      if (chance(0.08)) line.state = pick<Line>(['up', 'up', 'down', 'losesAnswers']);
      if (!chance(0.15)) continue;
      const failed = new Promise<void>((resolve) => (line.failed = resolve));
      const flushed = world.flush().then(
        () => true,
        () => false,
      );
      // Sometimes the world goes on, or is killed, while the write is on its way.
      if (chance(0.3)) continue;
      if (await Promise.race([flushed, failed])) {
        confirmed = paid.length;
        tally.flushes++;
      } else tally.outages++;
    }
  }

  try {
    for (; tally.crashes <= crashes; tally.crashes++) {
      const world = await open('realm', snapshot.bytes);
      const line = tap(world);
      try {
        await check(world);
        if (tally.crashes < crashes) await play(world, line);
      } finally {
        await line.cut();
        await world.close().catch(() => {});
      }
    }
    return tally;
  } catch (cause) {
    throw new Error(`Seed ${seed}, after ${tally.crashes} crashes: ${(cause as Error).message}`, { cause });
  }
}
