/** A living creature's change of template, place or owner. */
import { type Creature, demand, type EventOf, type Ledger } from './ledger.ts';

export function changed(ledger: Ledger, creature: Creature, { template, health }: EventOf<'changed'>) {
  demand(!creature.corpse, 'only a living creature changes');
  demand(health >= 1 && health <= ledger.templates.get(template)!.health, 'health adds up: a change');
  if (template !== creature.template) {
    demand(!creature.cast, 'a new template cancels a cast');
    for (const spell of creature.readyTick.keys()) if (spell !== null) creature.readyTick.delete(spell);
  }
  Object.assign(creature, { template, health });
}

export function disengaged(creature: Creature) {
  demand(!creature.corpse && !creature.cast, 'leaving a fight cancels a cast');
  creature.damageBy.clear();
  Object.assign(creature, { isReturning: false, target: null });
}
