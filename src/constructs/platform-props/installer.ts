/** How Cozystack's operator reaches the API server before the cluster has a pod network. */
export enum InstallerVariant {
  /** For Talos: through KubePrism, at `localhost:7445`. */
  TALOS = 'talos',
  /** For other distributions: at the address in `installer.cozystack` or `publishing.apiServerEndpoint`. */
  GENERIC = 'generic',
  /** For a hosted cluster: at the in-cluster address that the kubelet gives every pod. */
  HOSTED = 'hosted',
}

/** The values of Cozystack's installer chart, which configure the operator. */
export interface InstallerProps {
  /**
   * The settings of Cozystack's operator.
   * @default - the Cozystack release's defaults, in the installer variant that the platform needs
   */
  readonly cozystackOperator?: OperatorProps;

  /**
   * The address of the Kubernetes API server, for the installer variant `generic`.
   * @default - taken from `publishing.apiServerEndpoint`
   */
  readonly cozystack?: ApiServerProps;

  /**
   * Raw values of the installer chart. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** The address of the Kubernetes API server. */
export interface ApiServerProps {
  /**
   * The API server's host name or IP address.
   * @default - the host of `publishing.apiServerEndpoint`
   */
  readonly apiServerHost?: string;

  /**
   * The API server's port.
   * @default - the port of `publishing.apiServerEndpoint` if the host is that URL's too, otherwise 6443
   */
  readonly apiServerPort?: string | number;
}

/** The settings of Cozystack's operator. The `helmRelease…` settings apply to packages, never to applications. */
export interface OperatorProps {
  /**
   * How the operator reaches the Kubernetes API server.
   * @default - the installer variant that matches the platform's variant
   */
  readonly variant?: InstallerVariant;

  /**
   * The operator's container image.
   * @default - the Cozystack release's image, pinned by digest
   */
  readonly image?: string;

  /**
   * The Cozystack version that the operator reports.
   * @default - the version built into the operator's image
   */
  readonly platformVersion?: string;

  /**
   * Whether the operator's telemetry is disabled. Cozystack's controller also sends telemetry, and has its own switch.
   * @default false
   */
  readonly disableTelemetry?: boolean;

  /**
   * The URL of Cozystack's packages: `oci://` for an OCI artifact; `https://`, `http://` or `ssh://` for Git.
   * @default - Cozystack's published OCI artifact
   */
  readonly platformSourceUrl?: string;

  /**
   * The revision of `platformSourceUrl`, such as `tag=v1.6.2`. Separate several `key=value` pairs with commas.
   * @default - the Cozystack release's digest, or its tag for Git
   */
  readonly platformSourceRef?: string;

  /**
   * The name of a Secret in `cozy-system` with the credentials for `platformSourceUrl`.
   * @default - none
   */
  readonly platformSourceSecret?: string;

  /**
   * How often Flux reconciles each package's HelmReleases.
   * @default '5m'
   */
  readonly helmReleaseInterval?: string;

  /**
   * How soon Flux retries a failed Helm install or upgrade of a package.
   * @default '30s'
   */
  readonly helmReleaseRetryInterval?: string;

  /**
   * How long a Helm install of a package's component may take.
   * @default '10m'
   */
  readonly helmReleaseInstallTimeout?: string;

  /**
   * How long a Helm upgrade of a package's component may take.
   * @default '10m'
   */
  readonly helmReleaseUpgradeTimeout?: string;

  /**
   * How many revisions Helm keeps of each package's releases. 0 means no limit.
   * @default 5
   */
  readonly helmReleaseMaxHistory?: number;
}
