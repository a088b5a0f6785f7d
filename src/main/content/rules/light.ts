import { sunlight } from '../../../shared/base/time.ts';
import type { Dialect, LightRange, Range } from '../../../shared/content/rules.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { FULL_LIGHT } from '../schema/terrain.ts';
import type { WorldRuleFile } from '../schema/rules.ts';
import type { Definition } from './definitions.ts';

type Lit = Pick<WorldRuleFile, 'LightRanges'>;
type Channel = keyof NonNullable<Lit['LightRanges']>;

const READS: Record<Channel, LightRange['reads']> = {
  Light: 'block',
  SkyLight: 'sky',
  Sunlight: 'sun',
  RedLight: 'block',
  GreenLight: 'block',
  BlueLight: 'block',
};

/** A rule's `LightRanges` in levels, as the dialect reads them. */
export function compileLight(rule: Definition<Lit>, dialect: Dialect, report: ProblemList): LightRange[] {
  return (Object.keys(READS) as Channel[]).flatMap((key): LightRange[] => {
    const bounds = rule.value.LightRanges?.[key];
    if (!bounds) return [];
    const [min, max] = bounds;
    if (dialect === 'game') {
      return [{ key, reads: key === 'Light' ? 'brightest' : READS[key], levels: [levelOf(min), levelOf(max)] }];
    }
    if (max > FULL_LIGHT) {
      const fix = "If it is a percentage, as in packs made for the game, set dialect to 'game' (--dialect game).";
      const message = `goes above ${FULL_LIGHT}, the brightest level in the 'docs' dialect`;
      report.warn(rule.at('LightRanges', key), 'light-above-15', message, fix);
    }
    // A range wholly above the scale stays there, since cutting it down would let it match full light.
    return [{ key, reads: READS[key], levels: [min, min > FULL_LIGHT ? max : Math.min(max, FULL_LIGHT)] }];
  });
}

function levelOf(percent: number): number {
  return Math.round((percent * FULL_LIGHT) / 100);
}

/** Whether any terrain, at any of these hours, has light within all the ranges. It errs towards yes. */
export function isLightPossible(light: readonly LightRange[], hours: Range | null): boolean {
  const allowed = (reads: LightRange['reads'], [least, most]: Range): Range => {
    const levels = light.filter((range) => range.reads === reads).map((range) => range.levels);
    return [Math.max(least, ...levels.map(([min]) => min)), Math.min(most, ...levels.map(([, max]) => max))];
  };
  const extremes = extremeHours(hours ?? [0, 24]);
  const block = allowed('block', [0, FULL_LIGHT]);
  const sky = allowed('sky', [0, FULL_LIGHT]);
  const sun = allowed('sun', [
    Math.min(...extremes.map((hour) => sunlight(sky[0], hour))),
    Math.max(...extremes.map((hour) => sunlight(sky[1], hour))),
  ]);
  const either = allowed('brightest', [Math.max(block[0], sun[0]), Math.max(block[1], sun[1])]);
  return [block, sky, sun, either].every(([min, max]) => min <= max) && [block, sky].every(holdsWholeLevel);
}

function holdsWholeLevel([min, max]: Range): boolean {
  return Math.ceil(min) <= max;
}

/** The hours of a range at which the sun may be lowest or highest: its ends, midnight and noon. */
function extremeHours([from, to]: Range): number[] {
  const includes = (hour: number): boolean => (from <= to ? from <= hour && hour < to : from <= hour || hour < to);
  return [from, to, ...[0, 12].filter(includes)];
}
