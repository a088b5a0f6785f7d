/** The spawn director, run for a world's own players. */
import { isPresent, State, Trait } from '../shared/creatures/codes.ts';
import { SpawnDirector } from '../shared/director/director.ts';
import type { Point } from '../shared/director/geometry.ts';
import { rulesFromJson } from '../shared/director/json-forms.ts';
import { listsArrivals } from '../shared/director/scene.ts';
import type { Site } from '../shared/director/site.ts';
import type { Choice, SpawnRequest } from '../shared/director/types.ts';
import { distanceSquared, type Located } from '../shared/geometry.ts';
import { LIMITS } from '../shared/limits.ts';
import { NO_FLOOR } from '../shared/terrain/layout.ts';
import { PLAYER_EYES, Sight } from '../shared/terrain/sight.ts';
import { floorNear } from '../shared/terrain/standing.ts';
import { describeThrow } from '../shared/user-code.ts';
import { locate, toPosition } from './positions.ts';
import type { Player } from './roster.ts';
import type { Options } from './schema/options.ts';
import type { Sim } from './sim.ts';

const PLAYER_BODY = { height: 2, stepHeight: 1, dropHeight: 3, swims: false };
/** How far from a site hostile creatures are looked for: the first of these at which there are any. */
const ENEMY_RANGES = [64, 256, 1024];

export class Respawns {
  readonly director: SpawnDirector;
  private readonly sim: Sim;
  private readonly sight = new Sight();
  /** Hostile creatures near the sites, found at most once in a commit. */
  private hostiles: Point[] | null = null;

  constructor(sim: Sim, { rules, sites, conditions, ...callbacks }: NonNullable<Options['director']>) {
    this.sim = sim;
    const everyone = (): Point[] => this.positionsOf(() => true);
    listsArrivals.add(everyone);
    this.director = new SpawnDirector({
      seed: sim.options.seed,
      tickRate: sim.options.tickRate,
      rules: rulesFromJson(rules ?? {}),
      sites,
      conditions,
      enemies: callbacks.enemies ?? ((_, request) => [...this.others(request, false), ...this.hostileCreatures()]),
      friends: callbacks.friends ?? ((_, request) => this.others(request, true)),
      occupants: callbacks.occupants ?? everyone,
      canSee: callbacks.canSee ?? ((from, to) => this.canSee(from, to)),
      settle: (at) => this.ground(at),
    });
    this.director.on('protectionEnded', ({ key }) => this.protect(sim.roster.byKey.get(key), false));
  }

  hasSite(id: string): boolean {
    return this.director.hasSite(id);
  }

  died(player: Player): void {
    this.forget(player);
    this.director.queueRespawn(player.key, this.sim.tick);
  }

  /** Ends a player's timer and protection. */
  forget(player: Player): void {
    this.director.reportLeave(player.key, this.sim.tick);
    this.protect(player, false);
  }

  skip(ticks: number): void {
    const { tick } = this.sim;
    for (const { key, alive } of this.sim.roster.inOrder()) {
      const left = alive ? undefined : this.director.respawnIn(key, tick);
      if (left !== undefined) this.director.queueRespawnAt(key, tick + Math.max(0, left - ticks));
    }
  }

  /** Brings back each player who is due, by key. One that no site will take tries again in a second. */
  bringBack(): void {
    const { sim, director } = this;
    for (const key of director.advance(sim.tick)) {
      if (!this.tryToPlace(sim.roster.byKey.get(key)!)) director.queueRespawnAt(key, sim.tick + sim.content.watchTicks);
    }
    this.hostiles = null;
  }

  private tryToPlace(player: Player): boolean {
    const { sim } = this;
    const { key } = player;
    try {
      const request = { key, tick: sim.tick, team: player.team ?? undefined, class: player.class ?? undefined };
      const result = this.director.choose(request);
      if (!result.ok) {
        sim.log.emit({ type: 'playerWaiting', player: key, reason: result.reason, vetoes: result.vetoes });
        return false;
      }
      revive(sim, player, locate(result.choice.at), result.choice);
      this.protect(player, result.choice.protectedUntil > sim.tick);
      return true;
    } catch (thrown) {
      const where = { what: 'director', script: null, hook: null, creature: null } as const;
      sim.log.emit({ type: 'fault', ...where, ...describeThrow(thrown), action: `${key} stays queued` });
      return false;
    }
  }

  private protect(player: Player | undefined, isProtected: boolean): void {
    if (!player) return;
    player.isProtected = isProtected;
    this.sim.roster.update(player);
  }

  private positionsOf(test: (player: Player) => boolean): Point[] {
    const { roster } = this.sim;
    return roster
      .inOrder()
      .filter((player) => player.alive && test(player))
      .map((player) => toPosition(roster.position(player)));
  }

  /** A player with no team has no friends. */
  private others({ team }: SpawnRequest, friendly: boolean): Point[] {
    return this.positionsOf((player) => (player.team === team) === friendly);
  }

  private hostileCreatures(): Point[] {
    if (this.hostiles) return this.hostiles;
    const { regions, content } = this.sim;
    const { creatures } = this.sim.state;
    const { state, template, traits } = creatures.hot;
    const isHostile = (slot: number): boolean =>
      isPresent(state[slot]) &&
      (traits[slot] & Trait.pet) === 0 &&
      (content.templates[template[slot]].playerRange > 0 ||
        (state[slot] === State.combat && creatures.at(slot).target < 0));
    const ids = new Set<number>();
    for (const { centre, radius } of this.director.sites().map(boundsOf)) {
      let near: number[] = [];
      for (let i = 0; i < ENEMY_RANGES.length && near.length === 0; i++)
        near = regions.idsNear(centre, radius + ENEMY_RANGES[i], isHostile);
      for (const id of near) ids.add(id);
    }
    this.hostiles = [...ids].map((id) => toPosition(creatures.position(creatures.slotById.get(id))));
    return this.hostiles;
  }

  private canSee(from: Point, to: Point): boolean {
    Object.assign(this.sight.from, locate(from)).y += PLAYER_EYES;
    Object.assign(this.sight.to, locate(to)).y += PLAYER_EYES;
    return this.sight.isClear(this.sim.state.terrain);
  }

  private ground(at: Point): Point | null {
    // A sphere may reach past the edge of the world.
    if (Math.abs(at[0]) > LIMITS.coordinate || Math.abs(at[2]) > LIMITS.coordinate) return null;
    const { terrain } = this.sim.state;
    const floor = floorNear(terrain, terrain.columnUnder(locate(at)), at[1], PLAYER_BODY);
    return floor === NO_FLOOR ? null : [at[0], floor, at[2]];
  }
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
