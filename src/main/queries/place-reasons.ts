/** Words for the gates that are about floors, players and other markers. */
import { distanceSquared, type Located, rowPoint } from '../../shared/base/geometry.ts';
import type { CompiledMarkerRule } from '../../shared/content/compiled.ts';
import { radiusAgainstMarkers } from '../../shared/content/radii.ts';
import { excludingMarker } from '../../shared/spawning/gates.ts';
import type { Sim } from '../state/sim.ts';
import { because, type Reason, round } from './reasons.ts';

/** Players further off than this are not looked for. */
const FAR = 1 << 22;

export function noFloor(sim: Sim, at: Located, maxDrop?: number): Reason {
  const { navigation } = sim.state;
  if (sim.state.shape.mesh && !navigation.spotBelow(at))
    return because('floor', 'There is no floor: the mesh has no room to stand at that place, or below it');
  if (navigation.chunkOf(at) === 0) return because('floor', 'There is no floor: the chunk is not loaded');
  const floors = navigation.spotsAt(at.x, at.z).map(({ y }) => y);
  if (floors.length === 0) return because('floor', 'There is no floor: the column is solid');
  const below = floors.findLast((floor) => floor <= at.y);
  if (below === undefined || maxDrop === undefined) {
    return because(
      'floor',
      `Height ${round(at.y)} is inside the ground; the column has a floor at ${floors.join(', ')}`,
      at.y,
      floors,
    );
  }
  return because(
    'floor',
    `The floor is ${round(at.y - below)} below the marker, MaxDropHeight is ${maxDrop}`,
    at.y - below,
    maxDrop,
  );
}

export function noPlayer(sim: Sim, at: Located, range: number, field: string): Reason {
  const distance = sim.state.players.nearestDistance(at, FAR);
  const found =
    distance === Infinity ? 'There is no living player' : `The nearest player is ${round(distance)} blocks away`;
  return because('playerRange', `${found}, ${field} is ${range}`, distance === Infinity ? null : distance, range);
}

export function tooNear(sim: Sim, at: Located, minimum: number, field: string): Reason {
  const distance = sim.state.players.nearestDistance(at, minimum);
  return because(
    'playerDistance',
    `A player is ${round(distance)} blocks away, ${field} is ${minimum}`,
    distance,
    minimum,
  );
}

export function excluded(sim: Sim, rule: CompiledMarkerRule, at: Located, own: number): Reason {
  const row = excludingMarker(sim, rule, at, own);
  if (row < 0) return { ...tooNear(sim, at, rule.exclusionRadius, 'ExclusionRadius'), gate: 'exclusion' };
  const { table } = sim.state.sources.markers;
  const distance = Math.sqrt(distanceSquared(at, rowPoint(table, row)));
  const radius = Math.max(radiusAgainstMarkers(rule), radiusAgainstMarkers(sim.content.markers[table.rule[row] - 1]));
  const message = `The marker ${sim.sources.markers[row]!.name} has a creature and is ${round(distance)} blocks away, ExclusionRadius is ${radius}`;
  return because('exclusion', message, distance, radius);
}

/** A marker this near, along the ground, is the one that is meant. */
export const MARKER_RANGE = 4;

/** `nearest` is the row of the rule's nearest marker, if it has one. */
export function noMarker(sim: Sim, at: Located, nearest: number | undefined): Reason {
  const message = `No marker of this rule is within ${MARKER_RANGE} blocks, though the place suits it`;
  if (nearest === undefined) return because('unplaced', message);
  const { x, y, z } = rowPoint(sim.state.sources.markers.table, nearest);
  const distance = Math.sqrt(distanceSquared({ x, y: at.y, z }, at));
  return because('unplaced', `${message}; the nearest is at ${[x, y, z].map(round).join(',')}`, distance, MARKER_RANGE);
}
