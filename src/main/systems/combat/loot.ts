import { LIMITS } from '../../../shared/base/limits.ts';
import { type Dice, Purpose } from '../../../shared/base/random.ts';
import type { LootLine, Template } from '../../../shared/content/compiled.ts';
import type { Sim } from '../../state/sim.ts';

interface Drop {
  item: string;
  count: number;
}

/** What a creature that dies on this tick drops, in the order of the lines. */
export function rollLoot(sim: Sim, id: number, { loot }: Template): Drop[] {
  const dice = sim.dice.at(sim.tick, id, Purpose.loot);
  const drops: Drop[] = [];
  // Loading has checked this, but not for a template that a reload has dropped.
  let budget = LIMITS.lootRolls * (LIMITS.lootNesting + 1) * 2;
  function roll({ item, table, oneOf, chance, count, rolls = 1 }: LootLine): void {
    const times = typeof rolls === 'number' ? rolls : dice.between(...rolls);
    for (let i = 0; i < times && budget-- > 0; i++) {
      if (dice.unit() >= chance) continue;
      if (oneOf) roll(pick(oneOf, dice));
      // A template that a reload has dropped may name a table that went with it.
      else if (table !== undefined) for (const line of sim.options.lootTables[table] ?? []) roll(line);
      else if (item !== undefined) drops.push({ item, count: dice.between(...count) });
    }
  }
  for (const line of loot) roll(line);
  return drops.filter(({ count }) => count > 0);
}

function pick(choices: NonNullable<LootLine['oneOf']>, dice: Dice): LootLine {
  let left = dice.unit() * choices.reduce((sum, { weight }) => sum + weight, 0);
  return choices.find(({ weight }) => (left -= weight) < 0) ?? choices.at(-1)!;
}
