/** Ticking stops only while small things are copied. Creatures and terrain are copied on write, and JSON is made last. */
import { listParts, type Part } from '../../files/snapshot-parts.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import { CreatureCopy } from './creature-copy.ts';
import { saveCreatures } from './creatures.ts';
import { saveHead } from './head.ts';
import { saveInputs } from './inputs.ts';
import { savePlayers } from './players.ts';
import { saveSideTables } from './side-tables.ts';
import { saveSources } from './sources.ts';
import { saveMesh, saveTerrain } from './terrain.ts';

/** A part is valid until the next is asked for. Call `release` once they have been gone through. */
export function take(sim: Sim, queue: InputQueue, withInputs: boolean): { parts: Iterable<Part>; release: () => void } {
  const groups = [
    saveHead(sim),
    savePlayers(sim),
    saveSources(sim),
    saveSideTables(sim),
    [saveMesh(sim)],
    [listParts('stoppedScripts', sim.stoppedScripts.list())],
    saveInputs(queue, withInputs),
  ].flat();
  // These two watch the world until they are released, so nothing that could throw comes after them.
  const creatures = new CreatureCopy(sim);
  const terrain = saveTerrain(sim.terrain);
  // Creatures go first, since more of them are set aside with every tick that they wait.
  groups.unshift(...saveCreatures(sim, creatures));
  groups.push(terrain.parts);
  function* parts(): Generator<Part> {
    // Each copy can be freed as soon as it has been encoded.
    for (let group; (group = groups.shift());) yield* group;
  }
  function release(): void {
    creatures.release();
    terrain.release();
  }
  return { parts: parts(), release };
}
