import { ApplicationForm } from '../constructs/application-resource';
import { PlatformMode } from '../constructs/platform-props';

/** How YAML files are read. These are the flags of the command line. They do not change an app, which has its own props. */
export interface YamlInputOptions {
  /**
   * The namespace of objects that name none, as with `kubectl --namespace`.
   * @default - every object names its own
   */
  readonly namespace?: string;

  /**
   * Whether every part of the platform is written, or left to Cozystack's own chart.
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
   * How tenants and applications are written.
   * @default ApplicationForm.HELM_RELEASE
   */
  readonly applicationForm?: ApplicationForm;

  /**
   * The names of the clusters to pick from a fleet file. Only a review takes more than one.
   * @default - every cluster of the fleet
   */
  readonly clusters?: string[];

  /**
   * The paths of files with house rules.
   * @default - none
   */
  readonly ruleFiles?: string[];

  /**
   * The findings to accept: the reason for each, by its code.
   * @default - none
   */
  readonly waive?: Record<string, string>;
}

/** How to review a change. */
export interface ReviewOptions extends YamlInputOptions {
  /**
   * The identifiers of the destructive changes that are meant, from `Risk.id`.
   * @default - none
   */
  readonly accept?: string[];

  /**
   * Whether the paths are input for `cozy8s synth`, and what it writes for them is compared.
   * @default - files are compared as they are, unless an option such as `mode` says how to synthesize them
   */
  readonly synth?: boolean;

  /**
   * A Git commit, such as `origin/main`, from which the earlier path is read.
   * @default - the earlier path is read from the disk
   */
  readonly base?: string;

  /**
   * The Cozystack release of the earlier path, where it differs and the files do not say it.
   * @default - the same as `cozystack`
   */
  readonly baseCozystack?: string;

  /**
   * Whether a side without objects, or a path that `base` lacks, counts as an empty cluster.
   * @default - such a side is an error
   */
  readonly allowEmpty?: boolean;
}

/** How Helm is run. */
export interface RenderOptions {
  /**
   * Folders to read in place of Flux sources, by the source's name: `{ 'cozystack-packages': '../cozystack/packages' }`.
   * @default - every source is fetched
   */
  readonly sources?: Record<string, string>;

  /**
   * The cluster's Kubernetes version, such as `1.34.1`.
   * @default '1.33.12'
   */
  readonly kubeVersion?: string;

  /**
   * More API versions that charts are told the cluster serves, each as `GROUP/VERSION` or `GROUP/VERSION/Kind`.
   * @default - Kubernetes' own, and those of the rendered CRDs
   */
  readonly apiVersions?: string[];

  /**
   * How many Helm processes run at once.
   * @default - by the number of cores, at most 8
   */
  readonly jobs?: number;
}

/** How Helm is run on both sides of a change. */
export interface ReviewRenderOptions extends RenderOptions {
  /**
   * The folders of sources for the earlier side, where they differ from `sources`.
   * @default - the same as `sources`
   */
  readonly sourcesBefore?: Record<string, string>;
}
