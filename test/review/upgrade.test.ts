import { synth } from './support';
import { builtInCatalog } from '../../src/catalog/built-in';
import { CatalogData } from '../../src/catalog/types';
import { overlay } from '../../src/core/merge';
import { upgradeLines } from '../../src/review/formats/upgrade-lines';
import { RenderedSides, reviewChange, Upgrade } from '../../src/review/review';
import { application, platformPackage, tenant } from '../support/objects';

const [OLD, NEW] = ['v1.5.4', 'v1.6.2'].map(builtInCatalog);
const IMAGES = 'ghcr.io/cozystack/cozystack';

const output = (catalog: CatalogData, objects: object[], ...flags: string[]) =>
  synth(objects, '--cozystack', catalog.version, ...flags);

describe('the settings of v1.5.4 and v1.6.2', () => {
  const linesOf = (manifests: any[]) =>
    upgradeLines(reviewChange({ manifests, catalog: OLD }, { manifests, catalog: NEW }).upgrade as Upgrade);

  test('a default, a retired key and a retired value name only the applications that they affect', () => {
    const lines = linesOf([
      tenant('acme', { etcd: true }),
      application('Etcd', 'etcd', { backup: { enabled: true } }),
      application('Kubernetes', 'old', { version: 'v1.30' }),
      application('Kubernetes', 'sized', { version: 'v1.33', nodeGroups: { md0: { maxReplicas: 2 } } }),
    ]);
    expect(lines).toEqual(
      expect.arrayContaining([
        'Kinds added: KubernetesNodes',
        expect.stringMatching(/^Default of Kubernetes nodeGroups: \{"md0".* -> \{\} \(taken by tenant-acme\/old\)$/),
        'Retired keys of Etcd: backup (set by tenant-acme/etcd)',
        'Retired values of Kubernetes version: ["v1.30"] (set by tenant-acme/old)',
        expect.stringMatching(/^New keys of Kubernetes: .*nodeGroups\.\*\.maxUnhealthy/),
      ]),
    );
  });

  test("a default of the platform is left out where the platform's Package overrides it", () => {
    const line = expect.stringMatching(/^Default of platform authentication\.oidc\.keycloakInternalUrl: "" -> "http/);
    expect(linesOf([platformPackage()])).toContainEqual(line);
    const overriding = platformPackage({ authentication: { oidc: { keycloakInternalUrl: '' } } });
    expect(linesOf([overriding])).not.toContainEqual(line);
  });
});

test('with rendered charts it lists their images, workloads and packages', async () => {
  const workload = (name: string, image: string, replicas = 1, annotations = {}) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'cozy-metallb', annotations },
    spec: { replicas, template: { spec: { containers: [{ name, image: `example.com/${image}` }] } } },
  });
  const database = (tag: string) => ({
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'db', namespace: 'cozy-metallb' },
    spec: { imageName: `example.com/postgres:${tag}` },
  });
  const kept = workload('kept', 'kept:1', 1, { 'helm.sh/resource-policy': 'keep' });
  const release = (...objects: any[]) => [{ release: 'cozy-metallb/metallb', objects }];
  const rendered: RenderedSides = {
    before: release(
      workload('a', 'a:1'),
      workload('scaled', 'same:1'),
      workload('gone', 'gone:1'),
      kept,
      database('17.1'),
    ),
    after: release(workload('a', 'a:2'), workload('scaled', 'same:1', 2), workload('new', 'same:1'), database('17.2')),
  };
  const [before, after] = await Promise.all([OLD, NEW].map((each) => output(each, [platformPackage()])));
  const { upgrade } = reviewChange({ manifests: before }, { manifests: after }, { rendered });
  expect(upgrade?.workloads).toEqual({
    added: ['Deployment cozy-metallb/new'],
    removed: ['Deployment cozy-metallb/gone'],
    restarted: ['Deployment cozy-metallb/a'],
  });
  expect(upgrade?.images.filter(({ name }) => name.startsWith('example.com'))).toEqual([
    { name: 'example.com/a', before: '1', after: '2' },
    { name: 'example.com/gone', before: '1' },
    { name: 'example.com/postgres', before: '17.1', after: '17.2' },
  ]);
  expect(upgrade?.packages.changed).toContain('cozystack.metallb');
  const unrendered = reviewChange({ manifests: before }, { manifests: after }).upgrade;
  expect(unrendered?.packages.changed).not.toContain('cozystack.metallb');
  expect(unrendered?.workloads).toBeUndefined();
});

describe('a release whose images keep older tags', () => {
  const stale = `${IMAGES}/cozystack-operator:v1.6.0`;
  const next = (version: string) =>
    overlay(NEW, {
      version,
      platform: { defaults: { migrations: { targetVersion: 56, image: `${IMAGES}/platform-migrations:v1.6.0` } } },
      installer: { defaults: { cozystackOperator: { image: stale } } },
    }) as unknown as CatalogData;
  const review = async (catalog: CatalogData, image: string) => {
    const manifests = await output(NEW, [platformPackage()], '--mode', 'managed');
    const later = JSON.parse(JSON.stringify(manifests).replace(/ghcr[^"]*cozystack-operator:[^"]*/, image));
    return reviewChange({ manifests, catalog: NEW }, { manifests: later, catalog });
  };

  test.each([
    ['v1.7.0-dev', []],
    ['v1.6.0', [expect.stringMatching(/^This is an upgrade: .*--release-version/)]],
    ['main', []],
  ])('is no downgrade under the name %s, but says so', async (version, aboutTheName) => {
    const { risks, upgrade } = await review(next(version), stale);
    expect(risks).toEqual([]);
    expect(upgrade?.migrations).toEqual({ first: 54, last: 55, run: true });
    expect(upgrade?.notes).toEqual([
      ...aboutTheName,
      expect.stringContaining('The migration image is tagged v1.6.0'),
      expect.stringContaining("The operator's image is tagged v1.6.0"),
    ]);
  });

  test('an older operator that the user chose is still a downgrade', async () => {
    const { risks } = await review(next('v1.7.0'), `${IMAGES}/cozystack-operator:v1.5.0`);
    expect(risks.map(({ id }) => id)).toEqual(['downgrade:platform']);
  });
});
