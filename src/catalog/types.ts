import type { CrdFacts } from './crds/types';
import type { KindEffects } from './effects';
import type { PackageSourceSpec } from '../../imports/cozystack.io';
import { JsonMap } from '../core/json';
import { Manifest } from '../core/manifest';
import { Schema } from '../core/schema';

/** The version of the catalog file's format. */
export const CATALOG_FORMAT_VERSION = 1;

/** The facts of one Cozystack release. */
export interface CatalogData {
  readonly formatVersion: number;
  /** The release, such as `v1.6.2`. */
  readonly version: string;
  readonly platform: PlatformFacts;
  readonly installer: InstallerFacts;
  /** The PackageSources, by name. */
  readonly sources: Readonly<Record<string, SourceFacts>>;
  /** The application kinds, by kind. */
  readonly kinds: Readonly<Record<string, ApplicationKind>>;
  /** The CRDs that the operator installs first. */
  readonly crds: readonly Manifest[];
  /** The shape of `spec` for Cozystack's and Flux's own kinds, by `<apiVersion>/<kind>`. */
  readonly schemas: Readonly<Record<string, Schema>>;
  /** Only an imported catalog has them here. Ask `crdKind` and `crdSchema`, which also know the built-in releases. */
  readonly packageCrds?: CrdFacts;
  /** Absent where the checkout lacks the charts that ship them. */
  readonly stock?: StockFacts;
}

/** The objects that a release ships for applications to name. A cluster may have more. */
export interface StockFacts {
  readonly instanceTypes: readonly string[];
  /** The size of each instance type. A catalog from an earlier importer lacks them. */
  readonly instanceSizes?: Readonly<Record<string, InstanceSize>>;
  readonly instanceProfiles: readonly string[];
  /** The default `images` of the package `cozystack.vm-default-images`. A catalog from an earlier importer lacks them. */
  readonly vmImages?: readonly string[];
  /** The kinds that each BackupClass has a strategy for. */
  readonly backupClasses: Readonly<Record<string, readonly string[]>>;
}

/** What a machine of one instance type takes. */
export interface InstanceSize {
  readonly cpu: string;
  readonly memory: string;
  /** The device name of each of its GPUs. */
  readonly gpus?: readonly string[];
  /** The size of the huge pages that its memory is made of. */
  readonly hugepages?: string;
  readonly hasDedicatedCpu?: boolean;
  /** The percentage of its memory that its pod does not ask for. */
  readonly overcommit?: number;
}

/** The facts of the platform chart. */
export interface PlatformFacts {
  /** The chart's fingerprint: the digest of its templates. */
  readonly templatesDigest: string;
  /** Only an imported catalog has it. */
  readonly chart?: KeptChart;
  readonly defaults: JsonMap;
  /** What each variant of the platform Package lays over the defaults. */
  readonly variants: Readonly<Record<string, JsonMap>>;
  /** Absent where the model does not mirror the chart. Ask `bundleEntries`, which then asks Helm. */
  readonly bundles?: readonly BundleEntry[];
  /** The host devices that KubeVirt is given by default, for each way of sharing GPUs. */
  readonly gpuDevices: { readonly passthrough: readonly unknown[]; readonly vgpu: readonly unknown[] };
}

/** The facts of the installer chart. */
export interface InstallerFacts {
  /** The chart's fingerprint. A catalog from an earlier importer lacks it. */
  readonly templatesDigest?: string;
  /** Only an imported catalog has it. */
  readonly chart?: KeptChart;
  readonly defaults: JsonMap;
  /** Whether an operator with no environment variables gets `env: []`. */
  readonly writesEmptyEnv: boolean;
}

/** A chart's files by their path: text, or else encoded bytes. */
export type KeptChart = Readonly<Record<string, string | { readonly base64: string }>>;

/** The bundles of the platform charts that the model mirrors. */
export const BUNDLES = ['system', 'iaas', 'paas', 'naas'] as const;

/** One way in which a bundle installs a package. Every condition that is given must hold. */
export interface BundleEntry {
  readonly package: string;
  readonly bundle: string;
  /** Absent where a platform value chooses it. */
  readonly variant?: string;
  readonly systemVariant?: string;
  readonly oidc?: boolean;
  readonly proxyProtocol?: boolean;
  /** The name that `enabledPackages` must hold. */
  readonly listed?: string;
}

/** One PackageSource. */
export interface SourceFacts {
  readonly annotations?: Record<string, string>;
  readonly spec: PackageSourceSpec;
}

/** What Cozystack's API needs to turn an application of one kind into a HelmRelease. */
export interface ApplicationKind {
  readonly kind: string;
  readonly plural: string;
  /** The package that serves the kind, where that is known. */
  readonly package?: string;
  readonly prefix: string;
  readonly chartRef: { readonly kind: string; readonly name: string; readonly namespace?: string };
  readonly labels?: Record<string, string>;
  readonly installTimeout?: string;
  readonly upgradeTimeout?: string;
  readonly disableWait?: boolean;
  readonly waitStrategy?: string;
  readonly healthCheckExprs?: readonly unknown[];
  readonly schema: Schema;
  /** Only an imported kind has them here. Ask `effectsOf`, which also knows those of the built-in releases. */
  readonly effects?: KindEffects;
  /**
   * Set where the kind's description was written for another chart than the imported one. Its rules are then unverified,
   * and so are the outputs listed here. The import found the other outputs in the chart's objects.
   */
  readonly unverified?: { readonly outputs: readonly string[] };
}
