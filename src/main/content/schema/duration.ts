const part = (unit: string): string => `(?:([0-9]+(?:[.,][0-9]+)?)[${unit}${unit.toLowerCase()}])?`;

/** Weeks, days, hours, minutes and seconds, in that order and at least one. Years and months have no fixed length. */
export const DURATION_PATTERN = `^[Pp](?!$)${part('W')}${part('D')}(?:[Tt](?!$)${part('H')}${part('M')}${part('S')})?$`;

const DURATION = new RegExp(DURATION_PATTERN);
const UNIT_SECONDS = [604_800, 86_400, 3600, 60, 1];
const LONGEST = 64;

/** The seconds in an ISO 8601 duration such as `P1DT12H`, or undefined if it is not one. */
export function parseDuration(text: string): number | undefined {
  const amounts: (string | undefined)[] | undefined = text.length > LONGEST ? undefined : DURATION.exec(text)?.slice(1);
  if (!amounts) return undefined;
  let seconds = 0;
  let fractional = false;
  for (const [index, amount] of amounts.entries()) {
    if (amount === undefined) continue;
    // Only the last part may have a fraction.
    if (fractional) return undefined;
    const [whole, fraction = ''] = amount.split(/[.,]/);
    fractional = fraction !== '';
    // Dividing last keeps PT1.1H at 3960 exactly; a hair more would round up to another tick.
    seconds += (Number(whole + fraction) * UNIT_SECONDS[index]) / Number(`1e${fraction.length}`);
  }
  return seconds;
}

/** Advice for text that is not a duration. */
export function durationFix(text: string): string {
  const bare = text.slice(0, LONGEST).replace(/\s/g, '').toUpperCase();
  const guesses = [
    bare,
    `PT${bare.replace(/^P?T?/, '')}`,
    `P${bare}`,
    bare.replace('D', 'DT'),
    bare.replace('PT', 'P'),
  ];
  const guess = guesses.find((candidate) => parseDuration(candidate) !== undefined);
  if (/^P[^T]*[YM]/.test(bare)) {
    return `Years and months have no fixed length: use days${guess ? `, or "${guess}" for minutes` : ''}.`;
  }
  return guess ? `Did you mean "${guess}"?` : 'Write it like "PT30S", "PT20M", "PT2H" or "P1DT12H".';
}
