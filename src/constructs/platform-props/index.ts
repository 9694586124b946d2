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

/** A preset of bundles for one kind of cluster. */
export enum PlatformVariant {
  /** The sources alone. You choose every package. */
  DEFAULT = 'default',
  /** Everything, on Talos. */
  ISP_FULL = 'isp-full',
  /** Everything, on kubeadm, k3s, RKE2 and the like. */
  ISP_FULL_GENERIC = 'isp-full-generic',
  /** Managed services without virtual machines, on a cluster that brings its own network and storage. */
  ISP_HOSTED = 'isp-hosted',
}

/** Who expands the platform. */
export enum PlatformMode {
  /** This library does: every PackageSource and Package is in the output. */
  EXPANDED = 'expanded',
  /** Upstream's platform chart does, on the cluster: the output has the operator and one Package. */
  MANAGED = 'managed',
}

/** Properties of a `Platform`. Values keep the names and the nesting of upstream's platform chart. */
export interface PlatformProps {
  /** The preset of bundles. It also chooses the installer's variant. */
  readonly variant: PlatformVariant;

  /**
   * Who expands the platform.
   * @default PlatformMode.EXPANDED
   */
  readonly mode?: PlatformMode;

  /**
   * The Cozystack release.
   * @default - that of the fleet's cluster or of `Catalog.useIn`, or else v1.6.2
   */
  readonly catalog?: Catalog;

  /**
   * The operator's settings.
   * @default - the release's
   */
  readonly installer?: InstallerProps;

  /**
   * The cluster's CA certificate in PEM, which upstream looks up. Expanded mode needs it with OIDC.
   * @default - none
   */
  readonly clusterCa?: string;

  /**
   * The root tenant's modules.
   * @default - the root is left as the cluster has it
   */
  readonly rootTenant?: RootTenantOptions;

  /**
   * The groups of packages that are installed.
   * @default - as the variant has them
   */
  readonly bundles?: BundlesProps;

  /**
   * Optional packages to install: upstream's `bundles.enabledPackages`. See `Packages`.
   * @default - none
   */
  readonly enabledPackages?: string[];

  /**
   * Packages to leave out: upstream's `bundles.disabledPackages`.
   * @default - none
   */
  readonly disabledPackages?: string[];

  /**
   * The cluster's network.
   * @default - upstream's ranges
   */
  readonly networking?: NetworkingProps;

  /**
   * How the platform is reached from outside.
   * @default - under `example.org`
   */
  readonly publishing?: PublishingProps;

  /**
   * How users sign in.
   * @default - with tokens
   */
  readonly authentication?: AuthenticationProps;

  /**
   * Publishing through the Gateway API.
   * @default - off
   */
  readonly gateway?: GatewayProps;

  /**
   * Monitoring of the platform itself.
   * @default - sent to the root tenant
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
   * Mirrors of container registries.
   * @default - none
   */
  readonly registries?: RegistriesProps;

  /**
   * Where applications run.
   * @default - anywhere
   */
  readonly scheduling?: SchedulingProps;

  /**
   * Texts and logos for the dashboard and the sign-in page, passed on as they are.
   * @default - Cozystack's own
   */
  readonly branding?: Record<string, any>;

  /**
   * Overcommitment.
   * @default - 10 for CPU, 1 for memory, 40 for ephemeral storage
   */
  readonly resources?: AllocationRatiosProps;

  /**
   * The scripts that carry a cluster from one release to the next.
   * @default - the release's
   */
  readonly migrations?: MigrationsProps;

  /**
   * The Flux source whose spec is copied to serve Cozystack's charts. In expanded mode, declare it in the same app.
   * @default - the operator's source
   */
  readonly sourceRef?: ISource;

  /**
   * Raw values of the platform chart, laid over the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}
