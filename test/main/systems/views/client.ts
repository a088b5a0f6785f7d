// Not vitest's `expect`, since `npm run simulate` uses this too.
import assert from 'node:assert/strict';
import type { CreatureInfo, View, World } from '../../../../src/index.ts';

type Seen = View['entered'][number];

const isAscending = (ids: number[]) => ids.every((id, i) => i === 0 || ids[i - 1] < id);
const idsOf = (creatures: { id: number }[]) => creatures.map(({ id }) => id);
const looks = ({ id, template, at, yaw, health, maxHealth, state, target, casting, effects }: Seen | CreatureInfo) =>
  [
    id,
    template,
    ...at,
    yaw,
    health,
    maxHealth,
    state,
    target,
    casting?.spell,
    casting?.endsTick,
    ...effects.map((each) => each.name ?? each),
  ].join();

/** Clients that know only what their views tell them, checked against `world.creatures()`. */
export function watchClients(radius: number, isExact = true) {
  const margin = Math.max(2, radius / 10);
  const clients = new Map<string, Map<number, Seen>>();
  const tally = { entered: 0, changed: 0, left: 0, states: new Set<string>() };

  function apply(held: Map<number, Seen>, { entered, changed, left }: View) {
    const faults: string[] = [];
    if (![idsOf(entered), idsOf(changed), left].every(isAscending)) faults.push('not by id');
    for (const id of left) if (!held.delete(id)) faults.push(`${id} left, but was not there`);
    for (const seen of changed) {
      const old = held.get(seen.id);
      if (!old) faults.push(`${seen.id} changed, but was not there`);
      // An effect that starts and ends in one tick counts as a change.
      else if (isExact && JSON.stringify(old) === JSON.stringify(seen)) faults.push(`${seen.id} did not change`);
    }
    for (const { id } of entered) if (held.has(id)) faults.push(`${id} entered twice`);
    for (const seen of [...entered, ...changed]) {
      held.set(seen.id, seen);
      tally.states.add(seen.state);
    }
    tally.entered += entered.length;
    tally.changed += changed.length;
    tally.left += left.length;
    return faults;
  }

  /** Call after every tick, with the keys of any who left in it and may have joined again. */
  function check(world: Pick<World, 'creatures' | 'players' | 'player' | 'view'>, leavers: string[] = []) {
    const creatures = world.creatures().filter(({ state }) => state !== 'parked');
    const players = world.players();
    for (const key of clients.keys()) if (!world.player(key)) clients.delete(key);
    for (const { key, at } of players) {
      const held = clients.get(key) ?? new Map<number, Seen>();
      clients.set(key, held);
      const isAfresh = leavers.includes(key);
      if (isAfresh) for (const { id } of world.view(key)!.entered) held.delete(id);
      const expected = creatures.filter((creature) => {
        const [dx, dy, dz] = [creature.at[0] - at[0], creature.at[1] - at[1], creature.at[2] - at[2]];
        const limit = held.has(creature.id) && !isAfresh ? radius + margin : radius;
        return dx * dx + dy * dy + dz * dz <= limit * limit;
      });
      assert.deepEqual({ key, faults: apply(held, world.view(key)!) }, { key, faults: [] });
      const actual = [...held.values()].sort((a, b) => a.id - b.id);
      assert.equal(actual.map(looks).join('\n'), expected.map(looks).join('\n'));
    }
  }

  return { clients, tally, check };
}
