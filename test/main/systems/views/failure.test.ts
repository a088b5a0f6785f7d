import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorld } from '../../../../dist/index.js';
import { Pool } from '../../../../src/main/threads/pool.ts';
import { JobKind } from '../../../../src/shared/jobs/jobs.ts';
import { SharedState } from '../../../../src/shared/jobs/shared-state.ts';
import { Runner } from '../../../../src/workers/run/runner.ts';
import { stage } from '../../../support/world.ts';
import { tell } from '../../threads/busy-world.ts';
import { watchClients } from './client.ts';
import { watchMirrors } from './mirrors.ts';

class Death extends Error {}

/** Makes every typed array under `owner` call `beforeStore` before each store to it. */
function tap(owner: object, beforeStore: () => void, seen = new Set<object>()) {
  for (const [key, value] of Object.entries(owner)) {
    if (typeof value !== 'object' || value === null || key === 'memory' || seen.has(value)) continue;
    seen.add(value);
    if (!ArrayBuffer.isView(value)) {
      tap(value, beforeStore, seen);
      continue;
    }
    const tapped = new Proxy(value, {
      get(array, name) {
        const member = Reflect.get(array, name);
        return typeof member === 'function' ? member.bind(array) : member;
      },
      set(array, name, number) {
        beforeStore();
        return Reflect.set(array, name, number);
      },
    });
    Reflect.set(owner, key, tapped);
  }
}

test('a job that is cut short at any store gives the same views and feeds when it is run again', async () => {
  const story = { seed: 'cut', reach: 60, origin: 0, creatures: 150, players: 5, ticks: 80 };
  const { worldOptions, sendInputs } = tell(story);
  const { world } = await stage({ ...(worldOptions as object), viewRadius: 25, regionSize: 1 });
  const { sim } = world.internals;
  const random = seedrandom('deaths');
  const deaths = Object.fromEntries(
    [JobKind.changes, JobKind.shown, JobKind.feeds, JobKind.views].map((kind) => [kind, 0]),
  );

  /** As a new worker would, with its own objects over the same memory. */
  function attempt(stores: number) {
    const state = new SharedState(sim.state.shape, sim.state.memory.buffers);
    state.memory.onMove = (moved) => sim.state.memory.adopt(moved);
    state.refresh();
    state.refresh = state.views!.shown.refresh = () => {};
    tap(state.views!, () => {
      if (stores-- === 0) throw new Death();
    });
    const setup = { version: 0, content: sim.content, terrainNames: [], checkDeterminism: false };
    state.jobs.offer(1);
    try {
      new Runner(state, setup as never, sim.loaded.code).run({ taskIndex: 0, moment: sim.moment } as never);
    } catch (error) {
      if (!(error instanceof Death)) throw error;
      deaths[state.jobs.table.kind[state.jobs.table.done.indexOf(0)]]++;
    }
  }

  const { prototype } = Pool;
  const runJobs = Reflect.get(prototype, 'run');
  const spy = vi.spyOn(prototype, 'run').mockImplementation(function (this: Pool, rows, phase, stop) {
    if (phase === 'publish') for (let i = 0; i < 8; i++) attempt(Math.floor(random() * random() * 400));
    return runJobs.call(this, rows, phase, stop);
  });
  onTestFinished(() => spy.mockRestore());
  const { check } = watchClients(25);
  const mirrors = watchMirrors(25, story.seed);
  for (let tick = 1; tick <= story.ticks; tick++) {
    sendInputs(world as never, tick);
    mirrors.check(world as never, await world.tick());
    check(world);
  }
  expect(Math.min(...Object.values(deaths))).toBeGreaterThan(10);
});

test('while workers publish, and die at it, the host reads whole views and a whole world', async () => {
  const workers = new Set<Worker>();
  const add = (worker: Worker) => workers.add(worker.once('exit', () => workers.delete(worker)));
  process.on('worker', add);
  onTestFinished(() => void process.off('worker', add));
  const story = { seed: 'storm', reach: 120, origin: 0, creatures: 2000, players: 10, ticks: 30 };
  const { worldOptions, sendInputs } = tell(story);
  const world = await createWorld({ ...worldOptions, threads: 2, viewRadius: 50 });
  onTestFinished(() => world.close());
  const keys = Array.from({ length: story.players }, (_, i) => `player ${i}`);
  const allViews = () => JSON.stringify(keys.map((key) => world.view(key)));
  const { check } = watchClients(50);
  const mirrors = watchMirrors(50, story.seed);
  const { sim } = world.internals;
  let readsInPublish = 0;
  let kills = 0;
  for (let tick = 1; tick <= story.ticks; tick++) {
    sendInputs(world, tick);
    const before = allViews();
    const state = { isRunning: true };
    const ticked = world.tick().finally(() => (state.isRunning = false));
    const worlds = new Set<string>();
    let hasKilled = false;
    for (await setImmediate(); state.isRunning; await setImmediate()) {
      if (sim.tick === tick) continue;
      // In ticks 5, 15 and 25, or as soon after as this thread gets a turn during a publish.
      if (tick >= 5 + 10 * kills && !hasKilled) {
        hasKilled = true;
        kills++;
        void [...workers][0].terminate();
      }
      if (readsInPublish++ % 50 === 0) mirrors.interrupt(world);
      if (tick > 1) worlds.add(allViews());
      worlds.add(JSON.stringify(world.creaturesNear([0, 64, 0], 30)));
    }
    mirrors.check(world, await ticked);
    const after = JSON.stringify(world.creaturesNear([0, 64, 0], 30));
    expect([...worlds].filter((text) => text !== before && text !== after)).toEqual([]);
    check(world as never);
  }
  expect(readsInPublish).toBeGreaterThan(0);
  expect(kills).toBeGreaterThan(0);
});
