import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { decodeText } from '../../../../src/main/content/packs/decode.ts';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { compute, single, variant } from './support.ts';

const ajv = new Ajv({ strictTypes: false });
const readJson = (path: string | URL) => JSON.parse(decodeText(readFileSync(path)));

for (const kind of ['role', 'drop-list', 'attitude-group']) {
  ajv.addSchema(readJson(new URL(`../../../../schemas/${kind}.json`, import.meta.url)), kind);
}
const faults = (kind: string, value: unknown) => (ajv.validate(kind, value) ? '' : ajv.errorsText());

test.skipIf(!hasData('hytale-roles'))("the real mods' roles and drops validate", () => {
  const results = readdirSync(dataPath('hytale-roles'), { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const folder = /Server.(?:NPC.)?(Roles|Drops).*\.json$/.exec(path)?.[1];
    return folder ? [faults(folder === 'Roles' ? 'role' : 'drop-list', readJson(dataPath('hytale-roles', path)))] : [];
  });
  expect(results).toEqual(Array(22).fill(''));
});

test.each([
  ['role', variant('Base', { MaxHealth: compute('Size * 2'), $Comment: '', Own: 1 }, { Size: 2 }), /^$/],
  ['role', { Type: 'Varient' }, /Type/],
  ['role', variant('Base', { MaxHealth: 'lots' }), /MaxHealth/],
  ['role', { Type: 'Generic', Parameters: { Size: {} } }, /Value/],
  ['drop-list', { Container: { Type: 'Choice', Containers: [single('a', -1)] } }, /Weight/],
  ['attitude-group', { Groups: { Hostile: ['Wolves'] } }, /^$/],
  ['attitude-group', { Groups: { Angry: [] } }, /additional/],
])('%s, given %j, says %s', (kind, value, cause) => {
  expect(faults(kind, value)).toMatch(cause);
});
