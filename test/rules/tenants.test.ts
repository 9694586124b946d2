import { findingsIn, inputFile, printed } from '../support/cli';
import { application, pkg, platformPackage as platform, tenant } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const withForm = (form: string) =>
  application('Redis', 'r', {}, 'tenant-acme', { annotations: { 'cozy8s/form': form } });
const core = (kind: string, name: string, namespace?: string, metadata: object = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace, ...metadata },
});
const DESTROY = { annotations: { 'cozy8s/removal-policy': 'destroy' } };
const SHARDED = {
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name: 'a', namespace: 'b', labels: { 'sharding.fluxcd.io/key': 'tenants' } },
  spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'c' } },
};
const quota = (name: string, memory: string, namespace?: string) =>
  tenant(name, { resourceQuotas: { memory } }, namespace);

const CASES: RuleCase[] = [
  [
    'a field that Helm requires and no default fills',
    [application('Kubernetes', 'k', { nodeGroups: { a: { minReplicas: 1 } } })],
    'missing-value',
    'nodeGroups.a.diskSize',
  ],
  [
    'a fraction that the schema takes only as text',
    [application('Redis', 'r', { resources: { cpu: 0.5 } })],
    'invalid-value',
    'put it in quotes',
  ],
  [
    'a user with nothing after its name',
    [application('Postgres', 'p', { users: { app: null } })],
    'empty-entry',
    'users.app',
  ],
  [
    'a database without roles beside a user',
    [application('Postgres', 'p', { users: { app: {} }, databases: { shop: {} } })],
    'database-without-roles',
    'shop',
  ],
  [
    'a setting with nothing after its name',
    [application('Postgres', 'p', { replicas: null })],
    'empty-entry',
    'default 2',
  ],
  [
    'a needed setting with nothing after it',
    [application('Postgres', 'p', { size: null })],
    'refused-by-chart',
    '10Gi',
  ],
  [
    'a namespace that no tenant can have',
    [application('Redis', 'r', {}, 'tenant-root-shop')],
    'not-a-tenant-namespace',
    'tenant-shop',
  ],
  [
    "a name that a tenant's module has",
    [tenant('acme', { ingress: true }), application('ExternalDNS', 'ingress', { provider: 'aws' })],
    'release-collision',
    'the module ingress',
  ],
  [
    "a release in a module's place",
    [{ ...SHARDED, metadata: { name: 'info', namespace: 'tenant-a' } }],
    'release-collision',
    'the module info',
  ],
  [
    "a name that a guest cluster's release has",
    [application('Kubernetes', 'a'), application('Kubernetes', 'a-cilium')],
    'release-collision',
    'kubernetes-a-cilium',
  ],
  ['a spec that is a list', [application('Redis', 'r', [])], 'invalid-value', 'must be a map'],
  ['settings beside the spec', [{ ...application('Redis', 'r'), replicas: 3 }], 'unknown-key', 'under spec'],
  [
    'misspelt metadata',
    [application('Redis', 'r', {}, 'tenant-a', { lables: {} })],
    'unknown-key',
    'Did you mean labels?',
  ],
  [
    'a label key that the prefix makes too long',
    [application('Redis', 'r', {}, 'tenant-a', { labels: { ['k'.repeat(46)]: 'v' } })],
    'invalid-label',
    '45 characters',
  ],
  ['a label that is a number', [core('ConfigMap', 'c', 'a', { labels: { v: 1 } })], 'invalid-label', 'quotes'],
  ['a namespace outside the tenants', [application('Redis', 'r', {}, 'default')], 'not-a-tenant-namespace', 'default'],
  ['a module under another name', [application('Etcd', 'mine')], 'invalid-name', 'Name it etcd'],
  ['a module that is off', [tenant('acme'), application('Etcd', 'etcd')], 'module-off', 'etcd: true'],
  [
    'a name that a nested release takes',
    [application('Bucket', 'x'), application('Bucket', 'x-system')],
    'release-collision',
    'bucket-x-system',
  ],
  ['an application twice', [application('Redis', 'r'), application('Redis', 'r')], 'duplicate-object', '2 times'],
  [
    'a service that a root without values lacks',
    [platform(), application('Bucket', 'b', {}, 'tenant-root')],
    'missing-service',
    'seaweedfs',
  ],
  [
    'a host that grows past 63 characters',
    [tenant('a', { host: `${'h'.repeat(55)}.org` }), tenant('deep', {}, 'tenant-a')],
    'host-too-long',
    'deep.hhh',
  ],
  [
    'a namespace too long for its cleanup',
    [tenant('a'.repeat(30), {}, `tenant-${'b'.repeat(20)}`)],
    'namespace-too-long-to-delete',
    '58 characters',
  ],
  [
    'quotas in mixed units',
    [quota('a', '1Gi'), quota('b', '512Mi', 'tenant-a'), quota('root', '513Mi', 'tenant-a')],
    'quota-exceeded',
    'root 513Mi',
  ],
  ['quotas on the root', [quota('root', '1Gi')], 'root-quota', 'memory'],
  ['a host on the root', [tenant('root', { host: 'a.example' })], 'no-effect', 'publishing.host'],
  [
    'a scheduling class that a parent overrides',
    [tenant('a', { schedulingClass: 'x' }), tenant('b', { schedulingClass: 'z' }, 'tenant-a')],
    'no-effect',
    '"x"',
  ],
  ['API objects', [application('Redis', 'r')], 'api-objects', 'kubectl diff', ['--application-form', 'api-object']],
  [
    'a tenant that may be pruned',
    [tenant('a', {}, 'tenant-root', DESTROY)],
    'removal-destroys-much',
    'every application',
  ],
  [
    'a root that may be pruned',
    [tenant('root', {}, 'tenant-root', DESTROY)],
    'removal-not-allowed',
    'set its values to {}',
  ],
  [
    'a module that may be pruned',
    [application('Etcd', 'etcd', {}, 'tenant-a', DESTROY)],
    'removal-not-allowed',
    'volumes',
  ],
  [
    "the chart's Package set to be pruned",
    [platform(), pkg('cozystack.metallb', {}, DESTROY)],
    'removal-not-allowed',
    'metallb',
    ['--mode', 'managed'],
  ],
  ['the version record', [core('ConfigMap', 'cozystack-version', 'cozy-system')], 'not-yours', 'migrations'],
  ['a copy of the cluster values', [core('Secret', 'cozystack-values', 'cozy-metallb')], 'not-yours', 'operator'],
  ["a tenant's Namespace", [core('Namespace', 'tenant-a')], 'not-yours', "tenant's chart"],
  ['the shard label', [SHARDED], 'not-yours', 'sharding.fluxcd.io/key'],
  ['a key that Kustomize drops', [{ ...core('ConfigMap', 'c', 'a'), data: { '<<': 'x' } }], 'merge-key', '<<'],
  [
    'a stage that leaves the folder',
    [core('ConfigMap', 'c', 'a', { annotations: { 'cozy8s/stage': '../x' } })],
    'invalid-stage',
    '../x',
  ],
  [
    'a misspelt annotation of ours',
    [core('ConfigMap', 'c', 'a', { annotations: { 'cozy8s/stge': 'x' } })],
    'invalid-label',
    'Did you mean cozy8s/stage?',
  ],
  ['a misspelt form', [withForm('apiObject')], 'invalid-label', 'takes only the value api-object'],
  [
    'a form on another kind',
    [core('ConfigMap', 'c', 'a', withForm('api-object').metadata)],
    'invalid-label',
    'takes only the value api-object',
  ],
  [
    'a waiver with no reason',
    [core('ConfigMap', 'c', 'a', { annotations: { 'waive.cozy8s/no-effect': '' } })],
    'invalid-waiver',
    'no reason',
  ],
];

