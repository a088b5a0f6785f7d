import { expect, test } from 'vitest';
import { checkArgument, checkInput } from '../../../../src/main/content/schema/check-input.ts';
import { position } from '../../../../src/main/content/schema/fields.ts';

const at = [0, 64, 0];

test('a good input is copied', () => {
  const input = { type: 'move', player: 'ada', at: [1, 2, 3] };
  const checked = checkInput(input);
  input.at[0] = 9;
  expect(checked).toEqual({ type: 'move', player: 'ada', at: [1, 2, 3] });
});

test.each([
  [undefined, 'input: is required'],
  ['join', 'input: must be an object, not "join"'],
  [{}, 'input.type: is required'],
  [{ type: 'Join', player: 'a', at }, 'input.type: unknown type "Join". Did you mean "join"?'],
  [{ type: 'leave', player: 'a', playr: 1 }, 'input.playr: unknown key "playr". Did you mean "player"?'],
  [{ type: 'move', player: 'a' }, 'input.at: is required. Add it, as a list of 3 numbers.'],
  [{ type: 'move', player: 'a', at: [0, 0] }, 'input.at: must be a list of 3 numbers, not a list of 2'],
  [{ type: 'move', player: 'a', at: [0, NaN, 0] }, 'input.at[1]: must be a number, not NaN'],
  [{ type: 'hit', creature: 1, damage: -1 }, 'input.damage: must be at least 0, not -1'],
  [{ type: 'hit', damage: 1 }, 'input.creature: give exactly one of creature, player'],
  [{ type: 'kill', creature: { sorce: 'a' } }, 'input.creature.sorce: unknown key "sorce". Did you mean "source"?'],
  [{ type: 'kill', creature: 'den' }, 'input.creature: must be a whole number or an object, not "den"'],
  [{ type: 'control', creature: 1, durationMs: 1, stun: false }, 'input.stun: must be true, not false'],
  [{ type: 'control', creature: 1, durationMs: 1, stun: 'true' }, 'Write true, without quotes.'],
  [{ type: 'publish', key: 'a', value: new Map() }, 'input.value: must be plain JSON data'],
  [{ type: 'publish', key: 'a', value: { rain: NaN } }, 'must be plain JSON data'],
])('%j throws %s', (input, message) => {
  expect(() => checkInput(input)).toThrow(TypeError);
  expect(() => checkInput(input)).toThrow(message);
});

test('an argument is named in its error', () => {
  expect(checkArgument(position, at, 'from')).toEqual(at);
  expect(() => checkArgument(position, [0, '1', 0], 'from')).toThrow('from[1]: must be a number, not "1"');
});
