import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { HouseCode } from '../../core/codes';
import { groupBy, memoize, unique } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { formatPath, Path } from '../../core/json';
import { Identity, Manifest } from '../../core/manifest';
import { nearest } from '../../core/suggest';
import { isRootTenant, TENANT_KIND } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { allowsPath, otherObjects, RunningApplication, runningApplications } from '../../model/house-rules';
import { isTenantNamespace, lineage, parentNamespace, tenantNamespace } from '../../cozystack/tenants';

/** One call of `report` on a view. */
interface Report {
  readonly object: Identity;
  readonly path: Path;
  /** The view's name for people. */
  readonly subject: string;
  readonly message: string;
  readonly next: string;
}

/** The namespace of the tenant that an application is, or else lives in. */
function tenantOf(application: RunningApplication): string {
  if (application.kind !== TENANT_KIND) return application.namespace;
  return isRootTenant(application) ? ROOT_NAMESPACE : tenantNamespace(application.namespace, application.name);
}

/** What every rule reads of a cluster. An app may add a rule for each of a thousand tenants. */
const indexOf = memoize((cluster: Cluster) => {
  const applications = runningApplications(cluster);
  const tenants = applications.filter(({ kind }) => kind === TENANT_KIND);
  const namespaces = unique(unique(applications.map(tenantOf)).filter(isTenantNamespace).flatMap(lineage)).sort();
  return {
    applications,
    objects: otherObjects(cluster),
    kinds: unique([...cluster.kinds.keys(), ...applications.map(({ kind }) => kind)]),
    byNamespace: groupBy(applications, ({ namespace }) => namespace),
    settings: new Map(tenants.map((tenant) => [tenantOf(tenant), tenant])),
    children: groupBy(namespaces, parentNamespace),
  };
});

/**
 * One house rule at work on one cluster. The views that the rule gets read the cluster, and report, through this.
 * They import this class, so it has their types as parameters, and `HouseRuleRun` creates them.
 */
export abstract class RuleRun<ApplicationView, TenantView> {
  public readonly reports: Report[] = [];
  public readonly applications: readonly RunningApplication[];
  public readonly objects: readonly Manifest[];
  public readonly kinds: readonly string[];

  /** The same application or tenant is the same view, so that a rule can compare them and keep them in sets. */
  public readonly view = memoize((source: RunningApplication) => this.newApplicationView(source));
  private readonly tenants = new Map<string, TenantView>();
  private readonly index: ReturnType<typeof indexOf>;

  constructor(
    private readonly rule: { readonly code: string; readonly severity: 'error' | 'warning'; readonly next: string },
    public readonly cluster: Cluster,
    public readonly isInScope: (object: Identity) => boolean,
  ) {
    this.index = indexOf(cluster);
    ({ applications: this.applications, objects: this.objects, kinds: this.kinds } = this.index);
  }

  protected abstract newApplicationView(source: RunningApplication): ApplicationView;

  protected abstract newTenantView(namespace: string): TenantView;

  /** The reports as findings of a check. */
  public get findings(): Finding[] {
    const [code, severity] = [this.rule.code as HouseCode, this.rule.severity];
    return this.reports.map(({ subject, message, ...rest }) => ({
      code,
      severity,
      ...rest,
      message: `${subject}: ${message}`,
    }));
  }

  public report(object: Identity, path: Path, subject: string, message: string, next = this.rule.next): void {
    if (this.isInScope(object)) this.reports.push({ object, path, subject, message, next });
  }

  public select(applications: readonly RunningApplication[], kinds: readonly string[]): ApplicationView[] {
    for (const kind of kinds.filter((each) => !this.kinds.includes(each))) {
      const guess = nearest(String(kind), this.kinds);
      const lacks = `Cozystack ${this.cluster.catalog.version} has no application kind ${JSON.stringify(kind)}`;
      throw new Error(guess ? `${lacks} (did you mean ${guess}?)` : lacks);
    }
    return applications.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind)).map(this.view);
  }

  public requireKnownPath(path: Path): void {
    for (const { schema } of this.cluster.kinds.values()) if (allowsPath(schema, path)) return;
    throw new Error(`no application kind of Cozystack ${this.cluster.catalog.version} has the key ${formatPath(path)}`);
  }

  public tenant(namespace: string): TenantView {
    const view = this.tenants.get(namespace) ?? this.newTenantView(namespace);
    this.tenants.set(namespace, view);
    return view;
  }

  public tenantsOf(applications: readonly RunningApplication[]): TenantView[] {
    const namespaces = unique(applications.map(tenantOf)).filter(isTenantNamespace);
    return namespaces.sort().map((namespace) => this.tenant(namespace));
  }

  public applicationsIn(namespace: string): readonly RunningApplication[] {
    return this.index.byNamespace.get(namespace) ?? [];
  }

  public settingsOf(namespace: string): RunningApplication | undefined {
    return this.index.settings.get(namespace);
  }

  public childrenOf(namespace: string): readonly string[] {
    return this.index.children.get(namespace) ?? [];
  }
}