test.each(CASES.map((each) => [each[0], each] as const))('finds %s', (_, each) => expectFinding(...each));

test.each([
  [
    'a service from any tenant above',
    [tenant('root', { seaweedfs: true }), tenant('a'), application('Bucket', 'b', {}, 'tenant-a')],
  ],
  [
    'a service where a tenant between is not declared',
    [tenant('root'), tenant('b', {}, 'tenant-a'), application('Bucket', 'b', {}, 'tenant-a-b')],
  ],
  ['quotas that add up exactly', [quota('a', '1Gi'), quota('b', '512Mi', 'tenant-a'), quota('c', '0.5Gi', 'tenant-a')]],
  [
    'a null that removes a default',
    [application('Postgres', 'p', { postgresql: { parameters: { max_connections: null } } })],
  ],
])('accepts %s', async (_, objects) => {
  expect(await findingsIn(objects)).toEqual([]);
});

test('an annotation keeps one object in the form of the API, and is not emitted', async () => {
  const objects = await printed(
    'synth',
    '--stdout',
    '-f',
    inputFile(withForm('api-object'), application('Redis', 'other')),
  );
  expect(objects.map(({ kind }) => kind)).toEqual(['HelmRelease', 'Redis']);
  expect(JSON.stringify(objects)).not.toContain('cozy8s/form');
});
