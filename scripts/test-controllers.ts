/**
 * `npm run test:controllers -- [SUITE] [JEST FLAGS]` runs each suite of test/controllers, such as `managed`, on a
 * throw-away cluster of its own, where Cozystack's and Flux's real controllers work.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';

const ROOT = path.join(__dirname, '..');
const WITH_CONTROLLERS = path.join(ROOT, '../shared/tools/with-controllers');
const SUITES = readdirSync(path.join(ROOT, 'test/controllers')).flatMap(
  (file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? [],
);
const CONTROLLERS = [
  ...['cozystack-operator', 'cozystack-api', 'cozystack-controller'],
  ...['source-controller', 'kustomize-controller', 'helm-controller', 'source-watcher'],
];
const ON_THE_PATH = [
  ...['etcd', 'kube-apiserver', 'kube-controller-manager', 'docker-registry', 'openssl', 'ip', 'unshare', 'python3'],
  ...['kubectl', 'helm', 'flux', 'git', 'sops', 'age-keygen'],
];

function missingPrerequisites(suites: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const { COZYSTACK_BIN, COZYSTACK_CHECKOUT, COZYSTACK_NEXT_CHECKOUT, PATH = '' } = env;
  const absentFrom = (folders: string[], names: string[]) =>
    names.filter((name) => !folders.some((folder) => folder && existsSync(path.join(folder, name)))).join(', ');
  const controllers = absentFrom([COZYSTACK_BIN ?? ''], CONTROLLERS);
  const programs = absentFrom(PATH.split(path.delimiter), ON_THE_PATH);
  return [
    controllers && `Set COZYSTACK_BIN to a folder that holds these programs: ${controllers}.`,
    absentFrom([COZYSTACK_CHECKOUT ?? ''], ['packages']) && 'Set COZYSTACK_CHECKOUT to a checkout of Cozystack v1.6.2.',
    suites.includes('upgrade') && absentFrom([COZYSTACK_NEXT_CHECKOUT ?? ''], ['packages'])
      ? 'Set COZYSTACK_NEXT_CHECKOUT to a checkout of a later Cozystack, such as its main branch.'
      : '',
    programs && `Put these programs on the PATH: ${programs}.`,
    existsSync(WITH_CONTROLLERS) ? '' : `${WITH_CONTROLLERS}, which starts the cluster, is missing.`,
  ].filter(Boolean);
}

function passesOnNewCluster(name: string, jestFlags: readonly string[]): boolean {
  const jest = ['jest', '--ci', '--runInBand', '--verbose', '--config', 'test/real/jest.config.json'];
  const suite = ['--roots', path.join(ROOT, 'test/controllers'), '--testPathPatterns', `/${name}.test.ts`];
  return spawnSync(WITH_CONTROLLERS, [...jest, ...suite, ...jestFlags], { cwd: ROOT, stdio: 'inherit' }).status === 0;
}

const args = process.argv.slice(2);
const [suites, jestFlags] = SUITES.includes(args[0]) ? [[args[0]], args.slice(1)] : [SUITES, args];
const missing = missingPrerequisites(suites, process.env);
if (missing.length > 0) {
  console.error(['test:controllers cannot run. docs/architecture.md lists what it needs.', ...missing].join('\n  '));
  process.exitCode = 1;
} else {
  const failed = suites.filter((name) => !passesOnNewCluster(name, jestFlags));
  if (failed.length > 0) process.exitCode = 1;
}
