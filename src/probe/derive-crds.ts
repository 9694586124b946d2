import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { PLATFORM_VALUES } from './application-renderer';
import { chartsBelow } from './charts';
import { artifactName } from '../catalog/conventions';
import { CrdFacts } from '../catalog/crds/types';
import { Checkout } from '../catalog/importer/checkout';
import { crdFactsOf, InstalledCrd, withOperatorKinds } from '../catalog/importer/crd-facts';
import { runTimeCrds } from '../catalog/importer/run-time-kinds';
import { CatalogData } from '../catalog/types';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { Chart, chartOf, mentions, mentionsKind } from '../render/chart-files';
import { HelmRunner } from '../render/helm-runner';
import { parseObjects } from '../tools/chart-yaml';
import { DEFAULT_KUBE_VERSION, helmVersion } from '../tools/helm';

/** The obstacle of a folder that holds only upstream's data files. */
export const NO_CHARTS = 'the checkout lacks the charts of its packages';

const OPERATOR_MANIFESTS = ['internal/crdinstall/manifests', 'internal/fluxinstall/manifests'];
const API_SERVICE = { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' };

/** Its further charts are installed into guest clusters. */
const GUEST_CLUSTERS = 'cozystack.kubernetes-application';

/** What the Cluster API operator applies for a provider. The chart only hands it over. */
const PROVIDER_COMPONENTS = /^files\/[\w-]*components[\w-]*\.yaml$/;

interface ComponentChart {
  /** `PACKAGE/COMPONENT`. */
  readonly id: string;
  readonly name: string;
  readonly chart: Chart;
  /** Absent where the package only provides the chart. */
  readonly namespace?: string;
}

const isCrd = (object: Manifest) => isType(object, Kinds.CustomResourceDefinition);

/**
 * Renders the charts of a checkout's packages with their default values, and collects the CRDs.
 * @param lender the facts that stand in for the operator's own CRDs, which a package artifact lacks
 * @returns the facts, or else why there are none, as the end of a sentence
 */
export async function deriveCrds(
  folder: string,
  sources: CatalogData['sources'],
  lender?: CrdFacts,
): Promise<{ facts?: CrdFacts; obstacle?: string }> {
  const components = componentCharts(folder, sources);
  const holders = components.filter(({ chart }) => mentionsKind(chart, Kinds.CustomResourceDefinition.kind));
  if (holders.length === 0) return { obstacle: NO_CHARTS };
  try {
    const checkout = new Checkout(folder);
    const missing = OPERATOR_MANIFESTS.find((each) => !checkout.has(each));
    if (missing && !lender) return { obstacle: `the checkout lacks ${missing}` };
    const ofOperator = OPERATOR_MANIFESTS.flatMap((each) => checkout.manifests(each)).filter(isCrd);
    const [version, limit] = [await helmVersion(), pLimit(availableParallelism())];
    const ofPackages = await Promise.all(
      components.map((each) => limit(() => installedBy(each, holders.includes(each), version))),
    );
    const holdersOf = (name: string) =>
      holders
        .filter(({ id, chart }) => !id.startsWith(`${GUEST_CLUSTERS}/`) && holdsCrd(chart, name))
        .map(({ id }) => id);
    const facts = crdFactsOf([...ofOperator.map((definition) => ({ definition })), ...ofPackages.flat()], holdersOf);
    return { facts: missing && lender ? withOperatorKinds(facts, lender) : facts };
  } catch (error) {
    return { obstacle: error instanceof DiagnosticError ? error.diagnostics[0].message : messageOf(error) };
  }
}

function holdsCrd(chart: Chart, name: string): boolean {
  return mentions(chart, Kinds.CustomResourceDefinition.kind, `name: ${name}\n`);
}

/** Each component of each package once, from the first variant that installs it. */
function componentCharts(folder: string, sources: CatalogData['sources']): ComponentChart[] {
  const findChart = chartsBelow(folder, sources, []);
  const found = new Map<string, ComponentChart>();
  for (const [source, { spec }] of Object.entries(sources))
    for (const variant of spec.variants ?? [])
      for (const { name, install } of variant.components ?? []) {
        const id = `${source}/${name}`;
        const files = found.get(id)?.namespace ? undefined : findChart(artifactName(source, variant.name, name));
        if (files)
          found.set(id, { id, name, chart: chartOf(files), namespace: install && (install.namespace ?? name) });
      }
  return [...found.values()];
}

async function installedBy(component: ComponentChart, holdsCrds: boolean, version: string): Promise<InstalledCrd[]> {
  const { id, name, chart, namespace } = component;
  if (!namespace) return [];
  const isRendered = holdsCrds || mentionsKind(chart, API_SERVICE.kind);
  const rendered = isRendered ? await render(component, namespace, version) : [];
  const groups = rendered.filter((each) => isType(each, API_SERVICE)).map(({ spec }) => valueAt(spec, ['group']));
  const ofProviders = [...chart.files].flatMap(([file, content]) =>
    PROVIDER_COMPONENTS.test(file) ? parseObjects(content.toString(), file) : [],
  );
  return [
    ...[...rendered, ...ofProviders].filter(isCrd).map((definition) => ({ definition, component: id })),
    ...runTimeCrds(name, groups.map(String)).map((definition) => ({ definition, component: id, atRunTime: true })),
  ];
}

async function render({ id, name, chart }: ComponentChart, namespace: string, version: string) {
  const request = { releaseName: name, namespace, values: PLATFORM_VALUES, kubeVersion: DEFAULT_KUBE_VERSION };
  const job = { chart, request, postRendering: {}, helmVersion: version, isSecondSample: false };
  const output = await new HelmRunner().withoutLookup(job).catch((error) => {
    throw new Error(`the chart of ${id} fails with its default values: ${messageOf(error)}`);
  });
  if (!output) throw new Error(`the chart of ${id} cannot be rendered without a cluster`);
  return output.objects;
}
