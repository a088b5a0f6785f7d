/**
 * One simulation. Two worlds get the same options, inputs and reloads. One runs inline and undisturbed; the other has
 * its workers killed, and is saved, closed and restored in other shapes. They must agree, and satisfy the checker.
 */
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import {
  createPool,
  createWorld,
  type Input,
  type TickResult,
  type World,
  type WorldOptions,
} from '../../dist/index.js';
import { watchClients } from '../main/systems/views/client.ts';
import { watchMirrors } from '../main/systems/views/mirrors.ts';
import { Checker } from './checker/checker.ts';
import { inventContent, inventWorld } from './content.ts';
import { diceOf } from './dice.ts';
import { hostOf } from './host.ts';

/** All that the checker is told, in order. */
export type Entry =
  | { options: WorldOptions }
  | { reload: WorldOptions; health: { id: number; health: number }[] }
  | { input: Input }
  | { result: TickResult };

export interface Plan {
  ticks?: number;
  /** Without faults, there is only the undisturbed world. */
  faults?: boolean;
  listen?: (entry: Entry) => void;
  /** In place of a random world and a careless host. Its content is never reloaded. */
  scenario?: { options: WorldOptions; inputsFor: (world: World, tick: number) => Input[] };
}

/** Rejects with the seed and the tick if anything is wrong, and otherwise says how much happened. */
export async function simulate(seed: string, { ticks, faults = true, listen = () => {}, scenario }: Plan = {}) {
  const dice = diceOf(seed);
  // Dice of their own, so that a seed tells the same story with faults and without.
  const { chance, pick, between } = diceOf(`${seed} faults`);
  const { land, options: invented } = inventWorld(dice, seed);
  const { options: first, inputsFor } = scenario ?? { options: invented, inputsFor: hostOf(dice, land) };
  const length = dice.pick([200, 400, 1200]);
  const checker = new Checker(first);
  const tally = { ticks: 0, inputs: 0, events: 0, reloads: 0, restores: 0, workersKilled: 0, jobsRerun: 0 };
  const workers = new Set<Worker>();
  const watch = (worker: Worker) => workers.add(worker.once('exit', () => workers.delete(worker)));
  // Mostly a shared pool, which spares starting workers at each restore.
  const pool = createPool({ threads: 3 });
  const shape = () => ({
    threads: between(0, 3),
    regionSize: pick([1, 2, 4, 1000]),
    pool: chance(0.8) ? pool : undefined,
  });
  const newClients = () => (first.viewRadius ? watchClients(first.viewRadius, false) : null);
  let clients = newClients();
  const mirrors = first.viewRadius ? watchMirrors(first.viewRadius, seed) : null;
  let options = first;
  let calm: World | undefined;
  let troubled: World | undefined;

  async function restore(saving: Promise<Uint8Array>) {
    tally.jobsRerun += troubled!.stats().jobsRerun;
    const snapshot = await saving;
    await troubled!.close();
    troubled = await createWorld({ ...options, ...shape(), restore: snapshot });
    tally.restores++;
    clients = newClients();
    assert.equal(troubled.hash(), calm!.hash(), 'a restore changed the hash');
  }

  /** Twice in a tick at most, since a job that fails three times stops the world. */
  async function killWorkers() {
    for (let kills = between(1, 2); kills > 0; kills--) {
      for (let turns = between(0, 30); turns > 0; turns--) await setImmediate();
      const victim = between(0, 2);
      if (workers.size === 0) continue;
      await [...workers][victim % workers.size].terminate();
      tally.workersKilled++;
    }
  }

  async function reload() {
    const changes = inventContent(dice, options.scripts!.length > 0);
    options = { ...options, ...changes };
    const health = calm!.creatures().map(({ id, health }) => ({ id, health }));
    checker.readHealth(health);
    await Promise.all([calm!.reload(changes), troubled?.reload(changes)]);
    checker.reload(changes);
    listen({ reload: changes, health });
    tally.reloads++;
  }

  async function step(tick: number) {
    const reloads = !scenario && dice.chance(0.004);
    if (reloads) await reload();
    const leaves = new Map<number | undefined, string>();
    for (const input of inputsFor(calm!, tick)) {
      const number = calm!.send(input);
      if (input.type === 'leave') leaves.set(number, input.player);
      assert.equal(troubled?.send(input) ?? number, number, 'an input has another number');
      checker.send(input);
      listen({ input });
      tally.inputs++;
    }
    // With inputs queued, and often just after a reload.
    if (troubled && chance(reloads ? 0.3 : 0.005)) await restore(troubled.save());
    const result = await calm!.tick();
    listen({ result });
    checker.tick(result);
    tally.events += result.events.length;
    if (tick % 20 === 0) compareReads(calm!, checker);
    for (const { type, input } of result.events) if (type === 'refused') leaves.delete(input);
    if (!troubled) mirrors?.check(calm!, result);
    if (!troubled) return clients?.check(calm!, [...leaves.values()]);
    const ticking = troubled.tick();
    const saving = chance(0.005) ? troubled.save() : null;
    const [outcome] = await Promise.all([ticking, saving, chance(0.015) && killWorkers()]);
    assert.deepEqual(outcome, result);
    mirrors?.check(troubled, result);
    clients?.check(troubled, [...leaves.values()]);
    // A restored world shows its players everything afresh, so it does not know who was lingering in the margin.
    if (clients && tally.restores === 0) assert.deepEqual(viewsOf(troubled), viewsOf(calm!));
    if (saving) await restore(saving);
    if (tick % 20 === 0) assert.equal(troubled.hash(), calm!.hash(), 'the faults changed the hash');
  }

  process.on('worker', watch);
  try {
    listen({ options });
    calm = await createWorld({ ...options, threads: 0 });
    if (faults) troubled = await createWorld({ ...options, ...shape() });
    while (tally.ticks < (ticks ?? length)) await step(++tally.ticks);
    tally.jobsRerun += troubled?.stats().jobsRerun ?? 0;
    return tally;
  } catch (cause) {
    throw new Error(`Seed ${seed}, tick ${tally.ticks}: ${(cause as Error).message}`, { cause });
  } finally {
    process.off('worker', watch);
    await Promise.all([calm?.close(), troubled?.close()]);
    await pool.close();
  }
}

const viewsOf = (world: World) => world.players().map(({ key }) => ({ ...world.view(key) }));

/** The events must have told the whole story. */
function compareReads(world: World, checker: Checker) {
  checker.readHealth(world.creatures());
  const census = checker.census();
  const creatures = world.creatures().map(({ id, health, state }, i) => ({
    id,
    health: census.creatures[i]?.health === null ? null : health,
    state: /dead|parked|returning/.test(state) ? state : 'present',
  }));
  const players = world
    .players()
    .map(({ key, level, experience, health, alive }) => ({ key, level, experience, health, alive }));
  assert.deepEqual({ creatures, players }, census);
}
