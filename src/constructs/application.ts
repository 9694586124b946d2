import { Construct } from 'constructs';
import { ApplicationForm, ApplicationResource, ApplicationResourceProps } from './application-resource';
import { misuse, requirePlain, specProps } from './private/props';
import { Tenant } from './tenant';
import { ApplicationIdentity } from '../cozystack/applications';

/** What every application takes, whatever its kind. */
export interface ApplicationOptions extends ApplicationResourceProps {
  /**
   * The tenant that it lives in, or that tenant's namespace.
   * @default - the nearest tenant around this construct, or else the chart's namespace
   */
  readonly tenant?: Tenant | string;
}

/** Properties of an `Application`. */
export interface ApplicationProps extends ApplicationOptions {
  /** The kind, such as `Postgres`. */
  readonly kind: string;
}

/**
 * An application of any kind, with its values checked against the kind's schema.
 *
 * A kind that a tenant runs as a module, under the module's name (`Ingress` as `ingress`), tunes that module.
 */
export class Application extends ApplicationResource {
  public readonly kind: string;

  public readonly form: ApplicationForm;

  /** The tenant's namespace, in which it lives. */
  public readonly namespace: string;

  /** Its tenant, where that was given as a construct. */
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
  }

  /** @internal */
  protected _application(): ApplicationIdentity {
    return { kind: this.kind, name: this.name, namespace: this.namespace };
  }
}
