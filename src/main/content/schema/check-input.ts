import { z } from 'zod';
import { printable } from '../../../shared/base/text.ts';
import { type FieldLocation, type FieldPath, wholeFile, within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { formatProblem } from '../problems/problem.ts';
import { type CheckedInput, inputSchema } from './inputs.ts';
import { isFields } from './introspect.ts';
import { parseOrReport } from './issues.ts';
import { MAX_INPUT_SIZE, sizeOf } from './size.ts';

const ERRORS_SHOWN = 10;

/** Checks and copies one input. Throws a TypeError that names the field. */
export function checkInput(input: unknown): CheckedInput {
  // Before the schema, which would go through every item of a list before it looked at the length.
  if (sizeOf(input) > MAX_INPUT_SIZE) {
    const field = isFields(input) && Object.keys(input).find((key) => sizeOf(input[key]) > MAX_INPUT_SIZE / 2);
    const place = field ? `input.${printable(field.slice(0, 80))}` : 'input';
    throw new TypeError(`${place}: is too large, is nested too deep, or holds itself`);
  }
  return checkArgument(inputSchema, input, 'input');
}

/** Checks and copies a function's argument. Throws a TypeError that names the field, starting from `name`. */
export function checkArgument<Type extends z.ZodType>(schema: Type, value: unknown, name: string): z.output<Type> {
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  const report = new ProblemList();
  parseOrReport(schema, value, (...path: FieldPath): FieldLocation => within(wholeFile(null), name, ...path), report);
  const lines = report.errors().map(formatProblem);
  const more = lines.length > ERRORS_SHOWN ? [`and ${lines.length - ERRORS_SHOWN} more`] : [];
  throw new TypeError([...lines.slice(0, ERRORS_SHOWN), ...more].join('\n'));
}
