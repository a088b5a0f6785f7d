import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { jsonSchemas } from '../../../../scripts/json-schemas.ts';
import { decodeText } from '../../../../src/main/content/packs/decode.ts';
import { dataPath, hasData, RULE_PAGE } from '../../../support/shared-data.ts';
import { habitat, NPCs, sourceExamples } from '../load/support.ts';

const folder = new URL('../../../../schemas/', import.meta.url);
const shipped: Record<string, object> = Object.fromEntries(
  readdirSync(folder).map((file) => [file, JSON.parse(readFileSync(new URL(file, folder), 'utf8'))]),
);
const ajv = new Ajv({ schemas: shipped, strictTypes: false });
const KINDS = { Beacons: 'beacon-rule', World: 'world-rule', Markers: 'marker-rule', Suppression: 'suppression-rule' };

function faults(schema: string, value: unknown): string {
  return ajv.validate(`${schema}.json`, value) ? '' : ajv.errorsText();
}

test('the shipped schemas are up to date (if not: npm run schemas)', () => {
  expect(shipped).toEqual(JSON.parse(JSON.stringify(jsonSchemas())));
});

test.each(Object.values(KINDS))('every field of a %s has a description', (kind) => {
  const { properties } = shipped[`${kind}.json`] as { properties: Record<string, { description?: string }> };
  expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
});

test.skipIf(!hasData('hytale'))('the real mods validate', () => {
  const root = dataPath('hytale');
  const results = readdirSync(root, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const kind = /Spawn.(\w+).*\.json$/.exec(path)?.[1] as keyof typeof KINDS | undefined;
    return kind ? [faults(KINDS[kind], JSON.parse(decodeText(readFileSync(`${root}/${path}`))))] : [];
  });
  expect(results).toEqual(Array(53).fill(''));
});

test.skipIf(!hasData(RULE_PAGE))("the format's examples validate", () => {
  const results = sourceExamples().map((text, i) => faults(Object.values(KINDS)[i], JSON.parse(text)));
  expect(results).toEqual(Array(4).fill(''));
});

test.each([
  ['beacon-rule', { $schema: 'x', $Comment: 'y', Parent: 'Base', InitialSpawnDelayRange: ['PT1S', 'P1D'] }],
  ['marker-rule', { NPCs: [{ Weight: 1 }], DeactivationTime: 5 }],
  ['suppression-rule', {}],
  ['world-file', { $schema: 'x', templates: { $Comment: 'y', Newt: {} }, rules: { world: { Fen: habitat } } }],
  ['world-file', { ticks: 1, flocks: { Few: [1, 2] }, inputs: [{ tick: 1, type: 'leave', player: 'a' }] }],
])('%s takes %j', (schema, value) => {
  expect(faults(schema, value)).toBe('');
});

test.each([
  ['world-rule', { NPCs }, /Environments/],
  ['world-rule', { ...habitat, DayTimeRange: [1] }, /DayTimeRange/],
  ['world-rule', { ...habitat, Daytime: 1 }, /additional/],
  ['world-rule', { ...habitat, NPCs: [{ Weight: 1 }] }, /Id/],
  ['marker-rule', { NPCs: [{ Name: 'Newt', Weight: -1 }] }, /Weight/],
  ['beacon-rule', { ...habitat, BeaconVacantDespawnGameTime: '5m' }, /pattern/],
  ['suppression-rule', { SuppressedGroups: 'Shy' }, /SuppressedGroups/],
  ['world-file', { credit: 'nobody' }, /credit/],
  ['world-file', { rules: { markers: { Nest: {} } } }, /NPCs/],
  ['world-file', { inputs: [{ type: 'leave', player: 'a' }] }, /tick/],
])('%s refuses %j', (schema, value, cause) => {
  expect(faults(schema, value)).toMatch(cause);
});
