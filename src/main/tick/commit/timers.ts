import { Pending } from '../../../shared/tables/creatures/codes.ts';
import type { Sim } from '../../state/sim.ts';
import { Due, removeCreature } from '../../systems/creatures/removal.ts';
import { respawn } from './points.ts';

export function fireTimers(sim: Sim): void {
  const { timerTick } = sim.moment;
  for (let timer; (timer = sim.timers.takeDue(timerTick));) {
    const { point, id } = timer;
    if (!point) {
      const corpse = sim.state.creatures.byId(id);
      // A corpse stays until its script's `onDeath` has run.
      if (corpse && (corpse.pending & Pending.death) !== 0) sim.timers.set({ ...timer, due: timerTick + 1 });
      else if (corpse) removeCreature(sim, corpse, 'corpse');
    } else if (point.number === 0) continue;
    else if (timer.kind === Due.respawn) respawn(sim, point, id);
    else if (point.retryTick === timer.due) sim.points.toFill.add(point);
  }
}
