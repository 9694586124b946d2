import type { CatalogData } from '../catalog/types';
import type { Diagnostic, Location } from '../core/diagnostic';
import type { JsonMap, Path } from '../core/json';
import type { Waiver } from '../model/waivers';

/** A map that knows where each of its values is written. */
export interface Located {
  readonly value: JsonMap;
  locate(path: Path): Location;
}

/** A fleet with its imports followed and its shared settings laid under each cluster's. Paths are ready to open. */
export interface FleetDefinition {
  /** The file, or the program, that defines it. */
  readonly file: string;
  /** By default beside that file, with the extension `.lock`. It need not exist. */
  readonly lockFile: string;
  /** In the order of their declaration, which is the order of a sync. */
  readonly clusters: readonly ClusterDefinition[];
}

/** Everything that a fleet says about one cluster. */
export interface ClusterDefinition {
  readonly name: string;
  /** A built-in release or the path of an imported catalog: what `loadCatalog` takes. */
  readonly cozystack?: string;
  readonly mode?: 'expanded' | 'managed';
  readonly variant?: string;
  readonly applicationForm?: 'helm-release' | 'api-object';
  /** Files and folders of manifests, and objects that are written inline. */
  readonly inputs: readonly (Reference | Located)[];
  /** Parts of objects, each laid over the input with the same kind, namespace and name. */
  readonly overrides: readonly (Reference | Located)[];
  /** Laid over the values of the platform Package. */
  readonly platformValues?: Located;
  /** The values of upstream's installer chart. */
  readonly installerValues?: Located;
  readonly clusterCa?: Reference;
  /** Files that export house rules. */
  readonly rules: readonly Reference[];
  readonly waivers: readonly Waiver[];
  /** Where its stages are pushed. */
  readonly git?: GitDefinition;
  readonly sops: SopsDefinition;
  readonly mirror?: MirrorDefinition;
  readonly repositories: readonly RepositoryDefinition[];
  /** The releases that are enabled. */
  readonly releases: readonly ReleaseDefinition[];
  /** Where a program defines the fleet. The objects of its constructs are among the inputs. */
  readonly constructs?: ConstructsOutcome;
  /** Where a setting is written, by its path below the cluster. */
  locate(path: Path): Location;
}

/** What the manifests of a cluster's constructs do not show. */
export interface ConstructsOutcome {
  readonly diagnostics: readonly Diagnostic[];
  /** What the rules find in those manifests alone. The cluster's other inputs may supply what they miss. */
  readonly provisional: readonly Diagnostic[];
  /** The catalog that they were checked against, unless that is a built-in one. */
  readonly catalog?: CatalogData;
}

/** A file or a folder that a fleet names. */
export interface Reference {
  readonly path: string;
  /** Where it is named. */
  readonly location: Location;
}

/** The Git repository that a cluster's Flux follows. */
export interface GitDefinition {
  /** What `git` clones and pushes to. */
  readonly url: string;
  /** What Flux fetches. It is `url` unless given, with `user@host:path` written as `ssh://`. */
  readonly fluxUrl: string;
  /** Whether `fluxUrl` was given for a `url` that a later layer replaced. */
  readonly inheritsFluxUrl: boolean;
  readonly branch: string;
  /** The folder of the stages, with `/` between its parts. Empty for the repository's root. */
  readonly path: string;
  /** The name of the cluster's GitRepository, in `cozy-system`. */
  readonly sourceName: string;
  /** The Secret with which Flux fetches. */
  readonly secretName?: string;
}

/** How a cluster's secrets are encrypted. */
export interface SopsDefinition {
  /** Public age keys, sorted. */
  readonly recipients: readonly string[];
  /** The Secret, in `cozy-system`, that holds the cluster's private key. */
  readonly secretName: string;
}

/** The OCI registry that charts are copied to. */
export interface MirrorDefinition {
  /** `oci://host[:port][/path]`, with no slash at the end. */
  readonly url: string;
  /** Whether it speaks plain HTTP. */
  readonly insecure: boolean;
  /** The Secret, in `cozy-system`, with which Flux pulls. */
  readonly secretName?: string;
  readonly location: Location;
}

/** A place that holds charts. Its Flux objects are in `cozy-system`. */
export interface RepositoryDefinition {
  readonly name: string;
  readonly kind: 'helm' | 'oci' | 'git';
  /** With no slash at the end. In an OCI repository a chart is at `url/chart`. */
  readonly url: string;
  /** The revision of a Git repository, as Flux's `ref`. */
  readonly ref?: Readonly<Record<string, string>>;
  /** Whether an OCI repository speaks plain HTTP. */
  readonly insecure: boolean;
  readonly secretName?: string;
  readonly interval?: string;
  readonly location: Location;
}

/** A Helm release outside Cozystack's packages. */
export interface ReleaseDefinition {
  readonly name: string;
  readonly namespace: string;
  /** Its Flux source is written whether or not the cluster lists it, so a mirror can take its place. */
  readonly repository: RepositoryDefinition;
  /** The chart's name, or its folder in a Git repository. */
  readonly chart: string;
  /** A version, a range or `latest`, which is the default. Absent for a chart in Git. */
  readonly version?: string;
  /** The digest of the chart's OCI manifest. Only the lock sets it, and only an OCI repository uses it. */
  readonly digest?: string;
  /** The values files and inline values, merged. Those in `spec` are among them. */
  readonly values: Located;
  /** Values files that SOPS encrypted. They win over `values`. */
  readonly secretValuesFiles: readonly Reference[];
  readonly dependsOn: readonly { readonly name: string; readonly namespace: string }[];
  readonly createNamespace?: boolean;
  readonly removalPolicy?: 'retain' | 'destroy';
  readonly waivers?: readonly Waiver[];
  /** Further fields of the HelmRelease's `spec`. */
  readonly spec: JsonMap;
  /** Applied in order to the chart, on its way to the mirror. */
  readonly patches: readonly ChartPatch[];
  readonly extraTemplates: readonly ExtraTemplate[];
  /** Where a setting is written, by its path below the release. */
  locate(path: Path): Location;
}

/** A change to one file of a chart. `file` is its path inside the chart, such as `templates/service.yaml`. */
export type ChartPatch = { readonly file: string; readonly location: Location } & (
  | { readonly type: 'regex'; readonly regex: string; readonly replace: string }
  | { readonly type: 'append'; readonly append: string }
);

/** A file that is added to a chart's `templates` folder. */
export interface ExtraTemplate {
  /** The file's name there. */
  readonly name: string;
  /** Its text, with Unix line ends. */
  readonly content: string;
  readonly location: Location;
}
