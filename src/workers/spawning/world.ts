import { Purpose } from '../../shared/base/random.ts';
import { moonPhase } from '../../shared/base/time.ts';
import type { CompiledWorldRule } from '../../shared/content/compiled.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { CHUNK_SIZE, chunkKey } from '../../shared/navigation/chunks.ts';
import {
  type Gate,
  type Spawner,
  type Spot,
  worldRuleGate,
  worldSpawner,
  worldSpotGate,
} from '../../shared/spawning/gates.ts';
import { worldAdmits } from '../../shared/spawning/room.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { countRefusal, CRAMPED_TRIES, drawFlockSize, gatherFlock, requestFlock, weigh } from './draw.ts';

/** Places looked at in one try. */
const TRIES = 8;

export function runChunks(ctx: ThinkContext, from: number, to: number): void {
  const { loaded, phase, living, quota } = ctx.state.chunks;
  const due = ctx.tick % ctx.content.worldSpawns.intervalTicks;
  for (let row = from; row < to; row++) {
    if (phase[row] === due && loaded[row] === 1 && living[row] < quota[row]) tryChunk(ctx, row);
  }
}

function tryChunk(ctx: ThinkContext, row: number): void {
  const { content } = ctx;
  const { chunks, navigation } = ctx.state;
  const chunkX = chunks.x[row];
  const chunkZ = chunks.z[row];
  const key = chunkKey(chunkX, chunkZ);
  const spawner = worldSpawner(ctx);
  spawner.modeRoll = ctx.dice.at(ctx.tick, key, Purpose.movementMode).unit();
  const dice = ctx.dice.at(ctx.tick, key, Purpose.worldSpawn);
  // One refusal for each rule in a try, however many spots it failed on.
  const refusals = new Map<CompiledWorldRule, Gate>();
  for (let i = 0, cramped = 0; i < TRIES && cramped < CRAMPED_TRIES; i++) {
    const x = chunkX * CHUNK_SIZE + dice.between(0, CHUNK_SIZE - 1);
    const z = chunkZ * CHUNK_SIZE + dice.between(0, CHUNK_SIZE - 1);
    const spots = navigation
      .spotsAt(x + 0.5, z + 0.5)
      .filter((spot) => content.worldByEnvironment.has(spot.environment));
    if (spots.length === 0) continue;
    const outcome = trySpot(ctx, row, spots[dice.between(0, spots.length - 1)], spawner, refusals);
    if (outcome === 'spawned') break;
    if (outcome === 'cramped') cramped++;
  }
  for (const [rule, gate] of refusals) countRefusal(ctx, 'world', rule.index, gate);
}

type Outcome = 'spawned' | 'refused' | 'cramped';

/** All the rules that match share one draw. */
function trySpot(
  ctx: ThinkContext,
  row: number,
  leader: Spot,
  spawner: Spawner,
  refusals: Map<CompiledWorldRule, Gate>,
): Outcome {
  const spotGate = worldSpotGate(ctx, leader);
  const choices: { rule: CompiledWorldRule; index: number; weight: number }[] = [];
  for (const rule of ctx.content.worldByEnvironment.get(leader.environment)!) {
    const ruleGate = worldRuleGate(ctx, rule, leader) ?? spotGate;
    const { weights, gate } = ruleGate ? { weights: [], gate: ruleGate } : weigh(ctx, rule.entries, leader, spawner);
    if (gate) refusals.set(rule, gate);
    else refusals.delete(rule);
    const factor = rule.moonWeights[moonPhase(ctx.moment)];
    weights.forEach((weight, index) => weight > 0 && choices.push({ rule, index, weight: weight * factor }));
  }
  const chosen = ctx.dice.weighted(choices.map(({ weight }) => weight));
  if (chosen < 0) return 'refused';
  const { rule, index } = choices[chosen];
  const entry = rule.entries[index];
  const flock = gatherFlock(ctx, entry, leader, drawFlockSize(ctx, entry), worldAdmits(ctx, rule, spawner));
  if (flock.length < entry.flock.minSize) {
    refusals.set(rule, 'room');
    return 'cramped';
  }
  requestFlock(ctx, IntentKind.worldSpawn, row, rule.index, index, flock);
  return 'spawned';
}
