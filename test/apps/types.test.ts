import { compileErrors } from '../support/compiler';
import { tempFile } from '../support/files';

const PRELUDE = `import { apps, BackupPlan, GitRepository, HelmRelease, Kustomization, metallb, Tenant } from 'cdk8s-cozystack';
declare const t: Tenant, db: apps.Postgres, disk: apps.VMDisk, vpc: apps.VirtualPrivateCloud, k8s: apps.Kubernetes, git: GitRepository;
declare const untyped: Record<string, any>;
const widened = { install: { crds: 'Create' }, timeout: null }, name = 'a', schedule = { cron: '@daily' };`;

/** Each mistake beside its correction, so that nothing else can be what the compiler objects to. */
const CASES = [
  ['a misspelt field', "new apps.Postgres(t, 'A', { name, # })", 'replica: 3', 'replicas: 3'],
  [
    'a misspelt inner field',
    "new apps.Postgres(t, 'A', { name, users: { app: { # } } })",
    'replica: true',
    'replication: true',
  ],
  ['a wrong enum', "new apps.Postgres(t, 'A', { name, version: # })", "'v12'", "'v17'"],
  ['a wrong preset', "new apps.Redis(t, 'A', { name, resourcesPreset: # })", "'t1.huge'", "'t1.large'"],
  ['a wrong type', "new apps.Redis(t, 'A', { name, replicas: # })", "'3'", '3'],
  ['a quantity that is neither text nor a number', "new apps.Redis(t, 'A', { name, size: # })", 'true', '5'],
  ['no name', "new apps.Redis(t, 'A', { # })", "size: '5Gi'", 'name'],
  [
    'a required field left out',
    "new apps.Kafka(t, 'A', { name, topics: [{ name, config: {}, replicas: 1, # }] })",
    '',
    'partitions: 1',
  ],
  [
    'a database for a disk',
    "new apps.VMInstance(t, 'A', { name, disks: [#] })",
    'db',
    "disk, { name: 'b', bus: 'sata' }",
  ],
  ['a subnet for a disk', "new apps.VMInstance(t, 'A', { name, disks: [#] })", "vpc.subnet('a')", 'disk'],
  ['a VPC for its subnet', "new apps.VMInstance(t, 'A', { name, networks: [#] })", 'vpc', "vpc.subnet('a')"],
  ['a database to copy as a disk', "new apps.VMDisk(t, 'A', { name, source: { disk: # } })", 'db', 'disk'],
  ['a database for a cluster', "new apps.KubernetesNodes(t, 'A', { name, cluster: # })", 'db', 'k8s'],
  ['a pool without a cluster', "new apps.KubernetesNodes(t, 'A', { name, # })", '', "cluster: 'main'"],
  ['a cluster for a peer', "new apps.VirtualPrivateCloud(t, 'A', { name, peers: [#] })", 'k8s', 'vpc'],
  ['a disk to peer with', 'vpc.peerWith(#)', 'disk', 'vpc'],
  ['a source to back up', "new BackupPlan(t, 'A', { name, schedule, applicationRef: # })", 'git', 'db'],
  ["a misspelt field of a tenant's module", 't.tuneIngress({ # })', 'replica: 3', 'replicas: 3'],
  [
    "a misspelt field of a CRD's class",
    "new metallb.IpAddressPool(t, 'A', { spec: { addresses: [], # } })",
    'autoAsign: true',
    'autoAssign: true',
  ],
  [
    "a misspelt inner field of a release's spec",
    "new HelmRelease(t, 'A', { name, sourceRef: git, spec: { chart: { spec: { # } } } })",
    'valueFiles: []',
    'valuesFiles: []',
  ],
  [
    "a wrong type in a release's spec",
    "new HelmRelease(t, 'A', { name, sourceRef: git, spec: # })",
    "{ maxHistory: '3' }",
    'widened',
  ],
  [
    "a wrong type in a Kustomization's spec",
    "new Kustomization(t, 'A', { name, sourceRef: git, spec: # })",
    "{ force: 'yes' }",
    'untyped',
  ],
  [
    "a wrong type in a source's spec",
    "new GitRepository(t, 'A', { name, url: '', spec: { verify: # } })",
    'true',
    "{ mode: 'HEAD' }",
  ],
  ['an output of another kind', 'void db.#', 'kubeconfig', 'host'],
];

let errors: ReturnType<typeof compileErrors>;
const FIRST_LINE = PRELUDE.split('\n').length + 1;

beforeAll(() => {
  const lines = CASES.flatMap(([, code, wrong, right]) => [wrong, right].map((part) => `${code.replace('#', part)};`));
  errors = compileErrors(tempFile([PRELUDE, ...lines].join('\n'), 'main.ts'));
});

test.each(CASES.map(([about], index) => [about, FIRST_LINE + 2 * index] as const))('%s does not compile', (_, line) => {
  expect(errors.filter((error) => error.line === line)).not.toEqual([]);
  expect(errors.filter((error) => error.line === line + 1 || error.line < FIRST_LINE)).toEqual([]);
});
