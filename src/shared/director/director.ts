import { Candidate } from './candidate.ts';
import { checkKey, checkTick, parse } from './fields.ts';
import { distance, isPoint, type Point, rejectPoint } from './geometry.ts';
import { modes } from './modes.ts';
import { failureOf, reportOf } from './reports.ts';
import { RequestContext } from './scene.ts';
import { scoreOf } from './score.ts';
import { requestSchema, setUp, type Setup } from './setup.ts';
import { Signals } from './signals.ts';
import { barrierOf } from './site-list.ts';
import type { Site } from './site.ts';
import type { MeasuredSpot } from './spot.ts';
import { type DirectorMemory, type DirectorState, freshMemory, loadMemory, saveMemory } from './state.ts';
import type { Choice, DirectorOptions, DirectorSignals, SiteReport, SpawnRequest, SpawnResult } from './types.ts';

/**
 * Decides where and when a player, NPC or prop enters the world; the caller does the spawning. It has no clock, so
 * each call is told the tick. A bad argument throws a `TypeError` that names the field, and changes nothing.
 */
export class SpawnDirector {
  readonly #setup: Setup;
  readonly #signals = new Signals();
  #memory: DirectorMemory;

  constructor(options: DirectorOptions = {}) {
    this.#setup = setUp(options);
    const { sites = [] } = options;
    this.#memory = freshMemory(sites, 'options.sites');
  }

