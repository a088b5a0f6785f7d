import { Point, rowPoint } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import type { CompiledMarkerRule } from '../../shared/content/compiled.ts';
import { needsPlayer } from '../../shared/content/radii.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import {
  exclusionGate,
  type Gate,
  GATES,
  markerSpawner,
  markerSpot,
  markerSpotGate,
} from '../../shared/spawning/gates.ts';
import { markerAdmits } from '../../shared/spawning/room.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { drawFlockSize, gatherFlock, requestFlock, weigh } from './draw.ts';

const at = new Point();

export function runMarkers(ctx: ThinkContext, from: number, to: number): void {
  const { table } = ctx.state.sources.markers;
  const { tick, timerTick } = ctx.moment;
  for (let row = from; row < to; row++) {
    if (table.rule[row] === 0) continue;
    const rule = ctx.content.markers[table.rule[row] - 1];
    if (!rule) {
      // A reload has taken its rule, and nothing else would ever wake its creatures.
      if (table.active[row] === 0) ctx.intents.add(IntentKind.markerActivity, row, table.rule[row] - 1, 1);
      continue;
    }
    at.x = table.x[row];
    at.y = table.y[row];
    at.z = table.z[row];
    const active = ctx.state.players.anyWithin(at, rule.deactivationDistance);
    if (active !== (table.active[row] === 1)) ctx.intents.add(IntentKind.markerActivity, row, rule.index, +active);
    if (table.living[row] > 0) continue;
    const mayTry = active || !needsPlayer(rule);
    const isDue = mayTry && timerTick >= table.dueTimerTick[row] && tick >= table.retryTick[row];
    if (rule.manual ? table.triggered[row] === 0 : !isDue) continue;
    const gate = trySpawn(ctx, rule, row);
    if (gate) ctx.intents.add(IntentKind.markerRefused, row, rule.index, GATES.indexOf(gate));
  }
}

function trySpawn(ctx: ThinkContext, rule: CompiledMarkerRule, row: number): Gate | null {
  const { table } = ctx.state.sources.markers;
  const marker = rowPoint(table, row);
  const leader = markerSpot(ctx, rule, marker);
  if (!leader) return 'floor';
  const spawner = markerSpawner(ctx, rule, row);
  const { weights, gate } = weigh(ctx, rule.entries, leader, spawner);
  const refusal = markerSpotGate(ctx, rule, leader) ?? gate ?? exclusionGate(ctx, rule, marker, row);
  if (refusal) return refusal;
  const index = ctx.dice
    .at(ctx.tick, table.key[row], Purpose.marker)
    .weighted([...weights, ...rule.blanks.map(({ weight }) => weight)]);
  if (index >= weights.length) {
    ctx.intents.add(IntentKind.markerBlank, row, rule.index, index - weights.length);
    return null;
  }
  const entry = rule.entries[index];
  const flock = gatherFlock(ctx, entry, leader, drawFlockSize(ctx, entry), markerAdmits(ctx, rule, spawner));
  if (flock.length < entry.flock.minSize) return 'room';
  requestFlock(ctx, IntentKind.markerSpawn, row, rule.index, index, flock);
  return null;
}
