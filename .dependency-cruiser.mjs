/** From the top down. A folder imports only itself and the lines below its own. */
const LAYERS = [
  ['extension.ts'],
  ['vscode', 'cli', 'hook'],
  ['app'],
  ['chat', 'agents'],
  ['transfer'],
  ['habits'],
  ['learning', 'histories'],
  ['persona'],
  ['knowledge'],
  ['style', 'goals', 'connections'],
  ['facts', 'character', 'project'],
  ['memory'],
  ['archive'],
  ['models', 'telemetry'],
  ['storage'],
  ['protocol'],
  ['base'],
];

/** The classes that can write a kind of memory. */
const KINDS = ['facts/fact-store.ts', 'style/observation-store.ts', 'goals/agenda.ts'];

const within = (...names) => `^src/(${names.join('|').replaceAll('.', '\\.')})(/|$)`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((name) =>
    forbid(
      `${name}-imports-only-downwards`,
      { path: within(name) },
      { path: '^src/', pathNot: within(name, ...LAYERS.slice(index + 1).flat()) },
    ),
  ),
);

export default {
  forbidden: [
    ...layerRules,
    forbid(
      'only-the-gate-opens-a-kind-of-memory',
      { path: '^src/', pathNot: within('knowledge/knowledge.ts') },
      { path: within(...KINDS), dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-a-kind-of-memory-has-items',
      { path: '^src/', pathNot: within('memory/memories.ts') },
      { path: within('storage/scoped-items.ts'), dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'a-destination-is-served-from-a-view',
      { path: within('chat', 'agents') },
      {
        path: within('knowledge'),
        pathNot: within('knowledge/view.ts', 'knowledge/terms.ts', 'knowledge/services.ts'),
      },
    ),
    forbid('every-file-is-in-a-layer', { path: '^src/', pathNot: within('webview', ...LAYERS.flat()) }, {}),
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved-imports', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
    forbid('source-imports-no-tooling', { path: '^src/' }, { path: '^(test|scripts|training)/' }),
    forbid(
      'only-the-editor-host-imports-vscode',
      { path: '^src/', pathNot: within('extension.ts', 'vscode') },
      { path: '^vscode$|node_modules/@types/vscode/' },
    ),
    forbid(
      'only-models-opens-a-connection',
      { path: '^src/', pathNot: within('models') },
      { path: '^(node:)?(https?|http2|net|tls|dgram|dns)(/|$)|node_modules/(ollama|undici)/' },
    ),
    forbid(
      'webview-imports-only-protocol-and-base',
      { path: within('webview') },
      { path: '^src/', pathNot: within('webview', 'protocol', 'base') },
    ),
    forbid('webview-has-no-node', { path: within('webview') }, { dependencyTypes: ['core'] }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
