/** Which bundles are installed. A bundle is a group of packages. */
export interface BundlesProps {
  /**
   * The system bundle: networking, storage, Cozystack's API, the dashboard and tenants.
   * @default - on, except in the `default` variant
   */
  readonly system?: SystemBundleProps;

  /**
   * The IaaS bundle: virtual machines and Kubernetes clusters.
   * @default - on in `isp-full` and `isp-full-generic`
   */
  readonly iaas?: IaasBundleProps;

  /**
   * The PaaS bundle: databases, queues and other managed services.
   * @default - on, except in the `default` variant
   */
  readonly paas?: BundleProps;

  /**
   * The NaaS bundle: load balancers, HTTP caches and VPNs.
   * @default - on, except in the `default` variant
   */
  readonly naas?: BundleProps;
}

/** The settings of one bundle. */
export interface BundleProps {
  /**
   * Whether the bundle's packages are installed. Disabling a bundle does not uninstall them from a running cluster.
   * @default - set by the platform's variant
   */
  readonly enabled?: boolean;
}

/** The settings of the system bundle. */
export interface SystemBundleProps extends BundleProps {
  /**
   * The kind of cluster: `isp-full` for Talos, `isp-full-generic` for other distributions, or `isp-hosted` for a
   * cluster that already has networking and storage.
   * @default - the platform's variant, or `isp-full`
   */
  readonly variant?: 'isp-full' | 'isp-full-generic' | 'isp-hosted';
}

/** The settings of the IaaS bundle. */
export interface IaasBundleProps extends BundleProps {
  /**
   * Whether virtual machines get whole GPUs (`default`) or shares of a GPU (`vgpu`).
   * @default 'default' - whole GPUs
   */
  readonly gpuOperatorVariant?: 'default' | 'vgpu';
}

/** The cluster's DNS domain and address ranges. The ranges must match those that the cluster was built with. */
export interface NetworkingProps {
  /**
   * The DNS domain of Services.
   * @default 'cozy.local'
   */
  readonly clusterDomain?: string;

  /**
   * The range of pod addresses.
   * @default '10.244.0.0/16'
   */
  readonly podCIDR?: string;

  /**
   * The address of the pods' gateway. It must be inside `podCIDR`.
   * @default '10.244.0.1'
   */
  readonly podGateway?: string;

  /**
   * The range of Service addresses.
   * @default '10.96.0.0/16'
   */
  readonly serviceCIDR?: string;

  /**
   * The range of Kube-OVN's join subnet, which connects nodes to the pod network.
   * @default '100.64.0.0/16'
   */
  readonly joinCIDR?: string;

  /**
   * Settings of Kube-OVN.
   * @default - none
   */
  readonly kubeovn?: KubeOvnProps;
}

/** Settings of Kube-OVN. */
export interface KubeOvnProps {
  /**
   * The addresses of the control-plane nodes. Sets the chart's `MASTER_NODES`.
   * @default - the control-plane nodes are looked up by their label
   */
  readonly masterNodes?: string[];
}

/** Cozystack's migrations: the scripts that run when a cluster is upgraded to a new release. */
export interface MigrationsProps {
  /**
   * Whether the migrations run.
   * @default - true, except in the `default` variant
   */
  readonly enabled?: boolean;

  /**
   * The container image that holds the migration scripts.
   * @default - the Cozystack release's image, pinned by digest
   */
  readonly image?: string;

  /**
   * The migration version to reach. The scripts run up to, but not including, this number.
   * @default - the Cozystack release's target
   */
  readonly targetVersion?: number;

  /**
   * Whether the migration that adopts etcd clusters goes ahead without a backup.
   * @default false
   */
  readonly etcdAdoptSkipBackup?: boolean;
}

/** Where the platform's own logs and metrics go. */
export interface PlatformMonitoringProps {
  /**
   * Whether the platform's logs and metrics go to the root tenant. Keep this equal to `rootTenant.monitoring`.
   * @default true
   */
  readonly rootEnabled?: boolean;
}

