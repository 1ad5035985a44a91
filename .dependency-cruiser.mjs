/** From the top down. A folder imports only itself and the lines below its own. */
const LAYERS = [
  ['extension.ts'],
  ['vscode', 'cli'],
  ['app'],
  ['conversation', 'jobs'],
  ['prompt', 'learning'],
  ['identity', 'memory', 'persona', 'project'],
  ['models'],
  ['storage', 'telemetry'],
  ['protocol'],
  ['base'],
];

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
    forbid('every-file-is-in-a-layer', { pathNot: within('webview', ...LAYERS.flat()) }, {}),
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved-imports', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
    forbid('source-imports-no-tooling', {}, { path: '^(test|scripts|training)/' }),
    forbid(
      'only-the-editor-host-imports-vscode',
      { pathNot: within('extension.ts', 'vscode') },
      { path: '^vscode$|node_modules/@types/vscode/' },
    ),
    forbid(
      'only-models-opens-a-connection',
      { pathNot: within('models') },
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
