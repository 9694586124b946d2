import type { RuleRun } from './private/rule-run';
import { Quantity } from './quantity';
import { formatPath, isMap, JsonMap, parsePath, Path, valueAt } from '../core/json';
import { describe, guestClusterOf, Manifest } from '../core/manifest';
import { show } from '../core/sensitive';
import { isDeliveryAnnotation } from '../cozystack/annotations';
import { describeApplication, effectiveValues, METADATA_PREFIX } from '../cozystack/applications';
import { RunningApplication } from '../model/house-rules';
import { lineage, parentNamespace, tenantName } from '../cozystack/tenants';

/** Options for one finding of a house rule. */
export interface ReportOptions {
  /**
   * The path of the offending value, such as `backup.enabled`. In YAML input, the finding points at that value's line.
   * @default - the finding points at the whole object
   */
  readonly path?: string | (string | number)[];

  /**
   * How to fix this finding.
   * @default - the rule's `next`
   */
  readonly next?: string;
}

/**
 * A tenant or an application, as a house rule sees it. The view is the same for a HelmRelease and for an
 * `apps.cozystack.io` object.
 */
export class ApplicationView {
  /** @internal */
  public static _of(run: RuleRun<ApplicationView, TenantView>, source: RunningApplication): ApplicationView {
    return new ApplicationView(run, source);
  }

  /** The application's kind, such as `Postgres`. */
  public readonly kind: string;
  /** The application's name: `orders`, not the HelmRelease's name `postgres-orders`. */
  public readonly name: string;
  /** The namespace that the application lives in. For a tenant, this is its parent's namespace. */
  public readonly namespace: string;
  /**
   * Whether your manifests declare the application. False for a tenant module or a root tenant that runs with its
   * defaults.
   */
  public readonly isDeclared: boolean;

  private effective?: JsonMap;

  private constructor(
    private readonly run: RuleRun<ApplicationView, TenantView>,
    private readonly source: RunningApplication,
  ) {
    this.kind = source.kind;
    this.name = source.name;
    this.namespace = source.namespace;
    this.isDeclared = source.declared !== undefined;
  }

  /**
   * The application's effective Helm values: yours, merged over the kind's defaults. Changing this copy does not change
   * the output.
   */
  public get values(): Record<string, any> {
    const given = isMap(this.source.values) ? this.source.values : {};
    const kind = this.run.cluster.kinds.get(this.kind);
    return (this.effective ??= structuredClone(kind ? effectiveValues(given, kind) : given));
  }

  /** The application's labels, without the prefix that they have on its HelmRelease. */
  public get labels(): Record<string, string> {
    return this.metadata('labels');
  }

  /** The application's annotations, without the prefix that they have on its HelmRelease. */
  public get annotations(): Record<string, string> {
    return this.metadata('annotations');
  }

  /** The tenant that the application lives in. */
  public get tenant(): TenantView {
    return this.run.tenant(this.namespace);
  }

  /**
   * The Helm value at a path such as `backup.enabled`, `disks[0].name` or `['users', name]`, or `undefined` if it is
   * not set. Throws on a path that no kind has, so that a misspelt key cannot make the rule pass.
   */
  public value(path: string | (string | number)[]): any {
    const steps = stepsOf(path);
    const value = valueAt(this.values, steps);
    if (value === undefined && this.run.cluster.kinds.has(this.kind)) this.run.requireKnownPath(steps);
    return value;
  }

  /** The quantity at a path such as `size`, or `undefined` if it is not set. Throws if the value is not a quantity. */
  public quantity(path: string | (string | number)[]): Quantity | undefined {
    return quantityOf(this.value(path), describeApplication(this), stepsOf(path));
  }

  /** Reports that this application breaks the rule. The application's name is put before your message. */
  public report(message: string, options: ReportOptions = {}): void {
    const path = this.source.pathTo(options.path === undefined ? undefined : stepsOf(options.path));
    this.run.report(this.source.object, path, describeApplication(this), message, options.next);
  }

  private metadata(field: 'labels' | 'annotations'): Record<string, string> {
    const { declared } = this.source;
    const entries = Object.entries(declared?.manifest.metadata[field] ?? {});
    const isOwn = (key: string) => key.startsWith(METADATA_PREFIX);
    return Object.fromEntries(
      declared?.form === 'api-object'
        ? entries.filter(([key]) => !isDeliveryAnnotation(key))
        : entries.filter(([key]) => isOwn(key)).map(([key, value]) => [key.slice(METADATA_PREFIX.length), value]),
    );
  }
}

/**
 * An object other than a tenant or an application, as a house rule sees it: a backup Plan or a Deployment, for example.
 */
export class ObjectView {
  /** @internal */
  public static _of(run: RuleRun<ApplicationView, TenantView>, source: Manifest): ObjectView {
    return new ObjectView(run, source);
  }

