import { App, Chart, JsonPatch, Lazy, Testing } from 'cdk8s';
import {
  Catalog,
  Checks,
  GitRepository,
  InstallerVariant,
  OciRepository,
  Package,
  Packages,
  Platform,
  PlatformMode,
  PlatformVariant,
  RemovalPolicy,
  Tenant,
} from '../../src';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../../src/catalog/built-in';
import { parseYamlValues } from '../../src/core/yaml-reader';
import { platformSchema } from '../../src/cozystack/platform/values';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';
import { find, namesOf } from '../support/objects';

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

const platformWith = (props: Parameters<typeof addPlatform>[1]) => addPlatform(stagedChart().chart, props);
const containerOf = (workload: any) => workload.spec.template.spec.containers[0];
const envOf = (workload: any) =>
  Object.fromEntries((containerOf(workload).env ?? []).map((each: any) => [each.name, each.value ?? each.valueFrom]));
const jobOf = (platform: Platform) => synthesized(platform).find((each) => each.kind === 'Job');
const clusterValuesOf = (objects: any[]) =>
  (parseYamlValues(find(objects, 'Secret', 'cozystack-values').stringData['values.yaml'], '')[0] as any)._cluster;

describe('the variant', () => {
  test.each([
    [PlatformVariant.ISP_FULL, { KUBERNETES_SERVICE_HOST: 'localhost', KUBERNETES_SERVICE_PORT: '7445' }],
    [
      PlatformVariant.ISP_FULL_GENERIC,
      { KUBERNETES_SERVICE_HOST: 'api.cloud.example.com', KUBERNETES_SERVICE_PORT: '443' },
    ],
    [PlatformVariant.ISP_HOSTED, {}],
  ])('%s tells the operator and the migrations where the API server is', (variant, env) => {
    const platform = platformWith({ variant });
    expect(envOf(platform.operator.toJson())).toEqual(env);
    const { KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT } = envOf(jobOf(platform));
    expect({ KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT }).toEqual(env);
  });

  test("gives way to the user's own installer settings", () => {
    const installer = {
      cozystackOperator: { variant: InstallerVariant.GENERIC },
      cozystack: { apiServerHost: '192.0.2.1' },
    };
    expect(envOf(platformWith({ installer }).operator.toJson())).toEqual({
      KUBERNETES_SERVICE_HOST: '192.0.2.1',
      KUBERNETES_SERVICE_PORT: '6443',
    });
  });
});

describe('the migration Job', () => {
  test("reads the cluster's version when it runs, on the host network, and is never cleaned up by a TTL", () => {
    const job = jobOf(platformWith({}));
    expect(job.metadata.name).toMatch(/^cozystack-migration-54-[0-9a-f]{8}$/);
    expect(envOf(job).CURRENT_VERSION).toEqual({
      configMapKeyRef: { name: 'cozystack-version', key: 'version', optional: true },
    });
    expect(job.spec.template.spec).toMatchObject({ hostNetwork: true, serviceAccountName: 'cozystack' });
    expect(job.spec).not.toHaveProperty('ttlSecondsAfterFinished');
  });

  test('only stamps a new cluster when migrations are off', () => {
    expect(envOf(jobOf(platformWith({ migrations: { enabled: false } })))).toMatchObject({
      CURRENT_VERSION: '54',
      TARGET_VERSION: '54',
    });
  });

  test('gets a new name exactly when its spec changes, by a JSON patch too', () => {
    const patched = platformWith({});
    patched.findObject('Job', 'cozystack-migration').addJsonPatch(JsonPatch.replace('/spec/backoffLimit', 1));
    const platforms = [
      platformWith({}),
      platformWith({ branding: { a: 'b' } }),
      platformWith({ migrations: { etcdAdoptSkipBackup: true } }),
      patched,
    ];
    const [stock, unrelated, ...changed] = platforms.map((each) => jobOf(each).metadata.name);
    expect(unrelated).toBe(stock);
    expect(new Set([stock, ...changed]).size).toBe(3);
  });
});

