/**
 * Changes each value of the platform and installer charts in `COZYSTACK_CHECKOUT` in turn, for each variant, and compares
 * the model with Helm. Values that the model takes without an error must give Helm's objects.
 */
import { catalog } from './support/checkout';
import { changesOf, comparable, coreChart, keysOf, renderEach } from './support/platform-sweep';
import { isMirrored } from '../../src/catalog/kept-charts';
import { hasErrors } from '../../src/core/diagnostic';
import { formatPath, isMap, JsonMap, nest, Path, sameJson, valueAt } from '../../src/core/json';
import { annotate } from '../../src/core/manifest';
import { coalesce, overlay } from '../../src/core/merge';
import { Schema, schemaAt } from '../../src/core/schema';
import { Annotations } from '../../src/cozystack/annotations';
import { bundlePackages } from '../../src/cozystack/platform/bundles';
import { chartObjects, packageManifest } from '../../src/cozystack/platform/chart-objects';
import { lookedUp } from '../../src/cozystack/platform/helm/core-charts';
import { INSTALLER_VARIANTS, installerSchema, resolveInstaller } from '../../src/cozystack/platform/installer';
import { migrationJob, operatorObjects } from '../../src/cozystack/platform/operator-objects';
import { planPlatform } from '../../src/cozystack/platform/plan';
import { installerRules } from '../../src/cozystack/platform/rules/installer';
import { platformValueRules } from '../../src/cozystack/platform/rules/values';
import { resolveSettings } from '../../src/cozystack/platform/settings';
import { platformSchema } from '../../src/cozystack/platform/values';
import { isHelmHook } from '../../src/object-kinds';
import { withLookupsAnswered } from '../../src/tools/offline-chart';

const GPU = 'cozystack.gpu-operator';
const MIRROR = 'https://mirror.example.com';
const device = (selector: string) => [
  { [selector]: 'A', resourceName: 'example.com/a', externalResourceProvider: true },
];
const mirrors = { 'docker.io': { endpoints: [MIRROR, 'https://other.example.com'] }, 'ghcr.io': { endpoints: [] } };

/** Sound values for the keys whose defaults do not show what they take. */
const SAMPLES: Record<string, unknown[]> = {
  'bundles.enabledPackages': [
    Object.keys(catalog.sources).filter((name) => catalog.platform.bundles?.some((each) => each.listed === name)),
  ],
  'bundles.disabledPackages': [['cozystack.metallb', GPU]],
  'migrations.etcdAdoptSkipBackup': ['Yes', 1, 'no'],
  'networking.podCIDR': ['10.244.0.0/15'],
  'networking.podGateway': ['10.244.0.2'],
  'networking.serviceCIDR': ['10.43.0.0/16'],
  'networking.joinCIDR': ['100.65.0.0/16'],
  'networking.kubeovn.MASTER_NODES': ['192.0.2.1,192.0.2.2'],
  'publishing.apiServerEndpoint': ['https://192.0.2.1', 'https://api.example.com:8443/path'],
  'publishing.externalIPs': [['192.0.2.1', '192.0.2.2']],
  'publishing.ingressName': ['tenant-edge'],
  'resources.cpuAllocationRatio': [2.5, '4'],
  'scheduling.globalAppTopologySpreadConstraints': ['topologySpreadConstraints:\n- maxSkew: 1\n'],
  branding: [{ titleText: 'Acme: "cloud"', theme: { dark: true } }],
  backupStorage: [{ bucketName: 'backups', provisionBucket: false }],
  registries: [
    { mirrors, config: { [MIRROR]: { tls: { insecureSkipVerify: true }, auth: { username: 'u', password: 'p' } } } },
    { mirrors, config: { [MIRROR]: { tls: { insecureSkipVerify: false } } } },
    { mirrors },
  ],
  'gpu.permittedHostDevices.pciHostDevices': [device('pciVendorSelector')],
  'gpu.permittedHostDevices.mediatedDevices': [device('mdevNameSelector')],
  'gpu.mediatedDevicesConfiguration': [{ mediatedDeviceTypes: ['a'] }],
  'cozystackOperator.platformSourceRef': ['tag=v1'],
  'cozystackOperator.helmReleaseMaxHistory': [0, 3, '3'],
  ...Object.fromEntries(
    ['Interval', 'RetryInterval', 'InstallTimeout', 'UpgradeTimeout'].map((each) => [
      `cozystackOperator.helmRelease${each}`,
      ['7m'],
    ]),
  ),
  'cozystack.apiServerPort': [443, '443'],
};