  /** Picks a site and a position, counts them as used, and starts the key's protection. */
  choose(request: SpawnRequest): SpawnResult {
    const context = this.#contextOf(request);
    const entries = this.#memory.sites.ranked;
    const candidates: Candidate[] = [];
    for (const entry of entries) if (!barrierOf(entry, context.request)) candidates.push(new Candidate(context, entry));

    const spot = modes[this.#setup.rules.mode](candidates);
    if (!spot) {
      const failure = failureOf(context, entries, candidates);
      this.#signals.emit('failed', { request: context.request, ...failure });
      return { ok: false, ...failure };
    }
    const choice = this.#take(spot, context.request);
    this.#signals.emit('chosen', { request: context.request, choice });
    return { ok: true, choice };
  }

  /** Each site's vetoes and score terms for a request, by priority and then id. It changes and signals nothing. */
  explain(request: SpawnRequest): SiteReport[] {
    const context = this.#contextOf(request);
    return this.#memory.sites.ranked.map((entry) => reportOf(context, entry));
  }

  /** The sites, frozen, by priority and then id. */
  sites(): Site[] {
    return this.#memory.sites.ranked.map(({ site }) => site);
  }

  /** @internal */
  hasSite(id: string): boolean {
    return this.#memory.sites.get(id) !== undefined;
  }

  /** Adds a site, whose id must be new. */
  addSite(site: Site): void {
    this.#memory.sites.add(site);
  }

  /** Removes a site. False if there was none. */
  removeSite(id: string): boolean {
    return this.#memory.sites.remove(id);
  }

  /** Switches a site on or off. */
  setSiteEnabled(id: string, enabled: boolean): void {
    this.#memory.sites.setEnabled(id, enabled);
  }

  /** Replaces every site. One whose id stays keeps its cooldown and its turn. */
  refresh(sites: readonly Site[]): void {
    this.#memory.sites.replace(sites, 'sites');
  }

  /** Starts the timer of a key that died on `tick`. Returns the tick it is due, or undefined for never. */
  queueRespawn(key: string, tick: number): number | undefined {
    checkKey(key);
    checkTick(tick);
    const { respawnTicks, waveTicks } = this.#setup.rules;
    if (respawnTicks === undefined) return this.#memory.respawns.get(key)?.tick;
    const ready = tick + respawnTicks;
    return this.queueRespawnAt(key, waveTicks > 0 ? Math.ceil(ready / waveTicks) * waveTicks : ready);
  }

  /** Makes a key due on `dueTick` whatever the rules say, as for a retry. An earlier time is kept, and returned. */
  queueRespawnAt(key: string, dueTick: number): number {
    checkKey(key);
    checkTick(dueTick, 'dueTick');
    const tick = Math.min(dueTick, this.#memory.respawns.get(key)?.tick ?? Infinity);
    this.#memory.respawns.set({ key, tick });
    return tick;
  }

  /** Stops a key's timer. False if it had none. */
  cancelRespawn(key: string): boolean {
    checkKey(key);
    return this.#memory.respawns.delete(key);
  }

  /** Ticks from `tick` until a key is due: 0 once it is, and undefined if it is not queued. */
  respawnIn(key: string, tick: number): number | undefined {
    checkKey(key);
    checkTick(tick);
    const respawn = this.#memory.respawns.get(key);
    return respawn && Math.max(0, respawn.tick - tick);
  }

  /** Takes the keys that are due by `tick` off the queue, sorted by code unit, and signals each. */
  takeDue(tick: number): string[] {
    checkTick(tick);
    const due = this.#memory.respawns.takeDue(tick);
    if (due.length === 0) return [];
    try {
      for (const { key } of due) this.#signals.emit('respawnDue', { key, tick });
    } catch (error) {
      // The caller will never see the list, and those players would stay dead.
      for (const respawn of due) this.queueRespawnAt(respawn.key, respawn.tick);
      throw error;
    }
    return due.map(({ key }) => key);
  }

  /** Call it once a tick: it ends the protection that has run out, then does `takeDue`. */
  advance(tick: number): string[] {
    checkTick(tick);
    const expired = this.#memory.protections.takeDue(tick);
    for (const { key } of expired) this.#signals.emit('protectionEnded', { key, tick, reason: 'expired' });
    return this.takeDue(tick);
  }

  /** Whether a key is protected on `tick`. */
  isProtected(key: string, tick: number): boolean {
    checkKey(key);
    checkTick(tick);
    const protection = this.#memory.protections.get(key);
    return protection !== undefined && tick < protection.tick;
  }

  /** Tells the director that a key attacked, which ends its protection. */
  reportAttack(key: string, tick: number): void {
    if (this.isProtected(key, tick)) this.#endProtection(key, tick, 'attacked');
  }

  /** Tells the director where a key is now. Beyond `protectionRadius` of its spawn, its protection ends. */
  reportMove(key: string, at: Point, tick: number): void {
    const origin = this.isProtected(key, tick) && this.#memory.protections.get(key)?.at;
    if (!origin) return;
    if (!isPoint(at, origin.length)) rejectPoint('at', origin.length);
    if (distance(origin, at) > this.#setup.rules.protectionRadius) this.#endProtection(key, tick, 'moved');
  }

  /** Tells the director that a key has gone, which ends its timer and its protection. */
  reportLeave(key: string, tick: number): void {
    const wasProtected = this.isProtected(key, tick);
    this.#memory.respawns.delete(key);
    if (wasProtected) this.#endProtection(key, tick, 'left');
  }

  /** Listens to a signal, and returns the function that stops listening. */
  on<Name extends keyof DirectorSignals>(signal: Name, listener: (event: DirectorSignals[Name]) => void): () => void {
    return this.#signals.on(signal, listener);
  }

  /** The sites, their use, recent choices, timers and protection, as frozen JSON. Equal states print alike. */
  save(): DirectorState {
    return saveMemory(this.#memory);
  }

  /** Replaces all that `save` covers, the sites included. Options and listeners stay. */
  restore(state: DirectorState): void {
    this.#memory = loadMemory(state);
  }

  #contextOf(request: SpawnRequest): RequestContext {
    const { sites, arrivals } = this.#memory;
    const dimensions = sites.ranked.at(0)?.at.length ?? 0;
    return new RequestContext(this.#setup, parse(requestSchema, request, 'request'), dimensions, arrivals);
  }

  #take(spot: MeasuredSpot, { key, tick }: SpawnRequest): Choice {
    const { protectionTicks, occupancyTicks } = this.#setup.rules;
    const memory = this.#memory;
    const { site, at } = spot;
    // Scored first, or the choice would count against itself.
    const score = scoreOf(spot);
    const protectedUntil = tick + protectionTicks;

    memory.sites.markUsed(spot.entry, tick);
    const isFresh = (arrival: { tick: number }): boolean => tick < arrival.tick + occupancyTicks;
    if (!memory.arrivals.every(isFresh)) memory.arrivals = memory.arrivals.filter(isFresh);
    memory.arrivals.push({ at, tick });
    if (protectionTicks > 0) memory.protections.set({ key, at, tick: protectedUntil });
    return { site: site.id, at: [...at], yaw: site.yaw ?? 0, score, protectedUntil };
  }

  #endProtection(key: string, tick: number, reason: DirectorSignals['protectionEnded']['reason']): void {
    this.#memory.protections.delete(key);
    this.#signals.emit('protectionEnded', { key, tick, reason });
  }
}
