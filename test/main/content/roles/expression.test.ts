import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Evaluator, ExpressionError } from '../../../../src/main/content/roles/expression.ts';

const values = new Map<string, unknown>(Object.entries({ Speed: 6, Zero: 0, Shy: false, Call: '', Herd: ['Elk'] }));
const evaluate = (text: string) => new Evaluator().evaluate(text, (name) => values.get(name));

test.each([
  ['Speed', 6],
  ['Zero', 0],
  ['1 + Speed * 2 - 10 / 4', 10.5],
  ['-(1 + Speed) % 4', -3],
  ['2 ** 3 ** 2 + 2 ** -1 + 9 ** 0.5', 515.5],
  ['max(Speed, 8) + min(Speed, 8)', 14],
  ['!isEmptyStringArray(Herd) && isEmpty(Call) && isEmptyNumberArray([])', true],
  ['Shy || Speed >= 7', false],
  ['Shy && Unknown', false],
  ["Call == '' && Speed != 5", true],
  ['Shy ? 1 : 2', 2],
  ['[Speed, Speed * 2]', [6, 12]],
  ['makeRange(Speed)', [6, 6]],
  ['randomInRange(2, 5) + random()', 4],
  ['PI', Math.PI],
])('%s is %j', (text, value) => {
  expect(evaluate(text)).toEqual(value);
});

test.each([
  ['Sped', 'names no parameter "Sped"'],
  ['constructor', 'names no parameter'],
  ['Speed / Zero', 'comes to Infinity'],
  ['Speed + Call', 'needs a number, not ""'],
  ['!Speed', 'needs true or false'],
  ['Speed == Call', 'compares 6 with ""'],
  ['Speed +', 'cannot be parsed'],
  ['', 'is not one value'],
  ['1 2', 'is not one value'],
  ['Herd.length', 'is not one value'],
  ['Call.constructor.constructor("process.exit()")()', 'is not one value'],
  ['toString()', 'unknown function "toString"'],
  ['max(1)', 'must give max 2 arguments'],
  ['2 ** 0.3', 'needs a power'],
  ['[Herd]', 'list in a list'],
  ['1+'.repeat(500) + '1', 'longer than 1,000 characters'],
  ['-'.repeat(999) + '1', 'nests more than 200 deep'],
  ['('.repeat(1000), 'cannot be parsed'],
])('%s is refused: %s', (text, message) => {
  expect(() => evaluate(text)).toThrow(message);
});

test('any text gives a plain value or an ExpressionError', () => {
  const words = 'Speed Zero Shy Call Herd max isEmpty makeRange this null true __proto__ 1 .5 1e999 "a" \' \\'.split(
    ' ',
  );
  const token = fc.constantFrom(...words, ...'+-*/%!~^<>()[],.?:; '.split(''), '**', '&&', '||', '==', '??', '?.');
  const texts = fc.oneof(
    fc.array(token, { maxLength: 12 }).map((tokens) => tokens.join('')),
    fc.string({ unit: 'binary' }),
  );
  const isPlain = (value) => Number.isFinite(value) || typeof value === 'string' || typeof value === 'boolean';
  const outcomeOf = (text: string) => {
    try {
      return evaluate(text);
    } catch (error) {
      if (error instanceof ExpressionError) return 'refused';
      throw error;
    }
  };
  const holds = (text: string) => {
    expect([outcomeOf(text)].flat().every(isPlain)).toBe(true);
  };
  fc.assert(fc.property(texts, holds), { seed: 17, numRuns: 10_000 });
});

test('arithmetic comes to what its tree does', () => {
  const operators = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b };
  const { tree } = fc.letrec<{ tree: [string, number] }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.nat(99).map((n): [string, number] => [String(n), n]),
      fc
        .tuple(tie('tree'), fc.constantFrom(...Object.keys(operators)), tie('tree'))
        .map(([a, sign, b]): [string, number] => [`(${a[0]} ${sign} ${b[0]})`, operators[sign](a[1], b[1])]),
    ),
  }));
  fc.assert(
    fc.property(tree, ([text, value]) => {
      expect(evaluate(text)).toBe(value);
    }),
    { seed: 17, numRuns: 1000 },
  );
});
