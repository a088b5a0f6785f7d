/** Where bots spend their time. */
import type { MarkerRule } from '../../../../shared/content/rules.ts';
import { needsPlayer, radiusAgainstPlayers } from '../../../../shared/content/radii.ts';
import type { LoadedContent } from '../../../content/load/load.ts';
import { DEFAULT_FLOOR } from '../../../content/schema/terrain.ts';
import type { Input, Position } from '../../../world/api.ts';

export interface Post {
  at: Position;
  /** How far from there a bot strolls, along each axis. */
  roam: number;
  /** Where it looks for a fight. By default, around itself. */
  hunts?: { at: Position; radius: number };
}

const ROAM = 12;

/** A post for each thing that a world file places. */
export function postsOf({ options, spawnRules }: LoadedContent, inputs: readonly Input[]): Post[] {
  const placed = inputs.flatMap((input) => (input.type === 'place' ? [input] : []));
  const points = [...options.spawnPoints, ...placed.flatMap(({ spawnPoint }) => spawnPoint ?? [])];
  const markers = [...options.markers, ...placed.flatMap(({ marker }) => marker ?? [])];
  const beacons = [...options.beacons, ...placed.flatMap(({ beacon }) => beacon ?? [])];
  const rules = new Map(spawnRules.markers.map((rule) => [rule.id, rule]));
  const floor = options.terrain?.floor ?? DEFAULT_FLOOR;
  return [
    ...markers.map(({ rule, at }) => {
      const found = rules.get(rule);
      return found && radiusAgainstPlayers(found) > 0 ? markerPost(found, at) : { at, roam: ROAM };
    }),
    ...beacons.map(({ at }) => ({ at, roam: ROAM })),
    ...points.map(({ at, min, max }): Post => {
      if (at) return { at, roam: ROAM };
      const roam = Math.max(ROAM, Math.min(max![0] - min![0], max![1] - min![1]) / 2);
      return { at: [(min![0] + max![0]) / 2, floor, (min![1] + max![1]) / 2], roam };
    }),
  ];
}

/** Near enough to keep a marker active, if it needs that, and far enough not to hold it back. */
export function markerPost(rule: MarkerRule, marker: Position): Post {
  const nearest = radiusAgainstPlayers(rule);
  const band = !rule.manual && needsPlayer(rule) ? rule.deactivationDistance - nearest : Infinity;
  const margin = Math.min(6, band / 2);
  return {
    at: [marker[0] + Math.round(nearest + margin), marker[1], marker[2]],
    roam: Math.floor(margin / 2),
    hunts: { at: marker, radius: 14 },
  };
}
