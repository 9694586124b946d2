import { cdk8s } from 'projen';

/** Runs a TypeScript file without checking its types, which the `typecheck` task does for all of them at once. */
export const RUN_TS = 'ts-node --transpile-only --project tsconfig.check.json';

/** Synthesis makes many short-lived objects. With more room for them, V8 collects garbage far less often. */
const RUN_JEST = 'node --min-semi-space-size=64 --max-semi-space-size=64 node_modules/jest/bin/jest.js';

/** The project's own tasks, each also an npm script. */
export function defineTasks(project: cdk8s.ConstructLibraryCdk8s): void {
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
  const task = (name: string, description: string, ...commands: string[]) =>
    project.addTask(name, {
      description,
      steps: commands.map((exec) => ({ exec, receiveArgs: commands.length === 1 })),
    });

  task('typecheck', 'Check the types of all code', 'tsc --project tsconfig.check.json');
  task('lint', 'Run eslint and prettier', 'eslint --max-warnings 0 .', 'prettier --check --log-level warn .');
  task('format', 'Apply what eslint and prettier can mend', 'prettier --write --log-level warn .', 'eslint --fix .');
  task('generate', 'Rewrite the files that follow from the catalogs and the source', `${RUN_TS} scripts/generate.ts`);
  task('add-release', 'Make a Cozystack release a built-in one', `${RUN_TS} scripts/add-release.ts`);
  task('import-catalog', 'Rewrite a built-in catalog from a Cozystack checkout', `${RUN_TS} scripts/import-catalog.ts`);
  task('record-api', 'Record the public surface, and fail on a breaking change', `${RUN_TS} scripts/record-api.ts`);
  task('bench', 'Measure speed and memory beside their baselines', `${RUN_TS} bench/main.ts`);
  task('bench:tests', 'Time the tests beside those of another checkout or revision', `${RUN_TS} bench/test-loop.ts`);
  task('test:real', 'Run the tests that need real programs', 'jest --ci --config test/real/jest.config.json');
  task(
    'test:upstream',
    'Compare outputs and checks with the charts of the checkout in COZYSTACK_CHECKOUT',
    'jest --ci --config test/real/jest.config.json --roots test/upstream',
  );
  task(
    'test:controllers',
    "Install the output on a cluster with Cozystack's and Flux's real controllers, once for each mode",
    `${RUN_TS} scripts/test-controllers.ts`,
  );

  for (const [name, flag] of Object.entries({ test: '--ci', 'test:update': '--updateSnapshot' })) {
    // Some tests use the compiled files, as users do. The native compiler builds them in a fifth of the time of `tsc`,
    // and leaves the types to the `typecheck` task.
    project.tasks.tryFind(name)?.reset('tsgo --noCheck');
    project.tasks.tryFind(name)?.exec(`${RUN_JEST} ${flag}`, { receiveArgs: true });
  }
  // An install from a Git URL has no `lib`. One that has it must keep jsii's build, which `tsc` would replace.
  project.package.setScript('prepare', `node -e "process.exit(+!require('fs').existsSync('lib'))" || tsc`);
  for (const unused of ['clobber', 'eject', 'compat']) project.removeTask(unused);
}