  /** The object's API version, such as `apps/v1`. */
  public readonly apiVersion: string;
  /** The object's kind, such as `Deployment`. */
  public readonly kind: string;
  /** The object's name. */
  public readonly name: string;
  /** The object's namespace, if it has one. */
  public readonly namespace?: string;
  /** The guest cluster that the object is for, such as `tenant-shop/kubernetes-main`. Undefined on the host. */
  public readonly guestCluster?: string;

  private copy?: Manifest;

  private constructor(
    private readonly run: RuleRun<ApplicationView, TenantView>,
    private readonly source: Manifest,
  ) {
    this.apiVersion = source.apiVersion;
    this.kind = source.kind;
    this.name = source.metadata.name;
    this.namespace = source.metadata.namespace;
    this.guestCluster = guestClusterOf(source);
  }

  /** The object's whole manifest. Changing this copy does not change the output. */
  public get manifest(): Record<string, any> {
    return (this.copy ??= structuredClone(this.source));
  }

  /**
   * The value at a path such as `spec.replicas` or `metadata.labels["example.com/team"]`, or `undefined` if it is not
   * set.
   */
  public value(path: string | (string | number)[]): any {
    return valueAt(this.manifest, stepsOf(path));
  }

  /** The quantity at a path, or `undefined` if it is not set. Throws if the value is not a quantity. */
  public quantity(path: string | (string | number)[]): Quantity | undefined {
    return quantityOf(this.value(path), describe(this.source), stepsOf(path));
  }

  /** Reports that this object breaks the rule. The object's name is put before your message. */
  public report(message: string, options: ReportOptions = {}): void {
    this.run.report(this.source, stepsOf(options.path ?? []), describe(this.source), message, options.next);
  }
}

/**
 * A tenant in the tenant tree, as a house rule sees it. Its members cover the whole cluster, whatever the rule's scope.
 */
export class TenantView {
  /** @internal */
  public static _of(run: RuleRun<ApplicationView, TenantView>, namespace: string): TenantView {
    return new TenantView(run, namespace);
  }

  /** The tenant's name, such as `dev`. */
  public readonly name: string;
  /** The namespace that the tenant owns, such as `tenant-shop-dev`. */
  public readonly namespace: string;

  private constructor(
    private readonly run: RuleRun<ApplicationView, TenantView>,
    namespace: string,
  ) {
    this.name = tenantName(namespace);
    this.namespace = namespace;
  }

  /** The parent tenant. Undefined for the root tenant. */
  public get parent(): TenantView | undefined {
    const namespace = parentNamespace(this.namespace);
    return namespace === undefined ? undefined : this.run.tenant(namespace);
  }

  /** The tenants that are nested directly under this tenant. */
  public get children(): TenantView[] {
    return this.run.childrenOf(this.namespace).map((namespace) => this.run.tenant(namespace));
  }

  /** Every tenant that is nested under this tenant, at any depth. */
  public get descendants(): TenantView[] {
    return this.children.flatMap((child) => [child, ...child.descendants]);
  }

  /** The tenant's own Helm values, such as `resourceQuotas`. Undefined for a tenant that is declared elsewhere. */
  public get settings(): ApplicationView | undefined {
    const source = this.run.settingsOf(this.namespace);
    return source && this.run.view(source);
  }

  /** The tenant's domain. Undefined if the domain derives from a tenant that is declared elsewhere. */
  public get host(): string | undefined {
    return this.run.cluster.tenants.hostOf(this.namespace);
  }

  /**
   * Whether this tenant owns the given namespace, such as `tenant-prod`, or is nested under the tenant that owns it.
   */
  public isWithin(namespace: string): boolean {
    return lineage(this.namespace).includes(namespace);
  }

  /** The applications of the given kinds in the tenant's own namespace. With no argument, all its applications. */
  public applications(...kinds: string[]): ApplicationView[] {
    return this.run.select(this.run.applicationsIn(this.namespace), kinds);
  }

  /**
   * Reports that this tenant breaks the rule. If the tenant is declared outside the rule's scope, or not at all,
   * the finding points at the first of its applications that is inside the scope.
   */
  public report(message: string, options: ReportOptions = {}): void {
    const own = this.run.settingsOf(this.namespace);
    const inside = [this, ...this.descendants].flatMap(({ namespace }) => this.run.applicationsIn(namespace));
    const at = (own ? [own, ...inside] : inside).find(({ object }) => this.run.isInScope(object));
    if (!at) return;
    const path = at.pathTo(at === own && options.path !== undefined ? stepsOf(options.path) : undefined);
    this.run.report(at.object, path, `the tenant ${this.namespace}`, message, options.next);
  }
}

function stepsOf(path: string | Path): Path {
  const steps = typeof path === 'string' ? parsePath(path) : path;
  if (!Array.isArray(steps)) throw new Error(`${show(path)} is not a path such as backup.enabled or disks[0].name`);
  return steps;
}

function quantityOf(value: unknown, subject: string, path: Path): Quantity | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  return Quantity._of(value, `${formatPath(path)} of ${subject}`, path);
}
