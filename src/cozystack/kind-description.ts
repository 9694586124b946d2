import { Manifest } from '../core/manifest';
import { Application } from './applications';
import { BucketBackupRequest, BucketBackupRoute } from './bucket-backup';
import { Cluster } from './cluster';
import { CheckedApplication, DeclaredApplications } from './declared-applications';
import { ClusterChange, Hazard, RiskKind } from './hazard';
import { TenantService } from './tenants';
import { Fault } from '../core/diagnostic';
import { JsonMap, Path } from '../core/json';
import { Schema } from '../core/schema';
import type { Repair } from '../object-kinds';
import { Opening, ValueConcern } from './concern';

/**
 * What we know about an application kind beyond its schema, which is in the catalog. Each kind has one such description
 * in `kinds/`, and the engines for rules, risks and classes read nothing else about it.
 *
 * Unless a member says otherwise, `values` are those that the chart sees: the user's, laid over the chart's defaults.
 * One description serves every supported release. Where releases differ, ask the schema what it has.
 */
export interface KindDescription {
  /** The kind as Cozystack's API spells it, such as `Postgres`. The file is named after it: `postgres.ts`. */
  readonly kind: string;

  // Names

  /** The only name that the chart accepts. */
  readonly fixedName?: string;
  /** The only namespace that the chart accepts. */
  readonly fixedNamespace?: string;
  /** The object whose name is the first to become too long as the application's name grows. */
  readonly longestName?: (values: JsonMap) => LongestName | undefined;
  /** The names that the chart builds from entries of the values. The names within one list must differ. */
  readonly derivedNames?: (values: JsonMap, releaseName: string) => DerivedName[][];
  /** The further HelmReleases that the chart creates, by suffix: `system` stands for `RELEASE-system`. */
  readonly nestedReleases?: (userValues: unknown) => readonly string[];

  // Checks

  /** The values on which the chart's templates fail, or that make something which cannot run, although its schema allows them. */
  readonly refusals?: (values: JsonMap, application: { name: string; schema: Schema }) => Iterable<Refusal>;
  /** The top-level keys that the templates cannot do without, so that `null`, which removes the default, fails the chart. */
  readonly neededKeys?: readonly string[];
  /** Whether the user's values let the application run no pod, although its WorkloadMonitor asks for one. */
  readonly mayBeStopped?: (userValues: JsonMap) => boolean;
  /** The values that work, and most likely not as their author meant. They earn a warning. */
  readonly doubts?: KindDescription['refusals'];
  /** The parts of the chart's objects that come from the values. The table of object kinds says what is refused in them. */
  readonly chartObjects?: (values: JsonMap) => Iterable<ChartObject>;
  /** The hosts that the values put into an Ingress, each with the value that gives it. */
  readonly publishedHosts?: (values: JsonMap) => Iterable<[path: Path, host: string]>;
  /** The Packages that it needs, and that its own Package does not declare. */
  readonly neededPackages?: (values: JsonMap) => readonly string[];
  /** What a tenant at or above it must run. Of each inner list, one service is enough. */
  readonly neededServices?: (values: JsonMap) => readonly (readonly TenantService[])[];
  /** Where it conflicts with the platform's settings. The faults' paths begin at the manifest. */
  readonly platformConflicts?: (subject: CheckedApplication, cluster: Cluster) => Iterable<Fault>;
  /** What is wrong with its references to other applications and objects. The faults' paths begin at the values. */
  readonly references?: (from: CheckedApplication, declared: DeclaredApplications) => Iterable<Fault>;
  /** Why a Plan with this BackupClass would back up nothing. The problem continues a sentence that ends in its name. */
  readonly backupObstacle?: (userValues: unknown, backupClass: string) => { problem: string; next: string } | undefined;

  // Quotas. What the chart runs is in the catalog's effects.

  /** Whether the platform's settings turn its load balancer into a Service that takes no address. */
  readonly takesNoAddress?: (namespace: string, cluster: Cluster) => boolean;
  /** The containers that need more memory than a tenant's LimitRange gives to one without limits, each with the outcome. */
  readonly hungryContainers?: Readonly<Record<string, string>>;

  // Earlier releases

  /** For a kind that no supported release has any more: what to use instead. */
  readonly replacement?: string;
  /** Advice for keys and values that the schema once accepted and now refuses. */
  readonly retiredKeys?: readonly RetiredKey[];
  /** Settings that still work, but that the user should replace. The problem continues a sentence that begins with the path. */
  readonly deprecations?: (userValues: unknown, schema: Schema) => Iterable<Deprecation>;

  // Risks

  /**
   * The destructive changes of values that no rendered object shows, such as what a hook drops. The others are in the
   * catalog's effects. The first entry that fits a change decides, and it goes before those effects.
   */
  readonly risks?: readonly ValueRisk[];
  /** Other names or better words for effects in the catalog. */
  readonly riskWordings?: readonly RiskWording[];
  /** The changes to its rendered objects that the table of object kinds calls harmful, and that the chart makes work. */
  readonly repairs?: readonly Repair[];
  /** The risks that a change elsewhere in the cluster brings to an application that stays. */
  readonly indirectRisks?: (application: Application, change: ClusterChange) => Hazard[];
  /** Adds the defaults that are in the templates and not in `values.yaml`. A diff shows and judges the result. */
  readonly withTemplateDefaults?: (values: JsonMap) => JsonMap;
  /** Rewrites the values before `risks` are judged, for example to tell an empty map from a missing one. */
  readonly normalizeForRisks?: (values: JsonMap) => JsonMap;

