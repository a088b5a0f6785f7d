import { healthOf } from '../../shared/tables/creatures/health.ts';
import { overridesOf } from '../content/compile/variants.ts';
import type { Overrides } from '../content/schema/templates.ts';
import type { NamedNumbers } from '../state/effects.ts';
import type { Sim } from '../state/sim.ts';
import { stanceOf } from '../systems/combat/pets.ts';
import { templateOf } from '../systems/creatures/states.ts';

/** What `spawn` and `setCreature` need, to make a pet again in another world. */
export interface PetRecord {
  id: number;
  template: string;
  with: Overrides | undefined;
  name: string | undefined;
  rewards: boolean | undefined;
  health: number;
  stance: ReturnType<typeof stanceOf>;
  stats: NamedNumbers | undefined;
}

/** A player's living pets, parked or not, without the summons that go with their summoners. */
export function petsOf(sim: Sim, key: string): PetRecord[] {
  const ids = [...sim.pets.of(key)].filter((id) => !sim.summoners.has(id));
  return ids.map((id) => {
    const pet = sim.state.creatures.byId(id)!;
    const template = templateOf(sim, pet);
    const source = sim.sources.of(pet);
    return {
      id,
      template: template.name,
      with: template.overrides === undefined ? undefined : overridesOf(template),
      name: source?.kind === 'host' ? source.name! : undefined,
      rewards: sim.pays.get(id),
      health: healthOf(sim, pet),
      stance: stanceOf(sim, pet),
      stats: sim.ownStats.get(id),
    };
  });
}
