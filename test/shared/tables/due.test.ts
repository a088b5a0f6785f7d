import { expect, test } from 'vitest';
import type { Input, World } from '../../../src/index.ts';
import { listDue } from '../../../src/shared/tables/creatures/due.ts';
import { PAGE_SLOTS } from '../../../src/shared/tables/creatures/pages.ts';
import { stage } from '../../support/world.ts';

/** The slots that think next if every player has turned, or if none has: by the wheels, and by a look at each. */
function dueNext(world: World, haveTurned: boolean) {
  const { state, regions, tick } = world.internals.sim;
  const { wakeTick, chases } = state.creatures.hot;
  const hasTurned = new Uint8Array(8).fill(+haveTurned, 1);
  const slots = new Int32Array(regions.pageCount * PAGE_SLOTS + 1);
  let count = 0;
  for (let page = 0; page < regions.pageCount; page++)
    count = listDue(state.creatures, state.pages, hasTurned, tick, page, slots, count);
  return {
    listed: Array.from(slots.subarray(0, count).sort()),
    due: [...regions.slots()].filter((slot) => wakeTick[slot] <= tick || hasTurned[chases[slot]] === 1),
  };
}

test('the wheels give just those who are due, as they roam, chase, die, are stunned and give up', async () => {
  const { world, step, seen } = await stage({
    regionSize: 1,
    terrain: { min: [-64, -64], max: [64, 64], patches: [{ min: [0, 0], max: [1, 1], floor: 70 }] },
    templates: { Wolf: { detectionRange: 20, bodyRemoveTimerMs: 500, respawnTimerMs: 1000 } },
    spawnPoints: [{ name: 'den', template: 'Wolf', at: [8, 64, 0], radius: 30, count: 400 }],
  });
  await step({ type: 'join', player: 'ada', at: [0.5, 64, 20] });
  for (let tick = 1; tick <= 400; tick++) {
    const inputs: Input[] = [
      { type: 'move', player: 'ada', at: tick < 200 ? [0.5, 64, 21 - tick / 10] : [0.5, 70, 0.5] },
      { type: 'control', creature: 401 - tick, stun: true, durationMs: (tick % 40) * 50 },
    ];
    if (tick % 5 === 0) inputs.push({ type: 'kill', creature: tick });
    await step(...inputs);
    for (const haveTurned of [false, true]) {
      const { listed, due } = dueNext(world, haveTurned);
      expect(listed).toEqual(due);
    }
  }
  expect(seen('returning').filter(({ reason }) => reason === 'unreachable').length).toBeGreaterThan(100);
});
