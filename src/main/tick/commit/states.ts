import { byCodeUnit } from '../../../shared/base/order.ts';
import { REST_SECONDS } from '../../../shared/content/built-in-scripts.ts';
import { type Intent, IntentKind, RETURN_REASONS, type ScriptMessage, textOf } from '../../../shared/jobs/intents.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { toTarget } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { engage, enterState, fleeIfAfraid, startReturn } from '../../systems/combat/engage.ts';
import { waitsForPack } from '../../systems/combat/packs.ts';
import {
  joinOwnPack,
  loseTarget,
  orderAttack,
  passOver,
  reconsider,
  strikeWhomItCan,
} from '../../systems/combat/threat.ts';
import { updatePerception } from '../../systems/creatures/birth.ts';
import { linkPlayer } from '../../systems/creatures/owners.ts';
import { park } from '../../systems/creatures/parking.ts';
import { isFree, putToSleep, relocate, settle, stateOf, templateOf, wakeAt } from '../../systems/creatures/states.ts';
import { handle, type Handlers, type Intents } from './intents.ts';

const CHANGES: Handlers<'states'> = {
  aggro: (sim, creature, { value }) => {
    const isThere = value < 0 || toTarget(sim, value) !== 0;
    if (isThere && isFree(sim, creature)) engage(sim, creature, value, false, false);
  },
  attackByName,
  loseTarget: (sim, creature) => isFighting(stateOf(sim, creature)) && loseTarget(sim, creature),
  cannotReach: (sim, creature, { value: isOnlyRooted }) => {
    if (stateOf(sim, creature) === State.combat && !strikeWhomItCan(sim, creature) && !isOnlyRooted)
      passOver(sim, creature);
  },
  return: (sim, creature, { value }) => {
    const reason = RETURN_REASONS[value];
    if (isFighting(stateOf(sim, creature)) && !waitsForPack(sim, creature, reason)) startReturn(sim, creature, reason);
  },
  arriveHome,
  sleep: (sim, creature) => putToSleep(sim, creature, State.asleep),
  wake: endSleep,
  changeCapPlayer: (sim, creature, { value }) => linkPlayer(sim, creature, sim.roster.byRow[value]),
  report: (sim, creature, intent) => report(sim, creature, textOf(intent)),
};

/** A crowd that gave up on one tick would get home, be pulled again and give up again on one tick, for good. */
const MAX_GIVING_UP = 32;

const isGivingUp = ({ kind, value }: Intent): boolean =>
  kind === IntentKind.return && RETURN_REASONS[value] === 'unreachable';

/** Each creature has one tick of every second. It looks for a way once more then, and gives up if there is none. */
function waitsForTurn(sim: Sim, creature: Creature): boolean {
  const { pollTicks } = sim.content;
  const wait = (creature.id + pollTicks - (sim.tick % pollTicks)) % pollTicks;
  if (wait > 0) wakeAt(sim, creature, sim.tick + wait);
  return wait > 0;
}

export function changeStates(sim: Sim, intents: Intents): void {
  // A condition that throws does so for many spots, and one event says it all.
  const fromConditions = intents.of('states').filter(({ who }) => who === 0);
  if (fromConditions.length > 0)
    for (const json of [...new Set(fromConditions.map(textOf))].sort(byCodeUnit)) report(sim, null, json);
  const isCrowd = intents.of('states').filter(isGivingUp).length > MAX_GIVING_UP;
  intents.forCreatures('states', (creature, intent) => {
    if (!isCrowd || !isGivingUp(intent) || !waitsForTurn(sim, creature)) handle(CHANGES, sim, creature, intent);
  });
  for (let timer; (timer = sim.fights.tauntTimers.takeDue(sim.tick));) {
    const fight = sim.fights.get(timer.id);
    // A restore sets timers for taunts that are over, too.
    if (fight?.tauntedUntilTick !== timer.due || timer.due < sim.tick) continue;
    const creature = sim.state.creatures.byId(timer.id)!;
    reconsider(sim, creature, fight);
    fleeIfAfraid(sim, creature, true);
  }
}

/** Markers and beacons that a player has come to or left. It makes no events, so the order does not matter. */
export function changeActivity(sim: Sim, intents: Intents): void {
  if (!intents.has('activity')) return;
  const { markers, beacons } = sim.state.sources;
  for (const { kind, who: row, value: active } of intents.of('activity')) {
    if (kind === IntentKind.beaconActivity) beacons.table.vacantSinceTick[row] = active ? 0 : sim.tick;
    if (kind !== IntentKind.markerActivity) continue;
    markers.table.active[row] = active;
    for (const creature of sim.sources.membersOf(sim.sources.markers[row]!)) {
      if (!active) putToSleep(sim, creature, State.dormant);
      else if (stateOf(sim, creature) === State.dormant) settle(sim, creature);
    }
  }
}

function endSleep(sim: Sim, creature: Creature): void {
  // Its script may have handed over to the range detector.
  updatePerception(sim, creature);
  if (isFree(sim, creature)) settle(sim, creature);
}

function attackByName(sim: Sim, creature: Creature, intent: Intent): void {
  const actor = intent.value || textOf(intent);
  const target = actor === creature.id ? 0 : toTarget(sim, actor);
  if (target === 0) return;
  if (isFree(sim, creature)) engage(sim, creature, target, false, false);
  else if (stateOf(sim, creature) === State.combat) orderAttack(sim, creature, actor);
}

function arriveHome(sim: Sim, creature: Creature, { value: foundNoWay }: Intent): void {
  const { navigation, creatures } = sim.state;
  const template = templateOf(sim, creature);
  const anchor = { x: creature.anchorX, y: creature.anchorY, z: creature.anchorZ };
  const walked = creatures.position(creature.slot);
  const isLoaded = !foundNoWay || navigation.chunkOf(anchor) !== 0;
  const place = foundNoWay ? isLoaded && navigation.nearestStandingPlace(anchor, template.body) : walked;
  creature.health = template.health;
  enterState(sim, creature, State.idle);
  settle(sim, creature);
  // A patroller has its route to take up, and a pet its owner to catch.
  const rests = stateOf(sim, creature) === State.idle && !sim.pets.has(creature.id);
  if (rests) creature.dueTick = sim.tick + Math.ceil(REST_SECONDS[0] * sim.content.tickRate);
  if (place && creature.homeX === anchor.x && creature.homeZ === anchor.z) {
    // It may have stopped short because another stands there, which is no reason to move its home.
    if (foundNoWay) [creature.homeX, creature.homeZ] = [place.x, place.z];
    creature.homeY = place.y;
  }
  sim.log.add({ tick: sim.tick, seq: sim.log.seq, type: 'returned', creature: creature.id });
  if (!place) park(sim, creature);
  const { id } = creature;
  relocate(sim, creature, place || anchor);
  if (sim.fights.packs.size > 0) joinOwnPack(sim, id);
}

function report(sim: Sim, creature: Creature | null, json: string): void {
  const told = JSON.parse(json) as ScriptMessage;
  if (told.type === 'custom')
    return sim.log.emit({ type: 'custom', creature: creature!.id, name: told.name, data: told.data ?? null });
  const { name: script, hook, message, stack } = told;
  const what = creature ? 'script' : 'condition';
  const action = !creature
    ? 'the spawn was refused'
    : stateOf(sim, creature) === State.dead
      ? 'the hook was abandoned'
      : 'the creature was removed';
  sim.log.emit({ type: 'fault', what, script, hook, creature: creature?.id ?? null, message, stack, action });
}
