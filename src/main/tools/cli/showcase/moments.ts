/** Chooses the times of day, moon phases and light that let each rule spawn. */
import { MOON_PHASES, sunlight, withinHours, withinPhases } from '../../../../shared/base/time.ts';
import type { Habitat, WorldRule } from '../../../../shared/content/rules.ts';

export interface Visit {
  hour: number;
  /** From 0 to 4, and so also the moon phase. */
  day: number;
}

export interface Light {
  skyLight: number;
  blockLight: number;
}

const LEVELS = Array.from({ length: 16 }, (_, level) => level);
/** Noon and midnight first, as the plainest; then quarter hours, for rules that want twilight. */
const HOURS = [12, 0, ...Array.from({ length: 96 }, (_, i) => i / 4)];

/** Few visits that between them suit every rule that any time suits, and the light for each such rule. */
export function planVisits(rules: readonly Habitat[]): { visits: Visit[]; lights: Map<Habitat, Light> } {
  const hours = [...new Set([...HOURS, ...rules.flatMap((rule) => (rule.hours ? [rule.hours[0] % 24] : []))])];
  const lightFor = rememberLights();
  const visits: Visit[] = [];
  const lights = new Map<Habitat, Light>();
  for (let left = rules; left.length > 0; left = left.filter((rule) => !lights.has(rule))) {
    let best = { visit: { hour: 12, day: 0 }, suited: [] as Habitat[] };
    for (const hour of hours) {
      const awake = left.filter((rule) => (!rule.hours || withinHours(rule.hours, hour)) && lightFor(rule, hour));
      for (let day = 0; day < MOON_PHASES; day++) {
        const suited = awake.filter((rule) => likesMoon(rule, day));
        if (suited.length > best.suited.length) best = { visit: { hour, day }, suited };
      }
    }
    if (best.suited.length === 0) break;
    visits.push(best.visit);
    for (const rule of best.suited) lights.set(rule, lightFor(rule, best.visit.hour)!);
  }
  return { visits: visits.length > 0 ? visits : [{ hour: 12, day: 0 }], lights };
}

function likesMoon(rule: Habitat & Partial<WorldRule>, phase: number): boolean {
  return withinPhases(rule.moonPhases, phase) && rule.moonWeights?.[phase] !== 0;
}

/** Most rules of a pack ask for the same light. */
function rememberLights(): (rule: Habitat, hour: number) => Light | null {
  const known = new Map<string, Light | null>();
  return (rule, hour) => {
    const key = `${hour} ${rule.light.map(({ reads, levels }) => reads + levels.join()).join()}`;
    if (!known.has(key)) known.set(key, findLight(rule, hour));
    return known.get(key)!;
  };
}

/** As much sky and as little lamplight as the rule allows. */
function findLight(rule: Habitat, hour: number): Light | null {
  for (const sky of LEVELS.toReversed()) {
    const sun = sunlight(sky, hour);
    for (const block of LEVELS) {
      const level = { sky, sun, block, brightest: Math.max(sun, block) };
      if (rule.light.every(({ reads, levels }) => level[reads] >= levels[0] && level[reads] <= levels[1])) {
        return { skyLight: sky, blockLight: block };
      }
    }
  }
  return null;
}
