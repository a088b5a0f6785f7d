/** The piece of ground that each kind of rule is given. */
import { reachOf } from '../../../../shared/content/radii.ts';
import type { BeaconRule, Entry, Habitat, MarkerRule, SuppressionRule } from '../../../../shared/content/rules.ts';
import { FULL_LIGHT, type Patch } from '../../../content/schema/terrain.ts';
import type { Column, Position } from '../../../world/api.ts';
import { markerPost } from '../bots/posts.ts';
import { MOST_ROOM, type Plot } from './layout.ts';
import type { Light } from './moments.ts';
import { type Showing, type Surface, surfacesOf } from './surfaces.ts';

/** Half the side of a world rule's plot, which is four chunks. */
const FIELD = 32;
const STRIPE = 8;
const MARGIN = 16;

export function plotsOf(showing: Showing, lights: ReadonlyMap<Habitat, Light>): Plot[] {
  const rivals = new Map<string, number>();
  for (const name of [...showing.world, ...showing.beacons].flatMap((rule) => rule.environments)) {
    rivals.set(name, (rivals.get(name) ?? 0) + 1);
  }
  // In its least contested environment, a rule has most of the draws to itself.
  const climateOf = (rule: Habitat): Column => ({
    environment: rule.environments.toSorted((a, b) => rivals.get(a)! - rivals.get(b)!)[0] ?? null,
    ...lights.get(rule),
  });
  const spawners = [
    ...showing.world.filter(hasEntries).map((rule) => ({ rule, plot: worldPlot(rule, climateOf(rule), showing) })),
    ...showing.beacons.filter(hasEntries).map((rule) => ({ rule, plot: beaconPlot(rule, climateOf(rule), showing) })),
    ...showing.markers
      .filter(hasEntries)
      .flatMap((rule) => surfacesOf(rule.entries, showing).map((at) => ({ rule, plot: markerPlot(rule, at) }))),
  ];
  const suppressors = showing.suppression.map((suppression) => {
    const isBlocked = ({ role }: Entry): boolean =>
      suppression.groups?.some((group) => showing.groupsByRole.get(role)?.includes(group)) ?? true;
    const victim = spawners.find(
      ({ rule, plot }) =>
        (plot.kind !== 'marker' || suppression.suppressMarkers) &&
        !(rule as Partial<BeaconRule>).overrideSuppressors &&
        rule.entries.some(isBlocked),
    );
    return suppressionPlot(suppression, victim?.plot);
  });
  const points = spawners.length === 0 ? showing.roles.map((role) => pointPlot(role, showing)) : [];
  return [...spawners.map(({ plot }) => plot), ...suppressors, ...points];
}

/** A rule with no entries is only a base for others. */
export function hasEntries(rule: { entries: readonly Entry[] }): boolean {
  return rule.entries.length > 0;
}

function stripes([x, , z]: Position, half: number, climate: Column, surfaces: Surface[]): Patch[] {
  const width = Math.max(1, Math.min(STRIPE, Math.floor((half * 2) / surfaces.length)));
  return Array.from({ length: Math.ceil((half * 2) / width) }, (_, i) => ({
    min: [x - half + i * width, z - half],
    max: [Math.min(x + half, x - half + (i + 1) * width), z + half],
    ...climate,
    ...surfaces[i % surfaces.length].column,
  }));
}

/** What a plot grants its rule, which the game's own world may not. */
function describe({ environment, skyLight = FULL_LIGHT, blockLight = 0 }: Column, surfaces: Surface[]): string {
  const sky = skyLight === FULL_LIGHT ? 'open sky' : `under cover, with sky light ${skyLight}`;
  const light = blockLight === 0 ? sky : `${sky}, and block light ${blockLight}`;
  return [environment, surfaces.map(({ words }) => words).join(', '), light].filter(Boolean).join('; ');
}