describe('props', () => {
  test('that jsii cannot spell as upstream does reach their values', () => {
    const objects = synthesized(
      platformWith({
        networking: { kubeovn: { masterNodes: ['192.0.2.1', '192.0.2.2'] } },
        enabledPackages: [Packages.NFS_DRIVER],
      }),
    );
    expect(find(objects, 'Package', Packages.NETWORKING).spec.components.kubeovn.values['kube-ovn'].MASTER_NODES).toBe(
      '192.0.2.1,192.0.2.2',
    );
    expect(namesOf(objects, 'Package')).toContain(Packages.NFS_DRIVER);
  });

  test('lie under the raw values', () => {
    expect(
      clusterValuesOf(synthesized(platformWith({ values: { publishing: { host: 'raw.example' } } }))),
    ).toMatchObject({
      'root-host': 'raw.example',
      'api-server-endpoint': 'https://api.cloud.example.com:443',
    });
  });

  test('that an untyped caller misspells are reported with the construct', () => {
    expect(Checks.run(platformWith({ gatway: {} } as object))).toMatchObject([
      { code: 'unknown-key', location: 'chart/Cozystack', next: 'Did you mean gateway?' },
    ]);
  });

  test('may be lazy', () => {
    const platform = platformWith({ publishing: { host: Lazy.any({ produce: () => 'late.example' }) } });
    expect(clusterValuesOf(synthesized(platform))['root-host']).toBe('late.example');
  });

  test('that are lazy maps lose none of the others, and give tenants their host', () => {
    const platform = platformWith({
      networking: {
        clusterDomain: 'typed.local',
        kubeovn: { masterNodes: Lazy.any({ produce: () => ['192.0.2.1'] }) },
      },
      values: Lazy.any({ produce: () => ({ publishing: { host: 'late.example' } }) }),
    });
    expect(new Tenant(platform.rootTenant, 'Shop', { name: 'shop' }).host).toBe('shop.late.example');
    expect(clusterValuesOf(synthesized(platform))).toMatchObject({
      'root-host': 'late.example',
      'cluster-domain': 'typed.local',
    });
  });

  test("may wait for a tenant's host", () => {
    const branding = Lazy.any({ produce: (): object => ({ footerText: shop.host }) });
    const platform = platformWith({ publishing: { host: 'cloud.example' }, values: { branding } });
    const shop = new Tenant(platform.rootTenant, 'Shop', { name: 'shop' });
    expect(clusterValuesOf(synthesized(platform)).branding).toEqual({ footerText: 'shop.cloud.example' });
  });

  test('may not be lazy where they decide which objects exist', () => {
    expect(codesIn(platformWith({ enabledPackages: Lazy.any({ produce: () => [Packages.NFS_DRIVER] }) }))).toEqual([
      'late-value',
    ]);
  });

  test.each(BUILT_IN_VERSIONS.map((version) => [version, builtInCatalog(version)] as const))(
    'of %s take every one of its own defaults',
    (version, catalog) => {
      expect(Object.keys(platformSchema(catalog).properties ?? {})).toEqual(Object.keys(catalog.platform.defaults));
      const platform = platformWith({
        variant: PlatformVariant.DEFAULT,
        catalog: Catalog.builtIn(version),
        values: catalog.platform.defaults,
        installer: { values: catalog.installer.defaults },
      });
      expect(Checks.run(platform).filter((each) => each.severity === 'error')).toEqual([]);
    },
  );

  test("stay text inside containerd's TOML", () => {
    const auth = { username: 'a"\n[evil]', password: 'p\\' };
    const platform = platformWith({
      registries: { mirrors: { 'a.io': { endpoints: ['https://m'] } }, config: { 'https://m': { auth } } },
    });
    const toml: string = find(synthesized(platform), 'Secret', 'patch-containerd').stringData['a.io.toml'];
    expect(toml).toContain('    username = "a\\"\\n[evil]"\n    password = "p\\\\"\n');
  });
});

