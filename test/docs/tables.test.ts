import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { runInThisContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { RELOADABLE } from '../../src/main/content/load/reloadable.ts';
import { directorSchema } from '../../src/main/content/schema/director.ts';
import { effectSchema } from '../../src/main/content/schema/effects.ts';
import { inputSchema } from '../../src/main/content/schema/inputs.ts';
import { meshSchema } from '../../src/main/content/schema/mesh.ts';
import { optionsSchema, storeSchema } from '../../src/main/content/schema/options.ts';
import { isUnused } from '../../src/main/content/schema/rule-fields.ts';
import { DOCS_RULE_SCHEMAS } from '../../src/main/content/schema/rules.ts';
import { spellSchema, templateSchema } from '../../src/main/content/schema/templates.ts';
import { columnSchema } from '../../src/main/content/schema/terrain.ts';
import { byCodeUnit } from '../../src/shared/base/order.ts';
import { GATES } from '../../src/shared/spawning/gates.ts';
import { FEED_EVENTS, RecordTag } from '../../src/shared/wire/format.ts';
import { tablesUnder } from '../support/markdown.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = (path) => readFileSync(join(root, path), 'utf8');
const tableOf = (page, heading) => tablesUnder(read(`docs/${page}.md`), heading)[0];
/** The names in code in a cell, each with its `?` if it has one. */
const namesIn = (cell) => Array.from(cell.matchAll(/`(\w+\??)[^`]*`/g), (match) => match[1]);
const namesOf = (row) => namesIn(Object.values(row)[0]);
const sorted = (names) => names.toSorted(byCodeUnit);
const without = (shape, ...keys) => Object.fromEntries(Object.entries(shape).filter(([key]) => !keys.includes(key)));

/** The value that the manual means by `2,000`, by code or by "none". Any other words state no value. */
function stated(text) {
  if (/^[\d,.]+$/.test(text)) return { value: Number(text.replaceAll(',', '')) };
  if (/^`[^`]+`$/.test(text)) return { value: runInThisContext(`(${text.slice(1, -1)})`) };
  return text === 'none' ? { value: undefined } : null;
}

const isNone = (value) => value === undefined || (typeof value === 'object' && Object.keys(value).length === 0);

/** The fields whose Default in these rows is not the schema's. */
function wrongDefaults(rows, shape) {
  return rows
    .filter((row) => row.Default)
    .flatMap((row) => {
      const names = namesOf(row);
      const texts = names.length > 1 ? row.Default.split(/, (?![^[]*\])/) : [row.Default];
      return names.filter((name, i) => {
        const { success, data } = shape[name].safeParse(undefined);
        if (success === (row.Default === 'required')) return true;
        const said = stated(texts[i] ?? texts[0]);
        // A field that is only optional gets its default later, where the schema cannot show it.
        return said && data !== undefined && !isDeepStrictEqual(said.value, isNone(data) ? undefined : data);
      });
    });
}

const { limits, worldSpawns } = optionsSchema.shape;

test.each([
  ['embedding', 'Options', optionsSchema.shape],
  ['creatures', 'Template fields', templateSchema.shape],
  ['combat', 'Effects', effectSchema.shape],
  ['combat', 'Spells', spellSchema.shape],
  ['store', 'Settings', storeSchema.shape],
  ['limits', 'Those you can set', limits.unwrap().shape],
  ['spawning', 'World rules', worldSpawns.unwrap().shape],
  ['director', 'In a world', directorSchema.shape],
  ['terrain', 'Columns and spans', without(columnSchema.shape, 'solid', 'spans')],
  ['meshes', 'Meshes', without(meshSchema.options[1].shape, 'file', 'positions', 'indices')],
])('%s.md, "%s", has the fields and defaults of its schema', (page, heading, shape) => {
  const rows = tableOf(page, heading);
  expect(sorted(rows.flatMap(namesOf))).toEqual(sorted(Object.keys(shape)));
  expect(wrongDefaults(rows, shape)).toEqual([]);
});

test.each([
  ['beacons', ['Beacon and world rules', 'Beacon rules']],
  ['world', ['Beacon and world rules', 'World rules']],
  ['markers', ['Marker rules']],
  ['suppression', ['Suppression rules']],
])('rule-files.md has the fields and defaults of %s', (kind, headings) => {
  const fields = Object.entries(without(DOCS_RULE_SCHEMAS[kind].shape, 'Parent', 'Model'));
  const rows = headings.flatMap((heading) => tableOf('rule-files', heading));
  const shape = Object.fromEntries(fields.filter(([, field]) => !isUnused(field)));
  expect(sorted(rows.flatMap(namesOf))).toEqual(sorted(Object.keys(shape)));
  expect(wrongDefaults(rows, shape)).toEqual([]);
});

test('the table of limits gives the most that each may be', () => {
  for (const row of tableOf('limits', 'Those you can set')) {
    expect(stated(row['At most']).value).toBe(limits.unwrap().shape[namesOf(row)[0]].unwrap().maxValue);
  }
});

test('the table of inputs has each input, with its required and optional fields', () => {
  const listed = tableOf('embedding', 'Inputs').flatMap((row) => {
    const fields = row.Fields.split(', ').flatMap((part) => {
      if (part === 'and any fields of a column') return Object.keys(columnSchema.shape).map((name) => `${name}?`);
      return namesIn(part).map((name) => (part.includes(' or ') ? `${name}?` : name));
    });
    return namesOf(row).map((type) => [type, fields.toSorted(byCodeUnit)]);
  });
  const inSchema = inputSchema.options.map(({ shape }) => [
    shape.type.value,
    Object.entries(without(shape, 'type'))
      .map(([name, field]) => (field.safeParse(undefined).success ? `${name}?` : name))
      .sort(byCodeUnit),
  ]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(inSchema));
});

// Events have types and no schema, so the compiler compares them. Its error quotes the name that one side lacks.
test('the tables of events and refusals agree with the types', () => {
  const union = (names) => names.map((name) => `'${name}'`).join(' | ');
  const rows = tableOf('embedding', 'Events');
  const pairs: [string[], string][] = [
    [rows.flatMap(namesOf), `WorldEvent['type']`],
    [[...tableOf('embedding', 'Refusals').flatMap(namesOf), ...GATES], `EventOf<'refused'>['reason']`],
  ];
  for (const row of rows) {
    for (const type of namesOf(row)) {
      pairs.push([namesIn(row.Fields.replaceAll(/\(.*?\)/g, '')), `Fields<EventOf<'${type}'>>`]);
      for (const [, field, words] of row.Fields.matchAll(/`(\w+)` \((.*?)\)/g))
        pairs.push([namesIn(words), `EventOf<'${type}'>['${field}']`]);
    }
  }
  const lines = [
    `import type { EventOf, WorldEvent } from ${JSON.stringify(join(root, 'dist/main/state/events.js'))};`,
    "type Own<E> = Exclude<keyof E & string, 'tick' | 'seq' | 'input' | 'type'>;",
    'type Fields<E> = { [K in Own<E>]: {} extends Pick<E, K> ? `${K}?` : K }[Own<E>];',
    'type Within<Part extends Whole, Whole> = Part;',
    ...pairs.map(
      ([names, type], i) => `type T${i} = [Within<${union(names)}, ${type}>, Within<${type}, ${union(names)}>];`,
    ),
  ];
  const folder = mkdtempSync(join(tmpdir(), 'teeming-tables-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'events.mts'), lines.join('\n'));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'events.mts'];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const result = spawnSync(process.execPath, [tsc, ...flags], { cwd: folder, encoding: 'utf8' });
  expect(result).toMatchObject({ status: 0, stdout: '' });
});

test("the feed's table of events gives each tag, and the fields in their order", () => {
  const listed = tableOf('feed', 'Events').map((row) => {
    const [, type, fields] = Object.values(row);
    return [Number(row.Tag), ...namesIn(type), ...namesIn(fields)];
  });
  const sent = Object.entries(FEED_EVENTS).map(([type, fields], i) => [
    RecordTag.firstEvent + i,
    type,
    ...Object.keys(fields),
  ]);
  expect(listed).toEqual(sent);
});

test('spawning.md names every gate, and every option that a reload takes', () => {
  expect(tableOf('spawning', 'Why did nothing spawn?').flatMap(namesOf).sort(byCodeUnit)).toEqual(
    GATES.toSorted(byCodeUnit),
  );
  const [, reloadable] = /`changes` may\sreplace (.*?), each as a whole/s.exec(read('docs/spawning.md'));
  expect(namesIn(reloadable).sort(byCodeUnit)).toEqual(RELOADABLE.toSorted(byCodeUnit));
});

test('architecture.md lists the layers that the linter checks, in their order', () => {
  const [, layers] = /const LAYERS.*? = (\{.*?\});/s.exec(read('scripts/check-layers.ts'));
  const checked = Object.entries(runInThisContext(`(${layers})`)).flatMap(([side, names]) => [`src/${side}`, ...names]);
  const [drawing] = /^src\/shared\/.*?```/ms.exec(read('docs/architecture.md'));
  expect(Array.from(drawing.matchAll(/^ *(\S+)\/ /gm), (match) => match[1])).toEqual(checked);
});

test("the README's table links to every page", () => {
  const linked = tablesUnder(read('README.md'), 'The manual')[0].flatMap((row) => row.Page.match(/[\w-]+\.md/g));
  expect(linked.sort(byCodeUnit)).toEqual(
    readdirSync(join(root, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .sort(byCodeUnit),
  );
});
