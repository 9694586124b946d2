import { componentValues, GPU_OPERATOR } from './component-values';
import { helm } from './helm/load';
import { PlatformSettings } from './settings';
import { PlatformValues } from './values';
import type { PackageSpec } from '../../../imports/cozystack.io';
import { DEFAULT_VARIANT } from '../../catalog/conventions';
import { chartForHelm, knowsPlatformChart } from '../../catalog/kept-charts';
import { BundleEntry, CatalogData } from '../../catalog/types';
import { compact, mapValues, unlessEmpty, valueAt } from '../../core/json';
import { chosenVariant, PackageManifest } from '../packages';

/** The ways in which a release's bundles install packages. */
export function bundleEntries(catalog: CatalogData): readonly BundleEntry[] {
  return chartForHelm(catalog.platform) ? helm().probeBundles(catalog) : (catalog.platform.bundles ?? []);
}

/** Whether a bundle is switched on. */
export function isBundleOn(bundle: string, values: PlatformValues): boolean {
  return Boolean(valueAt(values, ['bundles', bundle, 'enabled']));
}

/** Whether an entry is the one for this system and this choice of OIDC. */
export function fitsSystem(entry: BundleEntry, values: PlatformValues): boolean {
  return (
    (entry.systemVariant === undefined || entry.systemVariant === values.bundles.system.variant) &&
    (entry.oidc === undefined || entry.oidc === values.authentication.oidc.enabled)
  );
}

/** Whether the chart reaches an entry, given what `enabledPackages` lists. */
export function isSelected(entry: BundleEntry, values: PlatformValues): boolean {
  return (
    isBundleOn(entry.bundle, values) &&
    fitsSystem(entry, values) &&
    (!entry.proxyProtocol || Boolean(values.publishing.proxyProtocol)) &&
    (entry.listed === undefined || Boolean(values.bundles.enabledPackages?.includes(entry.listed)))
  );
}

/** Whether `disabledPackages` keeps a package out. */
export function isDisabled(name: string, values: PlatformValues): boolean {
  return Boolean(values.bundles.disabledPackages?.includes(name));
}

/** The variant in which an entry installs its package. */
export function variantOfEntry(entry: BundleEntry, values: PlatformValues): string {
  return entry.variant ?? (values.bundles.iaas.gpuOperatorVariant || DEFAULT_VARIANT);
}

/** The variant of each package that the chart installs, by name. Mirrors packages/core/platform/templates/bundles. */
export function bundleVariants(settings: PlatformSettings): Map<string, string> {
  const { catalog, values } = settings;
  if (chartForHelm(catalog.platform)) {
    const { packages } = helm().renderPlatform(settings);
    return new Map(Array.from(packages, ([name, object]) => [name, chosenVariant(object as PackageManifest)]));
  }
  const entries = bundleEntries(catalog).filter(
    (entry) => isSelected(entry, values) && !isDisabled(entry.package, values),
  );
  return new Map(entries.map((entry) => [entry.package, variantOfEntry(entry, values)]));
}

/** The spec of each package, with the values that the chart passes to it. */
export function packageSpecs(
  variants: ReadonlyMap<string, string>,
  settings: PlatformSettings,
): Map<string, PackageSpec> {
  if (chartForHelm(settings.catalog.platform)) return helm().renderedSpecs(variants, settings);
  const specOf = (name: string, variant: string): PackageSpec => {
    const passed = componentValues(name, { settings, variant, gpuVariant: variants.get(GPU_OPERATOR) });
    return compact({ variant, components: unlessEmpty(mapValues(passed, (values) => ({ values }))) });
  };
  return new Map(Array.from(variants, ([name, variant]) => [name, specOf(name, variant)]));
}

/** The Packages that the chart emits, by name. */
export function bundlePackages(settings: PlatformSettings): Map<string, PackageSpec> {
  return packageSpecs(bundleVariants(settings), settings);
}

/** Why a chart that Helm renders fails on these settings, if it does. */
export function chartRefusal(settings: PlatformSettings): string | undefined {
  return chartForHelm(settings.catalog.platform) && helm().renderPlatform(settings).refusal;
}

/** Whether it is known what the chart creates with these settings. */
export function isChartKnown(settings: PlatformSettings): boolean {
  return knowsPlatformChart(settings.catalog) && chartRefusal(settings) === undefined;
}