describe('packages from Git', () => {
  const expectGit = (platform: Platform, spec: object) => {
    const objects = synthesized(platform);
    expect(find(objects, 'GitRepository', 'cozystack-packages').spec).toMatchObject(spec);
    expect(namesOf(objects, 'OCIRepository')).toEqual([]);
    const refs = new Set(
      objects.filter((each) => each.kind === 'PackageSource').map((each) => JSON.stringify(each.spec.sourceRef)),
    );
    expect([...refs].map((each) => JSON.parse(each))).toEqual([
      { kind: 'GitRepository', name: 'cozystack-packages', namespace: 'cozy-system', path: 'packages' },
    ]);
  };

  test("are read from the repository's packages folder, at the release's tag", () => {
    const url = 'https://git.example.com/cozystack.git';
    expectGit(platformWith({ installer: { cozystackOperator: { platformSourceUrl: url } } }), {
      url,
      ref: { tag: 'v1.6.2' },
    });
  });

  test('can come from a source that is declared later', () => {
    const { chart } = stagedChart();
    const platform = addPlatform(chart, { sourceRef: GitRepository.fromName('fork') });
    new GitRepository(chart, 'Fork', { name: 'fork', url: 'ssh://git@example.com/c.git', ref: { branch: 'ours' } });
    expectGit(platform, { ref: { branch: 'ours' } });
  });
});

test('a source of your own brings fields that the installer cannot set', () => {
  const { chart } = stagedChart();
  addPlatform(chart, {
    sourceRef: new OciRepository(chart, 'Mirror', { name: 'mirror', url: 'oci://m.example/p', insecure: true }),
  });
  expect(find(synthesized(chart), 'OCIRepository', 'cozystack-packages').spec.insecure).toBe(true);
});

describe('addPackage', () => {
  test.each(Catalog.builtIn().packages)('installs %s on an empty platform with nothing missing', (name) => {
    const platform = platformWith({ variant: PlatformVariant.DEFAULT, migrations: { enabled: true } });
    platform.addPackage(name);
    expect(platform.findPackage(name).name).toBe(name);
    expect(Checks.run(platform)).toEqual([]);
  });

  test('gives a dependency the variant and the values of its bundle', () => {
    const platform = platformWith({
      variant: PlatformVariant.DEFAULT,
      bundles: { system: { variant: 'isp-full-generic' } },
    });
    platform.addPackage(Packages.METALLB);
    const objects = synthesized(platform);
    expect(namesOf(objects, 'Package')).toEqual([Packages.GATEWAY_API_CRDS, Packages.METALLB, Packages.NETWORKING]);
    expect(find(objects, 'Package', Packages.NETWORKING).spec).toMatchObject({
      variant: 'kubeovn-cilium-generic',
      components: { cilium: { values: { cilium: { k8sServicePort: '443' } } } },
    });
  });

  test('gives the same platform in either order', () => {
    const steps = [
      (p: Platform) => p.addPackage(Packages.METALLB),
      (p: Platform) => p.addPackage(Packages.NETWORKING, { variant: 'noop' }),
    ];
    const [forwards, backwards] = [steps, [...steps].reverse()].map((order) => {
      const platform = platformWith({ variant: PlatformVariant.DEFAULT });
      order.forEach((step) => step(platform));
      return synthesized(platform);
    });
    expect(namesOf(forwards, 'Package')).toEqual([Packages.METALLB, Packages.NETWORKING]);
    expect(backwards).toEqual(forwards);
  });

  test('of an optional package equals listing it, GPU devices included', () => {
    const platform = platformWith({});
    platform.addPackage(Packages.HAMI);
    platform.addPackage(Packages.GPU_OPERATOR, { variant: 'vgpu' });
    const listed = platformWith({
      enabledPackages: [Packages.GPU_OPERATOR, Packages.HAMI],
      bundles: { iaas: { gpuOperatorVariant: 'vgpu' } },
    });
    expect(synthesized(platform)).toEqual(synthesized(listed));
  });

  test("with another variant than the bundle's gives that variant's values, and a warning", () => {
    const platform = platformWith({});
    platform.addPackage(Packages.NETWORKING, { variant: 'cilium-generic' });
    const { components } = find(synthesized(platform), 'Package', Packages.NETWORKING).spec;
    expect(Object.keys(components)).toEqual(['cilium']);
    expect(components.cilium.values.cilium.k8sServiceHost).toBe('api.cloud.example.com');
    expect(codesIn(platform)).toEqual(['variant-overridden']);
  });

  test('does not bring back a dependency that is disabled', () => {
    const platform = platformWith({ disabledPackages: [Packages.GPU_OPERATOR] });
    platform.addPackage(Packages.HAMI);
    expect(codesIn(platform)).toContain('missing-dependency');
  });

  test('and findPackage say what was meant', () => {
    expect(() => platformWith({}).addPackage('cozystack.metalb')).toThrow('Did you mean cozystack.metallb?');
    expect(() => platformWith({}).findPackage(Packages.HAMI)).toThrow('addPackage');
  });
});

