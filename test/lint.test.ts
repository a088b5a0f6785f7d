import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Lints one file, in a scratch project with our settings. */
function lint(path: string, code: string) {
  const project = mkdtempSync(join(tmpdir(), 'teeming-lint-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const file of ['.oxlintrc.json', 'scripts/lint-plugin.js']) cpSync(join(root, file), join(project, file));
  mkdirSync(dirname(join(project, path)), { recursive: true });
  writeFileSync(join(project, path), code);
  return spawnSync(process.execPath, [join(root, 'node_modules/oxlint/bin/oxlint'), path], {
    cwd: project,
    encoding: 'utf8',
  });
}

test.each([
  ['src/workers/ai/a.ts', 'export const a = Math.random();', 'no-restricted-properties'],
  ['src/shared/a.ts', 'export const a = Math.hypot(1, 2);', 'no-restricted-properties'],
  ['src/main/tick/a.ts', "export const a = 'a'.localeCompare('b');", 'no-restricted-properties'],
  ['src/main/tick/a.ts', 'export const a = Date.now();', 'no-restricted-globals'],
  ['src/workers/a.ts', 'export const a = 1.1 ** 3;', 'no-power'],
  ['src/shared/a.ts', "export { cpus } from 'node:os';", 'no-restricted-imports'],
])('the linter refuses, in %s, %s', (path, code, rule) => {
  const { status, stdout } = lint(path, code);
  expect(stdout).toContain(rule);
  expect(status).toBe(1);
});

test('the linter allows exact arithmetic', () => {
  expect(lint('src/workers/a.ts', 'export const a = Math.sqrt(2) * Math.fround(3);').status).toBe(0);
});
