import { statSync } from 'node:fs';
import * as path from 'node:path';
import { adopted, advisedFlags, outputOfApp, synthesizedAgain } from './support';
import { builtInCatalog } from '../../src/catalog/built-in';
import { overlay } from '../../src/core/merge';
import { toYamlStream } from '../../src/core/yaml-writer';
import { withApiDefaults } from '../../src/cozystack/server-defaults';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { compileErrors } from '../support/compiler';
import { readTree, tempFile, tempFolder } from '../support/files';
import { asList, chartsRelease, ownedByChart, settled } from '../support/live-cluster';
import { application, find, namesOf, packageSource, pkg, platformPackage, tenant } from '../support/objects';

const PLATFORM = 'cozystack.cozystack-platform';

async function cluster(objects: object[], ...flags: string[]): Promise<any[]> {
  return settled(await printed('synth', '--stdout', '--mode', 'managed', '-f', inputFile(...objects), ...flags));
}

function changed(dump: any[], kind: string, name: string, change: (object: any) => void): any[] {
  const copy = JSON.parse(JSON.stringify(dump));
  change(find(copy, kind, name));
  return copy;
}

function configMap(name: string, data: object) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'cozy-system' }, data };
}

const valuesOf = (objects: any[]) => find(objects, 'Package', PLATFORM).spec.components.platform.values;
const containerOf = (operator: any) => operator.spec.template.spec.containers[0];

let shop: any[];
beforeAll(async () => {
  shop = await cluster([
    platformPackage(),
    tenant('root', { ingress: true, gateway: true }),
    tenant('acme', { etcd: true }),
    application('Etcd', 'etcd', { size: '8Gi' }),
    application('Postgres', 'orders', { replicas: 2 }, 'tenant-acme', { labels: { team: 'shop' } }),
  ]);
});

