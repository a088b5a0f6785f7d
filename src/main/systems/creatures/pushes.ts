/** Movement that a creature does not choose: a push, and a fall. The main thread gives it one leg for each tick. */
import { type Located, toPosition } from '../../../shared/base/geometry.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { type Body, Line, type Navigation, Stretch } from '../../../shared/navigation/navigation.ts';
import { Change } from '../../../shared/tables/creatures/codes.ts';
import { slackenLeash } from '../../../shared/tables/creatures/leash.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { Push } from '../../state/side-tables.ts';
import type { Sim } from '../../state/sim.ts';
import { announceMove, replan, stateOf, templateOf, wake } from './states.ts';

/** In blocks a second, and a second again. */
const GRAVITY = 32;
const TERMINAL_SPEED = 80;
/** How far short of a wall a push ends. */
const WALL_GAP = 0.01;
/** How often a swimmer's or a flier's move is halved to bring it up to a wall. */
const HALVINGS = 8;

const line = new Line(0);
const leg = new Leg();

/** It takes the place of any push that is under way, but a fall goes on. */
export function startPush(sim: Sim, creature: Creature, offset: { x: number; z: number }, ticks: number): void {
  const { x, z } = sim.state.creatures.position(creature.slot);
  const { fallSpeed = 0, fellFromY = null } = sim.pushes.get(creature.id) ?? {};
  sim.pushes.set(creature.id, { toX: x + offset.x, toZ: z + offset.z, ticks, fallSpeed, fellFromY });
  replan(sim, creature);
}

/** A corpse slides no further, and a flier's falls. */
export function dropCorpse(sim: Sim, creature: Creature): void {
  if (sim.pushes.has(creature.id) || templateOf(sim, creature).body.flies) startPush(sim, creature, { x: 0, z: 0 }, 0);
}

/** Call when the inputs are in. A leg that starts here keeps its creature from moving itself on this tick. */
export function advancePushes(sim: Sim): void {
  if (sim.pushes.size === 0) return;
  for (const id of [...sim.pushes.keys()].sort((a, b) => a - b)) {
    const creature = sim.state.creatures.byId(id)!;
    const from = { ...sim.state.creatures.position(creature.slot) };
    const isParked = stateOf(sim, creature) === State.parked || sim.state.navigation.chunkOf(from) === 0;
    const push = isParked ? null : advance(sim, creature, from, { ...sim.pushes.get(id)! });
    if (push && (push.ticks > 0 || push.fellFromY !== null)) sim.pushes.set(id, push);
    else sim.pushes.delete(id);
  }
}

function advance(sim: Sim, creature: Creature, from: Located, push: Push): Push {
  const { navigation } = sim.state;
  const { tickRate } = sim.content;
  const body = templateOf(sim, creature).pushedBody;
  const isDead = stateOf(sim, creature) === State.dead;
  const to = { ...(isDead && body.flies ? placeBelow(navigation, from) : slide(navigation, from, push, body)) };
  if (push.fellFromY !== null || from.y - to.y > body.stepHeight) {
    push.fellFromY ??= from.y;
    push.fallSpeed = Math.min(TERMINAL_SPEED, push.fallSpeed + GRAVITY / tickRate);
    const y = Math.fround(from.y - push.fallSpeed / tickRate);
    if (y > to.y && isOpen(navigation, from, to, body)) to.y = y;
    else {
      const height = push.fellFromY - to.y;
      if (!isDead && height > 0) sim.log.emit({ type: 'fell', creature: creature.id, height, at: toPosition(to) });
      push.fellFromY = null;
      push.fallSpeed = 0;
    }
  }
  // A wide body may have come down against the cliff.
  const isOver = push.ticks === 0 && push.fellFromY === null;
  const isCramped = isOver && body.isWalker && body.width > 1 && !navigation.stand({ ...to }, body);
  carry(sim, creature, from, (isCramped && navigation.nearestStandingPlace(to, body)) || to);
  return push;
}

/** A dead flier comes to rest on the floor, or on the surface of deep fluid. */
function placeBelow(navigation: Navigation, at: Located): Located {
  const spot = navigation.spotBelow(at);
  return { ...at, y: spot ? Math.min(at.y, spot.isDeep ? spot.y + spot.depth : spot.y) : at.y };
}

/** Where this tick's share of the push takes it, at the height that it would rest at there. */
function slide(navigation: Navigation, from: Located, push: Push, body: Body): Located {
  const dx = push.ticks > 0 ? (push.toX - from.x) / push.ticks : 0;
  const dz = push.ticks > 0 ? (push.toZ - from.z) / push.ticks : 0;
  const end = push.ticks === 1 ? { x: push.toX, z: push.toZ } : { x: from.x + dx, z: from.z + dz };
  const floats = !body.isWalker || navigation.isDeep(from);
  const reaches = (share: number): boolean => {
    const { x, z } = share === 1 ? end : { x: from.x + dx * share, z: from.z + dz * share };
    Object.assign(line, { fromX: from.x, fromZ: from.z, y: from.y, aimY: from.y, toX: x, toZ: z });
    if (!floats) return navigation.trace(line, body);
    const isStraight = navigation.nextStretch(line, body) === Stretch.straight;
    return isStraight && line.y === from.y && line.toX === x && line.toZ === z;
  };
  const isClear = reaches(1);
  if (!isClear) {
    let share = floats ? 0 : Math.max(0, line.share - WALL_GAP / Math.sqrt(dx * dx + dz * dz));
    for (let i = 1; floats && i <= HALVINGS; i++) if (reaches(share + 1 / (1 << i))) share += 1 / (1 << i);
    push.ticks = 0;
    if (!reaches(share) && !reaches(0)) return { ...from };
  }
  const to = { x: line.toX, y: line.y, z: line.toZ };
  // What is open at the foot of a cliff may be rock at this height, so it falls first.
  if (push.fellFromY !== null && from.y > to.y && !isOpen(navigation, from, to, body) && reaches(0)) {
    return { ...from, y: line.y };
  }
  if (push.ticks > 0) push.ticks--;
  return to;
}

/** Whether it can cross at its present height to above `to`, and fall from there. */
function isOpen(navigation: Navigation, from: Located, to: Located, body: Body): boolean {
  if (to.x === from.x && to.z === from.z) return true;
  const above = { ...to, y: from.y };
  const spot = navigation.spotBelow(above);
  const hasRoom = spot !== null && spot.y <= to.y && from.y + body.height <= spot.y + spot.headroom;
  return hasRoom && navigation.seeBetween(from, 0, above, 0);
}

/** The cursor is stale afterwards. */
function carry(sim: Sim, creature: Creature, from: Located, to: Located): void {
  const { creatures } = sim.state;
  const { slot } = creature;
  leg.stand(from, creatures.motion.tick);
  Object.assign(leg, { toX: to.x, toZ: to.z, midY: to.y, endY: to.y, rate: 1, ticks: 1 });
  leg.yaw = creatures.motion.yawAt(slot);
  creatures.motion.startLeg(slot, leg);
  creatures.markDirty(slot, Change.leg);
  slackenLeash(creature);
  announceMove(sim, creature);
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
  sim.regions.updateRegion(creature);
}
