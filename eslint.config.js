import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Top to bottom: a folder imports only from those below it.
const layers = [
  'cli',
  'install',
  'queue',
  'suites',
  'review',
  'landing',
  'decision',
  'evidence',
  'model',
  'system',
];

const forbidImports = (layer, patterns) => ({
  files: [`lib/${layer}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message });

export default defineConfig(
  { ignores: ['dist', 'lib/model/generated'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['lib/**/*.ts', 'scripts/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
    },
  },
  { files: ['lib/**'], ignores: ['lib/cli/**'], rules: { 'no-console': 'error' } },
  // chai's `to.be.true` is an expression.
  { files: ['test/**'], rules: { '@typescript-eslint/no-unused-expressions': 'off' } },
  layers
    .slice(1)
    .map((layer, index) =>
      forbidImports(layer, [folders(layers.slice(0, index + 1), 'Import from lower folders only.')]),
    ),
  forbidImports('decision', [
    folders(
      layers.filter((layer) => !['decision', 'model'].includes(layer)),
      'The decision is pure.',
    ),
    { regex: '^node:', message: 'The decision is pure.' },
  ]),
);
