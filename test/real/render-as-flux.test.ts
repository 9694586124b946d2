import { output } from './support/programs';
import { chartAt, configMap, dataOf, helmRelease, renderWith, source, suite } from './support/rendering';
import { find } from '../support/objects';
import { tempFolder } from '../support/files';

const versionChart = chartAt('app', {
  'values.yaml': '',
  'templates/t.yaml': configMap('{{ .Release.Name }}', { version: '.Chart.Version' }),
});
const object = (metadata: string, type = 'apiVersion: v1\nkind: ConfigMap') => `---\n${type}\nmetadata: ${metadata}\n`;
const withTemplate = (text: string) => renderWith(chartAt('app', { 'templates/t.yaml': text }), suite(['app']));

test("a chart's version gains what Flux adds to it", async () => {
  const folder = tempFolder(versionChart);
  const from = (kind: string, name: string, spec: object) => ({
    chart: { spec: { chart: 'app', sourceRef: { kind, name }, ...spec } },
  });
  const releases = {
    pinned: { chartRef: { kind: 'OCIRepository', name: 'oci' } },
    git: from('GitRepository', 'git', {}),
    revision: from('GitRepository', 'git', { reconcileStrategy: 'Revision' }),
    both: from('GitRepository', 'git', { reconcileStrategy: 'Revision', valuesFiles: ['app/values.yaml'] }),
    repository: from('HelmRepository', 'helm', { reconcileStrategy: 'Revision' }),
    files: from('HelmRepository', 'helm', { valuesFiles: ['values.yaml'] }),
  };
  const { objects } = await renderWith(
    versionChart,
    [
      source('OCIRepository', 'oci', { url: 'oci://registry.invalid/a', ref: { digest: `sha256:${'ab'.repeat(32)}` } }),
      source('GitRepository', 'git', { url: 'https://git.invalid/a', ref: { commit: 'cd'.repeat(20) } }),
      ...Object.entries(releases).map(([name, spec]) => helmRelease(name, spec)),
      ...suite(['app']),
    ],
    ...['oci', 'git', 'helm'].flatMap((name) => ['--source', `${name}=${folder}`]),
  );
  expect(Object.fromEntries(objects.map((each) => [each.metadata.name, dataOf(each).version]))).toEqual({
    app: '1.0.0+000000000000',
    pinned: '1.0.0+abababababab',
    git: '1.0.0',
    revision: '1.0.0+cdcdcdcdcdcd',
    both: '1.0.0+cdcdcdcdcdcd.1',
    repository: '1.0.0',
    files: '1.0.0+1',
  });
});

test('a label that Kubernetes would refuse is reported once, and the objects are still shown', async () => {
  const label = '{chart: "app-{{ .Chart.Version }}"}';
  const { exitCode, stderr, objects } = await withTemplate(
    [
      object(`{name: a, labels: ${label}}`),
      object(`{name: b, labels: ${label}}`),
      object('{name: c}', 'apiVersion: apps/v1\nkind: Deployment'),
      'spec: {template: {metadata: {labels: {team: "a b"}}}}\n',
      object('{name: d, annotations: {helm.sh/hook: test}, labels: {unused: "a b"}}'),
    ].join(''),
  );
  expect(exitCode).toBe(1);
  expect(stderr.match(/\[invalid-label\].*\n.*/g)).toEqual([
    expect.stringMatching(/ConfigMap acme\/a .*"app-1\.0\.0\+0{12}"\n.*Flux adds build metadata/),
    expect.stringMatching(/Deployment acme\/c .*spec\.template\.metadata\.labels\.team is "a b"/),
  ]);
  expect(find(objects, 'ConfigMap', 'b')).toBeDefined();
});

const ROLE = 'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole';
const autoscaler = (version: string) => `apiVersion: autoscaling/${version}\nkind: HorizontalPodAutoscaler`;

test.each([
  [
    'an object and its copy as a hook',
    object('{name: a}') + object('{name: a, annotations: {helm.sh/hook: pre-install}}'),
    'ConfigMap a twice',
  ],
  ['an object in no namespace and in default', object('{name: a}') + object('{name: a, namespace: default}'), 'twice'],
  ['a ClusterRole in two namespaces', object('{name: a, namespace: b}', ROLE) + object('{name: a}', ROLE), 'twice'],
  [
    'a repeated key',
    `${object('{name: a}')}data:\n  key: hunter2\n  key: b\n`,
    'app/templates/t.yaml prints the key key twice',
  ],
  ['generateName alone', object('{generateName: a-}'), 'generateName a- and no name'],
  [
    "an object in no namespace and in the release's",
    object('{name: a}') + object('{name: a, namespace: acme}'),
    undefined,
  ],
  [
    'two versions of one kind',
    object('{name: a}', autoscaler('v1')) + object('{name: a}', autoscaler('v2')),
    undefined,
  ],
])('templates with %s fail only where Kustomize refuses them', async (_, text, reason) => {
  const folder = tempFolder({ 'all.yaml': text, 'kustomization.yaml': 'resources: [all.yaml]' });
  const isAccepted = await output('kubectl', ['kustomize', folder]).then(Boolean, () => false);
  const { exitCode, stderr } = await withTemplate(text);
  expect([isAccepted, exitCode]).toEqual(reason ? [false, 1] : [true, 0]);
  expect(stderr).toContain(reason ?? 'Rendered 1 release');
  expect(stderr).not.toContain('hunter2');
});
