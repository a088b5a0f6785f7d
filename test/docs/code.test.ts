import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { brokenLinks, codeBlocks } from '../support/markdown.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const project = mkdtempSync(join(tmpdir(), 'teeming-docs-'));
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
const blocks = pages.flatMap(({ path, text }) =>
  codeBlocks(text)
    .filter(({ language }) => ['js', 'ts', 'json'].includes(language))
    .map((block) => ({ ...block, path, file: `${path.replace(/\W/g, '-')}-line-${block.line}.${block.language}` })),
);
const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' });

beforeAll(() => {
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(root, join(project, 'node_modules/teeming'), 'junction');
  for (const name of ['@types', '@colyseus', 'zod', 'ws', 'pino', '@opentelemetry']) {
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction');
  }
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  cpSync(new URL('given.txt', import.meta.url), join(project, 'given.d.ts'));
  // A block that names its file may be imported by another.
  for (const { file, name = file, code } of blocks)
    for (const each of [file, name]) writeFileSync(join(project, each), code);
});
afterAll(() => rmSync(project, { recursive: true }));

test('the code in the docs type-checks against the built package', () => {
  const files = blocks.filter(({ language }) => language !== 'json').map(({ file }) => file);
  expect(files.length).toBeGreaterThan(10);
  const flags = ['--noEmit', '--checkJs', '--strict', '--noImplicitAny', 'false', '--skipLibCheck', '--types', 'node'];
  const modules = ['--module', 'nodenext', '--target', 'es2023', '--moduleDetection', 'force'];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(node(tsc, ...flags, ...modules, 'given.d.ts', ...files)).toMatchObject({ status: 0, stdout: '' });
});

test("the README's example prints the events that it says it will", () => {
  const { file, code } = blocks.find(({ path }) => path === 'README.md');
  const { status, stdout } = node(file);
  expect(status).toBe(0);
  for (const type of /\/\/ (.*)…/.exec(code)[1].split(', ')) expect(stdout).toContain(` ${type}\n`);
});

test('each world file in the docs runs', () => {
  const worlds = blocks.filter(({ language, code }) => language === 'json' && 'terrain' in JSON.parse(code));
  expect(worlds.length).toBeGreaterThan(0);
  for (const { file } of worlds) {
    expect(node(join(root, 'dist/main/tools/cli/bin.js'), 'run', file, '--ticks', '30')).toMatchObject({ status: 0 });
  }
});

test('each link in the docs leads to a file, and to a heading in it', () => {
  expect(
    brokenLinks(
      root,
      pages.map(({ path }) => path),
    ),
  ).toEqual([]);
});
