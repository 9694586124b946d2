/** Gives the charts in `COZYSTACK_CHECKOUT` other fingerprints, so that Helm renders them, and compares with the model. */
import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { catalog as ofCheckout } from './support/checkout';
import { coreChart } from './support/platform-sweep';
import { builtInCatalog, DEFAULT_VERSION } from '../../src/catalog/built-in';
import { keptChartOf } from '../../src/catalog/kept-charts';
import { CatalogData } from '../../src/catalog/types';
import { sortedBy } from '../../src/core/collections';
import { annotate, idOf } from '../../src/core/manifest';
import { Annotations } from '../../src/cozystack/annotations';
import { bundleEntries } from '../../src/cozystack/platform/bundles';
import { planPlatform, PlatformRequest } from '../../src/cozystack/platform/plan';
import { checkPlan } from '../../src/model/rules';
import { runProgram } from '../../src/tools/process';
import { SHARED } from '../real/support/programs';
import { CLI } from '../support/cli';
import { tempFile } from '../support/files';

const modelled = builtInCatalog(ofCheckout.version);
const rendered: CatalogData = {
  ...modelled,
  platform: {
    ...modelled.platform,
    bundles: undefined,
    templatesDigest: 'other',
    chart: keptChartOf(coreChart('platform')),
  },
  installer: { ...modelled.installer, templatesDigest: 'other', chart: keptChartOf(coreChart('installer')) },
};

const publishing = { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' };
const MIRROR = 'https://mirror.example.com';

function outcome(catalog: CatalogData, request: Partial<PlatformRequest>) {
  const values = { publishing, ...(request.values as object) };
  const plan = planPlatform({ variant: 'isp-full', mode: 'expanded', installer: {}, ...request, values, catalog });
  return {
    objects: sortedBy(plan.objects, idOf).map((each) => annotate(each, { [Annotations.catalogDigest]: undefined })),
    packages: Object.fromEntries(plan.packages),
    bundled: [...plan.bundled].sort(),
    findings: checkPlan(plan)
      .map(({ message }) => message)
      .sort(),
  };
}

const requests = (...names: string[]) => new Map(names.map((name) => [`cozystack.${name}`, {}]));
const everyPackage = new Map(Object.keys(modelled.sources).map((name) => [name, {}]));

const REQUESTS: Record<string, Partial<PlatformRequest>> = {
  ...Object.fromEntries(
    Object.keys(modelled.platform.variants).flatMap((variant) => [
      [variant, { variant }],
      [`${variant} in managed mode`, { variant, mode: 'managed' }],
      [`${variant} with every package added`, { variant, packages: everyPackage }],
    ]),
  ),
  'OIDC, mirrors and scheduling': {
    clusterCa: '-----BEGIN CERTIFICATE-----\r\nY2E=\r\n-----END CERTIFICATE-----\r\n',
    values: {
      authentication: { oidc: { enabled: true } },
      branding: { titleText: 'Acme: "cloud"' },
      scheduling: { globalAppTopologySpreadConstraints: 'topologySpreadConstraints:\n- maxSkew: 1\n' },
      registries: {
        mirrors: { 'docker.io': { endpoints: [MIRROR] } },
        config: { [MIRROR]: { auth: { username: 'robot', password: 'a"b\\c' } } },
      },
    },
  },
  'packages from Git': { installer: { cozystackOperator: { platformSourceUrl: 'https://git.example.com/cozystack' } } },
  'a source of its own': {
    values: { sourceRef: { kind: 'OCIRepository', name: 'mirror', namespace: 'flux-system' } },
    findSource: (wanted) => ({ ...wanted, spec: { url: 'oci://registry.example.com/packages', insecure: true } }),
  },
  'migrations off': { values: { migrations: { enabled: false } } },
  'a generic system without an address': {
    variant: 'isp-full-generic',
    values: { publishing: { host: 'a.example.com' } },
  },
  'optional packages in managed mode': { mode: 'managed', packages: requests('hami', 'bootbox') },
  'virtual GPUs': { packages: new Map([['cozystack.gpu-operator', { variant: 'vgpu' }]]) },
  'another variant of a bundled package': { variants: new Map([['cozystack.networking', 'kubeovn-cilium-generic']]) },
  'a network that no bundle chooses': { variants: new Map([['cozystack.networking', 'cilium']]) },
};

test.each(Object.entries(REQUESTS))('both paths give the same platform for %s', (_, request) => {
  expect(outcome(rendered, request)).toEqual(outcome(modelled, request));
});

test('probing the chart finds when each package is installed', () => {
  const systems = ['isp-full', 'isp-full-generic', 'isp-hosted'];
  // An entry without a system is the same as one for each.
  const spelledOut = (catalog: CatalogData) =>
    bundleEntries(catalog)
      .flatMap((each) => (each.systemVariant ? [each] : systems.map((systemVariant) => ({ ...each, systemVariant }))))
      .map((each) => JSON.stringify(Object.entries(each).sort()))
      .sort();
  expect(spelledOut(rendered)).toEqual(spelledOut(modelled));
});

const root = path.join(SHARED, 'conformance');
const isOurs = (folder: string) => (/^v\d/.test(folder) ? folder : DEFAULT_VERSION) === modelled.version;

// A release that was just added has no recorded cases, and so gets no test here.
for (const folder of readdirSync(path.join(root, 'cases')).filter(isOurs))
  test(`the conformance cases of ${folder} pass with Helm`, async () => {
    // The last --cozystack wins over the one that a case has.
    const file = tempFile(JSON.stringify(rendered), 'catalog.json');
    const command = ['sh', '-c', 'exec "$@" --cozystack "$0"', file, process.execPath, CLI];
    const args = [path.join(root, 'cases', folder), '--', ...command];
    const { stdout } = await runProgram(path.join(root, 'check'), args);
    expect(stdout.toString()).toMatch(/^conformance: [1-9]\d* passed, 0 failed\n$/);
  }, 1_800_000);
