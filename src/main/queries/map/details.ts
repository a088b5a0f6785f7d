/** All that the page says of one creature or player. */
import { Point, toPosition } from '../../../shared/base/geometry.ts';
import { isHarmful } from '../../../shared/content/effects.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { hasRoute, RouteEnd, Search, Travel } from '../../../shared/tables/creatures/codes.ts';
import { cornerX, cornerZ, isHeight } from '../../../shared/tables/creatures/corners.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isCalm, State } from '../../../shared/tables/creatures/states.ts';
import { locate } from '../../content/schema/positions.ts';
import { targetPosition, toTarget } from '../../state/actors.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { Sim } from '../../state/sim.ts';
import { effectsOf } from '../../systems/creatures/effect-lists.ts';
import { Due } from '../../systems/creatures/removal.ts';
import { stateOf, templateOf } from '../../systems/creatures/states.ts';
import { describeCreature, describePlayer } from '../creatures.ts';
import { round } from '../reasons.ts';
import { describeThreat } from '../threat.ts';
import { cutIfElsewhere, floorsOf } from './floors.ts';
import { clip, type Details, Mark, SURFACE, type Xyz, type Xz } from './protocol.ts';

const MAX_THREATS = 12;
const MAX_EFFECTS = 32;
const MAX_CORNERS = 500;
/** A corpse's timers are found by a search of all timers, which is left out past this many. */
const MAX_TIMERS_SCANNED = 200_000;

const coordinates = (at: readonly number[]): string => at.map(round).join(', ');

export function creatureDetails(sim: Sim, id: number, cut: number): Details | null {
  const creature = sim.state.creatures.byId(id);
  if (!creature) return null;
  const { at, home, health, maxHealth, state, target, casting, stats, owner, stance } = describeCreature(sim, creature);
  const template = templateOf(sim, creature);
  const source = sim.sources.of(creature);
  const rule = sim.content.world[creature.worldRule - 1]?.id;
  const path = pathOf(sim, creature);
  const leg = sim.state.creatures.motion.legOf(creature.slot, new Leg());
  const legEnd = leg.endTick < sim.tick ? null : toPosition(leg.positionAfter(leg.ticks, new Point()));
  const aim = target === null ? null : targetPosition(sim, toTarget(sim, target));

  const facts: Details['facts'] = [
    ['Position', coordinates(at)],
    ...altitudeOf(sim, at),
    ['Home', coordinates(home)],
    ['Source', source ? `${source.kind} ${clip(source.name ?? rule ?? '(automatic)')}` : 'none'],
    ['Path', travelOf(creature, [[at[0], at[2]], ...path])],
    ...statsOf(stats),
  ];
  if (legEnd) facts.push(['Leg', `to ${coordinates(legEnd)}, at ${round(speedOf(sim, leg))} blocks a second`]);
  if (casting) facts.push(['Casting', clip(casting.spell)]);
  if (owner !== undefined) facts.push(['Owner', `${clip(owner)} (${stance})`]);
  if (creature.leader !== 0) facts.push(['Flock', creature.leader === id ? 'leader' : `follows #${creature.leader}`]);
  if (template.customScript !== null) facts.push(['Script', clip(template.customScript)]);
  const memory = creature.extras + template.spells.length;
  template.memory.forEach(({ name }, i) => {
    facts.push([clip(`memory.${name}`), String(sim.state.creatures.extras.values[memory + i])]);
  });

  const rings: Details['rings'] = [];
  if (isCalm(stateOf(sim, creature))) {
    rings.push({ name: 'roam', at: [home[0], home[2]], radius: template.roamRadius });
    rings.push({ name: 'detection', at: [at[0], at[2]], radius: template.playerRange });
  } else if (target !== null) {
    rings.push({ name: 'leash', at: [creature.anchorX, creature.anchorZ], radius: template.leash });
  }

  return {
    title: `${clip(template.name)} #${id}`,
    badge: state,
    at,
    elsewhere: cutIfElsewhere(sim, locate(at), cut),
    health: [health, maxHealth],
    facts,
    target: target === null || !aim ? null : { actor: target, at: [aim.x, aim.z] },
    threat: describeThreat(sim, id)
      .slice(0, MAX_THREATS)
      .map(({ by, threat }) => ({ actor: by, amount: threat })),
    timers: timersOf(sim, creature, leg),
    effects: listEffects(sim, effectsOf(sim, creature)),
    leg: legEnd && [
      [leg.fromX, leg.fromZ],
      [legEnd[0], legEnd[2]],
    ],
    path,
    rings: rings.filter(({ radius }) => radius > 0 && radius < Infinity),
  };
}

function listEffects({ tick }: Sim, effects: readonly RunningEffect[]): Details['effects'] {
  return effects.slice(0, MAX_EFFECTS).map(({ effect, appliers, endTick }) => ({
    name: clip(effect.name),
    stacks: appliers.length,
    by: appliers.at(-1) ?? null,
    ticks: endTick - tick + 1,
    isHarmful: isHarmful(effect),
  }));
}

function statsOf(stats: Record<string, number>): Details['facts'] {
  const words = Object.entries(stats).map(([name, value]) => `${name} ${round(value)}`);
  return words.length > 0 ? [['Stats', clip(words.join(', '), 400)]] : [];
}