/** Some keys are read only while others are set. Each setting is swept with the keys that it wakes. */
const SETTINGS: [RegExp, JsonMap][] = [
  [/./, {}],
  [
    /^(?:publishing|gateway|authentication|bundles)/,
    {
      bundles: { system: { enabled: true } },
      authentication: { oidc: { enabled: true } },
      publishing: {
        proxyProtocol: true,
        certificates: { solver: 'dns01', dns01: { route53: { region: 'a' }, rfc2136: { nameserver: 'a:53' } } },
      },
    },
  ],
  [/^(?:publishing\.certificates|gateway)/, { publishing: { certificates: { solver: 'dns01', wildcard: true } } }],
  [/^(?:gpu|bundles)/, { bundles: { enabledPackages: [GPU] } }],
  [/^gpu/, { bundles: { enabledPackages: [GPU], iaas: { gpuOperatorVariant: 'vgpu' } } }],
  [
    /^gpu/,
    {
      bundles: { enabledPackages: [GPU], iaas: { gpuOperatorVariant: 'vgpu' } },
      gpu: { vgpuDeviceManager: { enabled: true } },
    },
  ],
];

/** The keys that no object depends on in this sweep. */
const WITHOUT_OBJECTS = [
  // The sweep shows the chart one source. test/upstream/helm-path.test.ts has others.
  /^sourceRef/,
  // It only lifts a guard, for a Package that exists on the cluster.
  /^publishing\.proxyProtocolAcknowledgeUnclean$/,
  // The output always has the namespace.
  /^bareNamespace$/,
];

