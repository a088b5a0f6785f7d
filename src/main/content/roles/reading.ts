import type { Overrides } from '../schema/templates.ts';
import type { Temper } from './bases.ts';

/** What `check` says of one role. */
export interface RoleReport {
  name: string;
  file: string | null;
  /** Its base, that one's base, and so on. */
  bases: string[];
  temper: Temper;
  /** The template fields that its files gave. */
  read: Overrides;
  /** What its files did not say, in words. */
  assumed: string[];
  /** The keys of its own file that have no effect, and its base's `Instructions`. */
  leftOut: string[];
  /** The fields that a template of its name gives instead. */
  overridden: string[];
}

/** Gathers the template fields of one role, and remembers where each came from. */
export class Reading {
  readonly fields: Overrides = {};
  readonly read: Overrides = {};
  readonly assumed: string[] = [];

  take<Field extends keyof Overrides>(field: Field, value: Overrides[Field] | undefined): void {
    if (value !== undefined) this.fields[field] = this.read[field] = value;
  }

  assume<Field extends keyof Overrides>(field: Field, value: Overrides[Field], why: string): void {
    this.fields[field] = value;
    this.assumed.push(`${field} ${[value].flat().map(String).join(' and ')} (${why})`);
  }
}
