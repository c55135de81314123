const PURE = '^src/(page|forms|extract|text|recipe|discovery|keywords|frontier|refresh)/';
const PURE_PACKAGES =
  'flatqueue|parse5[^/]*|domhandler|css-select|@exodus/bytes|html-encoding-sniffer|htmlparser2|natural|tldts|zod';

/** Each library with side effects is used from one place, so that it can be replaced there. */
const confined = (name, packages, home) => ({
  name,
  severity: 'error',
  from: { pathNot: home },
  to: { path: `node_modules/(${packages})/` },
});

module.exports = {
  forbidden: [
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'pure-folders-stay-pure',
      severity: 'error',
      // The lexicon reads its own files, once.
      from: { path: PURE, pathNot: '^src/text/lexicon\\.ts$' },
      to: {
        pathNot: [
          PURE,
          '^src/(errors|collections)\\.ts$',
          '^(node:)?(crypto|buffer)$',
          `node_modules/(${PURE_PACKAGES})/`,
        ],
      },
    },
    {
      name: 'parts-meet-in-the-engine',
      severity: 'error',
      from: { path: '^src/(web|store|input|output)/' },
      to: { path: '^src/(engine|cli|schedule)/' },
    },
    {
      name: 'web-knows-no-store',
      severity: 'error',
      from: { path: '^src/web/' },
      to: { path: '^src/(store|output)/' },
    },
    confined('crawlee-behind-one-adapter', '@crawlee/[^/]+', '^src/web/crawlee\\.ts$'),
    confined('browser-in-web', 'playwright|playwright-core', '^src/web/'),
    confined('sql-in-store', 'libsql|kysely', '^src/(store/|output/export/sqlite\\.ts$)'),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
