/** Finds what a key comes to for one role, through its bases, parameters and expressions. */
import type { z } from 'zod';
import { quote } from '../../../shared/base/text.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { isFields, type Schema } from '../schema/introspect.ts';
import { anyList, expression, ROLE_KEYS, type RoleKey } from '../schema/roles.ts';
import type { Chain } from './chains.ts';
import { Evaluator, ExpressionError } from './expression.ts';
import { checked, fieldOf, fold, itemsOf, keysOf, type Value } from './values.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;

export class Settings {
  /** The keys and parameters that have been used, in lower case. */
  readonly used = new Set<string>();
  readonly #report: ProblemList;
  readonly #evaluator = new Evaluator();
  /** The outcome of each expression: null while it is being worked out, and false if it is faulty. */
  readonly #results = new Map<unknown, Value | null | false>();
  /** The files of the chain, each with the parameters that its expressions see. */
  readonly #bodies: (Value | undefined)[];
  /** How many of them are Variants. The one after those, if there is one, is whole. */
  readonly #variants: number;

  constructor({ files }: Chain, report: ProblemList) {
    this.#report = report;
    this.#variants = files.filter(({ type }) => type === 'Variant').length;
    this.#bodies = files.map(({ body }, level) => body && { ...body, scope: (name) => this.#parameter(level, name) });
  }

  find(key: string): Value | undefined {
    this.used.add(fold(key));
    return this.#lookUp(key);
  }

  /** Whether a key is set to anything but empty text. Asking does not count as using it. */
  has(key: string): boolean {
    return (this.#lookUp(key)?.value ?? '') !== '';
  }

  /** Whether one of the role's bases has a parameter of this name. */
  declares(name: string): boolean {
    return this.#bodies.some((_, level) => level > 0 && this.#declared(level, name));
  }

  get<Key extends RoleKey>(key: Key): z.output<(typeof ROLE_KEYS)[Key]> | undefined {
    return this.read(ROLE_KEYS[key], this.find(key)) as z.output<(typeof ROLE_KEYS)[Key]> | undefined;
  }

  /** Where the value of a key that is set was written. */
  placeOf(key: RoleKey): Value['place'] {
    const given = this.#lookUp(key)!;
    return (this.#resolve(given) ?? given).place;
  }

  /** Works out a value and checks it. A faulty one is reported, and counts as absent. */
  read<Type extends Schema>(schema: Type, given: Value | undefined): z.output<Type> | undefined {
    const whole = this.#resolve(given);
    if (!whole || !Array.isArray(whole.value)) return checked(schema, whole, this.#report);
    const items = itemsOf(whole).map((item) => this.#resolve(item)?.value);
    return items.includes(undefined) ? undefined : checked(schema, { ...whole, value: items }, this.#report);
  }

  list(given: Value | undefined): Value[] {
    const whole = this.#resolve(given);
    return checked(anyList, whole, this.#report) ? itemsOf(whole) : [];
  }

  /** Every set of interaction variables, nearest first. */
  interactionVars(): Value[] {
    const own = this.#bodies.map((body) => fieldOf(fieldOf(body, 'Modify'), '_InteractionVars'));
    const whole = ['InteractionVars', '_InteractionVars'].map((key) => fieldOf(this.#bodies[this.#variants], key));
    return [...own, ...whole].filter((vars) => vars !== undefined);
  }

  /** What the role's own file sets. */
  ownKeys(): { holder: Value | undefined; keys: string[] } {
    const holder = this.#variants > 0 ? fieldOf(this.#bodies[0], 'Modify') : this.#bodies[0];
    return { holder, keys: keysOf(holder).filter((key) => !['type', 'parameters'].includes(fold(key))) };
  }

  /** The whole base's own field, or else its parameter of that name. */
  #lookUp(key: string): Value | undefined {
    const level = this.#variants;
    const field = fieldOf(this.#bodies[level], key);
    const declared = this.#declared(level, key);
    const modified = this.#modified(level, key);
    return declared ? (field ?? modified ?? declared) : (modified ?? field);
  }

  #declared(level: number, name: string): Value | undefined {
    return fieldOf(fieldOf(fieldOf(this.#bodies[level], 'Parameters'), name), 'Value');
  }

  #parameter(level: number, name: string): Value | undefined {
    this.used.add(fold(name));
    return this.#modified(level, name) ?? this.#declared(level, name);
  }

  /** What the Variants above a level set a name to. One that has no parameter of that name passes it down. */
  #modified(level: number, name: string): Value | undefined {
    let found: Value | undefined;
    for (let above = level - 1; above >= 0; above--) {
      found = fieldOf(fieldOf(this.#bodies[above], 'Modify'), name) ?? found;
      if (this.#declared(above, name)) break;
    }
    return found;
  }

  #resolve(given: Value | undefined): Value | undefined {
    try {
      return given && this.#compute(given);
    } catch (error) {
      if (!(error instanceof Unworkable)) throw error;
      return undefined;
    }
  }

  #compute(given: Value): Value {
    const source = isFields(given.value) && fieldOf(given, 'Compute');
    if (!source) return given;
    const known = this.#results.get(given.value);
    if (known) return known;
    const text = checked(expression, source, this.#report);
    if (text === undefined || known === false) throw new Unworkable();
    this.#results.set(given.value, null);
    try {
      if (known === null) throw new ExpressionError('depends on itself');
      let named: Value | undefined;
      const value = this.#evaluator.evaluate(text, (name) => {
        const parameter = given.scope?.(name);
        named = parameter && this.#compute(parameter);
        // A number in quotes is a number in arithmetic, and stays text as a name.
        const isQuoted = typeof named?.value === 'string' && NUMBER.test(named.value) && name !== text.trim();
        return isQuoted ? Number(named!.value) : named?.value;
      });
      // A fault in a parameter's value is best shown where that was written.
      const result = named && named.value === value ? named : { value, place: source.place };
      this.#results.set(given.value, result);
      return result;
    } catch (error) {
      this.#results.set(given.value, false);
      if (!(error instanceof ExpressionError)) throw error;
      const message = `${quote(text)} ${error.message}, so the value is left out`;
      this.#report.warn(source.place, 'bad-expression', message, 'Mend it, or write a plain value.');
      throw new Unworkable();
    }
  }
}

/** An expression whose fault has been reported. */
class Unworkable extends Error {}
