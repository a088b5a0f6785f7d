import { HALF_TURN, type Located } from '../../../shared/base/geometry.ts';
import { Purpose } from '../../../shared/base/random.ts';
import { REST_SECONDS, Script } from '../../../shared/content/built-in-scripts.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { Change, NO_PERCEPTION, Pending, Trait } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Position } from '../../content/schema/fields.ts';
import type { SpawnKind, WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import type { Source } from '../../state/sources.ts';
import { giveExtras } from './extras.ts';
import { calmState, noteStatus, templateOf } from './states.ts';

export interface Birth {
  template: number;
  at: Located;
  kind: SpawnKind;
  source: Source | null;
  rule: string | null;
  /** The id of its flock's leader, which is `sim.nextId` for the leader itself; 0 for none. */
  leader: number;
}

/** Corpses count, since they take as much room. */
export function roomForCreatures({ state }: Sim): number {
  return state.shape.limits.creatures - state.creatures.slotById.size;
}

/** Tells the host, once in a tick, that a limit has held back something that no input asked for. */
export function reportLimit(sim: Sim): void {
  if (sim.limitReportedTick !== sim.tick || sim.log.cause !== 0) sim.log.emit({ type: 'refused', reason: 'limit' });
  sim.limitReportedTick = sim.tick;
}

/** A flier starts no lower than its `flyHeight`, and one that only swims half way up, if it was put on the bed. */
function liftOff({ state: { navigation } }: Sim, { at, kind }: Birth, { body, flyHeight }: Template): Located {
  const spot = navigation.spotBelow(at);
  if (!spot || (!flyHeight && (kind === 'host' || at.y > spot.y))) return at;
  const wanted = Math.max(at.y, spot.y + (flyHeight ? spot.depth + flyHeight[0] : spot.depth / 2));
  const place = { x: at.x, y: Math.fround(Math.min(wanted, spot.y + spot.headroom - body.height)), z: at.z };
  return navigation.stand(place, body) ? place : at;
}

export function spawnCreature(sim: Sim, given: Birth): Creature {
  const template = sim.content.templates[given.template];
  const birth = template.body.isWalker ? given : { ...given, at: liftOff(sim, given, template) };
  const { at, source, leader } = birth;
  const creature = sim.regions.add(sim.nextId++, at);
  creature.homeX = creature.anchorX = at.x;
  creature.homeY = creature.anchorY = at.y;
  creature.homeZ = creature.anchorZ = at.z;
  creature.health = template.health;
  creature.sinceTick = sim.tick;
  creature.routine = template.routine;
  creature.waypoint = source?.kind === 'point' ? source.route : 0;
  creature.pending = template.customScript === null ? 0 : Pending.spawn;
  giveExtras(sim, creature, template);
  setColumns(sim, creature, birth);
  if (source) sim.sources.addMember(source, creature);
  if (leader !== 0) sim.flocks.join(creature, leader);
  sim.counts.spawned++;
  announce(sim, creature.id, birth);
  return creature;
}

function setColumns(sim: Sim, creature: Creature, { at, template }: Birth): void {
  const { motion, hot } = sim.state.creatures;
  const { tickRate, pollTicks } = sim.content;
  const { slot } = creature;
  const dice = sim.dice.at(0, creature.id, Purpose.birth);
  motion.place(slot, at, dice.between(-HALF_TURN, HALF_TURN - 1));
  hot.template[slot] = template;
  hot.watchPhase[slot] = dice.between(0, pollTicks - 1);
  hot.traits[slot] = 0;
  updatePerception(sim, creature);
  hot.state[slot] = calmState(creature);
  sim.counts.byState[hot.state[slot]]++;
  // A first wait of its own length keeps a crowd that spawned together from setting off together.
  const roams = hot.state[slot] === State.idle && creature.routine <= Script.patrol;
  if (roams) creature.dueTick = sim.tick + Math.ceil(tickRate * (1 + dice.unit() * (REST_SECONDS[1] - 1)));
  hot.wakeTick[slot] = creature.dueTick;
  sim.state.creatures.markDirty(slot, Change.leg | Change.template);
  noteStatus(sim, creature);
}

function announce(sim: Sim, id: number, { template, at, kind, source, rule, leader }: Birth): void {
  const { name } = sim.content.templates[template];
  const { tick, log } = sim;
  const { seq, cause: input } = log;
  const place: Position = [at.x, at.y, at.z];
  const from = source?.name ?? null;
  const flock = leader || null;
  // A field added later takes more memory than one in the literal, and a world may start with a million of these.
  const event: WorldEvent =
    input === 0
      ? { tick, seq, type: 'spawned', creature: id, template: name, at: place, kind, source: from, rule, flock }
      : { tick, seq, type: 'spawned', creature: id, template: name, at: place, kind, source: from, rule, flock, input };
  const data = sim.templateData[template];
  if (data !== undefined) event.data = data;
  sim.log.add(event);
}

/** Spares once-a-second perception a creature that has no use for it. */
export function updatePerception(sim: Sim, creature: Creature): void {
  const { watchPhase, traits } = sim.state.creatures.hot;
  const { slot } = creature;
  const { playerRange, creatureRange, customScript } = templateOf(sim, creature);
  const standsGuard = customScript !== null && creature.routine === Script.rangeDetector;
  const looks = playerRange > 0 || creatureRange > 0 || standsGuard;
  const perceives = looks || sim.content.sleepDistance !== null || (traits[slot] & Trait.leaves) !== 0;
  watchPhase[slot] = (watchPhase[slot] % NO_PERCEPTION) + (perceives ? 0 : NO_PERCEPTION);
}

/** Whether perception has to ask if a world rule's creature should go. */
export function markIfTransient(sim: Sim, creature: Creature): void {
  // One that has been tamed is no longer the rule's.
  if (creature.worldRule === 0) return;
  const { traits } = sim.state.creatures.hot;
  const mayLeave =
    sim.content.worldSpawns.nearPlayers !== null || Boolean(sim.content.world[creature.worldRule - 1]?.despawn);
  traits[creature.slot] = mayLeave ? Trait.leaves : 0;
  updatePerception(sim, creature);
  sim.regions.wakePage(creature.slot);
}
