import { ApiObject, Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { AppState, findInScopes, HostOutput } from './app-state';
import { ManifestObject } from './manifest-object';
import { groupBy, memoize, sortedBy, unique } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { compact, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { annotate, describe, isType, manifest, Manifest } from '../../core/manifest';
import { Annotations } from '../../cozystack/annotations';
import { ALL_KEYS, parseGuest } from '../../cozystack/guests';
import { secretUses, shortServiceNames, withHostDomain } from '../../model/host-references';
import { BUILT_IN_RESOURCES } from '../../core/api-resources';

/** One `GuestWorkloads`. */
export interface GuestChart {
  readonly chart: Chart;
  /** The keys that `copySecret` asks for, by the Secret's name. */
  readonly secrets: ReadonlyMap<string, readonly string[]>;
  readonly hostClusterDomain?: string;
  readonly kubeconfigKey?: string;
}

/** An object inside a chart, as its construct gives it. */
interface Content {
  readonly owner: GuestChart;
  readonly object: Manifest;
}

/** A need for keys of a host's Secret, in one namespace of the guest. */
interface SecretNeed {
  readonly owner: GuestChart;
  readonly name: string;
  readonly namespace: string;
  readonly keys: readonly string[];
}

/** The scope of the objects that a chart's own objects imply. */
const IMPLIED = 'GuestPrerequisites';
const STANDARD_NAMESPACE = /^(?:default|kube-.*)$/;

const contentsOfApp = memoize((_: AppState) => new Map<string, GuestContents>());
const hostDomainOf = memoize((chart: Chart): string => {
  const state = AppState.of(chart);
  const values = state.platformOf(chart)?.refresh().plan.settings.values ?? state.catalogOf(chart).platform.defaults;
  return String(valueAt(values, ['networking', 'clusterDomain']));
});

/** Everything that an app puts into one guest cluster. Several charts may share a namespace or a Secret there. */
export class GuestContents {
  public static of(scope: IConstruct, id: string): GuestContents {
    const state = AppState.of(scope);
    const all = contentsOfApp(state);
    const contents = all.get(id) ?? new GuestContents(state, id);
    all.set(id, contents);
    return contents;
  }

  private readonly charts = new Map<IConstruct, GuestChart>();

  private constructor(
    private readonly state: AppState,
    private readonly id: string,
  ) {}

  public add(owner: GuestChart): void {
    const { chart } = owner;
    if (this.charts.size === 0) this.state.lateChecks.set(chart, () => this.declarePrerequisites());
    this.charts.set(chart, owner);
    // A stage around the chart is one of the host.
    this.state.placements.set(chart, () => ({}));
    this.state.guests.set(chart, (object) => this.forGuest(object, owner));
  }

  private forGuest(object: Manifest, { chart, hostClusterDomain, kubeconfigKey }: GuestChart): Manifest {
    const resolved = withHostDomain(object, this.state.outputServices, hostClusterDomain ?? hostDomainOf(chart));
    // cdk8s puts a chart's namespace on cluster-scoped objects too.
    const isClusterScoped = BUILT_IN_RESOURCES.some((type) => !type.namespaced && isType(object, type));
    const metadata = isClusterScoped ? compact({ ...resolved.metadata, namespace: undefined }) : resolved.metadata;
    const key = compact({ [Annotations.guestKubeconfigKey]: kubeconfigKey });
    return annotate({ ...resolved, metadata }, { [Annotations.guestCluster]: this.id, ...key });
  }

  /** Declares the namespaces and the copies of Secrets that the objects need and the program does not declare. */
  private declarePrerequisites(): Finding[] {
    const owners = sortedBy(this.charts.values(), ({ chart }) => chart.node.path);
    for (const { chart } of owners) chart.node.tryRemoveChild(IMPLIED);
    const contents = owners.flatMap((owner) => this.contentsOf(owner));
    const declares = (type: typeof Kinds.Secret | typeof Kinds.Namespace, name: string, namespace?: string) =>
      contents.some(
        ({ object }) =>
          isType(object, type) &&
          object.metadata.name === name &&
          (!namespace || object.metadata.namespace === namespace),
      );

    const used = contents.flatMap(({ owner, object }) =>
      secretUses(object, this.state.outputSecrets).map((use) => ({ ...use, owner, object })),
    );
    const needs = [
      ...used.map(({ object, ...use }) => ({ ...use, namespace: namespaceOf(use.owner, object) })),
      ...owners.flatMap((owner) =>
        Array.from(owner.secrets, ([name, keys]) => ({ owner, name, keys, namespace: namespaceOf(owner) })),
      ),
    ].filter(({ name, namespace }) => !declares(Kinds.Secret, name, namespace));
    for (const sharers of groupBy(needs, ({ name, namespace }) => `${namespace}/${name}`).values())
      declare(sharers[0].owner, copyFor(sharers));

    const inUse = new Set([...needs, ...contents.map(({ object }) => object.metadata)].map((each) => each.namespace));
    for (const [name, [owner]] of groupBy(owners, (each) => namespaceOf(each))) {
      if (inUse.has(name) && !STANDARD_NAMESPACE.test(name) && !declares(Kinds.Namespace, name))
        declare(owner, manifest(Kinds.Namespace, { name }));
    }
    const copied = new Set(needs.map(({ name }) => name));
    return used.flatMap(({ name, object }) => (copied.has(name) ? this.foreignSecret(name, object, contents) : []));
  }

  private contentsOf(owner: GuestChart): Content[] {
    const isOwn = (construct: IConstruct) =>
      findInScopes(construct, (each) => (this.state.guests.has(each) ? each : undefined)) === owner.chart;
    const objects = owner.chart.node.findAll().filter(ApiObject.isApiObject).filter(isOwn);
    return objects.map((construct) => ({ owner, object: construct.toJson() }));
  }

  /**
   * Only the guest's own tenant has Secrets to copy. Two tenants' applications of one name give out the same Secret name,
   * so the addresses that the guest uses tell which one is meant.
   */
  private foreignSecret(name: string, object: Manifest, contents: readonly Content[]): Finding[] {
    const { namespace } = parseGuest(this.id);
    const givers = this.state.outputSecrets.get(name) ?? [];
    const foreign = givers.filter((giver) => giver.namespace !== namespace);
    if (foreign.length === 0) return [];
    const services = contents.flatMap((each) => shortServiceNames(each.object));
    const addressed = services.flatMap((service) => this.state.outputServices.get(service) ?? []);
    const isAddressed = (giver: HostOutput) => addressed.includes(giver);
    const meant = foreign.length === givers.length ? foreign[0] : foreign.find(isAddressed);
    if (!meant) return [];
    const message = `${describe(object)} uses the Secret ${name} of ${meant.namespace}, but a guest cluster of ${namespace} gets copies only from its own tenant`;
    return [{ code: 'wrong-reference', message, next: 'Put the application and the cluster in the same tenant.' }];
  }
}

function namespaceOf({ chart }: GuestChart, object?: Manifest): string {
  return object?.metadata.namespace ?? String(chart.namespace);
}

/** The empty Secret that stands for a copy. Keys that `copySecret` names serve the uses of the whole Secret. */
function copyFor(needs: readonly SecretNeed[]): Manifest {
  const [{ name, namespace }] = needs;
  const all = unique(needs.flatMap(({ keys }) => keys)).sort();
  const isNamed = needs.some(({ owner }) => owner.secrets.has(name) && namespaceOf(owner) === namespace);
  const keys = all.includes(ALL_KEYS) && !isNamed ? [ALL_KEYS] : all.filter((key) => key !== ALL_KEYS);
  return manifest(Kinds.Secret, { name, namespace, annotations: { [Annotations.copiedKeys]: keys.join(',') } });
}

function declare({ chart }: GuestChart, object: Manifest): void {
  const scope = chart.node.tryFindChild(IMPLIED) ?? new Construct(chart, IMPLIED);
  new ManifestObject(scope, describe(object), object, () => object);
}
