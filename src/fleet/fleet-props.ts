import { ApplicationForm } from '../constructs/application-resource';
import { PlatformMode, PlatformVariant } from '../constructs/platform-props';
import { RemovalPolicy } from '../constructs/resource';
import { GitRef } from '../constructs/sources';

/** The Git repository that a cluster's Flux follows. */
export interface FleetGit {
  /**
   * What `sync` clones and pushes to: `https://`, `ssh://`, `user@host:path` or a folder.
   * @default - the fleet's; one of the two must give it
   */
  readonly url?: string;
  /**
   * What Flux fetches.
   * @default - `url`, with `user@host:path` written as `ssh://`
   */
  readonly fluxUrl?: string;
  /**
   * The branch.
   * @default 'main'
   */
  readonly branch?: string;
  /**
   * The folder of the stages.
   * @default - `clusters/` and the cluster's name
   */
  readonly path?: string;
  /**
   * The name of the cluster's GitRepository, in `cozy-system`.
   * @default 'fleet'
   */
  readonly sourceName?: string;
  /**
   * The Secret with which Flux fetches.
   * @default - no credentials
   */
  readonly secretName?: string;
}

/** How a cluster's secrets are encrypted. */
export interface FleetSops {
  /**
   * Public age keys. A cluster's add to the fleet's.
   * @default - none, which serves a cluster without secrets
   */
  readonly recipients?: string[];
  /**
   * The Secret, in `cozy-system`, that holds the cluster's private key.
   * @default 'sops-age'
   */
  readonly secretName?: string;
}

/** The OCI registry that `mirror` copies charts to. */
export interface FleetMirror {
  /**
   * `oci://host/path`.
   * @default - the fleet's; one of the two must give it
   */
  readonly url?: string;
  /**
   * Whether it speaks plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;
  /**
   * The Secret, in `cozy-system`, with which Flux pulls.
   * @default - no credentials
   */
  readonly secretName?: string;
}

/** A place that holds charts. Exactly one of `helm`, `oci` and `git` is set. */
export interface FleetRepository {
  /**
   * The address of a Helm repository.
   * @default - it is of another kind
   */
  readonly helm?: string;
  /**
   * `oci://host/path`, below which the charts are.
   * @default - it is of another kind
   */
  readonly oci?: string;
  /**
   * The address of a Git repository.
   * @default - it is of another kind
   */
  readonly git?: string;
  /**
   * The revision of a Git repository.
   * @default - the branch `master`
   */
  readonly ref?: GitRef;
  /**
   * Whether an OCI repository speaks plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;
  /**
   * The Secret, in `cozy-system`, with which Flux fetches.
   * @default - no credentials
   */
  readonly secretName?: string;
  /**
   * How often Flux fetches, as a duration.
   * @default '10m'
   */
  readonly interval?: string;
}

/** A change to one file of a chart, made on its way to the mirror: `regex` with `replace`, or `append`. */
export interface FleetChartPatch {
  /** The file's path inside the chart. */
  readonly file: string;
  /**
   * What to replace. It must match.
   * @default - the patch appends
   */
  readonly regex?: string;
  /**
   * What each match becomes.
   * @default - the patch appends
   */
  readonly replace?: string;
  /**
   * Text for the end of the file.
   * @default - the patch replaces
   */
  readonly append?: string;
}

