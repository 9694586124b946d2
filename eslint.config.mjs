import js from '@eslint/js';
import jest from 'eslint-plugin-jest';
import ts from 'typescript-eslint';

/** The folders of `src`. Each imports only from those before it. */
const LAYERS = [
  'core',
  'object-kinds',
  'catalog',
  'tools',
  'cozystack',
  'codegen',
  'model',
  'review',
  'render',
  'probe',
  'constructs',
  'manifests',
  'fleet',
  'workflows',
  'library',
  'testing',
  'cli',
];

function layerRules(layer, index) {
  const later = LAYERS.slice(index + 1);
  const patterns = [];
  if (later.length > 0) {
    patterns.push({
      regex: `^(\\.\\./)+(${later.join('|')})(/|$)`,
      message: `${layer} imports only from the layers before it.`,
    });
  }
  if (index < LAYERS.indexOf('constructs')) {
    patterns.push({ regex: '^(cdk8s|constructs)', message: 'Decisions are pure functions: they do not know cdk8s.' });
  }
  if (layer !== 'cli') patterns.push({ regex: '^commander$', message: 'Only src/cli knows the command line.' });
  if (layer !== 'tools') patterns.push({ regex: 'child_process$', message: 'Only src/tools starts processes.' });
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default ts.config(
  { ignores: ['lib', 'dist', '.tools', 'coverage', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  // jsii has no `unknown` for other languages: free-form values must be `any`.
  {
    files: ['src/constructs/**', 'src/fleet/**', 'src/library/**', 'src/testing/**', 'test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  // Plain CommonJS: measured programs, so that no compiler is in the measurement, and what Jest itself loads.
  {
    files: ['bench/**/*.js', 'test/support/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: { process: 'readonly', __dirname: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  // A command loads its implementation when it runs, so that none pays for another's start-up.
  {
    files: ['src/cli/**', 'src/library/**', 'src/workflows/**'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  LAYERS.map(layerRules),
  { files: ['test/**/*.test.ts'], ...jest.configs['flat/recommended'] },
  {
    files: ['test/**/*.test.ts'],
    rules: { 'jest/expect-expect': ['error', { assertFunctionNames: ['expect*', 'fc.assert'] }] },
  },
);
