import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The time limits only catch hangs: many tests start a browser or a database.
  test: { include: ['test/**/*.test.ts'], testTimeout: 180_000, hookTimeout: 180_000, maxWorkers: 2 },
});
