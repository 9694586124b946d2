/** How pods on the host network reach the API server before there is a pod network. */
export enum InstallerVariant {
  /** Through KubePrism, at `localhost:7445`. */
  TALOS = 'talos',
  /** At an address that you give. */
  GENERIC = 'generic',
  /** At the address that the kubelet supplies. */
  HOSTED = 'hosted',
}

/** The values of upstream's installer chart. */
export interface InstallerProps {
  /**
   * The operator.
   * @default - the release's, in the variant that the platform needs
   */
  readonly cozystackOperator?: OperatorProps;

  /**
   * The API server's address, for the `generic` variant.
   * @default - taken from `publishing.apiServerEndpoint`
   */
  readonly cozystack?: ApiServerProps;

  /**
   * Raw installer values, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** The API server's address. */
export interface ApiServerProps {
  /**
   * Its host name or IP address.
   * @default - the host of `publishing.apiServerEndpoint`
   */
  readonly apiServerHost?: string;

  /**
   * Its port.
   * @default - the endpoint's where the host is the endpoint's too, or else 6443
   */
  readonly apiServerPort?: string | number;
}

/** The operator's settings. Those for releases apply to packages, never to applications. */
export interface OperatorProps {
  /**
   * How it reaches the API server.
   * @default - the one that goes with the platform's variant
   */
  readonly variant?: InstallerVariant;

  /**
   * Its image.
   * @default - the release's, by digest
   */
  readonly image?: string;

  /**
   * The version that it reports.
   * @default - the one built into the image
   */
  readonly platformVersion?: string;

  /**
   * Whether it stops sending telemetry. Cozystack's controller has a switch of its own.
   * @default false
   */
  readonly disableTelemetry?: boolean;

  /**
   * Where the packages are: `oci://` for an artifact; `https://`, `http://` or `ssh://` for Git.
   * @default - upstream's artifact
   */
  readonly platformSourceUrl?: string;

  /**
   * The revision, as `key=value` joined by commas, such as `tag=v1.6.2`.
   * @default - the release's digest, or its tag for Git
   */
  readonly platformSourceRef?: string;

  /**
   * A Secret in `cozy-system` with the credentials of that source.
   * @default - none
   */
  readonly platformSourceSecret?: string;

  /**
   * How often a release is reconciled.
   * @default '5m'
   */
  readonly helmReleaseInterval?: string;

  /**
   * How soon a failed install or upgrade is tried again.
   * @default '30s'
   */
  readonly helmReleaseRetryInterval?: string;

  /**
   * How long an install may take.
   * @default '10m'
   */
  readonly helmReleaseInstallTimeout?: string;

  /**
   * How long an upgrade may take.
   * @default '10m'
   */
  readonly helmReleaseUpgradeTimeout?: string;

  /**
   * How many revisions Helm keeps. 0 is no limit.
   * @default 5
   */
  readonly helmReleaseMaxHistory?: number;
}
