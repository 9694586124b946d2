import { lookedUp } from './core-charts';
import { runChart } from './run-chart';
import { DEFAULT_VARIANT, PLATFORM_SOURCE, SYSTEM_NAMESPACE } from '../../../catalog/conventions';
import { chartForHelm } from '../../../catalog/kept-charts';
import { BundleEntry, CatalogData } from '../../../catalog/types';
import { groupBy, memoize, unique } from '../../../core/collections';
import { FileMap } from '../../../core/file-tree';
import { compact, JsonMap, mapAt, mapValues, valueAt } from '../../../core/json';
import { Kinds } from '../../../core/kinds';
import { overlay } from '../../../core/merge';
import { parseYaml } from '../../../core/yaml-reader';
import { BATCH_SIZE, batchChartOf, failedRelease, readBatchOutput, REFUSAL_MARK } from '../../../tools/batch-chart';
import { withLookupsAnswered } from '../../../tools/offline-chart';
import { sourceFromArguments } from '../source-ref';

/** The variant of each Package that one set of values gives. Absent where the chart refuses the values. */
type Installed = ReadonlyMap<string, string> | undefined;

/** A choice of the values that bundle entries know. */
export interface BundleChoice extends Partial<Omit<BundleEntry, 'package' | 'variant' | 'listed'>> {
  readonly listed?: readonly string[];
  readonly gpuVariant?: string;
}

/** The platform values that make a choice. What it leaves open stays as it is. */
export function valuesOfChoice({
  bundle,
  systemVariant,
  oidc,
  proxyProtocol,
  listed,
  gpuVariant,
}: BundleChoice): JsonMap {
  return overlay(
    { bundles: { system: { enabled: true, variant: systemVariant }, enabledPackages: listed } },
    bundle ? { bundles: { [bundle]: { enabled: true } } } : undefined,
    gpuVariant ? { bundles: { iaas: { gpuOperatorVariant: gpuVariant } } } : undefined,
    oidc === undefined ? undefined : { authentication: { oidc: { enabled: oidc } } },
    proxyProtocol ? { publishing: { proxyProtocol } } : undefined,
  );
}

/** The system variants that a catalog's presets name. */
export function systemVariantsOf({ platform }: CatalogData): string[] {
  const named = [platform.defaults, ...Object.values(platform.variants)].map((values) =>
    valueAt(values, ['bundles', 'system', 'variant']),
  );
  return unique(named.filter((each) => typeof each === 'string'));
}

const probed = memoize((_chart: FileMap): { entries?: readonly BundleEntry[] } => ({}));

/**
 * Which packages each bundle of a chart installs, and when, found by rendering it with many choices. The entries explain
 * a platform and suggest what to list. What is installed is always decided by a render of the user's own values.
 */
export function probeBundles(catalog: CatalogData): readonly BundleEntry[] {
  return (probed(chartForHelm(catalog.platform) as FileMap).entries ??= probe(catalog));
}

function probe(catalog: CatalogData): BundleEntry[] {
  const switches = Object.entries(mapAt(catalog.platform.defaults, ['bundles']));
  const bundles = switches.filter(([, each]) => valueAt(each, ['enabled']) !== undefined).map(([name]) => name);
  const listed = Object.keys(catalog.sources);
  const flavours: BundleChoice[] = [
    {},
    { oidc: true },
    { proxyProtocol: true },
    { listed },
    { listed, gpuVariant: 'vgpu' },
  ];
  const systems = systemVariantsOf(catalog);
  const places = systems.flatMap((systemVariant) => bundles.map((bundle) => ({ systemVariant, bundle })));
  const results = installedWith(
    catalog,
    places.flatMap((place) => flavours.map((flavour) => ({ ...place, ...flavour }))),
  );
  const resultsAt = (index: number) => results.slice(index * flavours.length, (index + 1) * flavours.length);
  const accepted = places.filter((_, index) => resultsAt(index)[0]);
  const all = places.flatMap((place, index) => entriesOf(place, resultsAt(index)));
  // Every choice has the system bundle on, so its packages turn up under each other bundle too.
  const ofSystem = new Set(all.filter(({ bundle }) => bundle === 'system').map((each) => keyOf(each, { bundle: '' })));
  const own = all.filter((each) => each.bundle === 'system' || !ofSystem.has(keyOf(each, { bundle: '' })));
  const merged = [...groupBy(own, (each) => keyOf(each, { systemVariant: '' })).values()].flatMap((same) =>
    same.length === accepted.filter(({ bundle }) => bundle === same[0].bundle).length
      ? [compact({ ...same[0], systemVariant: undefined })]
      : same,
  );
  return withListers(merged, catalog, (entry) => accepted.find(({ bundle }) => bundle === entry.bundle)?.systemVariant);
}