function altitudeOf(sim: Sim, at: Xyz): Details['facts'] {
  const marks = floorsOf(sim).footingAt(locate(at), SURFACE);
  const spot = marks & (Mark.flying | Mark.swimming) ? sim.state.navigation.spotBelow(locate(at)) : null;
  if (!spot) return [];
  const above = at[1] - spot.y - spot.depth;
  if (marks & Mark.flying)
    return [['In the air', `${round(above)} above the ${spot.depth > 0 ? 'surface' : 'ground'}`]];
  return [['Swimming', `${round(Math.max(0, -above))} below the surface`]];
}

function speedOf({ content }: Sim, { fromX, fromY, fromZ, toX, toZ, endY, firstStep, rate, ticks }: Leg): number {
  // A walker's change of floor takes no time.
  const rise = firstStep === 0 ? (endY - fromY) / ticks : 0;
  const [east, south] = [(toX - fromX) * rate, (toZ - fromZ) * rate];
  return Math.sqrt(east * east + south * south + rise * rise) * content.tickRate;
}

function pathOf(sim: Sim, creature: Creature): Xz[] {
  if (!hasRoute(creature.travel)) return [];
  const stored = creature.routeEnd === RouteEnd.stored ? sim.routes.get(creature.id) : undefined;
  const held = [creature.corner0, creature.corner1, creature.corner2, creature.corner3, 0];
  let { wayX, wayZ } = creature;
  const path: Xz[] = [[wayX, wayZ]];
  for (const corner of [...held.slice(0, held.indexOf(0)), ...(stored?.corners.subarray(0, MAX_CORNERS) ?? [])]) {
    if (!isHeight(corner)) path.push([(wayX += cornerX(corner)), (wayZ += cornerZ(corner))]);
  }
  if ((stored?.end ?? creature.routeEnd) === RouteEnd.goal) path.push([creature.goalX, creature.goalZ]);
  return path;
}

function travelOf({ travel, search }: Creature, points: Xz[]): string {
  if (search !== Search.none) return 'waiting for a search';
  if (travel === Travel.planning) return 'planning';
  if (travel === Travel.circling) return 'circling its target';
  if (travel === Travel.resting) return 'standing';
  let length = 0;
  for (let i = 1; i < points.length; i++) {
    const [dx, dz] = [points[i][0] - points[i - 1][0], points[i][1] - points[i - 1][1]];
    length += Math.sqrt(dx * dx + dz * dz);
  }
  return `${length.toFixed(1)} blocks to ${coordinates(points.at(-1)!)}`;
}

/** `ticks` counts from the last tick that finished to the one on which the timer fires. */
function timersOf(sim: Sim, creature: Creature, leg: Leg): Details['timers'] {
  const { spells, customScript } = templateOf(sim, creature);
  const timers: Details['timers'] = [];
  const add = (name: string, due: number, next = sim.tick): void => {
    if (due >= next && due < Infinity) timers.push({ name: clip(name), ticks: due - next + 1 });
  };
  const state = stateOf(sim, creature);
  if (state === State.dead) {
    for (const { id, kind, due } of sim.timers.size > MAX_TIMERS_SCANNED ? [] : sim.timers.list()) {
      if (id === creature.id) add(kind === Due.corpse ? 'Corpse goes' : 'Respawn', due, sim.moment.timerTick);
    }
    return timers;
  }
  if (isCalm(state) && creature.travel === Travel.resting) add('Rest ends', creature.dueTick);
  add('Leg ends', leg.endTick);
  add('Next attack', creature.nextAttackTick);
  if (creature.casting !== 0) add(`Casting ${spells[creature.casting - 1].id}`, creature.castEndsTick);
  spells.forEach(({ id }, i) => add(`${id} ready`, sim.state.creatures.extras.values[creature.extras + i]));
  add('Stun ends', creature.stunnedUntilTick);
  add('Slow ends', creature.slowedUntilTick);
  add('Taunt ends', sim.fights.get(creature.id)?.tauntedUntilTick ?? 0);
  if (isCalm(state)) add('Idle despawn', creature.sinceTick + (sim.idleLimits.get(creature.id) ?? Infinity));
  if (customScript !== null) add('Script wakes', creature.scriptTick);
  return timers;
}

export function playerDetails(sim: Sim, key: string, cut: number): Details | null {
  const player = sim.roster.byKey.get(key);
  if (!player) return null;
  const { at, level, experience, required, alive, stats } = describePlayer(sim, player);
  const status = !alive ? 'dead' : player.isProtected ? 'protected' : player.targetable ? 'alive' : 'not targetable';
  const facts: Details['facts'] = [
    ['Position', coordinates(at)],
    ['Status', status],
    ['Level', String(level)],
    ['Experience', required === null ? String(experience) : `${experience} of ${required}`],
    ...statsOf(stats),
  ];
  if (player.team !== null) facts.push(['Team', clip(player.team)]);
  if (player.class !== null) facts.push(['Class', clip(player.class)]);
  const { health, maxHealth } = player;
  return {
    title: clip(key),
    badge: 'player',
    at,
    elsewhere: cutIfElsewhere(sim, locate(at), cut),
    health: health === null || maxHealth === null ? null : [health, maxHealth],
    facts,
    target: null,
    threat: [],
    timers: [],
    effects: listEffects(sim, player.effects),
    leg: null,
    path: [],
    rings: [],
  };
}
