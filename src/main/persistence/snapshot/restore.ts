/** Makes the world that was saved, and then brings it under today's templates and rules, as a reload would. */
import { Script } from '../../../shared/content/built-in-scripts.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import { bodiesOf } from '../../content/compile/bodies.ts';
import { templateKey } from '../../content/compile/variants.ts';
import { listOf, type PartReader } from '../../files/snapshot-parts.ts';
import { contentDigest } from '../../queries/hash.ts';
import type { BeaconWait } from '../../state/beacon-waits.ts';
import { Digest } from '../../state/digest.ts';
import type { InputQueue } from '../../state/input-queue.ts';
import type { Sim } from '../../state/sim.ts';
import { tendPet } from '../../systems/combat/pets.ts';
import { resumePulses } from '../../systems/combat/pulses.ts';
import { updatePerception } from '../../systems/creatures/birth.ts';
import { setOwnStats } from '../../systems/creatures/stats.ts';
import { noteFighter } from '../../systems/creatures/pending-hits.ts';
import { settle, stateOf } from '../../systems/creatures/states.ts';
import { dismissOrphans } from '../../systems/creatures/summons.ts';
import { queueRespawn } from '../../systems/players/respawns.ts';
import { swapContent, takeTemplateData } from '../../systems/reload.ts';
import { restored } from '../store/stamp.ts';
import { restoreCreatures } from './creatures.ts';
import { upgradeTemplate } from './format-one.ts';
import { type Head, restoreHead } from './head.ts';
import { restoreInputs } from './inputs.ts';
import { restorePlayers } from './players.ts';
import { restoreSideTables } from './side-tables.ts';
import { restoreSources } from './sources.ts';
import { restoreTerrain } from './terrain.ts';

/** `sim` is new and empty. */
export function restore(sim: Sim, read: PartReader, head: Head): InputQueue {
  const isSameContent = contentDigest(sim).toString() === head.content;
  useSavedTemplates(sim, head.templates);
  restoreHead(sim, head);
  restoreTerrain(sim, read);
  const playerRows = restorePlayers(sim, read);
  const sources = restoreSources(sim, read, head);
  restoreCreatures(sim, read, { head, playerRows, sources });
  restoreSideTables(sim, read);
  resumePulses(sim);
  dismissOrphans(sim);
  for (const [id, stats] of sim.ownStats) setOwnStats(sim, id, stats);
  const cursor = sim.state.creatures.at(0);
  for (const slot of sim.regions.slots()) noteFighter(sim, cursor.select(slot));
  for (const [name, digest] of listOf<[string, string]>(read, 'furnished')) sim.initialDigests.set(name, digest);
  for (const wait of listOf<BeaconWait>(read, 'beaconWaits')) sim.sources.beaconWaits.add(wait, sim.tick);
  if (!isSameContent) adoptContent(sim, head);
  retireLostScripts(sim);
  // Format 1 left pets in the world after their owners had gone.
  for (const [id, owner] of sim.pets) if (!sim.roster.byKey.has(owner)) tendPet(sim, id);
  const inputs = restoreInputs(sim, read);
  const { stamp, seed, content, moment, nextId, totals, size } = head;
  const identity = new Digest().data([seed, content, moment, nextId, totals, size]).toString();
  if (sim.options.store !== undefined) restored.set(sim, { stamp, identity, inputs });
  return inputs;
}

function useSavedTemplates(sim: Sim, saved: readonly Template[]): void {
  const templates = [...sim.content.templates];
  for (const template of saved) {
    const index = sim.catalogue.templates.of(templateKey(template));
    const upgraded = upgradeTemplate(template, templates[index], sim.options);
    templates[index] = { ...upgraded, ...bodiesOf(upgraded.body, upgraded.avoids, sim.terrain.names) };
  }
  sim.content = { ...sim.content, templates };
  takeTemplateData(sim);
}

/** A template that only the snapshot has may name a script that this world has not loaded. It then just roams. */
function retireLostScripts(sim: Sim): void {
  const isLost = ({ customScript }: Template): boolean =>
    customScript !== null && !sim.loaded.code.script(customScript);
  if (!sim.content.templates.some(isLost)) return;
  swapContent(sim, sim.loaded, (template) =>
    isLost(template) ? { ...template, routine: Script.idle, customScript: null, memory: [] } : template,
  );
}

/** Options that no reload can change may have changed too. */
function adoptContent(sim: Sim, head: Head): void {
  swapContent(sim, sim.loaded);
  const creature = sim.state.creatures.at(0);
  for (const slot of sim.regions.slots()) {
    updatePerception(sim, creature.select(slot));
    if (sim.content.sleepDistance === null && stateOf(sim, creature) === State.asleep) settle(sim, creature);
  }
  if (Boolean(head.director) === Boolean(sim.director)) return;
  for (const player of sim.roster.inOrder()) {
    player.isProtected = false;
    sim.roster.update(player);
    if (!player.alive) queueRespawn(sim, player);
  }
}
