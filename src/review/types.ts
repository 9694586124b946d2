import { ChangeRule, ConcernKind } from '../cozystack/concern';
import { RiskKind } from '../cozystack/hazard';
import type { DriftEntry } from './drift/types';
import type { PackageGraph } from './graph/package-graph';
import { CatalogData } from '../catalog/types';
import { Finding } from '../core/diagnostic';
import { Manifest } from '../core/manifest';

/** How Flux finds the stages of a side. */
export interface OutputLayout {
  /** Whether each stage has a generated Flux Kustomization. Those are not among the manifests. */
  readonly isDeliveredInStages?: boolean;
  /** The subfolders of an output folder. Absent for any other side. */
  readonly stageFolders?: readonly string[];
  /** By stage, the ids of the objects that have left it and that its Kustomization is told not to prune. */
  readonly handedOver?: ReadonlyMap<string, ReadonlySet<string>>;
}

/** What is applied to a cluster, before or after a change. */
export interface Side extends OutputLayout {
  /** Taken as they are: an object is retained only if it says so. */
  readonly manifests: readonly Manifest[];
  /** By default, the release that the manifests were synthesized for, or else that of the other side. */
  readonly catalog?: CatalogData;
  /** Errors of the input that the manifests no longer show. A review across versions lists those of the later side. */
  readonly findings?: readonly Finding[];
  /** The house rules that judge a change. A review runs those of the later side. */
  readonly reviewRules?: readonly ChangeRule[];
}

/** What Helm makes of one release. */
export interface RenderedRelease {
  /** `namespace/name` of the HelmRelease. */
  readonly release: string;
  /** The guest cluster that the objects go to, where that is not the host. */
  readonly guestCluster?: string;
  /** The kind of the application that it is, or is a part of. */
  readonly applicationKind?: string;
  readonly objects: readonly Manifest[];
}

