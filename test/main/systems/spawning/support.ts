import type { Input, Position, WorldOptions } from '../../../../src/index.ts';
import { FLAT, stage } from '../../../support/world.ts';

export const HERE: Position = [0.5, 64, 0.5];
export const EVERY_SECOND = ['PT1S', 'PT1S'];
/** They stay where they spawn, and leave no corpse. */
export const STILL = { roamRadius: 0, bodyRemoveTimerMs: 0, respawnTimerMs: 3000 };
export const TEMPLATES = { Wolf: { ...STILL, groups: ['Hostile'] }, Deer: STILL, Giant: { ...STILL, height: 3 } };

export const join = (at: Position = HERE, player = 'ada'): Input => ({ type: 'join', player, at });
export const move = (at: Position, player = 'ada'): Input => ({ type: 'move', player, at });
export const kill = (source: string): Input => ({ type: 'kill', creature: { source } });
export const terrain = (fields: object) => ({ ...FLAT, ...fields }) as WorldOptions['terrain'];
export const oneChunk = (fields: object = {}) => terrain({ min: [0, 0], max: [32, 32], ...fields });

function options(kind: 'beacons' | 'markers' | 'world', rule: object, more: WorldOptions): WorldOptions {
  const rules = { ...more.rules, [kind]: { ...more.rules?.[kind], R: { NPCs: [{ Id: 'Wolf' }], ...rule } } };
  return { templates: TEMPLATES, ...more, rules };
}

/** A beacon named b at HERE, whose rule R holds a round of wolves each second unless told otherwise. */
export function beaconWorld(rule: object = {}, more: WorldOptions = {}) {
  const full = { Environments: ['Env_Forest'], SpawnAfterRealTimeRange: EVERY_SECOND, ...rule };
  return stage(
    options('beacons', full, { autoBeacons: false, beacons: [{ name: 'b', rule: 'R', at: HERE }], ...more }),
  );
}

/** A marker named m at HERE, whose rule R holds a wolf. */
export function markerWorld(rule: object = {}, more: WorldOptions = {}) {
  return stage(options('markers', rule, { markers: [{ name: 'm', rule: 'R', at: HERE }], ...more }));
}

/** One chunk, which the world rule R tries to fill with wolves once a second. */
export function wildWorld(rule: object = {}, more: WorldOptions = {}) {
  const worldSpawns = { everySeconds: 1, ...more.worldSpawns };
  return stage(
    options('world', { Environments: ['Env_Forest'], ...rule }, { terrain: oneChunk(), ...more, worldSpawns }),
  );
}

export function tally<Value>(values: Value[], kinds: Value[]) {
  return kinds.map((kind) => values.filter((value) => value === kind).length);
}

/** Whether counts fit their weights, by a chi-square test at the 0.1% level. */
export function fitsWeights(counts: number[], weights: number[]) {
  const sum = (list: number[]) => list.reduce((a, b) => a + b, 0);
  const expected = weights.map((weight) => (weight * sum(counts)) / sum(weights));
  const statistic = sum(counts.map((count, i) => (count - expected[i]) ** 2 / expected[i]));
  return statistic < [10.83, 13.82, 16.27, 18.47][counts.length - 2];
}
