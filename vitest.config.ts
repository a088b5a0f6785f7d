import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { defineConfig, defineProject, type Plugin } from 'vitest/config';

/** Tests import from src, for its types, and get the built file: Node and its workers load that with no compiler. */
const builtPackage: Plugin = {
  name: 'built-package',
  enforce: 'pre',
  resolveId(specifier, importer) {
    if (!importer || !/^\.\.?\/.*\.ts$/.test(specifier)) return null;
    const inSource = relative(join(import.meta.dirname, 'src'), resolve(dirname(importer), specifier));
    return inSource.startsWith('..') ? null : join(import.meta.dirname, 'dist', inSource.replace(/\.ts$/, '.js'));
  },
};

/** Test files that need a process of their own. */
const ISOLATED = [
  // Colyseus has one matchmaker for a process, and cannot start it twice.
  'test/main/tools/colyseus/*.test.ts',
  // It replaces `fs.rename` before the package is imported.
  'test/main/files/replacing.test.ts',
];

/** Test files whose time goes on starting processes, servers and browsers. Only the long run has them. */
const SLOW = [
  ...ISOLATED,
  'test/{examples,package}/*.test.ts',
  'test/main/tools/cli/*.test.ts',
  'test/main/tools/inspector/{browser,command,operator}.test.ts',
  'test/main/database/{connection,libsql}.test.ts',
  'test/main/logging/store.test.ts',
  'test/main/persistence/files-in-use.test.ts',
  'test/main/persistence/store/{backup,content,crashes,holding,opening,zones}.test.ts',
  'test/main/threads/{many-worlds,preloads,shared-pool,stopped-scripts}.test.ts',
  'test/shared/director/browser.test.ts',
  'test/simulation/crashes.test.ts',
];

/** The test files that run at a larger size in the long run. */
function longRuns(): string[] {
  return readdirSync(join(import.meta.dirname, 'test'), { recursive: true, encoding: 'utf8' })
    .map((path) => `test/${path.replaceAll(sep, '/')}`)
    .filter(
      (path) => path.endsWith('.test.ts') && /\bisLong\b/.test(readFileSync(join(import.meta.dirname, path), 'utf8')),
    );
}

function project(name: string, settings: { include: string[]; exclude?: string[]; isolate: boolean }) {
  return defineProject({
    plugins: [builtPackage],
    test: {
      name,
      ...settings,
      setupFiles: 'test/support/each-file.ts',
      restoreMocks: true,
      // Many tests start workers or whole processes, so the limits allow for a slow, busy machine.
      testTimeout: 180_000,
      hookTimeout: 180_000,
      // The built package and creature scripts load as they would for a user, and as they do on a worker.
      server: { deps: { external: [/\/dist\//, /\/test\/.*\.js$/] } },
    },
  });
}

export default defineConfig(({ mode }) => ({
  test: {
    env: { TEEMING_LONG: String(mode === 'long') },
    globalSetup: 'test/support/build.ts',
    // A watcher would not see a change in src, and would run the tests on the old build.
    watch: false,
    // Many tests break things on purpose, and their worlds log it.
    onConsoleLog: (text) => !text.startsWith('Teeming ('),
    maxWorkers: availableParallelism(),
    projects:
      mode === 'long'
        ? [
            project('long', { include: [...longRuns(), ...SLOW], exclude: ISOLATED, isolate: false }),
            project('isolated', { include: ISOLATED, isolate: true }),
          ]
        : // Loading the package and warming it up for each file would take longer than most files' tests.
          [project('main', { include: ['test/**/*.test.ts'], exclude: SLOW, isolate: false })],
  },
}));
