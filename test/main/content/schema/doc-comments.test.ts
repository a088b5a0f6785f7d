import { API } from 'typescript/sync';
import { expect, test } from 'vitest';
import { publicFields } from '../../../../scripts/public-fields.ts';

test('in the built declarations, each public field has a doc comment with its unit and its default', () => {
  const api = new API();
  const fields = publicFields(api, 'dist');
  api.close();
  const lacking = (lacks) => fields.filter(lacks).map(({ path }) => path);
  expect(lacking(({ comment }) => !comment)).toEqual([]);
  // One of several alternatives has no default.
  expect(lacking(({ comment, isOptional }) => isOptional && !/default|Give this/i.test(comment))).toEqual([]);
  expect(lacking(({ path, comment }) => path.endsWith('Ms') && !comment.includes('milliseconds'))).toEqual([]);
  expect(lacking(({ path, comment }) => path.endsWith('Seconds') && !comment.includes('seconds'))).toEqual([]);
  const isLength = (path) => /(radius|range|distance|height)$/i.test(path);
  expect(lacking(({ path, comment }) => isLength(path) && !comment.includes('block'))).toEqual([]);
  const commentOf = (wanted) => fields.find(({ path }) => path === wanted)?.comment;
  expect(commentOf('WorldOptions.templates[].speedWalk')).toBe('Its speed at peace, in blocks a second. Default 2.');
  expect(commentOf('Input(skipTime).durationMs')).toBe('By how much, in milliseconds.');
});