const BASE = { publishing: { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' } };
const CA = '-----BEGIN CERTIFICATE-----\nY2E=\n-----END CERTIFICATE-----\n';
const SOURCE = { kind: 'OCIRepository', spec: { url: 'oci://registry.example.com/packages' } };

/** One change of one key. The first of each sweep changes nothing. */
interface Case {
  readonly key?: string;
  readonly label: string;
  readonly values: JsonMap;
}

function casesOf(keys: readonly string[], base: JsonMap, defaults: JsonMap, schema: Schema): Case[] {
  const changed = keys.flatMap((key) => {
    const path = key.split('.');
    const changes = [
      ...changesOf(valueAt(overlay(defaults, base), path), schemaAt(schema, path)),
      ...(SAMPLES[key] ?? []),
    ];
    return changes.map((value) => ({
      key,
      label: `${key}=${JSON.stringify(value)}`,
      values: overlay(base, nest(path, value)),
    }));
  });
  return [{ label: 'no change', values: base }, ...changed];
}

function differencesOf(ours: unknown, helms: unknown, path: Path = []): string[] {
  if (sameJson(ours, helms)) return [];
  const keys = [ours, helms].every((each) => typeof each === 'object' && each)
    ? Object.keys({ ...(ours as object), ...(helms as object) })
    : [];
  if (keys.length === 0)
    return [`${formatPath(path)} is ${JSON.stringify(ours)}, and Helm has ${JSON.stringify(helms)}`];
  return keys.flatMap((key) => differencesOf((ours as JsonMap)[key], (helms as JsonMap)[key], [...path, key]));
}

/** Compares each case, and returns the keys that changed one of Helm's objects. */
function compare(cases: readonly (Case & { modelled: object })[], rendered: readonly (object | undefined)[]): string[] {
  const differences = cases.flatMap(({ label, modelled }, index) =>
    rendered[index]
      ? differencesOf(modelled, rendered[index]).map((each) => `${label}: ${each}`)
      : `${label}: the chart fails`,
  );
  expect(differences).toEqual([]);
  return cases.flatMap(({ key }, index) => (key && !sameJson(rendered[index], rendered[0]) ? key : []));
}

const plain = (value: object) => JSON.parse(JSON.stringify(value));

/** Every key that is no map of further keys must have been seen to do something, or the sweep proved nothing about it. */
function unproven(keys: readonly string[], effective: readonly string[], defaults: JsonMap): string[] {
  const isCovered = (key: string) => effective.some((each) => `${each}.`.startsWith(`${key}.`));
  const isInsideSample = (key: string) =>
    Object.keys(SAMPLES).some((each) => key.startsWith(`${each}.`) && isMap(valueAt(defaults, each.split('.'))));
  return keys.filter(
    (key) => !isCovered(key) && !isInsideSample(key) && !WITHOUT_OBJECTS.some((each) => each.test(key)),
  );
}

test('the model claims to mirror these charts', () => {
  const unknown = [catalog.platform, catalog.installer]
    .map((each) => each.templatesDigest)
    .filter((each) => !isMirrored(each));
  expect(unknown).toEqual([]);
});

describe('the platform chart', () => {
  const chart = coreChart('platform');
  const { defaults, variants } = catalog.platform;
  const keys = keysOf(defaults, chart);
  const schema = platformSchema(catalog);
  // The sources are the same with all values, and long. test/upstream/helm-path.test.ts compares them.
  const withoutSources = new Map([...chart].filter(([name]) => !name.startsWith('sources/')));
  const found = lookedUp({ ...defaults, migrations: { targetVersion: 0 } }, SOURCE, CA);
  const hookOf = (job: any) => {
    const { image, env } = job.spec.template.spec.containers[0];
    return { image, env: env.filter(({ name }: any) => !/^(?:CURRENT_VERSION|KUBERNETES_)/.test(name)) };
  };

  function modelled(variant: string, values: JsonMap): object | undefined {
    const settings = resolveSettings({ catalog, variant, values, clusterCa: CA });
    const packages = bundlePackages(settings);
    if (hasErrors([...settings.findings, ...platformValueRules(settings, packages)])) return undefined;
    const job: any = migrationJob(settings, resolveInstaller({}, settings));
    const objects = [
      ...chartObjects(settings, SOURCE).filter(({ kind }) => kind !== 'PackageSource'),
      ...Array.from(packages, ([name, spec]) => packageManifest(name, spec, settings)),
    ];
    const migrates = job.spec.template.spec.containers[0].env.some((each: any) => each.valueFrom);
    return plain({ ...comparable(objects), migration: migrates ? hookOf(job) : undefined });
  }

  function fromHelm(objects: any[]): object {
    const job = objects.find(({ kind }) => kind === 'Job');
    return plain({ ...comparable(objects.filter((each) => !isHelmHook(each))), migration: job && hookOf(job) });
  }

  test('reads no key that the model refuses', () => {
    expect(keys.filter((key) => !schemaAt(schema, key.split('.')))).toEqual([]);
  });

  test('agrees with the model on every change of a value, in every variant', () => {
    const swept = keys.filter((key) => !key.startsWith('sourceRef'));
    const effective = Object.keys(variants).flatMap((variant) =>
      SETTINGS.flatMap(([wakes, setting]) => {
        const preset = overlay(defaults, variants[variant]);
        const known = plain(resolveSettings({ catalog, variant, values: overlay(BASE, setting) }).given);
        const cases = casesOf(
          swept.filter((key) => wakes.test(key)),
          known,
          preset,
          schema,
        ).flatMap((each) => {
          const objects = modelled(variant, each.values);
          return objects
            ? { ...each, label: `${variant}, ${JSON.stringify(setting)}: ${each.label}`, modelled: objects }
            : [];
        });
        expect(cases[0].key).toBeUndefined();
        const all = cases.map(({ values }) => coalesce(preset, values));
        return compare(
          cases,
          renderEach(withLookupsAnswered(withoutSources, found), all).map((each) => each && fromHelm(each)),
        );
      }),
    );
    expect(unproven(keys, effective, defaults)).toEqual([]);
  });
});

describe('the installer chart', () => {
  const chart = coreChart('installer');
  const { defaults } = catalog.installer;
  const keys = keysOf(defaults, chart);
  const schema = installerSchema(catalog);

  function modelled(variant: string, installer: JsonMap): object | undefined {
    const plan = planPlatform({ catalog, variant, values: {}, installer, mode: 'expanded' });
    // Without a host of the installer's own, the model takes the platform's endpoint, which this platform lacks.
    if (hasErrors([...plan.installer.findings, ...installerRules(plan)]) || plan.installer.apiServer?.host === '')
      return undefined;
    const objects = operatorObjects(plan.installer, catalog).filter(({ kind }) => kind !== 'CustomResourceDefinition');
    return plain(comparable(objects.map((each) => annotate(each, { [Annotations.cozystackVersion]: undefined }))));
  }

  test('reads no key that the model refuses', () => {
    expect(keys.filter((key) => !schemaAt(schema, key.split('.')))).toEqual([]);
  });

  test('agrees with the model on every change of a value, in every variant', () => {
    const effective = Object.entries(INSTALLER_VARIANTS).flatMap(([system, variant]) => {
      const base = { cozystackOperator: { variant }, cozystack: { apiServerHost: 'api.example.com' } };
      // For the installer, the model reads `null` as a key that is left out.
      const cases = casesOf(keys, base, defaults, schema).flatMap((each) => {
        const objects = each.label.endsWith('=null') ? undefined : modelled(system, each.values);
        return objects ? { ...each, label: `${variant}: ${each.label}`, modelled: objects } : [];
      });
      expect(cases[0].key).toBeUndefined();
      const all = cases.map(({ values }) => overlay(defaults, values, { bareNamespace: true }));
      const lasting = (objects: any[]) => plain(comparable(objects.filter((each) => !isHelmHook(each))));
      return compare(
        cases,
        renderEach(chart, all).map((each) => each && lasting(each)),
      );
    });
    expect(unproven(keys, effective, defaults)).toEqual([]);
  });
});
