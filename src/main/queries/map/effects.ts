/** Effects and lingering spells, as the map draws them. */
import { isHarmful } from '../../../shared/content/effects.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { Sim } from '../../state/sim.ts';
import { floorsOf } from './floors.ts';
import { clip, type FrameQuery, Mark, reaches, type SpellArea } from './protocol.ts';

const MAX_AREAS = 300;

export function effectMarks(effects: readonly RunningEffect[]): number {
  let marks = 0;
  for (const { effect } of effects) marks |= isHarmful(effect) ? Mark.harmed : Mark.helped;
  return marks;
}

export function readAreas(sim: Sim, query: FrameQuery): SpellArea[] {
  const found: SpellArea[] = [];
  for (const areas of sim.areas.values()) {
    for (const { spell, at } of areas) {
      const { id, radius, heals } = spell;
      if (!reaches(query, at.x, at.z, radius)) continue;
      const area: SpellArea = {
        spell: clip(id),
        at: [at.x, at.z],
        radius,
        heals,
        marks: floorsOf(sim).footingAt(at, query.cut),
      };
      if (found.push(area) === MAX_AREAS) return found;
    }
  }
  return found;
}
