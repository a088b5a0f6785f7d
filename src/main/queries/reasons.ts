/** Puts a closed gate into words, with what is there and what the rule wants. */
import { distanceSquared, rowPoint } from '../../shared/base/geometry.ts';
import { clockTime, either } from '../../shared/base/text.ts';
import { moonPhase, withinPhases } from '../../shared/base/time.ts';
import type { CompiledHabitat, CompiledWorldRule, SpawnEntry } from '../../shared/content/compiled.ts';
import type { Range } from '../../shared/content/rules.ts';
import { failingLight, type Gate, lightAt } from '../../shared/spawning/gates.ts';
import { modesFor, suitsMode } from '../../shared/spawning/modes.ts';
import { FLUID_RANGE, type Spawner, type Spot, suppressorOf } from '../../shared/spawning/surroundings.ts';
import type { Sim } from '../state/sim.ts';

export interface Reason {
  gate: Gate;
  message: string;
  actual: unknown;
  allowed: unknown;
}

export const round = (value: number): number => Math.round(value * 10) / 10;
export const seconds = ({ content }: Sim, ticks: number): string => `${round(ticks / content.tickRate)} s`;
const between = ([min, max]: Range, show: (value: number) => unknown = round): string =>
  `${String(show(min))} to ${String(show(max))}`;

export function because(gate: Gate, message: string, actual: unknown = null, allowed: unknown = null): Reason {
  return { gate, message, actual, allowed };
}

/** For the gates that beacon and world rules share. Null for any other. */
export function habitatReason(sim: Sim, gate: Gate, rule: CompiledHabitat, spot: Spot): Reason | null {
  const { hour } = sim.moment;
  const phase = moonPhase(sim.moment);
  switch (gate) {
    case 'environment': {
      const actual = sim.terrain.names.list[spot.environment] || null;
      const allowed = rule.environments.length > 0 ? either(rule.environments) : 'no environment';
      return because(
        gate,
        `The environment is ${actual ?? 'none'}, the rule allows ${allowed}`,
        actual,
        rule.environments,
      );
    }
    case 'dayTime':
      return because(
        gate,
        `The time is ${clockTime(hour)}, the rule allows hours ${between(rule.hours!)}`,
        hour,
        rule.hours,
      );
    case 'moonPhase': {
      const weights = (rule as Partial<CompiledWorldRule>).moonWeights;
      const allowed = [0, 1, 2, 3, 4].filter((each) => withinPhases(rule.moonPhases, each) && weights?.[each] !== 0);
      const list = allowed.length > 0 ? either(allowed.map(String)) : 'none';
      return because(gate, `The moon phase is ${phase}, the rule allows ${list}`, phase, allowed);
    }
    case 'light': {
      const { key, reads, levels } = failingLight(sim, rule, spot)!;
      const level = lightAt(sim, spot, reads);
      return because(gate, `${key} is ${level}, the rule allows ${between(levels)}`, level, levels);
    }
    default:
      return null;
  }
}

export function entryReason(sim: Sim, gate: Gate, entry: SpawnEntry, spot: Spot, spawner: Spawner): Reason {
  const { sources } = sim.state;
  const { name, body } = sim.content.templates[entry.template];
  const names = sim.terrain.names.list;
  if (gate === 'deepFluid' || gate === 'fluid') {
    const modes = modesFor(entry, undefined);
    const ground = spot.depth > 0 ? `under ${spot.depth} blocks of ${names[spot.fluid]}` : 'dry';
    if (modes.length > 0 && !modes.some((mode) => suitsMode(mode, spot))) {
      return because(
        gate,
        `The floor is ${ground}, the MovementModes of ${name} are ${either(modes)}`,
        spot.depth,
        modes,
      );
    }
    if (!body.walks && !body.flies && !spot.isDeep) {
      return because(gate, `The floor is ${ground}, and ${name} only swims`, spot.depth, names[entry.fluid] || null);
    }
  }
  switch (gate) {
    case 'gameTime': {
      const [age, wait] = [spawner.ageTicks, entry.eligibleTicks];
      const message = `${seconds(sim, age)} have passed, the SpawnAfterGameTime of ${name} is ${seconds(sim, wait)}`;
      return because(gate, message, age / sim.content.tickRate, wait / sim.content.tickRate);
    }
    case 'headroom': {
      const { headroom } = spot;
      return because(gate, `Headroom is ${headroom}, ${name} needs ${body.height}`, headroom, body.height);
    }
    case 'deepFluid': {
      const fluid = names[spot.fluid];
      const message = `The floor is under ${spot.depth} blocks of ${fluid}, ${name} has no SpawnFluidTag for it`;
      return because(gate, message, fluid, names[entry.fluid] || null);
    }
    case 'body': {
      const avoided = [spot.fluid, spot.block].find((each) => body.avoids.includes(each) && !body.flies);
      if (avoided !== undefined) return because(gate, `${name} avoids ${names[avoided]}`, names[avoided]);
      if (spot.isDeep && !body.swims && !body.flies) return because(gate, `${name} does not swim`, spot.depth);
      return because(gate, `There is no room for ${name}, which is ${body.width} wide and ${body.height} high`);
    }
    case 'blockSet': {
      const [block, set] = [names[spot.block], sim.content.blockSets[entry.blockSet]];
      return because(gate, `The floor block is ${block}, ${name} needs one in the block set ${set}`, block, set);
    }
    case 'fluid':
      return because(
        gate,
        entry.inFluid
          ? `There is no ${names[entry.fluid]} here, and ${name} spawns in it`
          : `There is no ${names[entry.fluid]} within ${FLUID_RANGE} blocks, and ${name} needs it`,
        null,
        names[entry.fluid],
      );
    case 'suppression': {
      const { table } = sources.suppressors;
      const row = suppressorOf(sim, entry, spot, spawner);
      const { id, radius, covers } = sim.content.suppression[table.rule[row] - 1]!;
      const distance = round(Math.sqrt(distanceSquared(spot, rowPoint(table, row))));
      return because(
        gate,
        `A ${id} suppressor is ${distance} blocks away, and blocks ${name} ${covers === 'chunks' ? 'in every chunk ' : ''}within ${radius}`,
        distance,
        radius,
      );
    }
    default:
      return because('weight', `The weight of ${name} is 0, it must be above 0`, 0);
  }
}
