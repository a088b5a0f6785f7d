/** Progress is written as what happened to it, and not as a total, so that two worlds' gains add up. */

/** XP earned. `total` is for a player who has no row. */
interface Gain {
  readonly gain: number;
  readonly total: PlayerProgress;
}

/** What a join brought. With no `experience`, a row of that level keeps its own. */
interface Override {
  readonly level: number;
  readonly experience: number | null;
}

export type Change = Gain | Override;
/** The XP needed to leave each level. */
export type Levels = readonly number[];

export const NEWCOMER: PlayerProgress = { level: 1, experience: 0 };

const sum = (a: number, b: number): number => Math.min(Number.MAX_SAFE_INTEGER, a + b);

export function applyChanges(
  row: PlayerProgress | null,
  changes: readonly Change[],
  levels: Levels,
): PlayerProgress | null {
  return changes.reduce((before, change) => applyChange(before, change, levels), row);
}

export function applyChange(row: PlayerProgress | null, change: Change, levels: Levels): PlayerProgress {
  if ('level' in change) {
    const { level } = change;
    return { level, experience: change.experience ?? (row?.level === level ? row.experience : 0) };
  }
  if (!row || change.gain === 0) return row ?? change.total;
  let { level } = row;
  let experience = sum(row.experience, change.gain);
  while (experience >= (levels[level - 1] ?? Infinity)) experience -= levels[level++ - 1];
  return { level, experience };
}

/** A list with the same effect as one after the other, kept short. */
export function append(changes: readonly Change[], next: Change): Change[] {
  if ('level' in next) return next.experience === null ? [...changes, next] : [next];
  const last = changes.at(-1);
  if (!last || 'level' in last) return [...changes, next];
  return [...changes.slice(0, -1), { gain: sum(last.gain, next.gain), total: next.total }];
}

/** A join that only repeats the row overwrites nothing, so it cannot undo what another world adds meanwhile. */
export function withoutRepeat(change: Change, row: PlayerProgress | null): Change {
  if (!('level' in change)) return change;
  const total = row ?? NEWCOMER;
  const isRepeat = change.level === total.level && (change.experience ?? total.experience) === total.experience;
  return isRepeat ? { gain: 0, total } : change;
}

/** The XP that leads from one to the other. It is 0 or less if `to` is no further on. */
export function experienceBetween(from: PlayerProgress, to: PlayerProgress, levels: Levels): number {
  if (to.level < from.level) return 0;
  return levels.slice(from.level - 1, to.level - 1).reduce(sum, to.experience - from.experience);
}

export interface PlayerProgress {
  level: number;
  experience: number;
}
