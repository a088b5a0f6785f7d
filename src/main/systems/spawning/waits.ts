/** Makes a spawn point or a marker start with some of its creatures dead, and waiting to come back. */
import { secondsToTicks } from '../../../shared/base/time.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import type { Marker, Source, SpawnPoint } from '../../state/sources.ts';
import { Due, removeCreature } from '../creatures/removal.ts';
import { stateOf } from '../creatures/states.ts';

const latestFirst = (a: number, b: number): number => b - a;

/** For a source that has just been placed. */
export function startWaiting(sim: Sim, source: Source | undefined, waitsMs: readonly number[]): void {
  const dues = duesOf(sim, waitsMs);
  if (source?.kind === 'marker') delayMarker(sim, source, dues);
  if (source?.kind === 'point') for (const due of dues.slice(0, source.missing)) owe(sim, source, due);
}

/**
 * For a world that has not yet ticked. If it came from a snapshot, the later of two timers stands, and a timer that
 * is left over takes a creature away. The host has seen none of them, so it gets no event.
 */
export function imposeWaits(sim: Sim, waitsMs: ReadonlyMap<Source, number[]>): void {
  if (waitsMs.size === 0) return;
  const { seq } = sim.log;
  const points = new Map<SpawnPoint, number[]>();
  for (const [source, waits] of waitsMs) {
    if (source.kind === 'point') points.set(source, duesOf(sim, waits).slice(0, source.options.count));
    else if (source.kind === 'marker') delayMarker(sim, source, duesOf(sim, waits));
  }
  const timers = sim.timers.takeAll();
  const matched = new Map<SpawnPoint, number>();
  for (const timer of timers.toReversed()) {
    const dues = timer.kind === Due.respawn && points.get(timer.point!);
    if (!dues) continue;
    const index = matched.get(timer.point!) ?? 0;
    matched.set(timer.point!, index + 1);
    timer.due = Math.max(timer.due, dues[index] ?? 0);
  }
  for (const [point, dues] of points) {
    const unmatched = dues.slice(matched.get(point) ?? 0);
    point.missing += takeAway(sim, point, unmatched.length - point.missing);
    points.set(point, unmatched.slice(0, point.missing));
  }
  // Those that taking creatures away has set.
  sim.timers.takeAll();
  for (const timer of timers) sim.timers.set(timer);
  for (const [point, dues] of points) for (const due of dues) owe(sim, point, due);
  sim.log.dropFrom(seq);
}

/**
 * For a restored world that has not yet ticked: these were killed after its snapshot. Their sources owe them at once,
 * unless `imposeWaits` then gives a timer.
 */
export function takeAwayKilled(sim: Sim, ids: ReadonlySet<number>): void {
  if (ids.size === 0) return;
  const { seq } = sim.log;
  const { dueTimerTick } = sim.state.sources.markers.table;
  for (const id of ids) {
    const creature = sim.state.creatures.byId(id)!;
    const source = sim.sources.of(creature);
    const before = source?.kind === 'marker' ? dueTimerTick[source.row] : 0;
    removeCreature(sim, creature, 'host');
    if (source?.kind === 'marker') dueTimerTick[source.row] = before;
  }
  const timers = sim.timers.takeAll();
  for (const timer of timers) sim.timers.set(ids.has(timer.id) ? { ...timer, due: sim.moment.timerTick } : timer);
  sim.log.dropFrom(seq);
}

function duesOf({ moment, content }: Sim, waitsMs: readonly number[]): number[] {
  return waitsMs.map((ms) => moment.timerTick + secondsToTicks(ms / 1000, content.tickRate)).sort(latestFirst);
}

/** An id of its own orders the timer and addresses its draw, as the dead creature's would have. */
function owe(sim: Sim, point: SpawnPoint, due: number): void {
  point.missing--;
  sim.timers.set({ due, id: sim.nextId++, kind: Due.respawn, point });
}

function delayMarker(sim: Sim, marker: Marker, [due]: number[]): void {
  const { rule, dueTimerTick } = sim.state.sources.markers.table;
  if (due === undefined || sim.content.markers[rule[marker.row] - 1]?.manual) return;
  const before = dueTimerTick[marker.row];
  takeAway(sim, marker, Infinity);
  dueTimerTick[marker.row] = Math.max(before, due);
}

/** Removes up to `count` living members, and returns how many. */
function takeAway(sim: Sim, source: Source, count: number): number {
  let taken = 0;
  for (const creature of sim.sources.membersOf(source)) {
    if (taken >= count) break;
    if (stateOf(sim, creature) === State.dead) continue;
    removeCreature(sim, creature, 'host');
    taken++;
  }
  return taken;
}
