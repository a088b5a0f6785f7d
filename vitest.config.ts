import { availableParallelism } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';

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

export default defineConfig({
  plugins: [builtPackage],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // A watcher would not see a change in src, and would run the tests on the old build.
    watch: false,
    setupFiles: 'test/support/each-file.ts',
    // Loading the package and warming it up for each file would take longer than most files' tests.
    isolate: false,
    maxWorkers: availableParallelism(),
    restoreMocks: true,
    // Many tests start workers or whole processes, so the limits allow for a slow, busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The built package and creature scripts load as they would for a user, and as they do on a worker.
    server: { deps: { external: [/\/dist\//, /\/test\/.*\.js$/] } },
  },
});
