import * as path from 'node:path';
import { ApiObject, Yaml } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AddedRule, AppState, findInScopes, PlatformHandle, topChartOf } from './app-state';
import { HouseRuleRun, isReviewRule, reviewWith } from './house-rule-run';
import { landsOnHost } from './lands-on-host';
import { isHouseCode } from '../../core/codes';
import { FOUND_BY_RENDERING } from '../../core/codes/render';
import { groupBy, sortedBy } from '../../core/collections';
import {
  Diagnostic,
  DiagnosticError,
  Finding,
  formatDiagnostic,
  headlineOf,
  inReportOrder,
  lineOfError,
  severityOf,
} from '../../core/diagnostic';
import { annotate, Identity, idOf, Manifest } from '../../core/manifest';
import { viewCluster } from '../../model/view-cluster';
import { Cluster } from '../../cozystack/cluster';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { withRetention } from '../../model/retention';
import { checkCluster, checkPlan } from '../../model/rules';
import { misreadValues } from '../../model/rules/misread';
import { waiverFault, waiversOf, withWaiver } from '../../model/waivers';
import { ChangeRule } from '../../cozystack/concern';

/** One object of an app. */
export interface Entry {
  readonly construct: ApiObject;
  /** A waiver that is used is recorded here, so that a check of the output agrees with this one. */
  manifest: Manifest;
}

/** The objects of one cluster, and what the rules make of them. */
export class Inspection {
  /** In the order of their ids, so that nothing depends on the order of declaration. */
  public readonly entries: readonly Entry[];
  public readonly cluster: Cluster;
  public readonly diagnostics: Diagnostic[] = [];
  /** The house rules that judge a change which leads to this cluster. */
  public readonly reviewRules: ChangeRule[] = [];

  private readonly state: AppState;
  private readonly byManifest: Map<Identity, Entry>;
  private readonly byId: Map<string, Entry>;

  constructor(root: IConstruct, entries: readonly Entry[]) {
    this.state = AppState.of(root);
    this.entries = sortedBy(entries, (entry) => idOf(entry.manifest));
    this.byManifest = new Map(entries.map((entry) => [entry.manifest, entry]));
    this.byId = new Map(entries.map((entry) => [idOf(entry.manifest), entry]));
    const manifests = this.entries.map((entry) => entry.manifest);
    const catalog = this.state.catalogOf(entries[0]?.construct ?? root);
    const kinds = { ...catalog.kinds, ...Object.fromEntries(this.state.kinds) };
    this.cluster = viewCluster(manifests, this.state.kinds.size > 0 ? { ...catalog, kinds } : catalog);
    this.report(checkCluster(this.cluster));
    if (this.state.guestClusters.size > 0)
      this.report(this.entries.flatMap(({ construct, manifest }) => landsOnHost(construct, manifest, this.state)));
    if (!this.state.isStaged) this.report(misreadValues(manifests, (value) => Yaml.stringify(value)));
    for (const added of this.state.rules) this.runHouseRule(added);
  }

  /**
   * Traces findings to their source and keeps those that are not waived.
   * @param source the construct that they are about, where their object does not tell
   */
  public report(findings: Iterable<Finding>, source?: IConstruct): void {
    for (const finding of findings) {
      const { entry, construct: owner } = this.ownerOf(finding.object);
      const construct = source ?? owner;
      if (this.isWaived(finding, construct, source ? undefined : entry)) continue;
      const location = construct && findInScopes(construct, (each) => this.state.origins.get(each)?.(finding));
      this.diagnostics.push({
        ...finding,
        ...(location ?? { constructPath: construct && constructPathOf(construct) }),
      });
    }
  }

  private ownerOf(object: Identity | undefined): { entry?: Entry; construct?: IConstruct } {
    const declared = object && (this.byManifest.get(object) ?? this.byId.get(idOf(object)));
    // What is not declared is something that the platform implies.
    const entry = declared ?? this.byId.get(idOf(PLATFORM)) ?? this.byId.get(idOf(OPERATOR));
    return { entry, construct: declared?.construct ?? this.platformAround(entry)?.construct ?? entry?.construct };
  }

