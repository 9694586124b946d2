import { ApplicationForm } from '../constructs/application-resource';
import { PlatformMode, PlatformVariant } from '../constructs/platform-props';
import { RemovalPolicy } from '../constructs/resource';
import { GitRef } from '../constructs/sources';

/** The Git repository that a cluster's Flux follows. */
export interface FleetGit {
  /**
   * The repository that `cozy8s sync` clones and pushes to: `https://`, `ssh://`, `user@host:path` or a local folder.
   * @default - the fleet's `git.url`; the fleet or the cluster must set it
   */
  readonly url?: string;
  /**
   * The URL from which Flux fetches the repository, if it differs from `url`.
   * @default - `url`, with `user@host:path` written as `ssh://`
   */
  readonly fluxUrl?: string;
  /**
   * The branch that `cozy8s sync` pushes to and Flux follows.
   * @default 'main'
   */
  readonly branch?: string;
  /**
   * The folder in the repository that holds the cluster's stages.
   * @default - `clusters/<the cluster's name>`
   */
  readonly path?: string;
  /**
   * The name of the cluster's GitRepository, in `cozy-system`.
   * @default 'fleet'
   */
  readonly sourceName?: string;
  /**
   * The name of the Secret with Flux's credentials for the repository.
   * @default - no credentials
   */
  readonly secretName?: string;
}

/** How SOPS encrypts a cluster's secrets. */
export interface FleetSops {
  /**
   * The public age keys to encrypt for. A cluster's recipients are added to the fleet's.
   * @default - none, which is enough for a cluster without secrets
   */
  readonly recipients?: string[];
  /**
   * The name of the Secret in `cozy-system` that holds the cluster's private age key.
   * @default 'sops-age'
   */
  readonly secretName?: string;
}

/** The OCI registry that `cozy8s mirror` copies charts to. */
export interface FleetMirror {
  /**
   * The mirror's URL, such as `oci://registry.example.com/cloud`.
   * @default - the fleet's `mirror.url`; the fleet or the cluster must set it
   */
  readonly url?: string;
  /**
   * Whether to connect to the mirror over plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;
  /**
   * The name of the Secret in `cozy-system` with Flux's credentials for the mirror.
   * @default - no credentials
   */
  readonly secretName?: string;
}

/** A repository that holds Helm charts. Set exactly one of `helm`, `oci` and `git`. */
export interface FleetRepository {
  /**
   * The URL of a Helm repository, such as `https://charts.example.com`.
   * @default - none; set `oci` or `git` instead
   */
  readonly helm?: string;
  /**
   * The URL of an OCI registry, without a chart's name, such as `oci://registry.example.com/charts`.
   * @default - none; set `helm` or `git` instead
   */
  readonly oci?: string;
  /**
   * The URL of a Git repository that holds charts.
   * @default - none; set `helm` or `oci` instead
   */
  readonly git?: string;
  /**
   * The branch, tag or commit of a Git repository.
   * @default - the branch `master`
   */
  readonly ref?: GitRef;
  /**
   * Whether to connect to an OCI registry over plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;
  /**
   * The name of the Secret in `cozy-system` with Flux's credentials for the repository.
   * @default - no credentials
   */
  readonly secretName?: string;
  /**
   * How often Flux fetches the repository, such as `1h`.
   * @default '10m'
   */
  readonly interval?: string;
}

/** A change that `cozy8s mirror` makes to one file of a chart. Set either `regex` and `replace`, or `append`. */
export interface FleetChartPatch {
  /** The file's path inside the chart. */
  readonly file: string;
  /**
   * A JavaScript regular expression for the text to replace. It must match at least once.
   * @default - none; set `append` instead
   */
  readonly regex?: string;
  /**
   * The text that replaces each match of `regex`. `$1` to `$9` are the groups.
   * @default - none; set `append` instead
   */
  readonly replace?: string;
  /**
   * Text to add at the end of the file.
   * @default - none; set `regex` and `replace` instead
   */
  readonly append?: string;
}

/**
 * A Helm release that is not part of a Cozystack package. In a cluster's settings, it overrides the fleet's release of
 * the same name.
 */
