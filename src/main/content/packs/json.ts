import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import type { FieldLocation, FieldPath } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { type Fields, setOwn } from '../schema/introspect.ts';
import { Positions } from './positions.ts';
import { wordSyntaxError } from './syntax-errors.ts';

/** A value, and where it was written. */
export interface Written {
  value: unknown;
  place: FieldLocation;
  /** Its pack's. Without one, it is read as inline rules are. */
  dialect?: Dialect;
}

/** Ends the parse at the first error, since those after it are mostly caused by it. */
class Stop extends Error {}

/** Parses JSON with comments and trailing commas, or reports why it cannot. */
export function parseJson(text: string, file: string, report: ProblemList): Written | undefined {
  const positions = new Positions(text);
  const at = (offset: number, path: FieldPath = []): FieldLocation => ({
    source: { file, locate: () => positions.ofOffset(offset) },
    path,
  });
  const top: unknown[] = [];
  const open: (Fields | unknown[])[] = [top];
  let key = '';

  const add = (value: unknown): void => {
    const holder = open[open.length - 1];
    if (Array.isArray(holder)) holder.push(value);
    else setOwn(holder, key, value);
  };
  const begin = (holder: Fields | unknown[], offset: number): void => {
    if (open.length > LIMITS.nesting) {
      report.error(at(offset), 'limit', `brackets nest more than ${LIMITS.nesting} deep`, 'Flatten them.');
      throw new Stop();
    }
    add(holder);
    open.push(holder);
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (offset) => begin({}, offset),
    onArrayBegin: (offset) => begin([], offset),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onLiteralValue: add,
    onObjectProperty: (property, offset, _length, _line, _column, pathOf) => {
      key = property;
      if (!Object.hasOwn(open[open.length - 1], key) || key.startsWith('$')) return;
      const message = `${quote(key)} is given twice, and only the last counts`;
      report.warn(at(offset, [...pathOf(), key]), 'duplicate-key', message, 'Remove one of them.');
    },
    onError: (code, offset, length) => {
      const wording = wordSyntaxError(printParseErrorCode(code), text.slice(offset, offset + length), text);
      report.error(at(offset), 'syntax', ...wording);
      throw new Stop();
    },
  };

  try {
    visit(text, visitor, { allowTrailingComma: true });
  } catch (error) {
    if (error instanceof Stop) return undefined;
    throw error;
  }
  return { value: top[0], place: { source: { file, locate: (path, part) => positions.ofPath(path, part) }, path: [] } };
}