  // Changes that need attention

  /** The ways into the application that its values open. By default, the load balancer that `external` adds. */
  readonly openings?: (values: JsonMap) => Iterable<Opening>;
  /** The changes of values that need attention. They go before those that all kinds share, in `shared/concerns.ts`. */
  readonly concerns?: readonly ValueConcern[];

  // The class in `apps`, which `npm run generate` writes

  /** The doc comment of the class. */
  readonly summary: string;
  /** Its page in Cozystack's manual, such as `applications/postgres`. A few kinds have none. */
  readonly manualPage?: string;
  /** The props that upstream deprecates, by path, and the sentence that follows their `@deprecated`. */
  readonly deprecatedFields?: { readonly paths: readonly string[]; readonly advice: string };
  /** The doc comments of its props, by path with `*` for any entry. Those that kinds share are in `shared/field-docs.ts`. */
  readonly fieldDocs?: Readonly<Record<string, string>>;
  /** The props without which the chart fails, although its schema does not require them. */
  readonly requiredFields?: readonly string[];
  /** The props that also take a construct, by path, with its class. A class in `constructs/app-bases` resolves them. */
  readonly constructFields?: Readonly<Record<string, string>>;
  /** How its backups reach a Bucket of its tenant. The class gets the method `backUpTo`. */
  readonly bucketBackup?: (request: BucketBackupRequest) => BucketBackupRoute;
  /** The members of the class that say how to reach the application, by name. */
  readonly outputs?: Readonly<Record<string, Output>>;
}

/** A value that a chart refuses. The problem continues a sentence that begins with the application: `has no provider`. */
export type Refusal = [path: Path, problem: string, next: string, code?: Fault['code']];

/** A part of an object that a chart renders. */
export interface ChartObject {
  readonly object: Manifest;
  /** Which value causes which field. What is refused in any other field is not reported. */
  readonly origins: readonly (readonly [field: Path, value: Path])[];
}

/** A setting that works, and should be replaced. */
export type Deprecation = [path: Path, problem: string, next: string];

/** The type of an object, what the chart appends to the release's name for it, and its limit (63 by default). */
export type LongestName = [what: string, suffix: string, limit?: number];

/** A name that a chart builds from an entry of its values, such as a Secret for each user. */
export interface DerivedName {
  /** Where the entry is in the values. */
  readonly path: Path;
  readonly name: string;
  /** What the name is used as, which decides the characters that Kubernetes allows in it. */
  readonly form: 'object' | 'Secret key' | 'label';
}

/** A key or a value that an earlier release accepted. */
export interface RetiredKey {
  /** Matches the path, joined by dots. */
  readonly path: RegExp;
  /** Without it, the advice is for any value. */
  readonly when?: (value: unknown) => boolean;
  /** Whether the value asks for what happens anyway, now that the chart ignores the key. That earns only a warning. */
  readonly isHarmless?: (value: unknown, values: JsonMap) => boolean;
  readonly advice: string;
}

/** A change of values that destroys something or cannot be applied. */
export interface ValueRisk {
  /** Paths joined by dots, with `*` for any key or list item. */
  readonly paths: readonly string[];
  /** What must hold both before and after the change, because the chart otherwise ignores those paths. */
  readonly while?: (values: JsonMap) => boolean;
  /** Which changes count. Without it, any change at or below a path does. */
  readonly when?: (before: unknown, after: unknown) => boolean;
  readonly kind: RiskKind;
  /** What happens on the cluster, as a sentence. */
  readonly outcome: string;
}

/** How to report an effect that `import` derived. */
export interface RiskWording {
  /** Paths joined by dots, with `*` for any key or list item. */
  readonly paths: readonly string[];
  /** The kind of risk that the effect has in the catalog. */
  readonly derived: RiskKind;
  /** The kind to report. It begins the identifier that users accept, and so must stay as it was released. */
  readonly kind: RiskKind;
  /** What happens on the cluster, as a sentence. By default, the words of the table of object kinds. */
  readonly outcome?: string;
}

/** A member of an application's class, with its doc comment. */
export type Output = { readonly doc: string } & ({ readonly port: number } | TextOutput | SecretOutput);

/** A host or a name. */
export interface TextOutput {
  readonly text: (app: OutputSource) => string;
  /** For a name: the kind of the object that has it. */
  readonly object?: string;
}

/** A Secret that the chart or its operator creates, or with `key` one entry of it for a container's environment. */
export interface SecretOutput {
  /** Whether the member is a method that takes a user's name. */
  readonly perUser?: boolean;
  /** The Secret's name. */
  readonly secret: (app: OutputSource, user: string) => string;
  readonly key?: string | ((app: OutputSource, user: string) => string);
}

/**
 * What an output can ask of its application. It reads values only through these functions, so that the construct can
 * report a later change of values that makes the output wrong. `what` names the setting in that report: `the replicas`.
 */
export interface OutputSource {
  readonly name: string;
  readonly namespace: string;
  readonly releaseName: string;
  /** Reads something from the values. */
  relyOn<T>(what: string, read: (values: JsonMap) => T): T;
  /** Throws unless the values allow the output. The problem continues a sentence that begins with the application. */
  require(what: string, holds: (values: JsonMap) => boolean, problem: string, next: string): void;
  /** Returns the user's name. It throws unless the values declare that user or the chart always creates it. */
  user(name: string, ...builtIn: string[]): string;
  /** The value of `host`, or else the name that the chart builds from the tenant's domain. */
  publicHost(under: (tenantHost: string) => string): string;
}