describe('what is adopted', () => {
  test('only what users declared, under its own name, with nothing that the server or a controller added', async () => {
    const { objects, files, exitCode } = await adopted(shop);
    expect(exitCode).toBe(0);
    expect(Object.keys(files)).toEqual([
      'manifests/platform.yaml',
      'manifests/tenants/tenant-acme.yaml',
      'manifests/tenants/tenant-root.yaml',
    ]);
    expect(objects).toEqual([
      platformPackage(),
      application('Etcd', 'etcd', { size: '8Gi' }),
      application('Postgres', 'orders', { replicas: 2 }, 'tenant-acme', { labels: { team: 'shop' } }),
      tenant('acme', { etcd: true }),
      tenant('root', { ingress: true, gateway: true }),
    ]);
  });

  test('the root and a module keep only their values, even after the API has rewritten their releases', async () => {
    const rewritten = changed(shop, 'HelmRelease', 'tenant-root', (root) => {
      root.metadata.annotations = {};
      root.metadata.labels = { 'apps.cozystack.io/application.kind': 'Tenant' };
    });
    const output = await synthesizedAgain(await adopted(rewritten));
    expect(find(output, 'HelmRelease', 'tenant-root').spec).toEqual({ values: { ingress: true, gateway: true } });
    expect(find(output, 'HelmRelease', 'etcd').spec).toEqual({ values: { size: '8Gi' } });
  });

  test("releases that a chart created, directly or through the API, are the chart's", async () => {
    const orders = find(shop, 'HelmRelease', 'postgres-orders');
    const nested = ownedByChart(overlay(orders, { metadata: { name: 'postgres-nested' } }), 'harbor-x');
    const throughApi = overlay(orders, {
      metadata: { name: 'postgres-api', annotations: { 'apps.cozystack.io-meta.helm.sh/release-name': 'backups' } },
    });
    const { objects, stderr } = await adopted([...shop, nested, throughApi]);
    expect(objects).toEqual((await adopted(shop)).objects);
    expect(stderr).not.toContain('warning');
  });

  test('a release that the API would not write so is kept as it is', async () => {
    const dump = changed(shop, 'HelmRelease', 'postgres-orders', (release) => (release.spec.suspend = true));
    const result = await adopted(dump);
    expect(result.stderr).toMatch(/adopted-as-found.*Postgres tenant-acme\/orders.*spec\.suspend/);
    expect(find(await synthesizedAgain(result), 'HelmRelease', 'postgres-orders').spec).toEqual(
      find(dump, 'HelmRelease', 'postgres-orders').spec,
    );
  });

  test('a mistake that the cluster has is kept and waived, so that synth passes and changes nothing', async () => {
    const dump = changed(shop, 'HelmRelease', 'postgres-orders', (release) => (release.spec.values.replicaz = 3));
    const result = await adopted(dump);
    expect(result.stderr).toMatch(/unknown-key is waived.*replicaz/);
    const output = await synthesizedAgain(result);
    expect(find(output, 'HelmRelease', 'postgres-orders').spec.values).toEqual({ replicas: 2, replicaz: 3 });
    expect(outputOfApp((await adopted(dump, '--language', 'typescript')).files['main.ts'])).toEqual(output);
  });

  test('a release that is being deleted is left out', async () => {
    const dump = changed(shop, 'HelmRelease', 'postgres-orders', (release) => {
      release.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
    });
    const { objects, stderr } = await adopted(dump);
    expect(namesOf(objects, 'Postgres')).toEqual([]);
    expect(stderr).toContain('postgres-orders is left out: it is being deleted');
  });

  test('whatever has no place is listed', async () => {
    const dump = changed(shop, 'HelmRelease', 'gateway', (release) => (release.spec.values = { replicas: 2 }));
    const { stderr } = await adopted([...dump, configMap('notes', {})]);
    expect(stderr).toContain('[not-adopted] ConfigMap cozy-system/notes');
    expect(stderr).toContain('[not-adopted] HelmRelease tenant-root/gateway');
  });

  const appliedBy = (prefix = '') => ({
    [`${prefix}kustomize.toolkit.fluxcd.io/name`]: 'apps',
    [`${prefix}kustomize.toolkit.fluxcd.io/namespace`]: 'flux-system',
  });
  const marked = (labels: object) =>
    changed(shop, 'HelmRelease', 'postgres-orders', ({ metadata }) => Object.assign(metadata.labels, labels));

  test.each([
    ['a release', () => marked(appliedBy())],
    ["a release through Cozystack's API", () => marked(appliedBy('apps.cozystack.io-'))],
    [
      "an object of Cozystack's API",
      () => [application('Postgres', 'orders', {}, 'tenant-acme', { labels: { team: 'shop', ...appliedBy() } })],
    ],
  ])('a Kustomization that applies %s today is named', async (_, dump) => {
    const { stderr, objects } = await adopted(dump());
    expect(stderr).toMatch(/Kustomization flux-system\/apps already applies \w+ tenant-acme\/.*orders/);
    expect(find(objects, 'Postgres', 'orders').metadata.labels).toEqual({ team: 'shop' });
  });

  test("a shard label stays where it is not Cozystack's", async () => {
    const labels = { 'sharding.fluxcd.io/key': 'mine' };
    const release = (namespace: string) => ({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'web', namespace, labels },
      spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'web' } },
    });
    const output = await synthesizedAgain(await adopted([release('acme'), release('tenant-acme')]));
    expect(find(output, 'HelmRelease', 'web', 'acme').metadata.labels).toEqual(labels);
    expect(find(output, 'HelmRelease', 'web', 'tenant-acme').metadata.labels).toBeUndefined();
  });
});

