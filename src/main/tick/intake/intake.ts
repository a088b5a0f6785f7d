/** The first phase of a tick: the pulses of effects, and then the host's inputs, in the order that they were sent. */
import type { CheckedInput, InputOf } from '../../content/schema/inputs.ts';
import type { Refusal } from '../../state/events.ts';
import type { InputBatch } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import { tendAllPets } from '../../systems/combat/pets.ts';
import { runPulses } from '../../systems/combat/pulses.ts';
import { deliverHits } from '../../systems/creatures/pending-hits.ts';
import { advancePushes } from '../../systems/creatures/pushes.ts';
import { placeReshaped } from '../../systems/creatures/fight-end.ts';
import { removeDismissed } from '../../systems/creatures/summons.ts';
import { releaseAttackers } from '../../systems/creatures/targets.ts';
import { updateCourses } from '../../systems/players/courses.ts';
import { startWaiting } from '../../systems/spawning/waits.ts';
import * as terrain from '../../systems/terrain/edits.ts';
import { setLink } from '../../systems/terrain/mesh.ts';
import * as changes from './changes.ts';
import * as creatures from './creatures.ts';
import * as effects from './effects.ts';
import * as places from './places.ts';
import * as players from './players.ts';
import { threat } from './threat.ts';
import * as world from './world.ts';

const HANDLERS: { [Type in CheckedInput['type']]: (sim: Sim, input: InputOf<Type>) => Refusal } = {
  join: players.join,
  leave: players.leave,
  die: players.die,
  move: (sim, { player, at }) => players.move(sim, player, at, 0),
  revive: players.revive,
  setPlayer: players.setPlayer,
  grantExperience: players.grantExperience,
  hit: (sim, input) => (input.player === undefined ? creatures.hit(sim, input) : players.hit(sim, input)),
  heal: (sim, input) => (input.player === undefined ? creatures.heal(sim, input) : players.heal(sim, input)),
  kill: creatures.kill,
  despawn: creatures.despawn,
  taunt: creatures.taunt,
  threat,
  control: effects.control,
  effect: effects.effect,
  push: creatures.push,
  spawn: creatures.spawn,
  setCreature: changes.setCreature,
  tell: changes.tell,
  place,
  trigger: places.trigger,
  remove: places.remove,
  publish: world.publish,
  setClock: (sim, { hour, day }) => sim.clock.set(hour, day),
  skipTime: world.skipTime,
  loadChunk: terrain.loadChunk,
  unloadChunk: terrain.unloadChunk,
  patch: terrain.patch,
  setLink,
  overLimit: () => 'limit',
};

function place(sim: Sim, input: InputOf<'place'>): Refusal {
  const refusal = places.place(sim, input);
  if (refusal || !input.respawnInMs) return refusal;
  startWaiting(sim, sim.sources.byName.get((input.spawnPoint ?? input.marker)!.name), input.respawnInMs);
}

export function intake(sim: Sim, batch: InputBatch): void {
  const { log } = sim;
  runPulses(sim);
  sim.roster.forgetDeparted(sim.tick);
  for (const { number, input } of batch.late) {
    log.cause = number;
    const reason = handle(sim, input);
    if (reason) log.emit({ type: 'refused', reason });
  }
  for (let i = 0; i < batch.length + batch.excess; i++) {
    log.cause = batch.firstNumber + i;
    const reason = i < batch.length ? apply(sim, batch, i) : 'limit';
    if (reason) log.emit({ type: 'refused', reason });
  }
  log.cause = 0;
  world.sharePublished(sim);
  sim.roster.index();
  updateCourses(sim);
  tendAllPets(sim);
  removeDismissed(sim);
  placeReshaped(sim);
  sim.regions.tidyTags();
  releaseAttackers(sim);
  advancePushes(sim);
  deliverHits(sim);
}

function apply(sim: Sim, batch: InputBatch, index: number): Refusal {
  const input = batch.items[index];
  if (input === null) return;
  if (typeof input === 'string') return players.move(sim, input, batch.coordinates, index * 3);
  batch.items[index] = null;
  return handle(sim, input);
}

function handle(sim: Sim, input: CheckedInput): Refusal {
  return (HANDLERS[input.type] as (sim: Sim, input: CheckedInput) => Refusal)(sim, input);
}