/** Where backups are stored. */
export interface BackupStorageProps {
  /**
   * Whether the platform creates a bucket for backups. Set this to `false` to use an external S3 store.
   * @default true
   */
  readonly provisionBucket?: boolean;

  /**
   * The namespace of the backup bucket and of the Secret with its credentials.
   * @default 'tenant-root'
   */
  readonly namespace?: string;

  /**
   * The name of the backup bucket.
   * @default 'cozy-backups'
   */
  readonly bucketName?: string;

  /**
   * The backup bucket's real name in the S3 store. Set this if the name cannot be looked up on the cluster.
   * @default - the name is looked up on the cluster
   */
  readonly bucketNameOverride?: string;

  /**
   * The URL of the S3 store.
   * @default - the root tenant's SeaweedFS
   */
  readonly endpoint?: string;

  /**
   * The S3 region.
   * @default 'us-east-1'
   */
  readonly region?: string;

  /**
   * Whether S3 URLs are path-style (`host/bucket`) instead of virtual-hosted (`bucket.host`).
   * @default true
   */
  readonly forcePathStyle?: boolean;

  /**
   * The name of the Secret with the S3 credentials.
   * @default 'bucket-cozy-backups-system-credentials'
   */
  readonly systemSecretName?: string;

  /**
   * The namespaces that get a copy of the S3 credentials.
   * @default ['cozy-velero']
   */
  readonly systemNamespaces?: string[];

  /**
   * Whether the controller keeps the default backup objects in place.
   * @default true
   */
  readonly reconcileDefaultObjects?: boolean;
}

/** Scheduling constraints for every application. */
export interface SchedulingProps {
  /**
   * Topology spread constraints for every application, as YAML text with a list under the key
   * `topologySpreadConstraints`.
   * @default - none
   */
  readonly globalAppTopologySpreadConstraints?: string;
}

/** How far resources are overcommitted. With a CPU ratio of 10, an application limited to 2 CPUs requests `200m`. */
export interface AllocationRatiosProps {
  /**
   * An application's CPU request is its limit divided by this ratio.
   * @default 10
   */
  readonly cpuAllocationRatio?: number;

  /**
   * An application's memory request is its limit divided by this ratio.
   * @default 1
   */
  readonly memoryAllocationRatio?: number;

  /**
   * An application's ephemeral storage request is its limit divided by this ratio.
   * @default 40
   */
  readonly ephemeralStorageAllocationRatio?: number;
}

/** Mirrors from which nodes pull container images. */
export interface RegistriesProps {
  /**
   * The mirrors of each registry, keyed by the registry's host, such as `docker.io`.
   * @default - none
   */
  readonly mirrors?: Record<string, RegistryMirror>;

  /**
   * TLS settings and credentials for each mirror, keyed by its endpoint exactly as written in `mirrors`. The
   * certificate of an endpoint with no entry here is not verified.
   * @default - none; required with `mirrors`
   */
  readonly config?: Record<string, RegistryEndpointConfig>;
}

/** The mirrors of one registry. */
export interface RegistryMirror {
  /** The URLs of the mirrors, in the order in which they are tried. */
  readonly endpoints: string[];
}

/** The TLS settings and credentials of one registry mirror. */
export interface RegistryEndpointConfig {
  /**
   * How the mirror's certificate is checked.
   * @default - the certificate is verified
   */
  readonly tls?: RegistryTls;

  /**
   * The mirror's credentials. They are written to the output, unencrypted.
   * @default - none
   */
  readonly auth?: RegistryAuth;
}

/** How a mirror's certificate is checked. */
export interface RegistryTls {
  /**
   * Whether to skip verifying the mirror's certificate.
   * @default false
   */
  readonly insecureSkipVerify?: boolean;
}

/** A mirror's credentials. */
export interface RegistryAuth {
  /** The user name for the mirror. */
  readonly username: string;

  /** The password for the mirror. */
  readonly password: string;
}