describe("objects of Cozystack's API", () => {
  const read = (kind: string, name: string, values: object) => ({
    ...application(kind, name, withApiDefaults(values, builtInCatalog().kinds[kind].schema)),
    appVersion: '0.1.0',
  });

  test('lose the defaults that the API fills in on a read', async () => {
    const values = { size: '50Gi', backup: { enabled: true }, users: { app: {} } };
    const orders = read('Postgres', 'orders', values);
    expect(orders.spec).toMatchObject({ replicas: 2, backup: { retentionPolicy: '30d' } });
    const { objects } = await adopted([orders, read('Info', 'info', {})]);
    expect(objects).toEqual([application('Postgres', 'orders', values)]);
  });

  test('keep defaults inside an entry that the user named, which Helm would not supply', async () => {
    const { objects } = await adopted([read('Kubernetes', 'k', { nodeGroups: { big: { maxReplicas: 3 } } })]);
    expect(objects[0].spec.nodeGroups.big).toMatchObject({ maxReplicas: 3, instanceType: 'u1.medium' });
  });

  test('give way to their release, which tells a chosen default from an absent one', async () => {
    const { objects } = await adopted([...shop, read('Postgres', 'orders', { replicas: 2 })]);
    expect(find(objects, 'Postgres', 'orders').spec).toEqual({ replicas: 2 });
  });
});

describe('Packages', () => {
  test("of a change to the chart's Package only the user's fields are adopted, and a contested key is listed", async () => {
    const dump = changed(shop, 'Package', 'cozystack.networking', ({ spec }) => {
      spec.components.cilium.values.cilium.debug = { enabled: true };
      spec.components.cilium.values.cilium.k8sServicePort = '6443';
    });
    const { objects, stderr } = await adopted(dump);
    expect(find(objects, 'Package', 'cozystack.networking').spec).toEqual({
      components: { cilium: { values: { cilium: { debug: { enabled: true } } } } },
    });
    expect(stderr).toMatch(/adoption-changes.*cozystack\.networking.*cilium\.k8sServicePort/);
  });

  test("one that the chart has let go of is the user's, whole", async () => {
    const left = ownedByChart(pkg('cozystack.nfs-driver', { variant: 'default' }), 'cozystack-platform');
    const { objects } = await adopted([...shop, left]);
    expect(find(objects, 'Package', 'cozystack.nfs-driver')).toEqual(
      pkg('cozystack.nfs-driver', { variant: 'default' }),
    );
  });

  test.each([
    ['is missing', []],
    ["is a Package of the user's", [pkg('cozystack.gpu-operator', { variant: 'container' })]],
  ])('in TypeScript a change to one does not install a dependency that %s', async (_, own) => {
    const tuned = { components: { hami: { values: { a: null } } } };
    const dump = [
      platformPackage({ bundles: { enabledPackages: ['cozystack.hami'] } }),
      pkg('cozystack.hami', { variant: 'default', ...tuned }, { labels: { team: 'ml' } }),
      ...own,
    ];
    const output = outputOfApp((await adopted(dump, '--format', 'typescript')).files['main.ts']);
    expect(valuesOf(output).bundles).toEqual({ enabledPackages: ['cozystack.hami'] });
    expect(output).toEqual(await synthesizedAgain(await adopted(dump)));
  });

  test('the repair of stock isp-hosted is announced', async () => {
    const { stderr } = await adopted([platformPackage({}, 'isp-hosted')]);
    expect(stderr).toMatch(/adoption-changes.*cozystack-platform.*values\.bundles/);
    expect(stderr).toContain('Package cozystack.bucket-application is not on the cluster, and would be created');
  });
});

