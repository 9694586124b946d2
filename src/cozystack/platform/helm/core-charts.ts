import { ChartOutput, renderChart } from './run-chart';
import { OPERATOR_NAME, PLATFORM_SOURCE, SYSTEM_NAMESPACE, VERSION_CONFIG_MAP } from '../../../catalog/conventions';
import { chartForHelm } from '../../../catalog/kept-charts';
import { CatalogData } from '../../../catalog/types';
import { memoize } from '../../../core/collections';
import { FileMap } from '../../../core/file-tree';
import { JsonMap, listAt, mapAt, valueAt } from '../../../core/json';
import { fluxSourceType, Kinds } from '../../../core/kinds';
import { isType, manifest, Manifest } from '../../../core/manifest';
import { coalesce, overlay } from '../../../core/merge';
import { isHelmHook } from '../../../object-kinds';
import { withLookupsAnswered } from '../../../tools/offline-chart';
import { InstallerSettings } from '../installer';
import { PlatformSettings } from '../settings';
import { PackagesSource, sourceFromArguments } from '../source-ref';

/** What Helm makes of the platform chart. */
export interface RenderedPlatform {
  /** The Packages, by name. */
  readonly packages: ReadonlyMap<string, Manifest>;
  /** The Job of the migration hook. */
  readonly migration?: Manifest;
  readonly hooks: readonly Manifest[];
  /** All else but `cozystack-version`, which would mark pending migrations as done. */
  readonly objects: readonly Manifest[];
  /** Why the chart fails on the values. The objects are then those of the variant's defaults, if it accepts those. */
  readonly refusal?: string;
}

/** A program plans its platform several times, and each plan asks more than once. */
const rendersOf = memoize((_chart: FileMap) => new Map<string, RenderedPlatform>());

/**
 * Renders a platform chart that the model does not mirror.
 * @param source what the chart finds under `sourceRef`. By default, the release's own.
 * @param changes laid over the user's values
 */
export function renderPlatform(
  settings: PlatformSettings,
  source?: PackagesSource,
  changes?: JsonMap,
): RenderedPlatform {
  const { catalog, preset, given } = settings;
  const chart = chartForHelm(catalog.platform) as FileMap;
  const copied = source ?? sourceFromArguments([], catalog);
  const request = (chosen: JsonMap) => {
    const values = overlay(coalesce(preset, chosen), { sourceRef: { kind: copied.kind } });
    return { values, found: lookedUp(values, copied, settings.clusterCa) };
  };
  const render = ({ values, found }: ReturnType<typeof request>) => {
    const key = JSON.stringify([values, found]);
    const renders = rendersOf(chart);
    const files = () => withLookupsAnswered(chart, found);
    const rendered =
      renders.get(key) ?? sorted(renderChart({ catalog, files: files(), releaseName: PLATFORM_SOURCE, values }));
    renders.set(key, rendered);
    return rendered;
  };
  const rendered = render(request(overlay(given, changes)));
  // The rest of a program can then still be built and checked in the same run.
  return rendered.refusal === undefined || changes ? rendered : { ...render(request({})), refusal: rendered.refusal };
}

/** The Job of the chart's migration hook, also where migrations are off. */
export function migrationHook(settings: PlatformSettings): Manifest | undefined {
  return (
    renderPlatform(settings).migration ??
    renderPlatform(settings, undefined, { migrations: { enabled: true } }).migration
  );
}

/** The cluster as the chart is shown it: one migration behind, so that it renders its hook. */
export function lookedUp(values: JsonMap, { kind, spec }: PackagesSource, clusterCa?: string): Manifest[] {
  const { name, namespace } = mapAt(values, ['sourceRef']) as Record<string, string>;
  const version = String(Number(valueAt(values, ['migrations', 'targetVersion']) ?? 0) - 1);
  const rootCa = { name: 'kube-root-ca.crt', namespace: 'kube-system' };
  return [
    manifest(fluxSourceType(kind), { name, namespace }, { spec }),
    manifest(Kinds.ConfigMap, { name: VERSION_CONFIG_MAP, namespace: SYSTEM_NAMESPACE }, { data: { version } }),
    // The cluster's own copy has Unix line ends, however the file was saved.
    ...(clusterCa
      ? [manifest(Kinds.ConfigMap, rootCa, { data: { 'ca.crt': clusterCa.replaceAll('\r\n', '\n') } })]
      : []),
  ];
}

function sorted({ objects, refusal }: ChartOutput): RenderedPlatform {
  const lasting = objects.filter((each) => !isHelmHook(each));
  const isPackage = (object: Manifest) => isType(object, Kinds.Package);
  const isVersion = (object: Manifest) =>
    isType(object, Kinds.ConfigMap) && object.metadata.name === VERSION_CONFIG_MAP;
  const migrates = (object: Manifest) =>
    listAt(object, ['spec', 'template', 'spec', 'containers']).some((container) =>
      listAt(container, ['env']).some((variable) => valueAt(variable, ['name']) === 'CURRENT_VERSION'),
    );
  const hooks = objects.filter(isHelmHook);
  return {
    packages: new Map(lasting.filter(isPackage).map((each) => [each.metadata.name, each])),
    migration: hooks.find((each) => isType(each, Kinds.Job) && migrates(each)),
    hooks,
    objects: lasting.filter((each) => !isPackage(each) && !isVersion(each)),
    refusal,
  };
}

const installersOf = memoize((_chart: FileMap) => new Map<string, ChartOutput>());

/** Renders an installer chart that the model does not mirror, with its namespace, as for `kubectl apply`. */
export function renderInstaller({ given, operator, apiServer }: InstallerSettings, catalog: CatalogData): ChartOutput {
  const chart = chartForHelm(catalog.installer) as FileMap;
  const address = operator.variant === 'generic' ? apiServer : undefined;
  const values = overlay(catalog.installer.defaults, given, {
    bareNamespace: true,
    cozystackOperator: operator,
    // A missing address is for the rules to report: the chart's refusal would only repeat them.
    cozystack: address && { apiServerHost: address.host || MISSING_HOST, apiServerPort: address.port },
  });
  const [renders, key] = [installersOf(chart), JSON.stringify(values)];
  const rendered =
    renders.get(key) ??
    renderChart({ catalog, files: withLookupsAnswered(chart, []), releaseName: 'cozystack', values });
  renders.set(key, rendered);
  const isOperator = (object: Manifest) => isType(object, Kinds.Deployment) && object.metadata.name === OPERATOR_NAME;
  if (rendered.refusal === undefined && !rendered.objects.some(isOperator)) {
    return { objects: [], refusal: `it renders no Deployment ${OPERATOR_NAME}, by which cozy8s knows a platform` };
  }
  return address?.host === '' ? JSON.parse(JSON.stringify(rendered).replaceAll(MISSING_HOST, '')) : rendered;
}

const MISSING_HOST = 'missing-api-server-host.invalid';