  private runHouseRule({ scope, rule, file }: AddedRule): void {
    const isInScope = (object: Identity) => {
      const { construct } = this.ownerOf(object);
      return construct !== undefined && findInScopes(construct, (each) => each === scope || undefined) === true;
    };
    // A plain App can hold several clusters, of which the scope may lie in one.
    if (!this.entries.some(({ manifest }) => isInScope(manifest))) return;
    const failure = (work: string, error: unknown): Diagnostic => ({
      code: 'rule-failed',
      message: `the house rule ${rule.code} failed, so its ${work} is incomplete: ${headlineOf(error)}`,
      next: 'Correct the rule, or the value that it could not read.',
      ...(file ? { file, line: lineOfError(error, path.resolve(file)) } : { constructPath: scope.node.path }),
    });
    const run = new HouseRuleRun(rule, this.cluster, isInScope);
    try {
      run.check();
    } catch (error) {
      this.diagnostics.push(failure('check', error));
    }
    this.report(run.findings);
    if (!isReviewRule(rule)) return;
    this.reviewRules.push((change) => {
      // An object that the change removes has no construct. It counts where the scope still has its namespace.
      const namespaces = new Set(
        this.entries.flatMap(({ manifest }) => (isInScope(manifest) ? [manifest.metadata.namespace] : [])),
      );
      const wasInScope = (object: Identity) =>
        scope === scope.node.root ||
        (this.byId.has(idOf(object)) ? isInScope(object) : namespaces.has(object.metadata.namespace));
      try {
        return reviewWith(rule, change, wasInScope);
      } catch (error) {
        throw new DiagnosticError(failure('review', error));
      }
    });
  }

  private platformAround(entry: Entry | undefined): PlatformHandle | undefined {
    return this.state.platforms.find((platform) => platform.construct === entry?.construct.node.scope);
  }

  private isWaived(finding: Finding, construct: IConstruct | undefined, entry: Entry | undefined): boolean {
    const ofScopes =
      this.state.waivers.size > 0
        ? (construct?.node.scopes ?? []).flatMap((each) => this.state.waivers.get(each) ?? [])
        : [];
    const waiver = [...(entry ? waiversOf(entry.manifest) : []), ...ofScopes].find(
      (each) => each.code === finding.code && !waiverFault(each),
    );
    if (waiver && entry) entry.manifest = withWaiver(entry.manifest, waiver);
    return waiver !== undefined;
  }
}

