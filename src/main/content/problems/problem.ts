import { printable } from '../../../shared/base/text.ts';

/** One thing wrong with a world's content. Options given in code have no file, line or column. */
export interface Problem {
  file: string | null;
  line: number | null;
  column: number | null;
  /** Such as `NPCs[0].Weight`. Empty when the problem is with a whole file or folder. */
  field: string;
  message: string;
  fix: string | null;
  /** The kind of problem, such as `unknown-key`, for programs to test. */
  code: string;
}

/** `file:line:column`, or as much of it as is known. */
export function formatLocation({ file, line, column }: Problem): string {
  return printable([file, line, column].filter((part) => part !== null).join(':'));
}

/** One line, safe to print: `file:line:column: field: message. fix`. */
export function formatProblem(problem: Problem): string {
  const text = problem.fix ? `${problem.message}. ${problem.fix}` : problem.message;
  return printable([formatLocation(problem), problem.field, text].filter(Boolean).join(': '));
}

/** Content that no world can start with. Its message lists every error, one a line. */
export class ContentError extends Error {
  override name = 'ContentError';
  readonly errors: Problem[];
  readonly warnings: Problem[];

  constructor(errors: Problem[], warnings: Problem[] = []) {
    super(errors.map(formatProblem).join('\n'));
    this.errors = errors;
    this.warnings = warnings;
  }
}
