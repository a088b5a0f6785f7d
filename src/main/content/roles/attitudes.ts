/** Reads attitude groups: the files that say which groups a role fights, and which it leaves alone. */
import { LIMITS } from '../../../shared/base/limits.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { attitudeGroupSchema } from '../schema/roles.ts';
import { checked, type Value } from './values.ts';

export interface Sides {
  hostile: string[];
  friendly: string[];
}

export const NO_SIDES: Sides = { hostile: [], friendly: [] };

/** By id. A file takes each attitude that it does not list from its `Parent`. */
export function readAttitudes(
  written: ReadonlyMap<string, Value | undefined>,
  report: ProblemList,
): Map<string, Sides> {
  const files = new Map([...written].map(([id, file]) => [id, checked(attitudeGroupSchema, file, report)]));
  return new Map(
    [...files].map(([id, own]) => {
      let groups = own?.Groups;
      for (let file = own, depth = 0; file?.Parent !== undefined && depth < LIMITS.nesting; depth++) {
        file = files.get(file.Parent);
        groups = { ...file?.Groups, ...groups };
      }
      const { Hostile = [], Friendly = [], Revered = [], Ignore = [] } = groups ?? {};
      return [id, { hostile: Hostile, friendly: [...new Set([...Friendly, ...Revered, ...Ignore])] }];
    }),
  );
}
