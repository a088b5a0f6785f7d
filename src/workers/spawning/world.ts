import { Purpose } from '../../shared/base/random.ts';
import { moonPhase } from '../../shared/base/time.ts';
import type { CompiledWorldRule } from '../../shared/content/compiled.ts';
import { Want } from '../../shared/jobs/intents.ts';
import { CHUNK_SIZE, chunkKey } from '../../shared/navigation/terrain/layout.ts';
import { type Gate, type Spot, worldAsker, worldRuleGate, worldSpotGate } from '../../shared/spawning/gates.ts';
import { worldAdmits } from '../../shared/spawning/room.ts';
import type { Job } from '../context/job.ts';
import { countRefusal, CRAMPED_TRIES, drawFlockSize, gatherFlock, spotsIn, wantFlock, weigh } from './draw.ts';

/** Columns looked at in one try. */
const TRIES = 8;

export function runChunks(job: Job, from: number, to: number): void {
  const { loaded, phase, living, quota } = job.terrain.chunks;
  const due = job.tick % job.content.worldSpawns.intervalTicks;
  for (let row = from; row < to; row++) {
    if (phase[row] === due && loaded[row] === 1 && living[row] < quota[row]) tryChunk(job, row);
  }
}

function tryChunk(job: Job, row: number): void {
  const { terrain, content } = job;
  const chunkX = terrain.chunks.x[row];
  const chunkZ = terrain.chunks.z[row];
  const dice = job.dice.at(job.tick, chunkKey(chunkX, chunkZ), Purpose.worldSpawn);
  // One refusal for each rule in a try, however many spots it failed on.
  const refusals = new Map<CompiledWorldRule, Gate>();
  for (let i = 0, cramped = 0; i < TRIES && cramped < CRAMPED_TRIES; i++) {
    const x = chunkX * CHUNK_SIZE + dice.between(0, CHUNK_SIZE - 1);
    const z = chunkZ * CHUNK_SIZE + dice.between(0, CHUNK_SIZE - 1);
    const spots = spotsIn(job, x, z).filter(({ span }) =>
      content.worldByEnvironment.has(terrain.spans.environment[span]),
    );
    if (spots.length === 0) continue;
    const outcome = trySpot(job, row, spots[dice.between(0, spots.length - 1)], refusals);
    if (outcome === 'spawned') break;
    if (outcome === 'cramped') cramped++;
  }
  for (const [rule, gate] of refusals) countRefusal(job, 'world', rule.index, gate);
}

type Outcome = 'spawned' | 'refused' | 'cramped';

/** All the rules that match share one draw. */
function trySpot(job: Job, row: number, leader: Spot, refusals: Map<CompiledWorldRule, Gate>): Outcome {
  const asker = worldAsker(job);
  const spotGate = worldSpotGate(job, leader);
  const choices: { rule: CompiledWorldRule; index: number; weight: number }[] = [];
  for (const rule of job.content.worldByEnvironment.get(job.terrain.spans.environment[leader.span])!) {
    const ruleGate = worldRuleGate(job, rule, leader) ?? spotGate;
    const { weights, gate } = ruleGate ? { weights: [], gate: ruleGate } : weigh(job, rule.entries, leader, asker);
    if (gate) refusals.set(rule, gate);
    else refusals.delete(rule);
    const factor = rule.moonWeights[moonPhase(job.moment)];
    weights.forEach((weight, index) => weight > 0 && choices.push({ rule, index, weight: weight * factor }));
  }
  const chosen = job.dice.weighted(choices.map(({ weight }) => weight));
  if (chosen < 0) return 'refused';
  const { rule, index } = choices[chosen];
  const entry = rule.entries[index];
  const flock = gatherFlock(job, entry, leader, drawFlockSize(job, entry), worldAdmits(job, rule, asker));
  if (flock.length < entry.flock.minSize) {
    refusals.set(rule, 'room');
    return 'cramped';
  }
  wantFlock(job, Want.worldSpawn, row, rule.index, index, flock);
  return 'spawned';
}
