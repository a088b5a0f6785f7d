import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const root = new URL('../..', import.meta.url);
const page = readFileSync(new URL('docs/sources.md', root), 'utf8');
const table = page.split(/^## /m).find((section) => section.startsWith('Where each part is'))!;
// Without the head, the rule under it, and the rows that name a project.
const rows = table.match(/^\| (?!\*\*).*/gm)!.slice(2);

test('each part of a source names code and a test, and they exist', () => {
  expect(rows.length).toBeGreaterThan(30);
  for (const row of rows) {
    const [code, tests] = row
      .split('|')
      .slice(2, 4)
      .map((cell) => cell.split(',').map((path) => path.trim().replaceAll('`', '')));
    for (const path of code) expect(path).toMatch(/^src\/.*\.ts$/);
    for (const path of tests) expect(path).toMatch(/^test\/.*\.test\.ts$/);
    expect([...code, ...tests].filter((path) => !existsSync(new URL(path, root)))).toEqual([]);
  }
});
