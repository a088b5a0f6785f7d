/** Values that are small in memory, and endless or nearly so to whatever walks them. */

export function cyclic() {
  const value: any = {};
  return (value.self = value);
}

export function nested(depth: number) {
  let value: any = 0;
  while (depth-- > 0) value = depth % 2 ? [value] : { value };
  return value;
}

/** It has 2 to the power of `depth` leaves. */
export function doubling(depth: number) {
  let value: any = 0;
  while (depth-- > 0) value = [value, value];
  return value;
}
