import fc from 'fast-check';
import { expect, test } from 'vitest';
import { durationFix, parseDuration } from '../../../../src/main/content/schema/duration.ts';

test.each([
  ['PT0S', 0],
  ['PT90M', 5400],
  ['P1DT2H3M4S', 93_784],
  ['P2W', 1_209_600],
  ['PT1.1H', 3960],
  ['PT0,25S', 0.25],
  ['pt5m', 300],
])('%s is %d seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

const malformed = ['', 'P', 'PT', 'P1DT', '5M', 'PT5', 'P1M', 'P1Y', 'P1H', 'PT1S1M', 'PT1M1M', '-PT1S', 'PT-1S'];
test.each([...malformed, 'PT.5S', 'PT1.5H1M', 'PT1e3S', ' PT1S', 'PT1S\n', 'PT١S', `PT${'9'.repeat(400)}S`])(
  'text %# is not a duration',
  (text) => {
    expect(parseDuration(text)).toBeUndefined();
  },
);

test.each([
  ['20m', '"PT20M"'],
  ['P20M', '"PT20M" for minutes'],
  ['P1D2H', '"P1DT2H"'],
  ['PT1D', '"P1D"'],
])('the fix for %s names %s', (text, guess) => {
  expect(durationFix(text)).toContain(guess);
});

test('a duration is the sum of its parts', () => {
  const part = fc.nat(9999);
  const adds = fc.property(part, part, part, part, (d, h, m, s) => {
    expect(parseDuration(`P${d}DT${h}H${m}M${s}S`)).toBe(((d * 24 + h) * 60 + m) * 60 + s);
  });
  fc.assert(adds, { seed: 1 });
});

test('any text gives a finite length of time, or nothing', () => {
  const text = fc.string({ unit: fc.constantFrom(...'PTWDHMSY0019.,-e '.split('')), maxLength: 6 });
  const isSound = fc.property(fc.constantFrom('', 'P', 'PT'), text, (head, tail) => {
    const seconds = parseDuration(head + tail) ?? 0;
    expect(Number.isFinite(seconds) && seconds >= 0).toBe(true);
  });
  fc.assert(isSound, { seed: 1, numRuns: 10_000 });
});
