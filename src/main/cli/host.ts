import { openWorld } from '../open.ts';
import type { Input } from '../schema/inputs.ts';
import type { TickResult } from '../tick.ts';
import type { World } from '../world.ts';
import { Bots } from './bots/bots.ts';
import { Ground } from './bots/ground.ts';
import type { Scenario } from './scenario.ts';

export interface Step extends TickResult {
  /** The world's own time, without that of the bots. */
  ms: number;
  /** The scenario's inputs that could not apply. */
  refused: { type: Input['type']; reason: string }[];
}

/** Plays the game server's part: it feeds a world the inputs of a scenario and of its bots. */
export class Host {
  readonly world: World;
  ticks = 0;
  private readonly scenario: Scenario;
  private readonly bots: Bots | null;

  static async open(scenario: Scenario, bots: number): Promise<Host> {
    return new Host(await openWorld(scenario.options, scenario.origin), scenario, bots);
  }

  private constructor(world: World, scenario: Scenario, count: number) {
    const { seed, tickRate, terrain, director } = scenario.content.options;
    const { posts, players: taken } = scenario;
    this.world = world;
    this.scenario = scenario;
    const setup = { count, seed, tickRate, posts, taken, hasDirector: director !== undefined };
    this.bots = count > 0 ? new Bots(world, new Ground(terrain), setup) : null;
  }

  /** Runs one tick. `extra` inputs go after the scenario's. */
  async step(extra: readonly Input[] = []): Promise<Step> {
    const { world, bots } = this;
    const sent = new Map<number | undefined, Input['type']>();
    for (const input of [...this.scenario.inputsAt(this.ticks + 1), ...extra]) {
      sent.set(world.send(input), input.type);
      bots?.ground.follow(input);
    }
    bots?.act(this.ticks + 1);

    const start = performance.now();
    const { tick, events } = await world.tick();
    const ms = performance.now() - start;
    this.ticks = tick;
    bots?.observe(events);
    const refused: Step['refused'] = [];
    for (const event of sent.size > 0 ? events : []) {
      const type = sent.get(event.input);
      if (type && event.type === 'refused') refused.push({ type, reason: event.reason });
    }
    return { tick, events, ms, refused };
  }
}
