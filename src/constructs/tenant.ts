import { Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { AppState, findInScopes } from './private/app-state';
import { Application } from './application';
import { ApplicationForm, ApplicationResource, ApplicationResourceProps } from './application-resource';
import { derivedFrom, snapshot } from './private/layers';
import { misuse, requirePlain, specProps } from './private/props';
import type { EtcdSettings, IngressSettings, MonitoringSettings, SeaweedFSSettings } from './module-settings';
import { ROOT_NAMESPACE } from '../catalog/conventions';
import { isMap, mapValues, valueAt } from '../core/json';
import { Identity } from '../core/manifest';
import { ApplicationIdentity, MODULE_KINDS, ROOT_TENANT, TENANT_KIND } from '../cozystack/applications';
import { canBeTenants, isTenantNamespace, parentNamespace, tenantName, tenantNamespace } from '../cozystack/tenants';

/** The services that a tenant runs for itself and for the tenants below it. */
export interface TenantModules {
  /**
   * Whether it runs etcd, which Kubernetes clusters need. Switching it off deletes the data.
   * @default false - it uses the nearest one above
   */
  readonly etcd?: boolean;

  /**
   * Whether it runs an ingress controller.
   * @default false - it uses the nearest one above
   */
  readonly ingress?: boolean;

  /**
   * Whether it has a Gateway of its own.
   * @default false - it uses the nearest one above
   */
  readonly gateway?: boolean;

  /**
   * Whether it runs metrics, logs and Grafana. Switching it off deletes the data.
   * @default false - it uses the nearest one above
   */
  readonly monitoring?: boolean;

  /**
   * Whether it runs SeaweedFS, which buckets need. Switching it off deletes the data.
   * @default false - it uses the nearest one above
   */
  readonly seaweedfs?: boolean;
}

/** The settings of the root tenant. */
export interface RootTenantOptions extends TenantModules {
  /**
   * The tenant chart's values, laid over the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** Properties of a `Tenant`. The name has lowercase letters and digits only; `root`, with no parent, is the root tenant. */
export interface TenantProps extends ApplicationResourceProps, TenantModules {
  /**
   * The tenant that this one lives in, or that tenant's namespace.
   * @default - the nearest tenant around this construct, or the tenant of the chart's namespace, or else the root
   */
  readonly parent?: Tenant | string;

  /**
   * The domain under which it publishes.
   * @default - its name, a dot and its parent's host
   */
  readonly host?: string;

  /**
   * The scheduling class of its workloads. One that a tenant above has wins.
   * @default - none
   */
  readonly schedulingClass?: string;

  /**
   * What it may use, together with the tenants below it: `cpu`, `memory`, `storage`, or counts of objects.
   * @default - no quota of its own
   */
  readonly resourceQuotas?: Record<string, string | number>;
}

/** Options of `Tenant.fromNamespace`. */
export interface TenantReferenceOptions {
  /**
   * How the applications and tenants in it are written.
   * @default ApplicationForm.API_OBJECT - which a tenant's own role may apply
   */
  readonly form?: ApplicationForm;

  /**
   * Its host, for the outputs that need one.
   * @default - unknown
   */
  readonly host?: string;
}

/** When a tenant's object is emitted. It is no prop, because only this module chooses it. */
const EMISSION = Symbol('emission');
type InternalProps = TenantProps & { readonly [EMISSION]?: 'on-change' | 'never' };

/** A tenant: a namespace with quotas, network policies and services, in which applications and other tenants live. */
export class Tenant extends ApplicationResource {
  /** Refers to a tenant that is declared elsewhere. It needs no platform, and emits nothing itself. */
  public static fromNamespace(
    scope: Construct,
    id: string,
    namespace: string,
    options: TenantReferenceOptions = {},
  ): Tenant {
    const name = tenantName(namespace);
    const parent = parentNamespace(namespace) ?? ROOT_NAMESPACE;
    if (!canBeTenants(namespace)) {
      const message = `${namespace} is not a tenant's namespace`;
      throw misuse(scope, {
        code: 'not-a-tenant-namespace',
        message,
        next: 'Give one such as tenant-shop or tenant-shop-dev.',
      });
    }
    const props: InternalProps = {
      name,
      parent,
      host: options.host,
      form: options.form ?? ApplicationForm.API_OBJECT,
      [EMISSION]: 'never',
    };
    return new Tenant(scope, id, props);
  }

  /** The tenant that a construct is, or the nearest one around it. */
  public static tryFind(scope: IConstruct): Tenant | undefined {
    return findInScopes(scope, (construct) => (construct instanceof Tenant ? construct : undefined));
  }

  /**
   * The tenant that a construct lives in, or else that tenant's namespace.
   * @internal
   */
  public static _around(construct: Construct, given?: Tenant | string): Tenant | string {
    return given ?? Tenant.tryFind(construct) ?? Chart.of(construct).namespace ?? '';
  }

  /**
   * A platform's root tenant. Without settings it emits nothing, and leaves the root as the cluster has it.
   * @internal
   */
  public static _root(scope: Construct, options?: RootTenantOptions): Tenant {
    const props: InternalProps = {
      ...options,
      name: ROOT_TENANT,
      parent: ROOT_NAMESPACE,
      [EMISSION]: options ? undefined : 'on-change',
    };
    return new Tenant(scope, 'RootTenant', props);
  }

  public readonly kind: string = TENANT_KIND;

  public readonly form: ApplicationForm;

  /** The namespace that the tenant owns, in which its applications live. */
  public readonly namespace: string;

  /** The namespace that the tenant itself lives in. For the root tenant that is its own. */
  public readonly parentNamespace: string;

  private readonly parent?: Tenant;
  private readonly isReference: boolean;

  constructor(scope: Construct, id: string, props: TenantProps) {
    super(scope, id, props);
    requirePlain(this, props, 'parent');
    const ofChart = Chart.of(this).namespace;
    const parent = props.parent ?? Tenant.tryFind(scope) ?? (isTenantNamespace(ofChart) ? ofChart : ROOT_NAMESPACE);
    this.parent = typeof parent === 'string' ? undefined : parent;
    this.parentNamespace = typeof parent === 'string' ? parent : parent.namespace;
    this.namespace = tenantNamespace(this.parentNamespace, this.name);
    this.form = props.form ?? this.parent?.form ?? ApplicationForm.HELM_RELEASE;
    const resourceQuotas = derivedFrom(snapshot(props.resourceQuotas), asChartTakes);
    this._addLayers({ ...specProps(props, 'parent', 'form'), resourceQuotas }, props.values);

    const emission = (props as InternalProps)[EMISSION];
    this.isReference = emission === 'never';
    if (!emission) this._declare();
  }

  /** The domain under which the tenant publishes. Throws where it rests on a tenant or a platform that is not declared. */
  public get host(): string {
    const host = this.tryHost();
    if (host !== undefined) return host;
    const message = `the host of ${this.namespace} is not known`;
    throw misuse(this, {
      code: 'missing-value',
      message,
      next: 'Give it, or a tenant above it, a host, or declare the platform first.',
    });
  }

  /** Sets values of the tenant's etcd, which `etcd: true` switches on. A later call lays its values over these. */
  public tuneEtcd(settings: EtcdSettings): Application {
    return this.tune('etcd', settings);
  }

  /** Sets values of the tenant's ingress controller, which `ingress: true` switches on. */
  public tuneIngress(settings: IngressSettings): Application {
    return this.tune('ingress', settings);
  }

  /** Sets values of the tenant's metrics, logs and Grafana, which `monitoring: true` switches on. */
  public tuneMonitoring(settings: MonitoringSettings): Application {
    return this.tune('monitoring', settings);
  }

  /** Sets values of the tenant's SeaweedFS, which `seaweedfs: true` switches on. */
  public tuneSeaweedfs(settings: SeaweedFSSettings): Application {
    return this.tune('seaweedfs', settings);
  }

  /** @internal */
  protected _application(): ApplicationIdentity {
    return { kind: TENANT_KIND, name: this.name, namespace: this.parentNamespace };
  }

  /** @internal */
  protected override _identity(): Identity {
    if (!this.isReference) return super._identity();
    const message = `the tenant of ${this.namespace} is declared elsewhere, and cannot be changed from here`;
    throw misuse(this, { code: 'not-yours', message, next: 'Change it where it is declared.' });
  }

  private tune(name: string, settings: object): Application {
    const kind = MODULE_KINDS[name];
    const id = `${kind}Module`;
    const module = (this.node.tryFindChild(id) as Application | undefined) ?? new Application(this, id, { kind, name });
    module.addValues(settings);
    return module;
  }

  private tryHost(): string | undefined {
    const rootHost = AppState.of(this).platformOf(this)?.host();
    const given = valueAt(this._values(), ['host']);
    const ownHost = typeof given === 'string' && given !== '' ? given : undefined;
    if (this.namespace === ROOT_NAMESPACE) return rootHost ?? (this.isReference ? ownHost : undefined);
    if (ownHost || this.isReference) return ownHost;
    const parentHost = this.parent
      ? this.parent.tryHost()
      : this.parentNamespace === ROOT_NAMESPACE
        ? rootHost
        : undefined;
    return parentHost && `${this.name}.${parentHost}`;
  }
}

/** The chart's schema takes a fraction only as text. */
function asChartTakes(quotas: unknown): unknown {
  const isFraction = (amount: unknown) => typeof amount === 'number' && amount % 1 !== 0;
  return isMap(quotas) ? mapValues(quotas, (amount) => (isFraction(amount) ? String(amount) : amount)) : quotas;
}
