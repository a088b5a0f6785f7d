import { expect, test } from 'vitest';
import { z } from 'zod';
import { SpawnDirector } from '../../../src/director.ts';
import {
  conditionFromJson,
  conditionJsonSchema,
  rulesFromJson,
  rulesJsonSchema,
} from '../../../src/shared/director/json-forms.ts';
import { presets } from '../../../src/shared/director/rules.ts';
import { conditionSchema } from '../../../src/shared/director/setup.ts';
import { siteSchemaOf } from '../../../src/shared/director/site.ts';

const schema = z.strictObject({
  rules: rulesJsonSchema,
  sites: z.array(siteSchemaOf(z.tuple([z.number(), z.number(), z.number()]))),
  conditions: z.array(conditionJsonSchema),
});

test('a file can name a preset, change one, and use the four conditions', () => {
  const file = schema.parse({
    rules: { preset: 'teamDeathmatch', respawnSeconds: 1, weights: { seen: -1 } },
    sites: [{ id: 'a', at: [0, 0, 0] }],
    conditions: [
      { type: 'minimumEnemyDistance', blocks: 2 },
      { type: 'notOccupied', blocks: 1 },
      { type: 'metaEquals', key: 'zone', value: 'mid' },
      { type: 'outOfSight' },
    ],
  });
  const rules = rulesFromJson(file.rules);
  expect(rules).toEqual({ ...presets.teamDeathmatch, respawnSeconds: 1, weights: { enemyDistance: 2, seen: -1 } });
  expect(rulesFromJson('objective')).toBe(presets.objective);

  const near = () => [[1, 0, 0]];
  const conditions = file.conditions.map(conditionFromJson);
  const director = new SpawnDirector({
    ...file,
    rules,
    conditions,
    enemies: near,
    occupants: near,
    canSee: () => true,
  });
  expect(director.explain({ key: 'ada', tick: 0 })[0].vetoes).toEqual(file.conditions.map(({ type }) => type));
});

test("a host's schema reports the path into a site", () => {
  const { error } = schema.safeParse({ rules: 'objective', sites: [{ id: 'a', at: [0, 0] }], conditions: [] });
  expect(error?.issues[0].path.slice(0, 3)).toEqual(['sites', 0, 'at']);
});

test.each(['input', 'output'] as const)('the schemas become JSON Schema (%s)', (io) => {
  expect(z.toJSONSchema(schema.extend({ own: conditionSchema }), { io })).toMatchObject({
    properties: {
      sites: { items: { required: ['id'], additionalProperties: false, properties: { meta: { type: 'object' } } } },
    },
  });
});