const keyOf = (entry: BundleEntry, ignored: Partial<BundleEntry>) => JSON.stringify({ ...entry, ...ignored });

function entriesOf(
  place: Pick<BundleEntry, 'bundle' | 'systemVariant'>,
  [plain, withOidc = plain, withProxy, withListed, withVgpu = withListed]: readonly Installed[],
): BundleEntry[] {
  if (!plain || !withOidc) return [];
  const entries = (installed: Installed, conditions: (name: string, variant: string) => Partial<BundleEntry> | false) =>
    [...(installed ?? [])].flatMap(([name, variant]) => {
      const found = conditions(name, variant);
      return found ? [compact({ package: name, ...place, variant, ...found })] : [];
    });
  return [
    ...entries(plain, (name, variant) => (withOidc.get(name) === variant ? {} : { oidc: false })),
    ...entries(withOidc, (name, variant) => plain.get(name) !== variant && { oidc: true }),
    ...entries(withProxy, (name) => !plain.has(name) && { proxyProtocol: true }),
    ...entries(
      withListed,
      (name, variant) =>
        !plain.has(name) && { listed: name, variant: withVgpu?.get(name) === variant ? variant : undefined },
    ),
  ];
}

/** Listing one package can bring another, so each optional one is also listed alone. */
function withListers(
  entries: readonly BundleEntry[],
  catalog: CatalogData,
  systemOf: (entry: BundleEntry) => string | undefined,
): BundleEntry[] {
  const optional = entries.filter((each) => each.listed);
  const alone = installedWith(
    catalog,
    optional.map((each) => ({ ...each, systemVariant: each.systemVariant ?? systemOf(each), listed: [each.package] })),
  );
  return entries.map((entry) => {
    if (!entry.listed || alone[optional.indexOf(entry)]?.has(entry.package)) return entry;
    return { ...entry, listed: optional.find((_, index) => alone[index]?.has(entry.package))?.package ?? entry.listed };
  });
}

function installedWith(catalog: CatalogData, choices: readonly BundleChoice[]): Installed[] {
  const { defaults } = catalog.platform;
  const off = mapValues(mapAt(defaults, ['bundles']), (each) =>
    valueAt(each, ['enabled']) === undefined ? undefined : { enabled: false },
  );
  const base = overlay(defaults, { bundles: off, publishing: { apiServerEndpoint: 'https://api.example.org:6443' } });
  const chart = chartForHelm(catalog.platform) as FileMap;
  const withoutSources = new Map([...chart].filter(([name]) => !name.startsWith('sources/')));
  const batch = batchChartOf(withLookupsAnswered(withoutSources, lookedUp(base, sourceFromArguments([], catalog))));
  const run = (some: readonly BundleChoice[]): Installed[] => {
    if (some.length === 0) return [];
    if (some.length > BATCH_SIZE) return [...run(some.slice(0, BATCH_SIZE)), ...run(some.slice(BATCH_SIZE))];
    const releases = some.map((choice) =>
      batch.describeRelease(PLATFORM_SOURCE, SYSTEM_NAMESPACE, overlay(base, valuesOfChoice(choice))),
    );
    const result = runChart({ catalog, files: batch.files, releaseName: PLATFORM_SOURCE, values: { releases } });
    if ('stdout' in result) {
      const output = readBatchOutput(result.stdout);
      const packages = mapValues(output.texts, packagesIn);
      const isRefused = (digest: string) => output.texts[digest].includes(REFUSAL_MARK);
      return output.releases.map((digests) =>
        digests.some(isRefused) ? undefined : new Map(digests.flatMap((digest) => packages[digest])),
      );
    }
    const failed = failedRelease(result.stderr);
    if (failed === undefined) return some.map(() => undefined);
    return [...run(some.slice(0, failed)), undefined, ...run(some.slice(failed + 1))];
  };
  return run(choices);
}

function packagesIn(text: string): [string, string][] {
  const objects = text.includes(Kinds.Package.kind) ? parseYaml(text, '').documents.map(({ value }) => value) : [];
  return objects
    .filter((each) => valueAt(each, ['kind']) === Kinds.Package.kind)
    .map((each) => [
      String(valueAt(each, ['metadata', 'name'])),
      String(valueAt(each, ['spec', 'variant']) ?? DEFAULT_VARIANT),
    ]);
}
