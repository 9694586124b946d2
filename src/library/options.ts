import { ApplicationForm } from '../constructs/application-resource';
import { PlatformMode } from '../constructs/platform-props';

/**
 * How YAML files are read, as with the flags of `cozy8s`. These options have no effect on an app, which has its own
 * props.
 */
export interface YamlInputOptions {
  /**
   * The namespace for objects that set none, as with `kubectl --namespace`.
   * @default - every object must set its own namespace
   */
  readonly namespace?: string;

  /**
   * Whether this library (expanded) or Cozystack's platform chart (managed) writes the platform's Packages.
   * @default PlatformMode.EXPANDED
   */
  readonly mode?: PlatformMode;

  /**
   * The Cozystack release, such as `v1.5.4`, or the path of an imported catalog.
   * @default - the release that the files were synthesized for, or else the newest built-in one
   */
  readonly cozystack?: string;

  /**
   * The path of a file with values for Cozystack's installer chart.
   * @default - the chart's defaults
   */
  readonly installerValuesFile?: string;

  /**
   * The path of the cluster's CA certificate, which OIDC needs in expanded mode.
   * @default - none
   */
  readonly clusterCaFile?: string;

  /**
   * Whether tenants and applications are written as HelmReleases or as `apps.cozystack.io` objects.
   * @default ApplicationForm.HELM_RELEASE
   */
  readonly applicationForm?: ApplicationForm;

  /**
   * The names of the clusters to select from a fleet file. Only `Review` accepts more than one.
   * @default - every cluster of the fleet
   */
  readonly clusters?: string[];

  /**
   * The paths of files with house rules.
   * @default - none
   */
  readonly ruleFiles?: string[];

  /**
   * Findings to suppress: a map from each diagnostic code to your reason.
   * @default - none
   */
  readonly waive?: Record<string, string>;
}

/** How to review a change. */
export interface ReviewOptions extends YamlInputOptions {
  /**
   * The destructive changes that you intend, each by its `Risk.id`.
   * @default - none
   */
  readonly accept?: string[];

  /**
   * Whether to synthesize both paths as `cozy8s synth` does, and compare the results.
   * @default - files are compared as they are, unless an option such as `mode` says how to synthesize them
   */
  readonly synth?: boolean;

  /**
   * A Git revision, such as `origin/main`, at which to read the `before` path.
   * @default - `before` is read from the disk
   */
  readonly base?: string;

  /**
   * The Cozystack release of the `before` path. Set this for an upgrade, if the files do not record their release.
   * @default - the same as `cozystack`
   */
  readonly baseCozystack?: string;

  /**
   * Whether a side with no objects, or a path that does not exist at `base`, counts as an empty cluster.
   * @default - such a side is an error
   */
  readonly allowEmpty?: boolean;
}

/** How Helm is run. */
export interface RenderOptions {
  /**
   * Local folders to use instead of fetching Flux sources, by source name, such as
   * `{ 'cozystack-packages': '../cozystack/packages' }`.
   * @default - every source is fetched
   */
  readonly sources?: Record<string, string>;

  /**
   * The cluster's Kubernetes version, such as `1.34.1`.
   * @default '1.33.12'
   */
  readonly kubeVersion?: string;

  /**
   * Extra entries for the charts' `.Capabilities.APIVersions`, each as `GROUP/VERSION` or `GROUP/VERSION/Kind`.
   * @default - Kubernetes' own, and those of the rendered CRDs
   */
  readonly apiVersions?: string[];

  /**
   * How many Helm processes run at once.
   * @default - the number depends on the machine's cores, and is at most 8
   */
  readonly jobs?: number;
}

/** How Helm is run on both sides of a change. */
export interface ReviewRenderOptions extends RenderOptions {
  /**
   * Local folders for the Flux sources of the `before` side, if they differ from `sources`.
   * @default - the same as `sources`
   */
  readonly sourcesBefore?: Record<string, string>;
}
