import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { builtInCatalog } from '../../catalog/built-in';
import { ApplicationKind, CatalogData } from '../../catalog/types';
import { Finding, Location } from '../../core/diagnostic';
import { Manifest } from '../../core/manifest';
import { PlatformPlan } from '../../cozystack/platform/plan';
import { Waiver } from '../../model/waivers';
import type { HouseRule } from '../house-rule';

/** What the rest of an app may ask of a platform. */
export interface PlatformHandle {
  readonly construct: IConstruct;
  readonly catalog: CatalogData;
  /** Plans again, with lazy values resolved. */
  refresh(): { readonly plan: PlatformPlan; readonly findings: readonly Finding[] };
  /** The root tenant's host. */
  host(): string;
}

/** A house rule, and where it applies. */
export interface AddedRule {
  readonly scope: IConstruct;
  readonly rule: HouseRule;
  /** The file that it was loaded from, if any. */
  readonly file?: string;
}

/** An application that has given out the name of a Service or a Secret. */
export interface HostOutput {
  readonly namespace: string;
}

/** Where a construct's objects go, as annotations. */
export type Placement = () => Record<string, string | undefined>;

/**
 * What the constructs of one app know about each other. Constructs write here when they are created and read only
 * when they are synthesized, which is why the order of declaration does not matter.
 */
export class AppState {
  public static of(scope: IConstruct): AppState {
    const { root } = scope.node;
    const state = AppState.byRoot.get(root) ?? new AppState();
    AppState.byRoot.set(root, state);
    return state;
  }

  private static readonly byRoot = new WeakMap<IConstruct, AppState>();

  public readonly platforms: PlatformHandle[] = [];
  /** The declared Flux sources, by id. */
  public readonly sources = new Map<string, () => Manifest>();
  /** The kinds that declared ApplicationDefinitions and imported classes add, by kind. */
  public readonly kinds = new Map<string, ApplicationKind>();
  public readonly waivers = new Map<IConstruct, Waiver[]>();
  public readonly rules: AddedRule[] = [];
  public readonly placements = new Map<IConstruct, Placement>();
  /** For each `GuestWorkloads`: what it makes of an object inside it. */
  public readonly guests = new Map<IConstruct, (object: Manifest) => Manifest>();
  /** The applications that are guest clusters, with their names. */
  public readonly guestClusters = new Map<IConstruct, string>();
  /** The Services that the program has read from outputs, by name, with the applications that gave them out. */
  public readonly outputServices = new Map<string, HostOutput[]>();
  /** The same for Secrets. */
  public readonly outputSecrets = new Map<string, HostOutput[]>();
  /** For constructs that were lifted from a file: where in that file a finding points. */
  public readonly origins = new Map<IConstruct, (finding: Finding) => Location | undefined>();
  /** Findings from the lifting of files, about what the constructs no longer show. */
  public readonly inputFindings: { readonly construct: IConstruct; readonly finding: Finding }[] = [];
  /** Constructs that finish their objects, and say what is wrong with them, just before the objects are read. */
  public readonly lateChecks = new Map<IConstruct, () => readonly Finding[]>();
  public readonly reportedWarnings = new Set<string>();
  /** For an app without a platform. */
  public catalog?: CatalogData;
  /** Whether the output goes through our own writer. */
  public isStaged = false;
  /** Whether cdk8s's validation should run our checks. It need not while `StagedApp` runs them itself. */
  public validates = true;
  public hasValidation = false;

  /** The platform that a construct belongs to: the one in its chart, or else the app's only one. */
  public platformOf(scope: IConstruct): PlatformHandle | undefined {
    if (this.platforms.length <= 1) return this.platforms[0];
    return this.platforms.find((platform) => topChartOf(platform.construct) === topChartOf(scope));
  }

  /** The catalog that a construct is checked against. */
  public catalogOf(scope: IConstruct): CatalogData {
    return this.platformOf(scope)?.catalog ?? this.catalog ?? builtInCatalog();
  }
}

/** The outermost chart around a construct. */
export function topChartOf(scope: IConstruct): IConstruct | undefined {
  return scope.node.scopes.find((each) => Chart.isChart(each));
}

/** Calls `ask` on a construct and then on each scope around it, and returns the first result that is defined. */
export function findInScopes<T>(scope: IConstruct, ask: (construct: IConstruct) => T | undefined): T | undefined {
  for (let at: IConstruct | undefined = scope; at; at = at.node.scope) {
    const answer = ask(at);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
