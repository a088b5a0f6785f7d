const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const TENTHS = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const whole = (value: number): string => WHOLE.format(value);
export const brief = (value: number): string => BRIEF.format(value);
export const tenths = (value: number): string => TENTHS.format(value);
export const milliseconds = (ms: number): string => `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;
export const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The least of 1, 2 or 5 times a power of ten that is no less than `value`. */
export function roundUp(value: number, steps = [1, 2, 5]): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * (steps.find((step) => step * power >= value) ?? 10);
}
