/** Ticking stops only while state is copied. Turning the copies into JSON is left for the encoder to ask for. */
import { listParts, type Part } from '../../files/snapshot-parts.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import { saveCreatures } from './creatures.ts';
import { saveHead } from './head.ts';
import { saveInputs } from './inputs.ts';
import { savePlayers } from './players.ts';
import { saveSideTables } from './side-tables.ts';
import { saveSources } from './sources.ts';
import { saveTerrain } from './terrain.ts';

/** Call `release` once the parts have been gone through. */
export function take(sim: Sim, queue: InputQueue, withInputs: boolean): { parts: Iterable<Part>; release: () => void } {
  const groups = [
    saveHead(sim),
    saveCreatures(sim),
    savePlayers(sim),
    saveSources(sim),
    saveSideTables(sim),
    [listParts('stoppedScripts', sim.stoppedScripts.list())],
    saveInputs(queue, withInputs),
  ].flat();
  const terrain = saveTerrain(sim.terrain);
  groups.push(terrain.parts);
  function* parts(): Generator<Part> {
    // Each copy can be freed as soon as it has been encoded.
    for (let group; (group = groups.shift());) yield* group;
  }
  return { parts: parts(), release: terrain.release };
}
