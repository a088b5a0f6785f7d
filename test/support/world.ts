import { onTestFinished } from 'vitest';
import { createWorld, type Input, type WorldEvent, type WorldOptions } from '../../src/index.ts';

/** 256×256 blocks of flat forest, with the floor at 64. */
export const FLAT = {
  min: [-128, -128],
  max: [128, 128],
  floor: 64,
  environment: 'Env_Forest',
} as WorldOptions['terrain'];

export type EventOf<Type> = WorldEvent & { type: Type };

/** A world for one test: inline and flat unless told otherwise, and closed when the test ends. It keeps every event. */
export async function stage(options: WorldOptions = {}) {
  const world = await createWorld({ threads: 0, terrain: FLAT, ...options });
  onTestFinished(() => world.close());
  const events: WorldEvent[] = [];

  /** Runs some ticks, calling `each` after every one. Returns their events. */
  async function run(ticks = 1, each?: (tick: number) => void) {
    const from = events.length;
    for (let i = 0; i < ticks; i++) {
      const result = await world.tick();
      for (const event of result.events) events.push(event);
      each?.(result.tick);
    }
    return events.slice(from);
  }

  /** Sends inputs and runs one tick. Returns its events. */
  function step(...inputs: Input[]) {
    for (const input of inputs) world.send(input);
    return run();
  }

  /** Runs until an event of this type, and returns it. */
  async function until<Type extends WorldEvent['type']>(type: Type, maxTicks = 2000) {
    for (let i = 0; i < maxTicks; i++) {
      const [found] = only(await run(), type);
      if (found) return found;
    }
    throw new Error(`No ${type} event in ${maxTicks} ticks`);
  }

  /** Every event of this type so far. */
  const seen = <Type extends WorldEvent['type']>(type: Type) => only(events, type);

  return { world, events, run, step, until, seen };
}

export function only<Type extends WorldEvent['type']>(events: WorldEvent[], type: Type) {
  return events.filter((event) => event.type === type) as EventOf<Type>[];
}

export function distance(a: readonly number[], b: readonly number[]) {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}
