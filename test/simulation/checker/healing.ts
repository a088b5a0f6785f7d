/** Health that comes back at peace. The checker cannot tell peace from flight, so it knows only when there may be some. */
import { type Creature, demand, type Ledger } from './ledger.ts';

/** Takes the health that the runtime gives, if regeneration can account for it. */
export function regain(ledger: Ledger, creature: Creature, health: number) {
  if (!(health > creature.health) || creature.isReturning) return;
  const full = ledger.templateOf(creature).health;
  const regenPerSecond = ledger.options.regenPerSecond ?? 0.02;
  const seconds = (ledger.tick + 1 - creature.woundedTick - ledger.ticksOf(10_000)) / ledger.options.tickRate!;
  const isPossible =
    !creature.corpse && health <= full && health - creature.health <= full * regenPerSecond * seconds + 1e-6;
  demand(isPossible, `health adds up: ${creature.id} has regained too much`);
  creature.health = health;
}

/** Once it has had time to heal, its list of damage may have been cleared. */
export const mayHaveHealed = (ledger: Ledger, { woundedTick }: Creature) =>
  ledger.tick - woundedTick >= ledger.ticksOf(10_000);
