import { Point, rowPoint } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import type { CompiledMarkerRule } from '../../shared/content/compiled.ts';
import { Want } from '../../shared/jobs/intents.ts';
import {
  exclusionGate,
  type Gate,
  GATES,
  markerAsker,
  markerSpot,
  markerSpotGate,
  needsPlayer,
} from '../../shared/spawning/gates.ts';
import { markerAdmits } from '../../shared/spawning/room.ts';
import type { Job } from '../context/job.ts';
import { drawFlockSize, gatherFlock, wantFlock, weigh } from './draw.ts';

const at = new Point();

export function runMarkers(job: Job, from: number, to: number): void {
  const { table } = job.state.sources.markers;
  const { tick, timerTick } = job.moment;
  for (let row = from; row < to; row++) {
    if (table.rule[row] === 0) continue;
    const rule = job.content.markers[table.rule[row] - 1];
    if (!rule) {
      // A reload has taken its rule, and nothing else would ever wake its creatures.
      if (table.active[row] === 0) job.intents.add(Want.markerActivity, row, table.rule[row] - 1, 1);
      continue;
    }
    at.x = table.x[row];
    at.y = table.y[row];
    at.z = table.z[row];
    const active = job.state.players.anyWithin(at, rule.deactivationDistance);
    if (active !== (table.active[row] === 1)) job.intents.add(Want.markerActivity, row, rule.index, +active);
    if (table.living[row] > 0) continue;
    const mayTry = active || !needsPlayer(job, rule);
    const isDue = mayTry && timerTick >= table.dueTimerTick[row] && tick >= table.retryTick[row];
    if (rule.manual ? table.triggered[row] === 0 : !isDue) continue;
    const gate = trySpawn(job, rule, row);
    if (gate) job.intents.add(Want.markerRefused, row, rule.index, GATES.indexOf(gate));
  }
}

function trySpawn(job: Job, rule: CompiledMarkerRule, row: number): Gate | null {
  const { table } = job.state.sources.markers;
  const marker = rowPoint(table, row);
  const leader = markerSpot(job, rule, marker);
  if (!leader) return 'floor';
  const asker = markerAsker(job, rule, row);
  const { weights, gate } = weigh(job, rule.entries, leader, asker);
  const refusal = markerSpotGate(job, rule, leader) ?? gate ?? exclusionGate(job, rule, marker, row);
  if (refusal) return refusal;
  const index = job.dice.at(job.tick, table.key[row], Purpose.marker).weighted(weights);
  const entry = rule.entries[index];
  const flock = gatherFlock(job, entry, leader, drawFlockSize(job, entry), markerAdmits(job, rule, asker));
  if (flock.length < entry.flock.minSize) return 'room';
  wantFlock(job, Want.markerSpawn, row, rule.index, index, flock);
  return null;
}
