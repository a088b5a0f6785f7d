import { groundNear, heightAt, isObstacle } from './land.js';
import { noise } from './random.js';

const STEP = 4 / 20;
const TURN_TICKS = 200;

/**
 * Players on `land.js`. Each walks at 4 blocks a second, turns now and then or at an obstacle, and every `hitTicks`
 * hits the last creature that attacked it, or else the nearest.
 */
export function createWalkers(world, { count, width, hitTicks, damage }) {
  const walkers = Array.from({ length: count }, (_, i) => {
    const [x, y, z] = groundNear(4 + noise(i, 2) * (width - 16), 4 + noise(i, 3) * (width - 8));
    return { key: `player-${i}`, x, y, z, stepX: 0, stepZ: 0, attacker: 0 };
  });
  const byKey = new Map(walkers.map((walker) => [walker.key, walker]));
  let inputs = walkers.map(({ key, x, y, z }) => ({ type: 'join', player: key, at: [x, y, z] }));
  let tick = 0;

  function turn(walker, i, attempt) {
    const [dx, dz] = [noise(i, tick, 4 + attempt) - 0.5, noise(i, tick, 24 + attempt) - 0.5];
    const scale = STEP / Math.sqrt(dx * dx + dz * dz);
    walker.stepX = dx * scale;
    walker.stepZ = dz * scale;
  }

  function walk(walker, i) {
    if (tick === 1 || (tick + i) % TURN_TICKS === 0) turn(walker, i, 0);
    for (let attempt = 1; attempt < 20; attempt++) {
      const [x, z] = [walker.x + walker.stepX, walker.z + walker.stepZ];
      if (x > 1 && z > 1 && x < width - 1 && z < width - 1 && !isObstacle(x | 0, z | 0)) {
        Object.assign(walker, { x, y: heightAt(x | 0, z | 0), z });
        return;
      }
      turn(walker, i, attempt);
    }
  }

  function strike({ key, x, y, z, attacker }) {
    const canBeHit = (creature) => creature && creature.state !== 'dead' && creature.state !== 'returning';
    const victim = canBeHit(world.creature(attacker))
      ? attacker
      : world.creaturesNear([x, y, z], 10).find(canBeHit)?.id;
    if (victim) inputs.push({ type: 'hit', creature: victim, by: key, damage });
  }

  return {
    keys: [...byKey.keys()],
    think(events) {
      tick++;
      for (const event of events) {
        const walker = event.type === 'attack' && event.effect === undefined && byKey.get(event.target);
        if (walker) walker.attacker = event.creature;
      }
      walkers.forEach((walker, i) => {
        walk(walker, i);
        if (tick > 1 && (tick + i * 7) % hitTicks === 0) strike(walker);
      });
    },
    send() {
      for (const input of inputs) world.send(input);
      inputs = [];
      for (const { key, x, y, z } of walkers) world.movePlayer(key, x, y, z);
    },
  };
}
