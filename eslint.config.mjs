import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const CONNECTIONS = ['fetch', 'WebSocket', 'XMLHttpRequest', 'EventSource'];

export default defineConfig(
  globalIgnores(['dist/', '.cache/', '**/.venv/']),
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,tsx,mts}'],
    extends: [typescript.configs.recommended],
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx,mts}'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  {
    // The import rules cannot see globals.
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/models/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        {
          globals: CONNECTIONS.map((name) => ({ name, message: 'Only models/ opens a connection.' })),
          checkGlobalObject: true,
        },
      ],
    },
  },
  {
    // Types keep a `Conversation` from the knowledge. This keeps a function there from asking for it.
    files: ['src/{chat,agents}/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(Identifier[name=/^(knowledge|Services)$/], Literal[value=/^(knowledge|everywhere|elsewhere)$/])',
          message: 'What leaves for a model, a tool or a file is read through `outlet.viewFor`.',
        },
      ],
    },
  },
);