function worldPlot(rule: Habitat, climate: Column, showing: Showing): Plot {
  const surfaces = surfacesOf(rule.entries, showing);
  return {
    rule: rule.id,
    kind: 'world',
    room: FIELD,
    assumed: describe(climate, surfaces),
    build: (at) => ({
      patches: stripes(at, FIELD, climate, surfaces),
      posts: [{ at, roam: FIELD / 2, hunts: { at, radius: FIELD + STRIPE } }],
    }),
  };
}

function beaconPlot(rule: BeaconRule, climate: Column, showing: Showing): Plot {
  const half = Math.min(MOST_ROOM, Math.ceil(rule.spawnRadius) + STRIPE);
  const rise = Math.max(rule.yRange[0], Math.min(0, rule.yRange[1]));
  // A beacon that appears at a player's feet will not do if its spots must be far from both.
  const standsBack = rule.minPlayerDistance > rule.spawnRadius * 0.75;
  const farthest = Math.min(rule.beaconRadius, rule.vacantGameSeconds === null ? Infinity : rule.vacancyRadius) - 1;
  const back = standsBack ? Math.floor(Math.min(rule.minPlayerDistance, farthest, MOST_ROOM)) : 0;
  const needsPlacing = rule.environments.length === 0 || rise !== 0 || standsBack;
  const suppression = showing.suppression.find(({ id }) => id === rule.suppression);
  const suppressed = suppression ? reachOf(suppression) : 0;
  const surfaces = surfacesOf(rule.entries, showing);
  return {
    rule: rule.id,
    kind: 'beacon',
    assumed: describe(climate, surfaces) + (needsPlacing ? '; a beacon placed for it' : ''),
    room: Math.max(half, suppressed, back + 1, Math.min(rule.minPlayerDistance, FIELD) + half),
    build: (at, name) => ({
      patches: stripes(at, half, climate, surfaces),
      beacons: needsPlacing ? [{ name, rule: rule.id, at: [at[0], at[1] - rise, at[2]] }] : [],
      posts: [
        {
          at: [at[0] + Math.max(0, back), at[1], at[2]],
          roam: standsBack ? 0 : Math.min(4, rule.beaconRadius / 4),
          hunts: { at, radius: half + STRIPE },
        },
      ],
    }),
  };
}

function markerPlot(rule: MarkerRule, surface: Surface): Plot {
  return {
    rule: rule.id,
    kind: 'marker',
    assumed: describe({}, [surface]),
    room: rule.exclusionRadius + MARGIN,
    build: (centre, name) => {
      const at: Position = [centre[0] + 0.5, centre[1], centre[2] + 0.5];
      return {
        patches: stripes(centre, STRIPE, {}, [surface]),
        markers: [{ name, rule: rule.id, at }],
        posts: [markerPost(rule, at)],
      };
    },
  };
}

/** A pack that has roles and no rule to spawn them would show nothing. */
function pointPlot(role: string, showing: Showing): Plot {
  const surfaces = surfacesOf([{ role, weight: 1, blockSet: null, fluidTag: null, modes: [] }], showing);
  return {
    rule: role,
    kind: 'point',
    room: MARGIN,
    assumed: `${describe({}, surfaces)}; a spawn point placed for it, as no rule spawns it`,
    build: (at, name) => ({
      patches: stripes(at, MARGIN, {}, surfaces),
      spawnPoints: [{ name, template: role, at }],
      posts: [{ at, roam: STRIPE }],
    }),
  };
}

/** It stands over a second copy of a plot that it blocks, so that it has work to do and starves no rule. */
function suppressionPlot(rule: SuppressionRule, victim: Plot | undefined): Plot {
  const { id } = rule;
  const radius = reachOf(rule);
  const fits = radius <= MOST_ROOM;
  return {
    rule: id,
    kind: 'suppression',
    room: fits ? Math.max(radius, victim?.room ?? 1) : 1,
    build: (at, name) => ({
      ...(fits && victim?.build(at, `${name}, blocked`)),
      suppressors: [{ name, rule: id, at: fits ? at : [at[0], at[1], -Math.ceil(radius) - 1] }],
    }),
  };
}
