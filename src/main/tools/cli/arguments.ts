/** Reads the values of flags. */
import { InvalidArgumentError } from 'commander';
import { LIMITS } from '../../../shared/base/limits.ts';
import { mayHoldPassword } from '../../content/load/store-address.ts';
import type { Position } from '../../world/api.ts';

/** A mistake in the command line itself, which exits with status 2. */
export class UsageError extends Error {}

const FLAG = /^(--[a-z-]{0,16}(=|$)|-[hV]$)/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `, ${least} or more` : ` from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

/** A flag whose value was left out would otherwise take the next flag for it. */
export function word(text: string): string {
  if (FLAG.test(text)) throw new InvalidArgumentError('That is a flag, so the value is missing.');
  return text;
}

/** An empty one is mostly a shell variable that was not set. */
export function database(text: string): string {
  if (text === '') throw new InvalidArgumentError('It is empty.');
  if (text.startsWith('--') || FLAG.test(text)) {
    throw new InvalidArgumentError('That is a flag, so the value is missing. Put ./ before a file of that name.');
  }
  return text;
}

export function file(text: string): string {
  if (mayHoldPassword(text)) throw new InvalidArgumentError('Give a file. The address of a database goes after --db.');
  return database(text);
}

export function addFile(text: string, earlier: string[] = []): string[] {
  return [...earlier, file(text)];
}

export function threads(text: string): number | 'auto' {
  return text === 'auto' ? text : wholeNumber(0, LIMITS.threads)(text);
}

/** `--seed 7` is the same seed as `"seed": 7` in a file. */
export function seed(text: string): string | number {
  return DECIMAL.test(text) && String(Number(text)) === text ? Number(text) : word(text);
}

export function hour(text: string): number {
  const clock = /^(\d\d?):([0-5]\d)$/.exec(text);
  const value = clock ? Number(clock[1]) + Number(clock[2]) / 60 : DECIMAL.test(text) ? Number(text) : NaN;
  if (value >= 0 && value <= 24) return value;
  throw new InvalidArgumentError('Give an hour from 0 to 24, such as 21.5 or 21:30.');
}

/** It also takes a position as events and world files write it, in brackets. */
export function position(text: string): Position {
  const parts = text.replace(/^\s*\[(.*)\]\s*$/, '$1').split(',');
  const values = parts.map((part) => (DECIMAL.test(part.trim()) ? Number(part) : NaN));
  if (values.length === 3 && values.every((value) => Math.abs(value) <= LIMITS.coordinate)) return values as Position;
  throw new InvalidArgumentError(`Give three numbers within ±${LIMITS.coordinate}, such as -20,64,8.5.`);
}

export function addPosition(text: string, earlier: Position[] = []): Position[] {
  return [...earlier, position(text)];
}