/** The changed value that harms a rendered object. */
export interface HarmCause {
  /** The id of the HelmRelease that has the value. */
  readonly holder: string;
  /** An item of a list goes by its name, or else its position. */
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

/** What Helm makes of both sides of a change. A release that the change does not reach may be missing from both. */
export interface RenderedSides {
  readonly before: readonly RenderedRelease[];
  readonly after: readonly RenderedRelease[];
  /** By `harmKey`. */
  readonly causes?: ReadonlyMap<string, HarmCause>;
  /** The releases that the change reaches, and that are blocked or fail on one side. */
  readonly uncompared?: readonly string[];
  /** What was assumed in order to render, in whole sentences. */
  readonly assumptions?: readonly string[];
}

/** How to review a change. */
export interface ReviewOptions {
  /** The identifiers of the destructive changes that are meant. */
  readonly accept?: readonly string[];
  readonly rendered?: RenderedSides;
  /** The cluster's name in a fleet. Identifiers begin with it, so that accepting one accepts it for one cluster. */
  readonly cluster?: string;
}

/** What happens to an object. An orphan has left the manifests and keeps running. */
export const ACTIONS = ['removed', 'orphaned', 'changed', 'added'] as const;

export type Action = (typeof ACTIONS)[number];

/** One field that differs. A value is absent where that side lacks the field. */
export interface FieldChange {
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
  /** For text of several lines, in place of the values: the lines that go (`-`) and that come (`+`). */
  readonly lines?: readonly string[];
}

/** What happens to one object. A tenant or an application goes by its own kind and name, however it is written. */
export interface Change {
  readonly action: Action;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  /** Who writes the object. */
  readonly writer: 'manifests' | 'platform-chart' | 'operator' | 'helm';
  /** The package that it is, or belongs to. */
  readonly package?: string;
  /** For a rendered object: its release, and the guest cluster that holds it. */
  readonly release?: string;
  readonly guestCluster?: string;
  readonly fields: readonly FieldChange[];
  /** For an application: where the paths of its values begin, `spec.values` or `spec`. */
  readonly valuesPath?: string;
  /** Whole sentences. */
  readonly notes: readonly string[];
  /** The releases that read the object, and so are upgraded when it changes. */
  readonly readers?: readonly string[];
  /** What removes an orphan. */
  readonly command?: string;
  /** The identifiers of its destructive changes. */
  readonly risks: readonly string[];
}

/** A destructive change. */
export interface Risk {
  /** What `--accept` takes. It is made of names alone, and needs no quoting in a shell. */
  readonly id: string;
  readonly kind: RiskKind;
  /** The object, for people. */
  readonly subject: string;
  /** What will happen, in whole sentences. */
  readonly message: string;
  readonly accepted: boolean;
}

/** A change that destroys nothing and still needs a reviewer's eye. */
export interface Attention {
  readonly kind: ConcernKind;
  /** The object, for people. */
  readonly subject: string;
  /** What will happen, in whole sentences. */
  readonly message: string;
  /** The names that the message counts. */
  readonly names?: readonly string[];
  /** The code of the house rule that reports it. */
  readonly code?: string;
}

/** How a change moves what one tenant takes, together with the tenants below it. */
export interface UsageChange {
  readonly namespace: string;
  readonly resources: readonly ResourceChange[];
  /** Whether the figures leave nothing out. */
  readonly isComplete: boolean;
}

/** One resource of a tenant whose use, maximum or quota changes. */
export interface ResourceChange extends Record<'before' | 'after', { use: number; maximum: number; quota?: number }> {
  /** Its name in a ResourceQuota, such as `limits.cpu`. */
  readonly resource: string;
}

/** What a change of the Cozystack release, or of the migration target, brings. */
export interface Upgrade {
  readonly from: string;
  readonly to: string;
  /** The numbers of the migration scripts between the two targets, and whether they will run. */
  readonly migrations?: { readonly first: number; readonly last: number; readonly run: boolean };
  /** The installed packages that come, that leave the manifests, and whose definition, values or rendered objects differ. */
  readonly packages: Readonly<Record<'added' | 'removed' | 'changed', readonly string[]>>;
  /** Images and artifacts, by repository. */
  readonly images: readonly { readonly name: string; readonly before?: string; readonly after?: string }[];
  /** The application kinds that come and go with the release. */
  readonly kinds: Readonly<Record<'added' | 'removed', readonly string[]>>;
  readonly settings: readonly SettingChange[];
  /** Deployments, StatefulSets and DaemonSets. Absent where nothing was rendered. */
  readonly workloads?: Readonly<Record<'added' | 'removed' | 'restarted', readonly string[]>>;
  /** What else to know before upgrading, in whole sentences. */
  readonly notes: readonly string[];
}

/** How a setting differs between two releases. */
export interface SettingChange {
  readonly change: 'default' | 'retired' | 'retired-values' | 'added';
  /** `platform`, `installer`, or an application kind. */
  readonly of: string;
  /** `*` stands for every entry of a map or a list. */
  readonly path: string;
  /** The earlier default, or the values that are no longer accepted. */
  readonly before?: unknown;
  /** The later default. */
  readonly after?: unknown;
  /** The declared applications that take the default, or that set what is retired, as `namespace/name`. */
  readonly applications: readonly string[];
}

/** What a change does to a cluster. It holds no secret, so no format can show one. */
export interface Review {
  readonly cluster?: string;
  /** Worst first. */
  readonly risks: readonly Risk[];
  /** Most urgent first. */
  readonly attention: readonly Attention[];
  readonly changes: readonly Change[];
  /** How the earlier side has drifted from the later one. Absent unless the earlier side is a cluster or its dump. */
  readonly drift?: readonly DriftEntry[];
  /** Whether Helm ran. Absent where the command cannot run it. */
  readonly isRendered?: boolean;
  /** Absent where nothing was rendered. */
  readonly rendered?: readonly Change[];
  /** The releases that the change reaches and that Helm could not render on both sides. Their risks are unknown. */
  readonly uncompared?: readonly string[];
  readonly upgrade?: Upgrade;
  /** Absent where no tenant's use or quota changes. */
  readonly usage?: readonly UsageChange[];
  /** What the review could not see, in whole sentences. */
  readonly notes: readonly string[];
  /** The packages of both sides. Only the page draws them. */
  graph(): PackageGraph;
}

/** The formats of a report. */
export const REVIEW_FORMATS = ['text', 'markdown', 'json', 'html'] as const;

export type ReviewFormat = (typeof REVIEW_FORMATS)[number];
