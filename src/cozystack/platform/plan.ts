import {
  bundleEntries,
  bundleVariants,
  fitsSystem,
  isDisabled,
  isSelected,
  packageSpecs,
  variantOfEntry,
} from './bundles';
import { chartObjects } from './chart-objects';
import { GPU_OPERATOR } from './component-values';
import { InstallerSettings, resolveInstaller } from './installer';
import { migrationJob, operatorObjects } from './operator-objects';
import { PLATFORM, PlatformInput, PlatformSettings, resolveSettings } from './settings';
import { PackagesSource } from './source-ref';
import type { PackageSpec } from '../../../imports/cozystack.io';
import { DEFAULT_VARIANT, PLATFORM_SOURCE, SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { chartForHelm } from '../../catalog/kept-charts';
import { reachable } from '../../core/graph';
import { compact, isMap, JsonMap, mapAt, own, unlessEmpty, valueAt } from '../../core/json';
import { fluxSourceType } from '../../core/kinds';
import { annotate, identity, Identity, manifest, Manifest } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { isKeptByHelm } from '../../object-kinds';
import { Annotations } from '../annotations';
import { findVariant } from '../packages';

const BACKUP_STRATEGIES = 'cozystack.backupstrategy-controller';
const BUCKETS = 'cozystack.bucket-application';

/** A catalog package that the user asks for, together with what it needs. */
export interface PackageRequest {
  readonly variant?: string;
  readonly ignoreDependencies?: readonly string[];
}

/** Everything that decides what a platform emits. */
export interface PlatformRequest extends PlatformInput {
  readonly mode: 'expanded' | 'managed';
  readonly installer: unknown;
  readonly packages?: ReadonlyMap<string, PackageRequest>;
  /** The variants that the user chose for packages that are installed anyway. */
  readonly variants?: ReadonlyMap<string, string>;
  /** Finds a Flux source that is declared beside the platform. */
  readonly findSource?: (wanted: Identity) => Manifest | undefined;
}

/** What a platform emits. */
export interface PlatformPlan {
  readonly mode: PlatformRequest['mode'];
  readonly settings: PlatformSettings;
  readonly installer: InstallerSettings;
  /** Absent where `sourceRef` names a source that is not declared. */
  readonly source?: PackagesSource;
  /** Every package that is installed, by name. */
  readonly packages: ReadonlyMap<string, PackageSpec>;
  /** Those of them that the platform chart emits. In managed mode we emit only the others. */
  readonly bundled: ReadonlySet<string>;
  /** Every object but those Packages. */
  readonly objects: readonly Manifest[];
}

/** Decides what a platform emits. The result does not depend on the order of the requested packages. */
export function planPlatform(request: PlatformRequest): PlatformPlan {
  const requested = request.packages ?? new Map<string, PackageRequest>();
  const repaired = withHostedSystem(request);
  const first = resolveSettings({ ...request, values: repaired });
  const needed = neededPackages(requested, first);
  const values = withOptIns(repaired, needed, first);
  const settings = values === repaired ? first : resolveSettings({ ...request, values });

  const bundled = bundleVariants(settings);
  const variants = new Map([...needed, ...bundled]);
  // Upstream installs the bucket application with the IaaS bundle only, although backups always wait for it.
  const strategies = findVariant(
    own(request.catalog.sources, BACKUP_STRATEGIES)?.spec,
    variants.get(BACKUP_STRATEGIES) ?? '',
  );
  if (
    variants.has(BACKUP_STRATEGIES) &&
    strategies?.dependsOn?.includes(BUCKETS) &&
    !variants.has(BUCKETS) &&
    !isDisabled(BUCKETS, settings.values)
  ) {
    variants.set(BUCKETS, DEFAULT_VARIANT);
  }

  for (const [name, variant] of request.variants ?? []) if (variants.has(name)) variants.set(name, variant);

  const installer = resolveInstaller(request.installer, settings);
  const source = packagesSource(settings, installer, request);
  const ofMode =
    request.mode === 'managed'
      ? [platformPackage(request.variant, values)]
      : [
          ...[migrationJob(settings, installer) ?? []].flat(),
          ...chartObjects(settings, source ?? { kind: settings.values.sourceRef.kind, spec: installer.source.spec }),
        ];
  return {
    mode: request.mode,
    settings,
    installer,
    source,
    packages: packageSpecs(variants, settings),
    bundled: new Set(bundled.keys()),
    objects: [...operatorObjects(installer, request.catalog), ...ofMode].map(withHelmsRetention),
  };
}

/** What Helm would keep when its chart drops it, Flux must not prune. */
function withHelmsRetention(object: Manifest): Manifest {
  return isKeptByHelm(object) ? annotate(object, { [Annotations.fluxPrune]: 'disabled' }) : object;
}

/** As released, `isp-hosted` installs applications and not the system that they wait for. */
function withHostedSystem({ variant, values, catalog }: PlatformInput): unknown {
  const path = ['bundles', 'system', 'enabled'];
  const needsRepair = variant === 'isp-hosted' && valueAt(catalog.platform.variants[variant], path) === false;
  return needsRepair && isMap(values) ? overlay({ bundles: { system: { enabled: true } } }, values) : values;
}

/** The variant of each requested package, and of everything that they need. */
function neededPackages(
  requested: ReadonlyMap<string, PackageRequest>,
  settings: PlatformSettings,
): Map<string, string> {
  const variantOf = (name: string) => requested.get(name)?.variant ?? preferredVariant(name, settings);
  const needs = (name: string) =>
    (findVariant(own(settings.catalog.sources, name)?.spec, variantOf(name))?.dependsOn ?? []).filter(
      (needed) => !requested.get(name)?.ignoreDependencies?.includes(needed) && !isDisabled(needed, settings.values),
    );
  return new Map([...reachable(requested.keys(), needs).keys()].sort().map((name) => [name, variantOf(name)]));
}

/** The variant that a bundle would choose on this system, or else the package's default or only one. */
export function preferredVariant(name: string, settings: PlatformSettings): string {
  const { catalog, values } = settings;
  // Helm's word on these very values goes before what probing it found.
  const rendered = chartForHelm(catalog.platform) && bundleVariants(settings).get(name);
  if (rendered) return rendered;
  const entry = bundleEntries(catalog).find((each) => each.package === name && fitsSystem(each, values));
  if (entry) return variantOfEntry(entry, values);
  const variants = own(catalog.sources, name)?.spec.variants ?? [];
  return variants.length === 1 ? variants[0].name : DEFAULT_VARIANT;
}

/** Lists the needed packages that a bundle offers, so that the chart's own logic, such as GPU devices, applies. */
function withOptIns(
  given: unknown,
  needed: ReadonlyMap<string, string>,
  { catalog, values }: PlatformSettings,
): unknown {
  if (needed.size === 0) return given;
  const listed = values.bundles.enabledPackages ?? [];
  const gpuVariant = needed.get(GPU_OPERATOR);
  const offered = bundleEntries(catalog).filter(
    (entry) =>
      entry.listed === entry.package &&
      isSelected({ ...entry, listed: undefined }, values) &&
      (entry.variant === undefined
        ? gpuVariant === DEFAULT_VARIANT || gpuVariant === 'vgpu'
        : needed.get(entry.package) === entry.variant),
  );
  const added = offered
    .map((entry) => entry.package)
    .filter((name) => !listed.includes(name) && !isDisabled(name, values));
  const switchesGpu = offered.some(
    (entry) => entry.variant === undefined && variantOfEntry(entry, values) !== gpuVariant,
  );
  if ((added.length === 0 && !switchesGpu) || !isMap(given)) return given;
  const bundles = {
    enabledPackages: added.length > 0 ? [...listed, ...added.sort()] : undefined,
    iaas: switchesGpu ? { gpuOperatorVariant: gpuVariant } : undefined,
  };
  return overlay(given, { bundles });
}

/** The chart copies the source that `sourceRef` names. By default that is the operator's. */
function packagesSource(settings: PlatformSettings, installer: InstallerSettings, request: PlatformRequest) {
  const { kind, name, namespace } = settings.values.sourceRef;
  if (name === PLATFORM_SOURCE && namespace === SYSTEM_NAMESPACE) return installer.source;
  const declared = request.findSource?.(identity(fluxSourceType(kind), name, namespace));
  return declared && { kind, spec: mapAt(declared, ['spec']) };
}

function platformPackage(variant: string, values: unknown): Manifest {
  const components = unlessEmpty(values as JsonMap) && { platform: { values } };
  return manifest(PLATFORM, PLATFORM.metadata, { spec: compact({ variant, components }) });
}
