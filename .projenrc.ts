import { cdk8s, javascript, JsonFile, YamlFile } from 'projen';
import { configureJest } from './projenrc/jest';
import { defineTasks, RUN_TS } from './projenrc/tasks';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-cozystack',
  description: 'Run Cozystack from Git: typed cdk8s constructs and a command line that synthesize the platform offline',
  keywords: ['cozystack', 'flux', 'gitops', 'kubernetes'],
  author: 'The cdk8s-cozystack authors',
  authorAddress: 'https://github.com/cdk8s-cozystack',
  authorOrganization: true,
  repositoryUrl: 'https://github.com/cdk8s-cozystack/cdk8s-cozystack.git',
  copyrightPeriod: '2026',
  defaultReleaseBranch: 'main',
  projenrcTs: true,
  projenVersion: '0.104.9',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.12.0',
  github: false,
  release: false,
  sampleCode: false,
  docgen: false,
  // `cdk8s synth` empties its own folder, so the two outputs sit side by side.
  artifactsDirectory: 'dist/packages',
  bin: { cozy8s: 'lib/cli/main.js' },
  publishToPypi: { distName: 'cdk8s-cozystack', module: 'cdk8s_cozystack' },

  jsiiVersion: '~5.9.0',
  typescriptVersion: '~5.9.0',
  cdk8sVersion: '2.70.106',
  constructsVersion: '10.8.1',
  peerDeps: ['cdk8s-plus-28@^2.5.6'],
  bundledDeps: [
    '@bufbuild/protobuf@^2.6.2',
    '@bufbuild/cel@^0.6.2',
    'proper-lockfile@^4.1.2',
    'socks-proxy-agent@^8',
    'http-proxy-agent@^7',
    'https-proxy-agent@^7',
    'commander@^14',
    'fastest-levenshtein@^1.0.16',
    'js-yaml@^4.3.3',
    'yaml@^2.9.1',
    'semver@^7',
    'picocolors@^1',
    '@dagrejs/dagre@^1',
    'p-limit@^3',
    'tar@^7',
    'diff@^8',
  ],
  devDeps: [
    '@typescript/native-preview@7.0.0-dev.20260707.2',
    '@types/proper-lockfile@^4',
    '@swc/jest@^0.2',
    '@swc/core@^1',
    '@types/js-yaml@^4',
    '@types/node@^20',
    '@types/jest@^30',
    'cdk8s-cli@2.207.60',
    '@types/semver@^7',
    '@eslint/js@^9',
    'ajv@^8',
    'eslint@^9',
    'eslint-plugin-jest@^29',
    'typescript-eslint@^8',
    'playwright-core@^1',
    'fast-check@^4',
    'jsii-diff@^1.143.0',
    'jsii-pacmak@^1.143.0',
    'jsii-rosetta@5.9.72',
    'ts-node@^10.9',
  ],

  prettier: true,
  prettierOptions: { settings: { printWidth: 120, singleQuote: true } },
  eslint: false,
  jestOptions: {
    jestVersion: '^30',
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: {
      collectCoverage: false,
      testPathIgnorePatterns: [
        '/node_modules/',
        '<rootDir>/test/real/',
        '<rootDir>/test/upstream/',
        '<rootDir>/test/controllers/',
      ],
      modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.tools/'],
      testTimeout: 120_000,
    },
  },
  // Maps inside the files would be read, and passed over, at every start.
  tsconfig: { compilerOptions: { inlineSourceMap: false, sourceMap: true } },
  tsconfigDev: { compilerOptions: { isolatedModules: true } },
  gitignore: ['/dist/', '/.tools/'],
});

const entryPoint = (folder: string) => ({ types: `./${folder}/index.d.ts`, default: `./${folder}/index.js` });
project.package.addField('exports', {
  '.': entryPoint('lib'),
  './testing': entryPoint('lib/testing'),
  './package.json': './package.json',
  './.jsii': './.jsii',
});
// For projects whose `moduleResolution` predates `exports`, as those of `cdk8s init` do.
project.package.addField('typesVersions', { '*': { testing: ['lib/testing/index.d.ts'] } });
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
for (const pattern of [
  '/.ci/',
  '/.tools/',
  '/bench/',
  '/docs/',
  '/examples/',
  '/scripts/',
  '/cdk8s.yaml',
  '/*.mjs',
  '/tsconfig.check.json',
]) {
  project.addPackageIgnore(pattern);
}
for (const pattern of [
  '/lib/',
  '/dist/',
  '/.tools/',
  '/.jsii',
  '/.projen/',
  '/package*.json',
  '/src/catalog/data/',
  '/test/fixtures/',
  '/examples/components/charts/*/templates/',
  'tsconfig*.json',
]) {
  project.prettier?.addIgnorePattern(pattern);
}
for (const pattern of [
  '/src/catalog/data/*.json',
  '/src/constructs/apps/*',
  '/src/constructs/imports/*',
  '/docs/api/*',
]) {
  project.gitattributes.addAttributes(pattern, 'linguist-generated');
}
new JsonFile(project, 'tsconfig.check.json', {
  obj: {
    extends: './tsconfig.json',
    compilerOptions: { noEmit: true, rootDir: '.' },
    include: [
      '.projenrc.ts',
      ...['src', 'test', 'bench', 'examples', 'scripts', 'projenrc'].map((folder) => `${folder}/**/*.ts`),
    ],
    exclude: ['test/fixtures'],
  },
});
new YamlFile(project, 'cdk8s.yaml', {
  obj: { language: 'typescript', app: `npx ${RUN_TS} examples/platform/main.ts`, output: 'dist/manifests' },
});
configureJest(project);
defineTasks(project);
project.synth();
