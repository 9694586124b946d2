import * as path from 'node:path';
import { useEmptyHome } from './support/chart-repository';
import { output } from './support/programs';
import { toYamlStream } from '../../src/core/yaml-writer';
import { cozy8s } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { fleetText } from '../support/fleet';
import { packageSource, pkg } from '../support/objects';

useEmptyHome();

const charts = tempFolder({
  'packages/system/web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'packages/system/web/values.yaml': 'replicas: 1\n',
  'packages/system/web/templates/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: web-server, annotations: { nonce: "generated-{{ randAlphaNum 16 }}" } }
spec: { replicas: {{ .Values.replicas }} }
`,
});
const source = {
  ...packageSource('acme.web'),
  metadata: { name: 'acme.web', annotations: { 'operator.cozystack.io/skip-cozystack-values': 'true' } },
};
const inputs = (replicas: number) => ({
  'shared/web.yaml': toYamlStream([source, pkg('acme.web', { components: { web: { values: { replicas } } } })]),
});

const repository = tempFolder({
  ...inputs(2),
  'fleets/fleet.yaml': fleetText({ inputs: ['../shared'], clusters: { prod: {} } }),
});
const fleet = path.join(repository, 'fleets/fleet.yaml');
const git = (...args: string[]) =>
  output('git', ['-c', 'user.name=CI', '-c', 'user.email=ci@example.com', ...args], { cwd: repository });

beforeAll(async () => {
  await git('init', '--quiet');
  await git('add', '.');
  await git('commit', '--quiet', '--message', 'Start');
  writeFiles(repository, inputs(5));
});

test('--base reads a fleet with the files that it names as that commit has them, and leaves the checkout alone', async () => {
  const { exitCode, stdout } = await cozy8s('diff', '--base', 'HEAD', fleet, '--format', 'json');
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).reviews[0].changes).toContainEqual(
    expect.objectContaining({ kind: 'HelmRelease', fields: [expect.objectContaining({ before: 2, after: 5 })] }),
  );
  expect(await git('status', '--porcelain')).toBe(' M shared/web.yaml\n');
});

test('an unknown ref is an error', async () => {
  expect(await cozy8s('diff', '--base', 'nope', fleet)).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('[unreadable-revision]'),
  });
});

test.each(['text', 'markdown', 'json', 'html'])(
  '--render shows the changed workload as %s, and nothing that Helm generated',
  async (format) => {
    const { exitCode, stdout } = await cozy8s(
      'diff',
      '--base',
      'HEAD',
      fleet,
      '--render',
      '--source',
      `acme=${charts}`,
      '--format',
      format,
    );
    expect(exitCode).toBe(0);
    expect(stdout.replaceAll('\\', '')).toContain('web-server');
    expect(stdout).not.toMatch(/generated-\w{16}/);
  },
);
