import type { RuleRun } from './private/rule-run';
import { Quantity } from './quantity';
import { ApplicationView, ObjectView, TenantView } from './rule-views';
import { Identity } from '../core/manifest';

/** What a house rule looks at: the part of one cluster that lies in the rule's scope. */
export class RuleContext {
  /** @internal */
  public static _of(run: RuleRun<ApplicationView, TenantView>): RuleContext {
    return new RuleContext(run, (object) => run.isInScope(object));
  }

  private constructor(
    private readonly run: RuleRun<ApplicationView, TenantView>,
    private readonly shows: (object: Identity) => boolean,
  ) {}

  /** The whole cluster, for looking things up. A report about something outside the rule's scope is left out. */
  public get cluster(): RuleContext {
    return new RuleContext(this.run, () => true);
  }

  /** The Cozystack release that the cluster is checked against, such as `v1.6.2`. */
  public get cozystackVersion(): string {
    return this.run.cluster.catalog.version;
  }

  /** The application kinds that the cluster has. */
  public get kinds(): string[] {
    return [...this.run.kinds];
  }

  /** The tenants that are declared in the scope, or that hold an application which is. */
  public get tenants(): TenantView[] {
    return this.run.tenantsOf(this.run.applications.filter(({ object }) => this.shows(object)));
  }

  /**
   * The applications of these kinds, such as `Postgres`, `Monitoring` or `Tenant`. Without a kind, all of them.
   * A kind that the cluster does not have is an error, so that a misspelt kind does not pass.
   */
  public applications(...kinds: string[]): ApplicationView[] {
    return this.run.select(
      this.run.applications.filter(({ object }) => this.shows(object)),
      kinds,
    );
  }

  /** The objects of these kinds that are not tenants or applications, such as `Plan`. Without a kind, all of them. */
  public objects(...kinds: string[]): ObjectView[] {
    return this.run.objects
      .filter((object) => (kinds.length === 0 || kinds.includes(object.kind)) && this.shows(object))
      .map((object) => ObjectView._of(this.run, object));
  }

  /** A quantity such as `100Gi`, `500m` or `0`, to add to and to compare with. */
  public quantity(value: string | number): Quantity {
    return Quantity._of(value);
  }
}
