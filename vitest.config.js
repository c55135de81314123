import { defineConfig } from 'vitest/config';

/** Tests of pure logic. One among them that needs a browser is named `*.browser.test.ts`, a long one `*.slow.test.ts`. */
const PURE =
  'test/{discovery,extract,forms,frontier,input,keywords,page,recipe,refresh,text}/**/!(*.browser|*.slow).test.ts';

// The time limits only catch hangs: many tests start a browser or a database.
const limits = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      // Sharing one module graph saves loading the source again for every file.
      { test: { ...limits, name: 'quick', include: [PURE], isolate: false } },
      { test: { ...limits, name: 'full', include: ['test/**/*.test.ts'], exclude: [PURE] } },
    ],
  },
});