describe('the operator', () => {
  test('its arguments and environment become installer values', async () => {
    const dump = changed(shop, 'Deployment', 'cozystack-operator', (operator) => {
      const container = containerOf(operator);
      container.args.splice(5, 0, '--disable-telemetry', '--helmrelease-max-history=0');
      container.env = [
        { name: 'KUBERNETES_SERVICE_HOST', value: '10.0.0.1' },
        { name: 'KUBERNETES_SERVICE_PORT', value: '6443' },
      ];
    });
    const result = await adopted(dump);
    expect(objectsIn(result.files['installer-values.yaml'])[0]).toEqual({
      cozystackOperator: { variant: 'generic', disableTelemetry: true, helmReleaseMaxHistory: '0' },
      cozystack: { apiServerHost: '10.0.0.1', apiServerPort: '6443' },
    });
    expect(result.stderr).not.toContain('adoption-changes');
    expect(await cozy8s('adopt', '-f', result.dump, '--stdout')).toMatchObject({ exitCode: 1, stdout: '' });
  });

  test('what no installer value can say is listed', async () => {
    const dump = changed(shop, 'Deployment', 'cozystack-operator', (operator) => {
      containerOf(operator).args.push('--telemetry-interval=1h');
      operator.spec.template.spec.nodeSelector = { role: 'system' };
    });
    expect((await adopted(dump)).stderr).toMatch(/adoption-changes.*containers\[0\]\.args, .*nodeSelector/);
  });

  test('its image tells the release, and one without a catalog must be chosen, and is then kept', async () => {
    const image = 'ghcr.io/cozystack/cozystack/cozystack-operator:v1.6.0';
    const dump = changed(shop, 'Deployment', 'cozystack-operator', (operator) => {
      delete operator.metadata.annotations;
      containerOf(operator).image = image;
    });
    expect(await adopted(dump)).toMatchObject({ exitCode: 1, files: {}, stderr: expect.stringContaining('v1.6.0') });
    const output = await synthesizedAgain(await adopted(dump, '--cozystack', 'v1.6.2'));
    expect(containerOf(find(output, 'Deployment', 'cozystack-operator')).image).toBe(image);
  });

  test('where no image tells the release and none is named, the one that is assumed is said', async () => {
    const byDigest = changed(shop, 'Deployment', 'cozystack-operator', (operator) => {
      delete operator.metadata.annotations;
      containerOf(operator).image = `registry.example.com/operator@sha256:${'0'.repeat(64)}`;
    });
    for (const dump of [byDigest, [application('Redis', 'cache')]]) {
      expect((await adopted(dump)).stderr).toContain('[release-assumed]');
      expect((await adopted(dump, '--cozystack', 'v1.6.2')).stderr).not.toContain('warning');
    }
  });

  test('a dump without it earns a warning', async () => {
    expect((await adopted([platformPackage()])).stderr).toContain('cozystack-operator was not found');
  });
});

describe('the older ConfigMap', () => {
  const settings = { 'root-host': 'old.example.com', 'ipv4-pod-cidr': '10.244.0.0/15' };

  test('beats the platform Package where the chart still reads it', async () => {
    const talos = await adopted([platformPackage(), configMap('cozystack', settings)]);
    expect(valuesOf(talos.objects).publishing.host).toBe('old.example.com');
    expect(valuesOf(talos.objects).networking).toBeUndefined();
    expect(talos.stderr).toMatch(/adoption-has-rival.*root-host/);
    const generic = await adopted([platformPackage({}, 'isp-full-generic'), configMap('cozystack', settings)]);
    expect(valuesOf(generic.objects).networking).toEqual({ podCIDR: '10.244.0.0/15' });
  });

  test('becomes the platform Package where there is none', async () => {
    const result = await adopted([
      configMap('cozystack', {
        ...settings,
        'bundle-name': 'paas-full',
        'bundle-enable': 'nfs-driver, external-dns',
        'oidc-enabled': 'true',
        'telemetry-enabled': 'false',
        clusterissuer: 'cloudflare',
        'values-cilium': 'cilium: {}',
      }),
      configMap('cozystack-branding', { titleText: 'Cloud' }),
    ]);
    expect(find(result.objects, 'Package', PLATFORM).spec.variant).toBe('isp-full');
    expect(valuesOf(await synthesizedAgain(result))).toEqual({
      authentication: { oidc: { enabled: true } },
      branding: { titleText: 'Cloud' },
      bundles: { enabledPackages: ['cozystack.nfs-driver', 'cozystack.external-dns'] },
      networking: { podCIDR: '10.244.0.0/15' },
      publishing: { host: 'old.example.com', exposedServices: [], certificates: { solver: 'dns01' } },
    });
    expect(result.files['installer-values.yaml']).toContain('disableTelemetry: true');
    expect(result.stderr).toContain('the key values-cilium');
    expect(result.stderr).toContain('applying it is an upgrade');
  });
});

