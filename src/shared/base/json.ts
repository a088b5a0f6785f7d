/** How deep a user's JSON may be nested. Every thread's stack has room to write, parse and freeze that much. */
export const MAX_JSON_DEPTH = 1000;

/**
 * `JSON.stringify` for users' values. It throws a RangeError past `MAX_JSON_DEPTH` or `maxValues`, so that its cost is
 * bounded and its outcome does not depend on the size of a thread's stack.
 */
export function stringifyWithin(value: unknown, maxValues: number): string {
  const parents: unknown[] = [];
  let values = 0;
  return JSON.stringify(value, function (this: unknown, _: string, part: unknown): unknown {
    if (++values > maxValues) throw new RangeError(`The data holds more than ${maxValues} values`);
    if (typeof part !== 'object' || part === null) return part;
    while (parents.length > 0 && parents.at(-1) !== this) parents.pop();
    if (parents.push(part) > MAX_JSON_DEPTH)
      throw new RangeError(`The data is nested more than ${MAX_JSON_DEPTH} deep`);
    return part;
  });
}
