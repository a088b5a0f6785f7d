/** The spawn director, run for a world's own players. */
import { distanceSquared, type Located, toPosition } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { SpawnDirector } from '../../../shared/director/director.ts';
import type { Point } from '../../../shared/director/geometry.ts';
import { rulesFromJson } from '../../../shared/director/json-forms.ts';
import { listsArrivals } from '../../../shared/director/scene.ts';
import type { Site } from '../../../shared/director/site.ts';
import type { Choice, SpawnRequest } from '../../../shared/director/types.ts';
import { makeBody, PLAYER_BODY, PLAYER_EYES } from '../../../shared/navigation/navigation.ts';
import { describeThrow } from '../../../shared/scripting/thrown.ts';
import { threatensPlayers } from '../../../shared/tables/creatures/hostility.ts';
import type { Position } from '../../content/schema/fields.ts';
import { locate } from '../../content/schema/positions.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';

/** How far from a site hostile creatures are looked for: the first of these at which there are any. */
const ENEMY_RANGES = [64, 256, 1024];
/** Nobody respawns in deep fluid. */
const DRY_BODY = makeBody({ ...PLAYER_BODY, swims: false });

export function createDirector(sim: Sim): SpawnDirector | null {
  if (!sim.options.director) return null;
  const { rules, sites, conditions, ...callbacks } = sim.options.director;
  const everyone = (): Position[] => positionsOf(sim, () => true);
  listsArrivals.add(everyone);
  const director = new SpawnDirector({
    seed: sim.options.seed,
    tickRate: sim.options.tickRate,
    rules: rulesFromJson(rules ?? {}),
    sites,
    conditions,
    enemies: callbacks.enemies ?? ((_, request) => [...others(sim, request, false), ...hostileCreatures(sim)]),
    friends: callbacks.friends ?? ((_, request) => others(sim, request, true)),
    occupants: callbacks.occupants ?? everyone,
    canSee: callbacks.canSee ?? ((from, to) => canSee(sim, from, to)),
    settle: (at) => ground(sim, at),
  });
  director.on('protectionEnded', ({ key }) => protect(sim, sim.roster.byKey.get(key), false));
  return director;
}

export function hasSite({ director }: Sim, id: string): boolean {
  return director?.hasSite(id) ?? false;
}

export function queueRespawn(sim: Sim, player: Player): void {
  endRespawn(sim, player);
  sim.director?.queueRespawn(player.key, sim.tick);
}

/** Ends a player's timer and protection. */
export function endRespawn(sim: Sim, player: Player): void {
  if (!sim.director) return;
  sim.director.reportLeave(player.key, sim.tick);
  protect(sim, player, false);
}

export function hastenRespawns({ director, roster, tick }: Sim, ticks: number): void {
  if (!director) return;
  for (const { key, alive } of roster.inOrder()) {
    const left = alive ? undefined : director.respawnIn(key, tick);
    if (left !== undefined) director.queueRespawnAt(key, tick + Math.max(0, left - ticks));
  }
}

/** Brings back each player who is due, by key. One that no site will take tries again in a second. */
export function respawnPlayers(sim: Sim): void {
  const { director } = sim;
  if (!director) return;
  for (const key of director.advance(sim.tick)) {
    if (!tryToPlace(sim, sim.roster.byKey.get(key)!)) director.queueRespawnAt(key, sim.tick + sim.content.pollTicks);
  }
  sim.hostilesNearSites = null;
}

function tryToPlace(sim: Sim, player: Player): boolean {
  const { key } = player;
  try {
    const request = { key, tick: sim.tick, team: player.team ?? undefined, class: player.class ?? undefined };
    const result = sim.director!.choose(request);
    if (!result.ok) {
      sim.log.emit({ type: 'playerWaiting', player: key, reason: result.reason, vetoes: result.vetoes });
      return false;
    }
    revive(sim, player, locate(result.choice.at), result.choice);
    protect(sim, player, result.choice.protectedUntil > sim.tick);
    return true;
  } catch (thrown) {
    sim.log.emitFault('director', null, describeThrow(thrown), `${key} stays queued`);
    return false;
  }
}

function protect({ roster }: Sim, player: Player | undefined, isProtected: boolean): void {
  if (!player) return;
  player.isProtected = isProtected;
  roster.update(player);
}

function positionsOf({ roster }: Sim, test: (player: Player) => boolean): Position[] {
  return roster
    .inOrder()
    .filter((player) => player.alive && test(player))
    .map((player) => toPosition(roster.position(player)));
}

/** A player with no team has no friends. */
function others(sim: Sim, { team }: SpawnRequest, friendly: boolean): Position[] {
  return positionsOf(sim, (player) => (player.team === team) === friendly);
}

function hostileCreatures(sim: Sim): Position[] {
  if (sim.hostilesNearSites) return sim.hostilesNearSites;
  const { regions, content } = sim;
  const { creatures } = sim.state;
  const isHostile = (slot: number): boolean => threatensPlayers({ creatures, content }, slot);
  const ids = new Set<number>();
  for (const { centre, radius } of sim.director!.sites().map(boundsOf)) {
    let near: number[] = [];
    for (let i = 0; i < ENEMY_RANGES.length && near.length === 0; i++)
      near = regions.idsNear(centre, radius + ENEMY_RANGES[i], isHostile);
    for (const id of near) ids.add(id);
  }
  return (sim.hostilesNearSites = [...ids].map((id) => toPosition(creatures.position(creatures.slotById.get(id)))));
}

function canSee({ state }: Sim, from: Point, to: Point): boolean {
  return state.navigation.seeBetween(locate(from), PLAYER_EYES, locate(to), PLAYER_EYES);
}

function ground({ state }: Sim, at: Point): Point | null {
  // A sphere may reach past the edge of the world.
  if (Math.abs(at[0]) > LIMITS.coordinate || Math.abs(at[2]) > LIMITS.coordinate) return null;
  return state.navigation.standingPlace([at[0], at[1], at[2]], DRY_BODY);
}

function boundsOf({ at, box, sphere }: Site): { centre: Located; radius: number } {
  if (!box) return { centre: locate(at ?? sphere!.center), radius: sphere?.radius ?? 0 };
  const centre = locate(box.min.map((edge, axis) => (edge + box.max[axis]) / 2));
  return { centre, radius: Math.sqrt(distanceSquared(centre, locate(box.max))) };
}

/** `choice` is the director's, if it was not the host that chose. */
export function revive(sim: Sim, player: Player, at: Located, choice?: Choice): void {
  player.alive = true;
  player.health = player.maxHealth;
  sim.roster.move(player, at.x, at.y, at.z);
  sim.roster.update(player);
  const where = choice ? { site: choice.site, yaw: choice.yaw, protectedUntil: choice.protectedUntil } : { site: null };
  sim.log.emit({ type: 'playerSpawned', player: player.key, at: toPosition(at), ...where });
}
