/** The groups of packages that are installed. */
export interface BundlesProps {
  /**
   * Networking, storage, the API, the dashboard and tenants.
   * @default - on, except in the `default` variant
   */
  readonly system?: SystemBundleProps;

  /**
   * Virtual machines and Kubernetes clusters.
   * @default - on in `isp-full` and `isp-full-generic`
   */
  readonly iaas?: IaasBundleProps;

  /**
   * Databases, queues and other managed services.
   * @default - on, except in the `default` variant
   */
  readonly paas?: BundleProps;

  /**
   * Load balancers, caches and VPNs.
   * @default - on, except in the `default` variant
   */
  readonly naas?: BundleProps;
}

/** One bundle. */
export interface BundleProps {
  /**
   * Whether its packages are installed. Switching it off leaves them running on a live cluster.
   * @default - as the platform's variant has it
   */
  readonly enabled?: boolean;
}

/** The system bundle. */
export interface SystemBundleProps extends BundleProps {
  /**
   * The kind of cluster: Talos, any other, or one that brings its own network and storage.
   * @default - the platform's variant, or `isp-full`
   */
  readonly variant?: 'isp-full' | 'isp-full-generic' | 'isp-hosted';
}

/** The IaaS bundle. */
export interface IaasBundleProps extends BundleProps {
  /**
   * Whether VMs get whole GPUs or shares of one.
   * @default 'default' - whole GPUs
   */
  readonly gpuOperatorVariant?: 'default' | 'vgpu';
}

/** The cluster's network. The ranges must be those that the cluster was built with. */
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
   * The pods' gateway, inside `podCIDR`.
   * @default '10.244.0.1'
   */
  readonly podGateway?: string;

  /**
   * The range of Service addresses.
   * @default '10.96.0.0/16'
   */
  readonly serviceCIDR?: string;

  /**
   * The range that joins nodes to the pod network.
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
   * The addresses of the control-plane nodes: upstream's `MASTER_NODES`.
   * @default - they are looked up by their label
   */
  readonly masterNodes?: string[];
}

/** The scripts that carry a cluster from one release to the next. */
export interface MigrationsProps {
  /**
   * Whether they run.
   * @default - true, except in the `default` variant
   */
  readonly enabled?: boolean;

  /**
   * The image that holds them.
   * @default - the release's, by digest
   */
  readonly image?: string;

  /**
   * The number of the migration to stop before.
   * @default - the release's
   */
  readonly targetVersion?: number;

  /**
   * Whether the migration that adopts etcd clusters goes ahead without a backup.
   * @default false
   */
  readonly etcdAdoptSkipBackup?: boolean;
}

/** Monitoring of the platform itself. */
export interface PlatformMonitoringProps {
  /**
   * Whether logs and metrics go to the root tenant. Keep it equal to that tenant's `monitoring`.
   * @default true
   */
  readonly rootEnabled?: boolean;
}

/** Where backups are stored. */
export interface BackupStorageProps {
  /**
   * Whether a bucket is created on the platform. Switch it off for an outside S3 store.
   * @default true
   */
  readonly provisionBucket?: boolean;

  /**
   * The namespace of that bucket, and of the Secret with its credentials.
   * @default 'tenant-root'
   */
  readonly namespace?: string;

  /**
   * The name of the bucket.
   * @default 'cozy-backups'
   */
  readonly bucketName?: string;

  /**
   * The bucket's name in the S3 store, where it cannot be looked up.
   * @default - it is looked up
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
   * Whether the bucket goes in the path of a URL, not in its host.
   * @default true
   */
  readonly forcePathStyle?: boolean;

  /**
   * The Secret with the S3 credentials.
   * @default 'bucket-cozy-backups-system-credentials'
   */
  readonly systemSecretName?: string;

  /**
   * The namespaces that get a copy of the credentials.
   * @default ['cozy-velero']
   */
  readonly systemNamespaces?: string[];

  /**
   * Whether the controller keeps the default backup objects in place.
   * @default true
   */
  readonly reconcileDefaultObjects?: boolean;
}

/** Where applications run. */
export interface SchedulingProps {
  /**
   * YAML text with a list under the key `topologySpreadConstraints`, for every application.
   * @default - none
   */
  readonly globalAppTopologySpreadConstraints?: string;
}

/** Overcommitment. An application's requests are its limits divided by these. */
export interface AllocationRatiosProps {
  /**
   * The ratio for CPU.
   * @default 10
   */
  readonly cpuAllocationRatio?: number;

  /**
   * The ratio for memory.
   * @default 1
   */
  readonly memoryAllocationRatio?: number;

  /**
   * The ratio for ephemeral storage.
   * @default 40
   */
  readonly ephemeralStorageAllocationRatio?: number;
}

/** Mirrors of container registries. */
export interface RegistriesProps {
  /**
   * The mirrors, by the registry that they stand in for.
   * @default - none
   */
  readonly mirrors?: Record<string, RegistryMirror>;

  /**
   * Settings by endpoint, spelt exactly as in `mirrors`. An endpoint with no entry is not verified.
   * @default - none; required with `mirrors`
   */
  readonly config?: Record<string, RegistryEndpointConfig>;
}

/** The mirrors of one registry. */
export interface RegistryMirror {
  /** Their URLs, in the order in which they are tried. */
  readonly endpoints: string[];
}

/** How one mirror is reached. */
export interface RegistryEndpointConfig {
  /**
   * How its certificate is checked.
   * @default - it is verified
   */
  readonly tls?: RegistryTls;

  /**
   * Its credentials. They end up in a Secret in the output.
   * @default - none
   */
  readonly auth?: RegistryAuth;
}

/** How a mirror's certificate is checked. */
export interface RegistryTls {
  /**
   * Whether any certificate is accepted.
   * @default false
   */
  readonly insecureSkipVerify?: boolean;
}

/** A mirror's credentials. */
export interface RegistryAuth {
  /** The user. */
  readonly username: string;

  /** The password. */
  readonly password: string;
}
