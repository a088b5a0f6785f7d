import { byCodeUnit } from '../../../shared/base/order.ts';
import { formatPath, type FieldLocation } from './location.ts';
import type { Problem } from './problem.ts';

/** Gathers problems, so that one pass can name them all. */
export class ProblemList {
  // Keyed by content: a fault in a parent is met again in each rule that inherits it.
  readonly #errors = new Map<string, Problem>();
  readonly #warnings = new Map<string, Problem>();
  readonly #notes = new Map<string, Problem>();

  constructor(errors: readonly Problem[] = [], warnings: readonly Problem[] = []) {
    for (const problem of errors) add(this.#errors, problem);
    for (const problem of warnings) add(this.#warnings, problem);
  }

  error(place: FieldLocation, code: string, message: string, fix: string | null = null): void {
    add(this.#errors, problemAt(place, code, message, fix));
  }

  warn(place: FieldLocation, code: string, message: string, fix: string | null = null): void {
    add(this.#warnings, problemAt(place, code, message, fix));
  }

  /** What is right in the game and is read otherwise here. It never fails `check --strict`. */
  note(place: FieldLocation, code: string, message: string, fix: string | null = null): void {
    add(this.#notes, problemAt(place, code, message, fix));
  }

  notes(): Problem[] {
    return [...this.#notes.values()].toSorted(byLocation);
  }

  errors(): Problem[] {
    return [...this.#errors.values()].toSorted(byLocation);
  }

  warnings(): Problem[] {
    return [...this.#warnings.values()].toSorted(byLocation);
  }
}

export function problemAt(
  { source, path, part }: FieldLocation,
  code: string,
  message: string,
  fix: string | null,
): Problem {
  const { line = null, column = null } = source.locate?.(path, part ?? 'value') ?? {};
  return { file: source.file, line, column, field: formatPath(path), message, fix, code };
}

function add(problems: Map<string, Problem>, problem: Problem): void {
  const key = [problem.file, problem.line, problem.column, problem.field, problem.message].join('\0');
  if (!problems.has(key)) problems.set(key, problem);
}

function byLocation(a: Problem, b: Problem): number {
  return byCodeUnit(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
}
