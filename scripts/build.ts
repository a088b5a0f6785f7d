/** Builds dist afresh, unless neither it nor anything that it is made from has changed since the last build. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const INPUTS = ['src', 'scripts', 'tsconfig.json', 'package.json', 'package-lock.json'];
const STAMP = 'node_modules/.cache/teeming-build';
const STEPS = [
  ['node_modules/typescript/bin/tsc'],
  ['--import', 'tsx', 'scripts/bind-imports.ts'],
  ['--import', 'tsx', 'scripts/copy-doc-comments.ts'],
  ['--import', 'tsx', 'scripts/build-bundler-entry.ts'],
  ['scripts/build-page.js'],
];

function filesIn(path: string): string[] {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

function fingerprint(paths: string[]): string {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesIn)) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

// Taken first, so that an edit during the build counts as a change.
const inputs = fingerprint(INPUTS);
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== inputs + fingerprint(['dist'])) {
  // The compiler leaves the output of a deleted source file behind.
  for (const path of [STAMP, 'dist']) rmSync(path, { recursive: true, force: true });
  for (const args of STEPS) {
    if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exit(1);
  }
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, inputs + fingerprint(['dist']));
}
