import { readFile } from 'node:fs/promises';
import { formatProblem } from '../../content/problems/problem.ts';
import { decode } from '../../files/snapshot-container.ts';
import type { Input, TickResult, World } from '../../world/api.ts';
import { openWorld } from '../../world/open.ts';
import { Bots } from './bots/bots.ts';
import { Ground } from './bots/ground.ts';
import { botParts, readBots, type SavedBots } from './bots/saved.ts';
import type { Scenario } from './scenario.ts';

export interface Step extends TickResult {
  /** The world's own time, without that of the bots. */
  ms: number;
  /** The scenario's inputs that could not apply. */
  refused: { type: Input['type']; reason: string }[];
}

const ROW_WAIT_MS = 5000;

/** Plays the game server's part: it feeds a world the inputs of a scenario and of its bots. */
export class ScenarioRunner {
  readonly world: World;
  /** The world's last tick, which for one that was loaded does not start at 0. */
  ticks: number;
  private readonly scenario: Scenario;
  private readonly bots: Bots | null;

  /** Without a number of `bots`, there are as many as were saved, or as the scenario has. */
  static async open(scenario: Scenario, bots?: number): Promise<ScenarioRunner> {
    const { restore } = scenario.options;
    const world = await openWorld(scenario.options, scenario.origin);
    // Only the bake finds these, so they were not counted with the rest.
    for (const warning of world.warnings)
      if (warning.code.startsWith('mesh-')) process.stderr.write(`${formatProblem(warning)}\n`);
    try {
      const saved = typeof restore === 'string' ? readBots(decode(await readFile(restore))) : null;
      return new ScenarioRunner(world, scenario, bots ?? saved?.count ?? scenario.bots, saved);
    } catch (error) {
      await world.close();
      throw error;
    }
  }

  private constructor(world: World, scenario: Scenario, count: number, saved: SavedBots | null) {
    // A world that was loaded has its own seed.
    const { seed, tickRate, director } = world.queries.options;
    const { posts, players: taken, botStrength: strength } = scenario;
    this.world = world;
    this.scenario = scenario;
    this.ticks = world.stats().ticks;
    this.bots = null;
    if (count === 0 && !saved) return;
    const ground = new Ground(world.queries.copyTerrain(scenario.content.options.terrain));
    for (let tick = 1; tick <= this.ticks; tick++) for (const input of scenario.inputsAt(tick)) ground.follow(input);
    this.bots = new Bots(world, ground, {
      count,
      seed,
      tickRate,
      posts,
      taken,
      strength,
      hasDirector: director !== undefined,
    });
    if (saved) this.bots.restore(saved);
  }

  /** Writes what `world.save` would, and the bots with it. Call it between steps. */
  save(path: string): Promise<void> {
    const bots = this.bots?.save();
    return this.world.saveWith(path, bots ? botParts(bots) : []);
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
    if (this.scenario.options.store !== undefined) await this.awaitRows();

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

  /** A run outpaces any database. Without this a join would land on another tick each time, or after the last. */
  private async awaitRows(): Promise<void> {
    if (!this.world.queries.hasJoinWithoutLevel() || this.world.stats().store?.state === 'down') return;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((resolve) => (timer = setTimeout(resolve, ROW_WAIT_MS)));
    await Promise.race([this.world.flush(), late]).finally(() => clearTimeout(timer));
  }
}
