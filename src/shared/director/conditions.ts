import * as z from 'zod/mini';
import { parse, unsigned } from './fields.ts';
import type { Condition } from './types.ts';

/** What `metaEquals` can compare. */
export const metaValue = z.union(
  [z.string(), z.number(), z.boolean(), z.null()],
  'must be a string, a number, a boolean or null',
);

/** Refuses a spot that has an enemy nearer than `blocks`. */
export function minimumEnemyDistance(blocks: number): Condition {
  parse(unsigned, blocks, 'minimumEnemyDistance.blocks');
  return { name: 'minimumEnemyDistance', needs: ['enemies'], allows: (spot) => spot.enemyDistance >= blocks };
}

/** Refuses a spot that any enemy can see. */
export function outOfSight(): Condition {
  return { name: 'outOfSight', needs: ['enemies', 'canSee'], allows: (spot) => !spot.seen };
}

/** Refuses a spot that has an occupant within `blocks`, the edge included. */
export function notOccupied(blocks: number): Condition {
  parse(unsigned, blocks, 'notOccupied.blocks');
  return { name: 'notOccupied', allows: (spot) => spot.occupantDistance > blocks };
}

/** Refuses a site unless its `meta[key]` is `value`. */
export function metaEquals(key: string, value: string | number | boolean | null): Condition {
  parse(z.string(), key, 'metaEquals.key');
  parse(metaValue, value, 'metaEquals.value');
  return { name: 'metaEquals', allows: (spot) => spot.site.meta?.[key] === value };
}