describe('a change to a Package of the platform', () => {
  const changed = (mode: PlatformMode) => {
    const platform = platformWith({ mode });
    platform.findPackage(Packages.MONITORING_AGENTS).addValues('monitoring-agents', { global: { extra: null } });
    platform.findPackage(Packages.METALLB);
    return synthesized(platform);
  };

  test("lies over the platform's values", () => {
    expect(find(changed(PlatformMode.EXPANDED), 'Package', Packages.MONITORING_AGENTS).spec).toEqual({
      variant: 'default',
      components: { 'monitoring-agents': { values: { global: { target: 'tenant-root', extra: null } } } },
    });
  });

  test("is emitted in managed mode with the user's fields alone, and never pruned", () => {
    const objects = changed(PlatformMode.MANAGED);
    const { spec, metadata } = find(objects, 'Package', Packages.MONITORING_AGENTS);
    expect(namesOf(objects, 'Package')).toEqual(['cozystack.cozystack-platform', Packages.MONITORING_AGENTS]);
    expect(spec).toEqual({ components: { 'monitoring-agents': { values: { global: { extra: null } } } } });
    expect(metadata.annotations).toEqual({ 'kustomize.toolkit.fluxcd.io/prune': 'disabled' });
  });

  test('can make it removable', () => {
    const platform = platformWith({});
    platform.findPackage(Packages.GOLDPINGER).applyRemovalPolicy(RemovalPolicy.DESTROY);
    expect(find(synthesized(platform), 'Package', Packages.GOLDPINGER).metadata.annotations).not.toHaveProperty([
      'kustomize.toolkit.fluxcd.io/prune',
    ]);
  });

  test('by a second construct is refused with the way to do it', () => {
    const { chart } = stagedChart();
    addPlatform(chart);
    new Package(chart, 'Again', { name: Packages.METALLB });
    expect(Checks.run(chart)).toContainEqual(
      expect.objectContaining({
        code: 'duplicate-object',
        location: 'chart/Again',
        next: expect.stringContaining('findPackage'),
      }),
    );
  });
});

describe('managed mode repairs', () => {
  test('hosted, by switching the system bundle on and adding the bucket application', () => {
    const objects = synthesized(platformWith({ mode: PlatformMode.MANAGED, variant: PlatformVariant.ISP_HOSTED }));
    expect(find(objects, 'Package', 'cozystack.cozystack-platform').spec.components.platform.values.bundles).toEqual({
      system: { enabled: true },
    });
    expect(namesOf(objects, 'Package')).toContain(Packages.BUCKET_APPLICATION);
  });
});

describe('in a plain cdk8s App', () => {
  test("the platform has the same objects, and the chart's namespace reaches none that is cluster-scoped", () => {
    const chart = new Chart(Testing.app(), 'chart', { namespace: 'elsewhere' });
    addPlatform(chart);
    const sorted = (objects: any[]) =>
      objects.sort((a, b) => `${a.kind} ${a.metadata.name}`.localeCompare(`${b.kind} ${b.metadata.name}`));
    expect(sorted(Testing.synth(chart))).toEqual(sorted(synthesized(platformWith({}))));
  });

  test('each chart may hold a platform of its own', () => {
    const app: App = Testing.app();
    const hosts = ['prod', 'staging'].map((name) => {
      const platform = addPlatform(new Chart(app, name), { publishing: { host: `${name}.example` } });
      return new Tenant(platform.rootTenant, 'Shop', { name: 'shop' });
    });
    expect(Checks.run(app)).toEqual([]);
    expect(hosts.map((shop) => shop.host)).toEqual(['shop.prod.example', 'shop.staging.example']);
  });
});

test('a staged app is one cluster', () => {
  const { app, chart } = stagedChart();
  addPlatform(chart);
  addPlatform(new Chart(app, 'second'));
  expect(codesIn(app)).toEqual(['multiple-platforms']);
});
