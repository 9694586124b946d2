import { Surroundings } from './amounts';
import { Footprint, footprintOf, unknownFootprint } from './footprint';
import { workloadsFrom } from './formulas';
import { effectsOf } from '../../catalog/effects-of-kind';
import { Formula, WorkloadFormulas } from '../../catalog/usage';
import { groupBy, memoize, unique } from '../../core/collections';
import { isMap, JsonMap, own, unlessEmpty } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { Application, effectiveValues, isModule, MODULE_KINDS, TENANT_KIND } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { describeKind } from '../../cozystack/describe-kind';
import { sizeOfInstanceType } from '../../cozystack/instance-types';
import { quotasOf, ratiosOf } from '../../cozystack/quotas';
import { isTenantNamespace, lineage } from '../../cozystack/tenants';
import { workloadsOf } from '../../object-kinds/workloads';

/** An application, a module or a plain object in a tenant's namespace, with what it takes. */
export interface Item {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  /** The manifest that declares it. For a module without values, that is its tenant's. */
  readonly manifest: Manifest;
  readonly footprint: Footprint;
}

/** What runs in the tenants' namespaces of a cluster. A namespace is worked out when it is first asked for. */
export class Items {
  /** Every tenant's namespace that the manifests name, with those above it. */
  public readonly namespaces: readonly string[];
  private readonly applications: Map<string, Application[]>;
  private readonly objects: Map<string | undefined, Manifest[]>;
  private readonly byNamespace = new Map<string, Item[]>();
  /** A provider's tenants are mostly alike. */
  private readonly footprints = new Map<string, Footprint>();

  constructor(private readonly cluster: Cluster) {
    const ofApplications = new Set(cluster.applications.map(({ manifest }) => manifest));
    const objects = cluster.declared.filter(
      (each) => isTenantNamespace(each.metadata.namespace) && !ofApplications.has(each),
    );
    this.objects = groupBy(objects, ({ metadata }) => metadata.namespace);
    this.applications = groupBy(cluster.applications, ({ namespace }) => namespace);
    const named = unique([...cluster.tenants.all.keys(), ...this.applications.keys(), ...this.objects.keys()]);
    this.namespaces = unique(named.filter(isTenantNamespace).flatMap(lineage));
  }

  /** The items that take something, or may. */
  public in(namespace: string): readonly Item[] {
    const items = this.byNamespace.get(namespace) ?? this.find(namespace).filter(mayTakeSomething);
    this.byNamespace.set(namespace, items);
    return items;
  }

  private find(namespace: string): Item[] {
    const tenant = this.cluster.tenants.all.get(namespace);
    const hasLimitRange = Boolean(tenant && unlessEmpty(quotasOf(tenant)));
    const declared = (this.applications.get(namespace) ?? []).filter(({ kind }) => kind !== TENANT_KIND);
    const untuned = Object.entries(MODULE_KINDS).flatMap(([name, kind]) =>
      tenant && this.cluster.tenants.runs(namespace, name) && !declared.some((each) => each.kind === kind)
        ? { ...tenant, kind, name, values: {} }
        : [],
    );
    const running = declared.filter(
      (each) => !isModule(each) || this.cluster.tenants.runs(namespace, each.name) !== false,
    );
    const objects = this.objects.get(namespace) ?? [];
    return [
      ...[...(tenant ? [tenant] : []), ...untuned, ...running].map(({ kind, name, manifest, values }) => {
        const footprint = this.footprintOf(kind, isMap(values) ? values : {}, namespace, hasLimitRange);
        return { kind, name, namespace, manifest, footprint };
      }),
      ...objects.map((manifest) => {
        const footprint = footprintOf(workloadsOf(manifest, objects), this.surroundings(hasLimitRange));
        return { kind: manifest.kind, name: manifest.metadata.name, namespace, manifest, footprint };
      }),
    ];
  }

  private footprintOf(kindName: string, values: JsonMap, namespace: string, hasLimitRange: boolean): Footprint {
    const kind = this.cluster.kinds.get(kindName);
    const formulas = kind && effectsOf(kind, this.cluster.catalog)?.workloads;
    if (!kind || !formulas)
      return unknownFootprint(`The catalog does not say what a ${kindName} runs. Import it with its chart.`);
    const takesNoAddress = describeKind(kindName).takesNoAddress?.(namespace, this.cluster);
    const read = keysReadBy(formulas).map((key) => [own(values, key) === undefined, own(values, key)]);
    const key = JSON.stringify([kindName, hasLimitRange, takesNoAddress, read]);
    let footprint = this.footprints.get(key);
    if (!footprint) {
      const surroundings = this.surroundings(hasLimitRange);
      const workloads = workloadsFrom(formulas, effectiveValues(values, kind), kind.schema, surroundings.ratios);
      footprint = footprintOf(
        workloads.filter((each) => !(takesNoAddress && each.loadBalancers)),
        surroundings,
      );
      this.footprints.set(key, footprint);
    }
    return footprint;
  }

  private surroundings(hasLimitRange: boolean): Surroundings {
    return { ratios: ratiosOf(this.cluster), hasLimitRange, sizeOf: (name) => sizeOfInstanceType(name, this.cluster) };
  }
}

/** The items of a cluster. */
export const itemsOf = memoize((cluster: Cluster) => new Items(cluster));

function mayTakeSomething({ footprint: { maximum, temporary, unseen } }: Item): boolean {
  return Boolean(unlessEmpty(maximum) ?? unlessEmpty(temporary) ?? unlessEmpty(unseen));
}

/** The top-level keys of the values that matter. */
const keysReadBy = memoize((formulas: readonly WorkloadFormulas[]) => {
  const paths = formulas.flatMap(({ each, figures }) => [
    ...(each ? [each] : []),
    ...Object.values(figures).flatMap(pathsIn),
  ]);
  return unique(paths.map((path) => path.split('.')[0]));
});

function pathsIn(formula: Formula): readonly string[] {
  if (formula === null || typeof formula !== 'object') return [];
  if ('by' in formula) return [formula.by, ...[...Object.values(formula.cases), formula.otherwise].flatMap(pathsIn)];
  return 'of' in formula ? formula.of : 'text' in formula ? [formula.text] : [];
}