describe('the files', () => {
  const withPassword = [application('Postgres', 'orders', { users: { app: { password: 'hunter2-hunter2' } } })];

  test.each([
    ['yaml', 'manifests/tenants/tenant-acme.yaml'],
    ['typescript', 'main.ts'],
  ])('credentials in %s are pointed out, never shown, and readable only by their owner', async (format, name) => {
    const { stderr, folder, files } = await adopted(withPassword, '--format', format);
    expect(files[name]).toContain('hunter2');
    expect(stderr).toContain(`${path.join(folder, name)}: warning [credentials-written]`);
    expect(stderr).toContain('spec.users.app.password');
    expect(stderr).not.toContain('hunter2');
    expect(statSync(path.join(folder, name)).mode & 0o077).toBe(0);
  });

  test('one that exists stops the run before any is written', async () => {
    const folder = tempFolder({ 'manifests/tenants/tenant-root.yaml': 'mine' });
    const result = await cozy8s('adopt', '-f', inputFile(asList(shop)), '-o', folder);
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('[output-conflict]') });
    expect(readTree(folder)).toEqual({ 'manifests/tenants/tenant-root.yaml': 'mine' });
  });

  test('no namespace in a dump can place one outside the folder', async () => {
    const { files } = await adopted([application('Redis', 'cache', {}, 'tenant-a/../../../x')]);
    expect(Object.keys(files)).toEqual(['manifests/flux.yaml']);
  });

  test('the order and the form of a dump make no difference', async () => {
    const folder = tempFolder();
    const stream = tempFile(`\ufeff${toYamlStream([...shop].reverse()).replaceAll('\n', '\r\n')}`);
    await cozy8s('adopt', '-f', stream, '-o', folder);
    expect(readTree(folder)).toEqual((await adopted(shop)).files);
  });

  test('a dump with nothing of a user is refused', async () => {
    const result = await adopted([chartsRelease('Info', 'info', 'tenant-root')]);
    expect(result).toMatchObject({ exitCode: 1, files: {}, stderr: expect.stringContaining('[nothing-to-adopt]') });
  });

  test('the TypeScript app passes the strict compiler and gives what the YAML gives', async () => {
    const release = {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'web', namespace: 'acme' },
      spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'web' }, values: { probe: null } },
    };
    const tuned = changed(shop, 'Package', 'cozystack.velero', ({ spec }) => {
      spec.components = { velero: { values: { a: null } } };
    });
    const dump = [...tuned, release, packageSource('acme.meter'), pkg('acme.meter', { variant: 'default' })];
    const { files, folder } = await adopted(dump, '--format', 'typescript');
    expect(outputOfApp(files['main.ts'])).toEqual(await synthesizedAgain(await adopted(dump)));

    expect(compileErrors(path.join(folder, 'main.ts'), { esModuleInterop: true, resolveJsonModule: true })).toEqual([]);
  });
});

describe('adopt, synth and diff', () => {
  const served = (object: object) => overlay(object, { metadata: { uid: 'uid', resourceVersion: '1' } });
  const redis = (values: object) =>
    served(application('Redis', 'cache', withApiDefaults(values, builtInCatalog().kinds.Redis.schema)));

  async function compared(dump: object[], later = dump) {
    const output = tempFolder();
    await cozy8s('synth', ...advisedFlags(await adopted(dump)), '-o', output);
    return cozy8s('diff', inputFile(asList(later)), output);
  }

  test.each([
    ['a whole cluster', () => shop],
    ["objects of Cozystack's API", () => [redis({ size: '5Gi' })]],
    ['an overriding ConfigMap', () => [...shop, served(configMap('cozystack', { 'root-host': 'old.example.com' }))]],
    ['a waived mistake', () => changed(shop, 'HelmRelease', 'etcd', (release) => (release.spec.values.sise = '1Gi'))],
    [
      'an unusual release',
      () => changed(shop, 'HelmRelease', 'tenant-acme', (release) => (release.spec.suspend = true)),
    ],
  ])('show no change for %s', async (_, dump) => {
    expect(await compared(dump())).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^No changes\.$/m) });
  });

  test('show a later edit as drift', async () => {
    const { stdout } = await compared([redis({})], [redis({ replicas: 5 })]);
    expect(stdout).toMatch(/replicas.*5/);
  });
});
