import { cdk8s, JsonFile } from 'projen';

const SWC_OPTIONS = {
  jsc: { parser: { syntax: 'typescript' }, target: 'es2022' },
  module: { type: 'commonjs' },
};

/** What all suites share. swc only strips the types, which the `typecheck` task checks. */
const SHARED = {
  transform: { '\\.ts$': ['@swc/jest', SWC_OPTIONS] },
  testEnvironment: '<rootDir>/test/support/environment.js',
  // Jest's default leaves one core idle, which on two cores is half of them.
  maxWorkers: '100%',
};

/** Jest's configuration: in package.json for `npm test`, and in test/real for the suites that need real programs. */
export function configureJest(project: cdk8s.ConstructLibraryCdk8s): void {
  Object.assign(project.jest?.config, SHARED, { runtime: '<rootDir>/test/support/runtime.js' });
  new JsonFile(project, 'test/real/jest.config.json', {
    marker: false,
    obj: {
      rootDir: '../..',
      roots: ['<rootDir>/test/real'],
      testMatch: ['**/*.test.ts'],
      testTimeout: 600_000,
      ...SHARED,
      maxWorkers: 2,
    },
  });
  project.prettier?.addIgnorePattern('/test/real/jest.config.json');
}
