/** What a custom script can find out. */
import { distanceSquared, Point, type Position, rowPoint, toPosition } from '../../shared/base/geometry.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { byCodeUnit } from '../../shared/base/order.ts';
import { moonPhase } from '../../shared/base/time.ts';
import { PLAYER_EYES } from '../../shared/navigation/navigation.ts';
import type { NearbyPlayer, Neighbour, Place, ScriptContext, ThreatEntry } from '../../shared/scripting/script-api.ts';
import { targetRow } from '../../shared/tables/creatures/codes.ts';
import { healthOf } from '../../shared/tables/creatures/health.ts';
import { STATE_NAMES } from '../../shared/tables/creatures/states.ts';
import { InboxRow } from '../../shared/tables/script-facts.ts';
import { considerTarget } from '../ai/others.ts';
import type { ThinkContext } from '../context/think-context.ts';

const place = new Point();

const isWithin = (value: unknown, limit: number): boolean => typeof value === 'number' && Math.abs(value) <= limit;

export function checkNumber(value: number, name: string, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw new RangeError(`${name} must be a number from ${min} to ${max}, not ${String(value)}`);
}

/** Copies a script's `[x, y, z]` into a point. */
export function readPosition<P extends { x: number; y: number; z: number }>(at: Place, name: string, into: P): P {
  if (!Array.isArray(at) || at.length !== 3) throw new TypeError(`${name} must be [x, y, z]`);
  if (!isWithin(at[0], LIMITS.coordinate) || !isWithin(at[1], LIMITS.height) || !isWithin(at[2], LIMITS.coordinate)) {
    throw new RangeError(`${name} must be three numbers within the world's limits, not [${at.map(String).join(', ')}]`);
  }
  into.x = at[0];
  into.y = at[1];
  into.z = at[2];
  return into;
}

export class Senses {
  protected readonly ctx: ThinkContext;
  private parsedData: unknown;

  constructor(ctx: ThinkContext) {
    this.ctx = ctx;
  }

  get id(): number {
    return this.ctx.me.id;
  }

  get template(): string {
    return this.ctx.template.name;
  }

  get at(): Position {
    return toPosition(this.ctx.here);
  }

  get home(): Position {
    const { me } = this.ctx;
    return [me.homeX, me.homeY, me.homeZ];
  }

  get health(): number {
    return healthOf(this.ctx, this.ctx.me);
  }

  get maxHealth(): number {
    return this.ctx.template.health;
  }

  get state(): ScriptContext['state'] {
    return STATE_NAMES[this.ctx.creatures.hot.state[this.ctx.me.slot]] as ScriptContext['state'];
  }

  get target(): string | number | null {
    return considerTarget(this.ctx) ? this.actor(this.ctx.me.target) : null;
  }

  get targetAt(): Position | null {
    return considerTarget(this.ctx) ? toPosition(this.ctx.other) : null;
  }

  get casting(): string | null {
    const { me, template } = this.ctx;
    return me.casting === 0 ? null : template.spells[me.casting - 1].id;
  }

  /** Frozen, since one copy serves all the creatures of a template on this thread. */
  get data(): unknown {
    const { scriptData } = this.ctx.template;
    if (scriptData === undefined) return undefined;
    return (this.parsedData ??= JSON.parse(scriptData, (_, value: unknown) => Object.freeze(value)));
  }

  get stats(): Record<string, number> {
    const { template, state, me } = this.ctx;
    return { ...template.stats, ...state.scriptFacts.ownStats(me.id) };
  }

  get threat(): ThreatEntry[] {
    const { inbox } = this.ctx.state.scriptFacts;
    const list: ThreatEntry[] = [];
    for (let row = this.ctx.me.firstHit - 1; row >= 0; row = inbox.next[row] - 1) {
      if (inbox.kind[row] === InboxRow.threat) list.push({ by: this.actor(inbox.by[row])!, threat: inbox.amount[row] });
    }
    list.reverse();
    const { target } = this;
    if (target !== null && !list.some(({ by }) => by === target)) list.push({ by: target, threat: 0 });
    return list.sort((a, b) => b.threat - a.threat);
  }

  get tick(): number {
    return this.ctx.tick;
  }

  get tickRate(): number {
    return this.ctx.content.tickRate;
  }

  get hour(): number {
    return this.ctx.moment.hour;
  }

  get day(): number {
    return this.ctx.moment.day;
  }

  get moonPhase(): number {
    return moonPhase(this.ctx.moment);
  }

  published(key: string): unknown {
    return this.ctx.state.published.get(key);
  }

  neighbours(radius: number): Neighbour[] {
    const { ctx } = this;
    const { creatures, nearby, here, peer } = ctx;
    const count = nearby.collect(here, checkNumber(radius, 'radius', 0, LIMITS.radius));
    const slots = Array.from(nearby.found.subarray(0, count)).filter((slot) => slot !== ctx.me.slot);
    const list = slots.map((slot) => {
      const template = ctx.content.templates[creatures.hot.template[slot]];
      const at = creatures.position(slot);
      return {
        id: peer.select(slot).id,
        template: template.name,
        at: toPosition(at),
        health: healthOf(ctx, peer),
        maxHealth: template.health,
        state: STATE_NAMES[creatures.hot.state[slot]] as Neighbour['state'],
        distance: Math.sqrt(distanceSquared(here, at)),
      };
    });
    return list.sort((a, b) => a.distance - b.distance || a.id - b.id);
  }

  players(radius: number): NearbyPlayer[] {
    const { here, state } = this.ctx;
    const { players, scriptFacts } = state;
    const { level, health, maxHealth } = scriptFacts.players;
    const rows = Array.from(players.grid.around(here, checkNumber(radius, 'radius', 0, LIMITS.radius)));
    const list = rows
      .filter((row) => players.distanceSquared(row, here) <= radius * radius)
      .map((row) => ({
        key: players.keyOf(row),
        at: toPosition(rowPoint(players.table, row)),
        distance: Math.sqrt(players.distanceSquared(row, here)),
        targetable: players.table.life[row] !== 0,
        level: level[row],
        health: health[row] < 0 ? null : health[row],
        maxHealth: maxHealth[row] < 0 ? null : maxHealth[row],
        groups: [...players.groupsOf(row)],
      }));
    return list.sort((a, b) => a.distance - b.distance || byCodeUnit(a.key, b.key));
  }

  floorAt(x: number, z: number): number | null {
    const { navigation, here, template } = this.ctx;
    const limit = LIMITS.coordinate;
    place.x = checkNumber(x, 'x', -limit, limit);
    place.z = checkNumber(z, 'z', -limit, limit);
    place.y = here.y;
    return navigation.stand(place, template.body) && place.x === x && place.z === z ? place.y : null;
  }

  canSee(at: Place): boolean {
    readPosition(at, 'at', this.ctx.other).eyes = PLAYER_EYES;
    return this.ctx.seesOtherFrom(this.ctx.here);
  }

  /** A target, as users name one. */
  actor(target: number): string | number | null {
    if (target === 0) return null;
    return target > 0 ? target : this.ctx.state.players.keyOf(targetRow(target));
  }
}
