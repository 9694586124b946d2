import { GpuProps } from './gpu';
import {
  AllocationRatiosProps,
  BackupStorageProps,
  BundlesProps,
  MigrationsProps,
  NetworkingProps,
  PlatformMonitoringProps,
  RegistriesProps,
  SchedulingProps,
} from './infrastructure';
import { InstallerProps } from './installer';
import { AuthenticationProps, GatewayProps, PublishingProps } from './publishing';
import { Catalog } from '../catalog';
import { ISource } from '../sources';
import { RootTenantOptions } from '../tenant';

export * from './gpu';
export * from './infrastructure';
export * from './installer';
export * from './publishing';

/** The platform's variant: a preset of bundles for one kind of cluster. */
export enum PlatformVariant {
  /** No bundles, only the PackageSources. You choose every package to install. */
  DEFAULT = 'default',
  /** The system, IaaS, PaaS and NaaS bundles, on Talos Linux. */
  ISP_FULL = 'isp-full',
  /** The system, IaaS, PaaS and NaaS bundles, on another distribution, such as kubeadm, k3s or RKE2. */
  ISP_FULL_GENERIC = 'isp-full-generic',
  /** Managed services without virtual machines, on a cluster that already has networking and storage. */
  ISP_HOSTED = 'isp-hosted',
}

/** Whether this library or Cozystack's platform chart writes the platform's PackageSources and Packages. */
export enum PlatformMode {
  /** This library writes them: the output has every PackageSource and Package, so you can review each one. */
  EXPANDED = 'expanded',
  /** Cozystack's platform chart writes them on the cluster: the output has the operator and the platform Package. */
  MANAGED = 'managed',
}

/** Properties of a `Platform`. They have the same names and nesting as the values of Cozystack's platform chart. */
export interface PlatformProps {
  /** The preset of bundles, such as `PlatformVariant.ISP_FULL`. It also chooses the installer's variant. */
  readonly variant: PlatformVariant;

  /**
   * Whether this library (expanded) or Cozystack's platform chart (managed) writes the platform's Packages.
   * @default PlatformMode.EXPANDED
   */
  readonly mode?: PlatformMode;

  /**
   * The Cozystack release to install, such as `Catalog.builtIn('v1.5.4')`.
   * @default - the release set on the fleet's cluster or by `Catalog.useIn`, otherwise v1.6.2
   */
  readonly catalog?: Catalog;

  /**
   * The values of Cozystack's installer chart, which configure the operator.
   * @default - the Cozystack release's defaults
   */
  readonly installer?: InstallerProps;

  /**
   * The cluster's CA certificate in PEM. Required for OIDC in expanded mode, which cannot look it up on the cluster.
   * @default - none
   */
  readonly clusterCa?: string;

  /**
   * The root tenant's settings, such as `{ ingress: true, monitoring: true }`.
   * @default - nothing is written for the root tenant, so it keeps its settings on the cluster
   */
  readonly rootTenant?: RootTenantOptions;

  /**
   * Which bundles are installed. A bundle is a group of packages.
   * @default - the bundles of `variant`
   */
  readonly bundles?: BundlesProps;

  /**
   * Optional packages to install, such as `[Packages.GPU_OPERATOR]`. Sets the chart's `bundles.enabledPackages`.
   * @default - none
   */
  readonly enabledPackages?: string[];

  /**
   * Packages to leave out of the bundles. Sets the chart's `bundles.disabledPackages`.
   * @default - none
   */
  readonly disabledPackages?: string[];

  /**
   * The cluster's DNS domain and address ranges.
   * @default - Cozystack's default ranges
   */
  readonly networking?: NetworkingProps;

  /**
   * How the platform is published to the outside: its domain, ingress and certificates.
   * @default - published under `example.org`
   */
  readonly publishing?: PublishingProps;

  /**
   * How users sign in.
   * @default - with tokens
   */
  readonly authentication?: AuthenticationProps;

  /**
   * Whether the platform publishes its services through the Gateway API.
   * @default - off
   */
  readonly gateway?: GatewayProps;

  /**
   * Where the platform's own logs and metrics go.
   * @default - to the root tenant
   */
  readonly monitoring?: PlatformMonitoringProps;

  /**
   * Where backups are stored.
   * @default - in a bucket of the root tenant
   */
  readonly backupStorage?: BackupStorageProps;

  /**
   * GPUs for virtual machines.
   * @default - the release's list of devices
   */
  readonly gpu?: GpuProps;

  /**
   * Mirrors from which nodes pull container images.
   * @default - none
   */
  readonly registries?: RegistriesProps;

  /**
   * Scheduling constraints for every application.
   * @default - none
   */
  readonly scheduling?: SchedulingProps;

  /**
   * Texts and logos for the dashboard and the sign-in page. They are passed to the chart unchanged.
   * @default - Cozystack's own
   */
  readonly branding?: Record<string, any>;

  /**
   * The allocation ratios, which set how far CPU, memory and ephemeral storage are overcommitted.
   * @default - 10 for CPU, 1 for memory, 40 for ephemeral storage
   */
  readonly resources?: AllocationRatiosProps;

  /**
   * Cozystack's migrations: the scripts that run when a cluster is upgraded to a new release.
   * @default - the Cozystack release's defaults
   */
  readonly migrations?: MigrationsProps;

  /**
   * The Flux source that serves Cozystack's charts. The platform writes a copy of its spec as `cozystack-packages`. In
   * expanded mode, declare the source in the same app.
   * @default - the source in `installer.cozystackOperator.platformSourceUrl`
   */
  readonly sourceRef?: ISource;

  /**
   * Raw values of Cozystack's platform chart. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}
