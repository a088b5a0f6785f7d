import { isAbsolute, relative, sep } from 'node:path';
import colors from 'picocolors';
import { counted, printable } from '../../../shared/base/text.ts';
import { formatLocation, formatProblem, type Problem } from './problem.ts';

/** Warnings that differ only in the name they quote, and that a real mod has by the dozen. */
const MISSING = new Set([
  'unknown-role',
  'unknown-flock',
  'unknown-group',
  'unknown-block-set',
  'unused-key',
  'game-block-set',
  'game-group',
]);
const NAMES_SHOWN = 60;
const PLACES_SHOWN = 2;

export interface Problems {
  errors?: readonly Problem[];
  warnings?: readonly Problem[];
  notes?: readonly Problem[];
}

/** Lines for a terminal: notes and warnings with their repeats folded, and then every error. */
export function formatProblems(
  { errors = [], warnings = [], notes = [] }: Problems,
  palette = colors.createColors(false),
): string[] {
  const { red, yellow, dim } = palette;
  const folded = (problems: readonly Problem[], label: string, paint: typeof dim): string[] =>
    groupWarnings(problems.map(shorten)).flatMap((group) => [
      `${formatProblem(group[0])} ${paint(`[${label}: ${group[0].code}]`)}`,
      ...describeRepeats(group).map((line) => dim(`    ${printable(line)}`)),
    ]);
  const errorLines = errors.map((error) => `${formatProblem(shorten(error))} ${red(`[error: ${error.code}]`)}`);
  return [...folded(notes, 'note', dim), ...folded(warnings, 'warning', yellow), ...errorLines];
}

/** Writes `formatProblems` to a stream, in colour if it is a terminal. */
export function printProblems(problems: Problems, stream: NodeJS.WriteStream = process.stderr): void {
  const lines = formatProblems(problems, colorsFor(stream));
  if (lines.length > 0) stream.write(`${lines.join('\n')}\n`);
}

export function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof colors.createColors> {
  return colors.createColors(Boolean(stream.isTTY) && colors.isColorSupported);
}

function groupWarnings(warnings: readonly Problem[]): Problem[][] {
  const groups = new Map<string, Problem[]>();
  for (const warning of warnings) {
    // A likely typo is always shown, however many names are simply missing.
    const byKind = MISSING.has(warning.code) && !warning.fix?.startsWith('Did you mean');
    const key = byKind ? warning.code : warning.message;
    const group = groups.get(key);
    if (group) group.push(warning);
    else groups.set(key, [warning]);
  }
  return [...groups.values()];
}

function describeRepeats([first, ...others]: Problem[]): string[] {
  if (others.length === 0) return [];
  const names = new Set(others.map(quotedName));
  names.delete(quotedName(first));
  if (names.size > 0) return [`and ${counted(others.length, 'more place')}, naming ${some([...names], NAMES_SHOWN)}`];
  const places = others.map((problem) => formatLocation(problem) || problem.field);
  return [`also at ${some(places, PLACES_SHOWN)}`];
}

function quotedName({ message }: Problem): string {
  return /"((?:[^"\\]|\\.)*)"/.exec(message)?.[1] ?? '';
}

function some(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Names a file from the working folder, where it lies under it. */
function shorten(problem: Problem): Problem {
  if (problem.file === null || !isAbsolute(problem.file)) return problem;
  const file = relative(process.cwd(), problem.file);
  return file === '' || file.split(sep)[0] === '..' ? problem : { ...problem, file };
}
