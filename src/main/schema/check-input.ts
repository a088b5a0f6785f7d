import { z } from 'zod';
import { type Path, type Place, wholeFile, within } from '../problems/place.ts';
import { formatProblem } from '../problems/problem.ts';
import { Report } from '../problems/report.ts';
import { type CheckedInput, inputSchema } from './inputs.ts';
import { parseOrReport } from './issues.ts';

const ERRORS_SHOWN = 10;

/** Checks and copies one input. Throws a TypeError that names the field. */
export function checkInput(input: unknown): CheckedInput {
  return checkArgument(inputSchema, input, 'input');
}

/** Checks and copies a function's argument. Throws a TypeError that names the field, starting from `name`. */
export function checkArgument<Type extends z.ZodType>(schema: Type, value: unknown, name: string): z.output<Type> {
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  const report = new Report();
  parseOrReport(schema, value, (...path: Path): Place => within(wholeFile(null), name, ...path), report);
  const lines = report.errors().map(formatProblem);
  const more = lines.length > ERRORS_SHOWN ? [`and ${lines.length - ERRORS_SHOWN} more`] : [];
  throw new TypeError([...lines.slice(0, ERRORS_SHOWN), ...more].join('\n'));
}
