import type { RuleRun } from './private/rule-run';
import { Quantity } from './quantity';
import { ApplicationView, ObjectView, TenantView } from './rule-views';
import { Identity } from '../core/manifest';

/** What a house rule checks: the tenants, applications and objects of one cluster that are in the rule's scope. */
export class RuleContext {
  /** @internal */
  public static _of(run: RuleRun<ApplicationView, TenantView>): RuleContext {
    return new RuleContext(run, (object) => run.isInScope(object));
  }

  private constructor(
    private readonly run: RuleRun<ApplicationView, TenantView>,
    private readonly shows: (object: Identity) => boolean,
  ) {}

  /**
   * The whole cluster, including what is outside the rule's scope. A report about an object outside the scope is
   * ignored.
   */
  public get cluster(): RuleContext {
    return new RuleContext(this.run, () => true);
  }

  /** The Cozystack release that the cluster is checked against, such as `v1.6.2`. */
  public get cozystackVersion(): string {
    return this.run.cluster.catalog.version;
  }

  /** The application kinds that are available on the cluster, such as `Postgres`. */
  public get kinds(): string[] {
    return [...this.run.kinds];
  }

  /** The tenants that are declared in the rule's scope, and the tenants that hold an application in that scope. */
  public get tenants(): TenantView[] {
    return this.run.tenantsOf(this.run.applications.filter(({ object }) => this.shows(object)));
  }

  /**
   * The applications of the given kinds, such as `Postgres`, `Monitoring` or `Tenant`. With no argument, all
   * applications. Throws on a kind that the cluster does not have, so that a misspelt kind cannot make the rule pass.
   */
  public applications(...kinds: string[]): ApplicationView[] {
    return this.run.select(
      this.run.applications.filter(({ object }) => this.shows(object)),
      kinds,
    );
  }

  /**
   * The objects of the given kinds, such as `Plan`, apart from tenants and applications. With no argument, all such
   * objects.
   */
  public objects(...kinds: string[]): ObjectView[] {
    return this.run.objects
      .filter((object) => (kinds.length === 0 || kinds.includes(object.kind)) && this.shows(object))
      .map((object) => ObjectView._of(this.run, object));
  }

  /** Parses a Kubernetes quantity such as `100Gi`, `500m` or `0`, for sums and comparisons. */
  public quantity(value: string | number): Quantity {
    return Quantity._of(value);
  }
}
