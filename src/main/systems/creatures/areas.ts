/** The list of ground on which a caster's spells linger. */
import { type Located, toPosition } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Spell } from '../../../shared/content/compiled.ts';
import type { Area } from '../../state/effects.ts';
import type { Sim } from '../../state/sim.ts';
import { nextPulseOrEnd } from './effect-lists.ts';

/** Past the limit, the oldest ends. */
export function startArea(sim: Sim, caster: number, spell: Spell, { x, y, z }: Located): void {
  const oldest = sim.areas.get(caster)?.at(-LIMITS.areasPerCaster);
  if (oldest) endAreas(sim, caster, (area) => area === oldest);
  const area = { spell, at: { x, y, z }, startTick: sim.tick, endTick: sim.tick + spell.lingerTicks };
  sim.areas.set(caster, [...(sim.areas.get(caster) ?? []), area]);
  const { id, radius } = spell;
  sim.log.emit({ type: 'areaStarted', creature: caster, spell: id, at: [x, y, z], radius, endsTick: area.endTick });
  scheduleAreas(sim, caster);
}

export function scheduleAreas(sim: Sim, caster: number): void {
  for (const area of sim.areas.get(caster) ?? []) {
    sim.areaSchedule.set(caster, nextPulseOrEnd(area, area.spell.everyTicks, sim.tick), sim.tick);
  }
}

export function endAreas(sim: Sim, caster: number, test: (area: Area) => boolean = () => true): void {
  const areas = sim.areas.get(caster);
  if (!areas) return;
  const kept = areas.filter((area) => !test(area));
  if (kept.length > 0) sim.areas.set(caster, kept);
  else sim.areas.delete(caster);
  for (const { spell, at } of areas.filter(test)) {
    sim.log.emit({ type: 'areaEnded', creature: caster, spell: spell.id, at: toPosition(at) });
  }
}