/** A Helm release outside Cozystack's packages, or a cluster's changes to one of the fleet's. */
export interface FleetRelease {
  /**
   * Whether the cluster has it.
   * @default true
   */
  readonly enabled?: boolean;
  /**
   * The namespace of the release and of what it installs.
   * @default - as in the fleet's release; one of the two must give it
   */
  readonly namespace?: string;
  /**
   * Whether that Namespace is written too.
   * @default - yes, unless the inputs have it, or it is `default` or begins with `kube-`, `cozy-` or `tenant-`
   */
  readonly createNamespace?: boolean;
  /**
   * The name of the repository that holds the chart.
   * @default - as in the fleet's release; one of the two must give it
   */
  readonly repository?: string;
  /**
   * The chart's name, or its folder in a Git repository.
   * @default - the name of the release
   */
  readonly chart?: string;
  /**
   * A version, a range or `latest`. A chart in Git has none.
   * @default 'latest'
   */
  readonly version?: string;
  /**
   * Files of values. A later one wins.
   * @default - none
   */
  readonly valuesFiles?: string[];
  /**
   * Values, laid over those files.
   * @default - none
   */
  readonly values?: Record<string, any>;
  /**
   * Files of values that SOPS encrypted. They win over all others.
   * @default - none
   */
  readonly secretValuesFiles?: string[];
  /**
   * The releases that must be ready first: `name` in the fleet, or `namespace/name` outside it.
   * @default - none
   */
  readonly dependsOn?: string[];
  /**
   * What happens on the cluster when the release leaves the fleet.
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;
  /**
   * The reason for accepting findings about its HelmRelease, by their code.
   * @default - none
   */
  readonly waive?: Record<string, string>;
  /**
   * Further fields of the HelmRelease's `spec`.
   * @default - none
   */
  readonly spec?: Record<string, any>;
  /**
   * Changes to the chart, in order.
   * @default - none
   */
  readonly patches?: FleetChartPatch[];
  /**
   * Files for the chart's `templates` folder.
   * @default - none
   */
  readonly extraTemplates?: string[];
}

/** What can be said for one cluster, or for all. A cluster's scalars win, its maps merge, and its lists add. */
export interface FleetSettings {
  /**
   * The Cozystack release, or the path of an imported catalog.
   * @default 'v1.6.2'
   */
  readonly cozystack?: string;
  /**
   * Files and folders of manifests.
   * @default - none
   */
  readonly inputs?: string[];
  /**
   * Files and folders with parts of objects, each laid over the input of the same kind, namespace and name.
   * @default - none
   */
  readonly overrides?: string[];
  /**
   * The platform's variant, for a cluster without a `Platform` construct.
   * @default - as in the platform Package among the inputs
   */
  readonly variant?: PlatformVariant;
  /**
   * Who expands that platform.
   * @default PlatformMode.EXPANDED
   */
  readonly mode?: PlatformMode;
  /**
   * Laid over that platform's values.
   * @default - none
   */
  readonly platformValues?: Record<string, any>;
  /**
   * The values of upstream's installer chart, for that platform.
   * @default - what the variant implies
   */
  readonly installerValues?: Record<string, any>;
  /**
   * The file with the cluster's CA certificate, which that platform needs with OIDC.
   * @default - none
   */
  readonly clusterCa?: string;
  /**
   * TypeScript or JavaScript files that export house rules. The rules check the constructs and the inputs together.
   * @default - none
   */
  readonly rules?: string[];
  /**
   * How the tenants and applications among the inputs are written, and constructs with the form `API_OBJECT`.
   * @default - HelmReleases for the inputs; constructs keep their form
   */
  readonly applicationForm?: ApplicationForm;
  /**
   * The reason for accepting findings, by their code.
   * @default - none
   */
  readonly waive?: Record<string, string>;
  /**
   * Where the stages are pushed.
   * @default - nowhere: the cluster cannot be synced
   */
  readonly git?: FleetGit;
  /**
   * How secrets are encrypted.
   * @default - for nobody
   */
  readonly sops?: FleetSops;
  /**
   * Where charts are copied to.
   * @default - releases use their own repositories
   */
  readonly mirror?: FleetMirror;
  /**
   * Places that hold charts, by name.
   * @default - none
   */
  readonly repositories?: Record<string, FleetRepository>;
  /**
   * Helm releases, by name.
   * @default - none
   */
  readonly releases?: Record<string, FleetRelease>;
}

/** Properties of a `Fleet`. Paths start from the working directory, which for `cozy8s` is the program's folder. */
export interface FleetProps extends FleetSettings {
  /**
   * The folder in which `synth()` writes a folder for each cluster.
   * @default - `CDK8S_OUTDIR`, or else `dist`
   */
  readonly outdir?: string;
  /**
   * The lockfile.
   * @default 'fleet.lock'
   */
  readonly lockFile?: string;
}
