import { Construct } from 'constructs';
import { ApplicationForm, ApplicationResource, ApplicationResourceProps } from './application-resource';
import { AppState } from './private/app-state';
import { misuse, requirePlain, specProps } from './private/props';
import { Tenant } from './tenant';
import { ApplicationIdentity } from '../cozystack/applications';
import { GUEST_KIND } from '../cozystack/guests';

/** The properties that applications of every kind share. */
export interface ApplicationOptions extends ApplicationResourceProps {
  /**
   * The tenant that the application belongs to: a `Tenant`, or a namespace such as `tenant-shop`.
   * @default - the nearest enclosing `Tenant`, otherwise the cdk8s chart's namespace
   */
  readonly tenant?: Tenant | string;
}

/** Properties of an `Application`. */
export interface ApplicationProps extends ApplicationOptions {
  /** The application's kind in Cozystack's API, such as `Postgres`. */
  readonly kind: string;
}

/**
 * A Cozystack application of any kind, with untyped values that are checked against the kind's schema. For typed props,
 * use a class such as `apps.Postgres`.
 *
 * An application with the kind and name of a tenant module, such as an `Ingress` named `ingress`, sets the values of
 * that module.
 */
export class Application extends ApplicationResource {
  public readonly kind: string;

  public readonly form: ApplicationForm;

  /** The namespace that the application lives in, such as `tenant-shop`. */
  public readonly namespace: string;

  /** The application's tenant. Undefined if the tenant was given only as a namespace. */
  public readonly tenant?: Tenant;

  constructor(scope: Construct, id: string, props: ApplicationProps) {
    super(scope, id, props);
    requirePlain(this, props, 'kind', 'tenant');
    if (typeof props.kind !== 'string') {
      throw misuse(this, {
        code: 'missing-value',
        message: `the application ${props.name} has no kind`,
        next: 'Give it the prop kind.',
      });
    }
    const tenant = Tenant._around(this, props.tenant);
    this.kind = props.kind;
    this.tenant = typeof tenant === 'string' ? undefined : tenant;
    this.namespace = typeof tenant === 'string' ? tenant : tenant.namespace;
    this.form = props.form ?? this.tenant?.form ?? ApplicationForm.HELM_RELEASE;
    // A `namespace` is a key of the chart, or else a mistake for the checks to report: it must not vanish.
    const { namespace } = props as { namespace?: unknown };
    this._addLayers({ ...specProps(props, 'kind', 'tenant', 'form'), namespace }, props.values);
    this._declare();
    if (this.kind === GUEST_KIND) AppState.of(this).guestClusters.set(this, this.name);
  }

  /** @internal */
  protected _application(): ApplicationIdentity {
    return { kind: this.kind, name: this.name, namespace: this.namespace };
  }
}
