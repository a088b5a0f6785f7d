import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Many tests start workers or whole processes, so the limits allow for a slow, busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The built package and creature scripts load as they would for a user, and as they do on a worker.
    server: { deps: { external: [/\/dist\//, /\/test\/.*\.js$/] } },
  },
});