export interface FleetRelease {
  /**
   * Whether the release is included. Set this to `false` to leave a shared release out of one cluster.
   * @default true
   */
  readonly enabled?: boolean;
  /**
   * The namespace of the HelmRelease and of the objects that it installs.
   * @default - the namespace of the fleet's release; the fleet or the cluster must set it
   */
  readonly namespace?: string;
  /**
   * Whether to write the release's Namespace too.
   * @default - true, unless the inputs have it, or it is `default` or begins with `kube-`, `cozy-` or `tenant-`
   */
  readonly createNamespace?: boolean;
  /**
   * The name of the entry in `repositories` that holds the chart.
   * @default - the repository of the fleet's release; the fleet or the cluster must set it
   */
  readonly repository?: string;
  /**
   * The chart's name, or its folder in a Git repository.
   * @default - the name of the release
   */
  readonly chart?: string;
  /**
   * The chart's version: `1.2.3`, a range such as `^1.2`, or `latest`. Leave it out for a chart in Git.
   * @default 'latest'
   */
  readonly version?: string;
  /**
   * Helm values files. A later file overrides an earlier one.
   * @default - none
   */
  readonly valuesFiles?: string[];
  /**
   * Helm values, which override `valuesFiles`.
   * @default - none
   */
  readonly values?: Record<string, any>;
  /**
   * Helm values files that are encrypted with SOPS. They override all other values.
   * @default - none
   */
  readonly secretValuesFiles?: string[];
  /**
   * The releases that must be ready first: `name` for a release of the fleet, or `namespace/name` for any other.
   * @default - none
   */
  readonly dependsOn?: string[];
  /**
   * Whether Flux keeps or uninstalls the release when you remove it from the fleet.
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;
  /**
   * Findings to suppress for this release: a map from each diagnostic code to your reason.
   * @default - none
   */
  readonly waive?: Record<string, string>;
  /**
   * Raw fields of the HelmRelease's `spec`, such as `install` and `upgrade`.
   * @default - none
   */
  readonly spec?: Record<string, any>;
  /**
   * Changes that `cozy8s mirror` makes to the chart's files, in order.
   * @default - none
   */
  readonly patches?: FleetChartPatch[];
  /**
   * Files that `cozy8s mirror` adds to the chart's `templates` folder.
   * @default - none
   */
  readonly extraTemplates?: string[];
}

/**
 * Settings for one cluster, or for every cluster of a fleet. If both set a key, the cluster's scalar wins, maps are
 * merged, and lists are concatenated.
 */
export interface FleetSettings {
  /**
   * The Cozystack release, such as `v1.5.4`, or the path of an imported catalog.
   * @default 'v1.6.2'
   */
  readonly cozystack?: string;
  /**
   * The files and folders that hold the cluster's manifests.
   * @default - none
   */
  readonly inputs?: string[];
  /**
   * Files and folders with partial objects. Each is merged into the input object with the same kind, namespace and
   * name.
   * @default - none
   */
  readonly overrides?: string[];
  /**
   * The platform's variant, for a cluster without a `Platform` construct.
   * @default - the variant of the platform Package in `inputs`
   */
  readonly variant?: PlatformVariant;
  /**
   * Whether the platform is written in expanded or managed mode, for a cluster without a `Platform` construct.
   * @default PlatformMode.EXPANDED
   */
  readonly mode?: PlatformMode;
  /**
   * Helm values to merge into the platform Package's values, for a cluster without a `Platform` construct.
   * @default - none
   */
  readonly platformValues?: Record<string, any>;
  /**
   * The values of Cozystack's installer chart, for a cluster without a `Platform` construct.
   * @default - the installer's defaults for the platform's variant
   */
  readonly installerValues?: Record<string, any>;
  /**
   * The file with the cluster's CA certificate, for a cluster without a `Platform` construct. Required for OIDC in
   * expanded mode.
   * @default - none
   */
  readonly clusterCa?: string;
  /**
   * TypeScript or JavaScript files that export house rules. The rules check the constructs and the inputs together.
   * @default - none
   */
  readonly rules?: string[];
  /**
   * Whether the tenants and applications in `inputs` are written as HelmReleases or as `apps.cozystack.io` objects.
   * `HELM_RELEASE` also converts constructs that have the form `API_OBJECT`.
   * @default - HelmReleases for the inputs; constructs keep their form
   */
  readonly applicationForm?: ApplicationForm;
  /**
   * Findings to suppress: a map from each diagnostic code to your reason.
   * @default - none
   */
  readonly waive?: Record<string, string>;
  /**
   * The Git repository that `cozy8s sync` pushes the stages to.
   * @default - none, so the cluster cannot be synced
   */
  readonly git?: FleetGit;
  /**
   * The age recipients that `cozy8s sync` encrypts secrets for.
   * @default - none, which is enough for a cluster without secrets
   */
  readonly sops?: FleetSops;
  /**
   * The OCI registry that `cozy8s mirror` copies charts to.
   * @default - no mirror: Flux pulls each chart from its own repository
   */
  readonly mirror?: FleetMirror;
  /**
   * The Helm, OCI and Git repositories that hold the releases' charts, by name.
   * @default - none
   */
  readonly repositories?: Record<string, FleetRepository>;
  /**
   * The Helm releases to install beside Cozystack's packages, by name.
   * @default - none
   */
  readonly releases?: Record<string, FleetRelease>;
}

/**
 * Properties of a `Fleet`. Paths are relative to the working directory. `cozy8s` runs a fleet's program in the
 * program's own folder.
 */
export interface FleetProps extends FleetSettings {
  /**
   * The folder in which `synth()` writes a folder for each cluster.
   * @default - `CDK8S_OUTDIR`, or else `dist`
   */
  readonly outdir?: string;
  /**
   * The path of the lockfile, which `cozy8s lock` writes and synthesis reads.
   * @default 'fleet.lock'
   */
  readonly lockFile?: string;
}
