/** Works out a role's `Compute` expressions. They are parsed and walked, and never run as code. */
import jsep from 'jsep';
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted, messageOf, quote, show } from '../../../shared/base/text.ts';

export class ExpressionError extends Error {}

/** The value of a parameter, or undefined if there is none of that name. */
export type Parameters = (name: string) => unknown;

const ARITHMETIC = new Map<string, (a: number, b: number) => number | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', power],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** A template is the same for all its creatures, so a random number is the middle of its range. */
const FUNCTIONS = new Map<string, (...values: unknown[]) => unknown>([
  ['min', (a, b) => Math.min(number(a), number(b))],
  ['max', (a, b) => Math.max(number(a), number(b))],
  ['isEmpty', isEmpty],
  ['isEmptyStringArray', isEmpty],
  ['isEmptyNumberArray', isEmpty],
  ['makeRange', (a) => [number(a), number(a)]],
  ['random', () => 0.5],
  ['randomInRange', (a, b) => number(a) / 2 + number(b) / 2],
]);

/** Works out the expressions of one role, which share the limits on depth and total length. */
export class Evaluator {
  #length = 0;
  #depth = 0;

  /** Throws an `ExpressionError` that says what is wrong. */
  evaluate(text: string, parameters: Parameters): unknown {
    if (text.length > LIMITS.expressionLength) fail(`is longer than ${counted(LIMITS.expressionLength, 'character')}`);
    this.#length += text.length;
    if (this.#length > LIMITS.expressionsPerRole) {
      fail(`brings the role's expressions to more than ${counted(LIMITS.expressionsPerRole, 'character')}`);
    }
    return this.#visit(parse(text), parameters);
  }

  #visit(node: jsep.Expression | null, parameters: Parameters): unknown {
    if (this.#depth >= LIMITS.expressionDepth) fail(`nests more than ${LIMITS.expressionDepth} deep`);
    this.#depth++;
    try {
      const visit = (inner: jsep.Expression | null): unknown => this.#visit(inner, parameters);
      const value = valueOf(node as jsep.CoreExpression | null, parameters, visit);
      return typeof value === 'number' && !Number.isFinite(value) ? fail(`comes to ${value}`) : value;
    } finally {
      this.#depth--;
    }
  }
}

function parse(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (error) {
    return fail(`cannot be parsed (${messageOf(error).trim()})`);
  }
}

type Visit = (node: jsep.Expression | null) => unknown;

function valueOf(node: jsep.CoreExpression | null, parameters: Parameters, visit: Visit): unknown {
  if (node?.type === 'Literal' && node.value !== null) return node.value;
  if (node?.type === 'Identifier') {
    return parameters(node.name) ?? (node.name === 'PI' ? Math.PI : fail(`names no parameter ${quote(node.name)}`));
  }
  if (node?.type === 'ArrayExpression') {
    return node.elements.map(visit).map((item) => (typeof item === 'object' ? fail('has a list in a list') : item));
  }
  if (node?.type === 'UnaryExpression') return unary(node.operator, visit(node.argument));
  if (node?.type === 'BinaryExpression') return binary(node, visit);
  if (node?.type === 'ConditionalExpression') return visit(flag(visit(node.test)) ? node.consequent : node.alternate);
  if (node?.type !== 'CallExpression' || node.callee.type !== 'Identifier') return fail('is not one value');
  const { name } = node.callee as jsep.Identifier;
  const call = FUNCTIONS.get(name) ?? fail(`calls an unknown function ${quote(name)}`);
  if (call.length !== node.arguments.length) fail(`must give ${name} ${counted(call.length, 'argument')}`);
  return call(...node.arguments.map(visit));
}

function unary(operator: string, value: unknown): unknown {
  if (operator === '!') return !flag(value);
  if (operator === '-') return 0 - number(value);
  return operator === '+' ? number(value) : fail(`has an unknown operator ${quote(operator)}`);
}

function binary({ operator, left, right }: jsep.BinaryExpression, visit: Visit): unknown {
  if (operator === '&&') return flag(visit(left)) && flag(visit(right));
  if (operator === '||') return flag(visit(left)) || flag(visit(right));
  if (operator === '==' || operator === '!=') {
    const [a, b] = [visit(left), visit(right)];
    if (typeof a !== typeof b || typeof a === 'object') fail(`compares ${show(a)} with ${show(b)}`);
    return (a === b) === (operator === '==');
  }
  const apply = ARITHMETIC.get(operator) ?? fail(`has an unknown operator ${quote(operator)}`);
  return apply(number(visit(left)), number(visit(right)));
}

/** By multiplying, since `Math.pow` gives other bits on other versions of Node. */
function power(base: number, exponent: number): number {
  if (exponent === 0.5) return Math.sqrt(base);
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 64) fail('needs a power of 0.5, or a whole one up to 64');
  let result = 1;
  for (let i = 0; i < Math.abs(exponent); i++) result *= base;
  return exponent < 0 ? 1 / result : result;
}

function isEmpty(value: unknown): boolean {
  if (typeof value === 'string' || Array.isArray(value)) return value.length === 0;
  return fail(`needs text or a list, not ${show(value)}`);
}

function number(value: unknown): number {
  return typeof value === 'number' ? value : fail(`needs a number, not ${show(value)}`);
}

function flag(value: unknown): boolean {
  return typeof value === 'boolean' ? value : fail(`needs true or false, not ${show(value)}`);
}

function fail(message: string): never {
  throw new ExpressionError(message);
}