/** The outcome of running every check on an app. */
export interface AppInspection {
  readonly constructs: readonly IConstruct[];
  /** One for each cluster. A `StagedApp` is one cluster. */
  readonly inspections: readonly Inspection[];
  /** What is wrong apart from any cluster. */
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Reads every object of an app once and runs the rules.
 * @param inStages whether the objects are read as a `StagedApp` writes them
 */
export function inspectApp(root: IConstruct, inStages = AppState.of(root).isStaged): AppInspection {
  const state = AppState.of(root);
  const diagnostics: Diagnostic[] = [];
  const attempt = <T>(construct: IConstruct, read: () => T): T[] => {
    try {
      return [read()];
    } catch (error) {
      diagnostics.push({
        code: 'invalid-object',
        constructPath: constructPathOf(construct),
        // A failed JSON patch goes on to print the whole object, passwords included.
        message: headlineOf(error),
        next: 'Correct the value, or the JSON patch.',
      });
      return [];
    }
  };

  const plans = state.platforms.flatMap((platform) =>
    attempt(platform.construct, () => ({ platform, ...platform.refresh() })),
  );
  const late = [...state.lateChecks].flatMap(([construct, check]) =>
    attempt(construct, () => ({ construct, findings: check() })),
  );
  const constructs = root.node.findAll();
  const entries = constructs.flatMap((construct) =>
    ApiObject.isApiObject(construct)
      ? attempt(construct, () => ({ construct, manifest: readObject(construct, state, inStages) }))
      : [],
  );
  const groups = byCluster(entries, state);
  const inspections = groups.map((group) => new Inspection(root, group));
  const inspectionOf = (construct: IConstruct) =>
    inspections.find((each) => topChartOf(each.entries[0]?.construct ?? root) === topChartOf(construct)) ??
    inspections[0];
  for (const { platform, plan, findings } of plans) {
    const inspection = inspectionOf(platform.construct);
    const rival = state.platforms.find((other) => other !== platform && inspectionOf(other.construct) === inspection);
    if (rival) {
      const message = `this cluster has another platform at ${rival.construct.node.path}`;
      const next = 'Give each cluster its own StagedApp, or its own chart in a plain App.';
      return {
        constructs,
        inspections: [],
        diagnostics: [{ code: 'multiple-platforms', constructPath: platform.construct.node.path, message, next }],
      };
    }
    inspection.report([...findings, ...checkPlan(plan)], platform.construct);
  }
  for (const { construct, findings } of late) inspectionOf(construct).report(findings, construct);
  for (const { construct, finding } of state.inputFindings) inspectionOf(construct).report([finding], construct);
  return { constructs, inspections, diagnostics };
}

/** Every diagnostic of an inspection, in the order of a report. */
export function diagnosticsOf({ inspections, diagnostics }: AppInspection): Diagnostic[] {
  return inReportOrder([diagnostics, ...inspections.map((inspection) => inspection.diagnostics)].flat());
}

/** Prints each warning once for the app, since cdk8s validates again for every chart, and returns the errors. */
export function printWarningsAndReturnErrors(root: IConstruct, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const { reportedWarnings } = AppState.of(root);
  for (const text of diagnostics.filter((each) => severityOf(each) === 'warning').map(formatDiagnostic)) {
    if (!reportedWarnings.has(text)) console.warn(text);
    reportedWarnings.add(text);
  }
  return diagnostics.filter((each) => severityOf(each) === 'error');
}

function readObject(construct: ApiObject, state: AppState, inStages: boolean): Manifest {
  const given: Manifest = construct.toJson();
  if (typeof given.metadata?.name !== 'string') throw new Error(`the ${construct.kind} has no name`);
  const forGuest = state.guests.size > 0 ? findInScopes(construct, (each) => state.guests.get(each)) : undefined;
  const manifest = forGuest ? forGuest(given) : given;
  if (!inStages) return manifest;
  const placement =
    state.placements.size > 0 ? findInScopes(construct, (each) => state.placements.get(each)) : undefined;
  return withWaiversForLater(withRetention(placement ? annotate(manifest, placement()) : manifest), construct, state);
}

/**
 * A construct may waive a house rule that only a fleet or `--rules` loads, or a finding of `check --render`. Those see the
 * object without its construct.
 * The app's own waivers stay out: they would be on every object, and a fleet and `--waive` hand theirs over themselves.
 */
function withWaiversForLater(manifest: Manifest, construct: IConstruct, state: AppState): Manifest {
  if (state.waivers.size === 0) return manifest;
  const waivers = construct.node.scopes
    .slice(1)
    .flatMap((each) => state.waivers.get(each) ?? [])
    .filter(
      ({ code }) =>
        FOUND_BY_RENDERING.includes(code) || (isHouseCode(code) && !state.rules.some(({ rule }) => rule.code === code)),
    );
  return waivers.reduce(withWaiver, manifest);
}

/** A plain App often holds one chart for each environment. Charts that repeat an object cannot be for one cluster. */
function byCluster(entries: Entry[], state: AppState): Entry[][] {
  if (state.isStaged) return [entries];
  const charts = [...groupBy(entries, (entry) => topChartOf(entry.construct)).values()];
  const idsByChart = charts.flatMap((chart) => [...new Set(chart.map((entry) => idOf(entry.manifest)))]);
  return new Set(idsByChart).size < idsByChart.length ? charts : [entries];
}

/** A construct's path for a message. An object goes by the resource that wraps it. */
export function constructPathOf(construct: IConstruct): string {
  return construct.node.path.replace(/\/Resource$/, '');
}
