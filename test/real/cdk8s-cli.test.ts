import * as path from 'node:path';
import { output } from './support/programs';
import { layoutOf } from '../../src/manifests/staged-output';
import { runProgram } from '../../src/tools/process';
import { cozy8s, objectsIn } from '../support/cli';
import { ROOT, tempFolder } from '../support/files';

const CDK8S = path.join(ROOT, 'node_modules/.bin/cdk8s');
const env = { CDK8S_CHECK_UPGRADE: 'false' };

const PRELUDE = `
const { ApiObject, Chart } = require(${JSON.stringify(require.resolve('cdk8s'))});
const { Fleet, GitRepository, StagedApp } = require(${JSON.stringify(ROOT)});
function declare(scope) {
  new ApiObject(scope, 'Settings', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings', namespace: 'shop' } });
  new ApiObject(scope, 'Shop', { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
}`;
const fleetOf = (names: string[]) =>
  `const fleet = new Fleet(); for (const name of ${JSON.stringify(names)}) declare(fleet.addCluster(name)); fleet.synth();`;
const STAGED_APP = `const app = new StagedApp({ repository: { source: GitRepository.fromName('fleet'), path: 'dist' } });
  declare(new Chart(app, 'prod')); app.synth();`;
const PROGRAMS = { StagedApp: STAGED_APP, Fleet: fleetOf(['prod']) };

/** Reports every object that it is given. A document without a name makes it throw. */
const PLUGIN = `exports.Plugin = class {
  async validate(context) {
    const violatingResources = context.manifests.flatMap((manifestPath) =>
      context.parseManifest(manifestPath).map((each) => ({ resourceName: each.metadata.name, manifestPath, locations: [] })));
    context.report.addViolation({ ruleName: 'all', recommendation: '', fix: '', violatingResources });
    context.report.submit('success');
  }
};`;

function project(program: string, isValidated = false): string {
  const validations = isValidated ? [{ package: './plugin', class: 'Plugin', version: '1.0.0' }] : undefined;
  return tempFolder({
    'main.js': PRELUDE + program,
    'cdk8s.yaml': JSON.stringify({ language: 'typescript', app: 'node main.js', validations }),
    'plugin/package.json': '{"name": "plugin", "version": "1.0.0"}',
    'plugin/index.js': PLUGIN,
  });
}

describe.each(Object.entries(PROGRAMS))('cdk8s synth of a %s', (_, program) => {
  test('prints the objects alone with --stdout, in an order that applies', async () => {
    const printed = await output(CDK8S, ['synth', '--stdout'], { cwd: project(program), env });
    expect(objectsIn(printed).map(({ kind }) => kind)).toEqual(['Namespace', 'ConfigMap']);
  });

  test('gives a validation plug-in objects alone, with their construct paths', async () => {
    const cwd = project(program, true);
    expect(await output(CDK8S, ['synth'], { cwd, env })).toContain('Construct Path: prod/Settings');
    expect(await cozy8s('check', '-f', path.join(cwd, 'dist'))).toMatchObject({
      stderr: expect.stringMatching(/^No findings in 2 objects$/m),
    });
  });
});

test('an output that was written for validation plug-ins is read by Kustomize, diff and bootstrap', async () => {
  const cwd = project(STAGED_APP);
  await output('node', ['main.js'], { cwd, env: { CDK8S_RECORD_CONSTRUCT_METADATA: 'true' } });
  const dist = path.join(cwd, 'dist');
  expect(objectsIn(await output('kustomize', ['build', path.join(dist, 'extras')]))).toMatchObject([
    { kind: 'ConfigMap' },
  ]);
  expect(layoutOf(dist).isDeliveredInStages).toBe(true);
  const { stdout } = await cozy8s(
    'bootstrap',
    '-f',
    dist,
    '--dry-run',
    '--git-url',
    'https://git.example.com/fleet.git',
  );
  expect(stdout).toContain('apply Kustomization');
});

test('cdk8s synth --stdout refuses to print several clusters as one', async () => {
  const cwd = project(fleetOf(['prod', 'staging']));
  expect(await runProgram(CDK8S, ['synth', '--stdout'], { cwd, env })).toMatchObject({
    ok: false,
    stdout: Buffer.alloc(0),
    stderr: expect.stringContaining('[cluster-needed]'),
  });
});
