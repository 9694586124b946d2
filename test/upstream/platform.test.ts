/** Compares the model's Packages and cluster values with what Helm makes of the platform chart in `COZYSTACK_CHECKOUT`. */
import * as path from 'node:path';
import { VALUES_SECRET } from '../../src/catalog/conventions';
import { PLATFORM_CHART } from '../../src/catalog/importer/bundles';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { overlay } from '../../src/core/merge';
import { bundlePackages } from '../../src/cozystack/platform/bundles';
import { clusterValues } from '../../src/cozystack/platform/cluster-values';
import { resolveSettings } from '../../src/cozystack/platform/settings';
import { readChart } from '../../src/tools/chart-archive';
import { HELM, helmTemplate } from '../../src/tools/helm';
import { output } from '../real/support/programs';
import { objectsIn } from '../support/cli';
import { tempFolder } from '../support/files';
import { find } from '../support/objects';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
const catalog = importCatalog(CHECKOUT);

// That template fails without a cluster to look the platform's source up in.
const files = [...readChart(path.join(CHECKOUT, PLATFORM_CHART))].filter(
  ([name]) => name !== 'templates/repository.yaml',
);
const chart = tempFolder(Object.fromEntries(files));

const publishing = { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' };
const system = { enabled: true };
const SETTINGS = {
  'its defaults': {},
  'the system bundle': { bundles: { system } },
  'OIDC and the PROXY protocol': {
    bundles: { system },
    authentication: { oidc: { enabled: true } },
    publishing: { proxyProtocol: true },
  },
  'every package listed': { bundles: { system, enabledPackages: Object.keys(catalog.sources) } },
};

describe.each(Object.keys(catalog.platform.variants))('the variant %s', (variant) => {
  test.each(Object.entries(SETTINGS))('agrees with the chart, with %s', async (_, given) => {
    const values = overlay({ publishing }, given);
    const request = {
      chart,
      releaseName: 'platform',
      namespace: 'cozy-system',
      values: overlay(catalog.platform.variants[variant], values),
    };
    const objects = objectsIn(await output(HELM, ...helmTemplate(request)));
    const settings = resolveSettings({ catalog, variant, values });
    const packages = objects
      .filter(({ kind }) => kind === 'Package')
      .map(({ metadata, spec }) => [metadata.name, spec]);
    expect(Object.fromEntries(bundlePackages(settings))).toEqual(Object.fromEntries(packages));
    const [secret] = objectsIn(find(objects, 'Secret', VALUES_SECRET).stringData['values.yaml']);
    expect({ _cluster: clusterValues(settings) }).toEqual(secret);
  });
});
