import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many tests start workers or whole processes, so the limits allow for a slow, busy machine.
  test: { include: ['test/**/*.test.ts'], testTimeout: 180_000, hookTimeout: 180_000 },
});
