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

/** A tenant's modules: the services that it runs for itself and for the tenants nested under it. */
export interface TenantModules {
  /**
   * Whether the tenant runs its own etcd, which `Kubernetes` applications need. Switching etcd off deletes its data.
   * @default false - the tenant uses the etcd of its nearest ancestor that has one
   */
  readonly etcd?: boolean;

  /**
   * Whether the tenant runs its own ingress controller.
   * @default false - the tenant uses the ingress controller of its nearest ancestor that has one
   */
  readonly ingress?: boolean;

  /**
   * Whether the tenant has its own Gateway.
   * @default false - the tenant uses the Gateway of its nearest ancestor that has one
   */
  readonly gateway?: boolean;

  /**
   * Whether the tenant runs its own metrics, logs and Grafana. Switching monitoring off deletes its data.
   * @default false - the tenant uses the monitoring of its nearest ancestor that has it
   */
  readonly monitoring?: boolean;

  /**
   * Whether the tenant runs its own SeaweedFS, which `Bucket` applications need. Switching SeaweedFS off deletes its
   * data.
   * @default false - the tenant uses the SeaweedFS of its nearest ancestor that has one
   */
  readonly seaweedfs?: boolean;
}

/** The settings of the root tenant. */
export interface RootTenantOptions extends TenantModules {
  /**
   * Raw Helm values of the tenant chart. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * Properties of a `Tenant`. A tenant's name may have only lowercase letters and digits. A tenant named `root` with no
 * parent is the root tenant.
 */
export interface TenantProps extends ApplicationResourceProps, TenantModules {
  /**
   * The parent tenant: a `Tenant`, or a namespace such as `tenant-shop`.
   * @default - the nearest enclosing `Tenant`, then the tenant of the cdk8s chart's namespace, then the root tenant
   */
  readonly parent?: Tenant | string;

  /**
   * The domain under which the tenant publishes its services, such as `shop.example.com`.
   * @default - `<name>.<the parent's host>`
   */
  readonly host?: string;

  /**
   * The scheduling class of the tenant's workloads. If an ancestor tenant sets a class, the ancestor's class wins.
   * @default - none
   */
  readonly schedulingClass?: string;

  /**
   * The tenant's resource quotas, such as `{ cpu: 32, memory: '128Gi' }`. The tenants nested under it share them. The
   * keys are `cpu`, `memory`, `storage`, or counts of objects.
   * @default - the tenant has no quota of its own
   */
  readonly resourceQuotas?: Record<string, string | number>;
}

/** Options of `Tenant.fromNamespace`. */
export interface TenantReferenceOptions {
  /**
   * Whether the tenant's applications and child tenants are written as HelmReleases or as `apps.cozystack.io` objects.
   * @default ApplicationForm.API_OBJECT - which a tenant's own role may apply
   */
  readonly form?: ApplicationForm;

  /**
   * The tenant's domain, such as `shop.example.com`. Needed by outputs such as an application's `publicHost`.
   * @default - unknown
   */
  readonly host?: string;
}

const ROOT_ID = 'RootTenant';
const moduleId = (kind: string) => `${kind}Module`;

/** When a tenant's object is emitted. It is no prop, because only this module chooses it. */
const EMISSION = Symbol('emission');
type InternalProps = TenantProps & { readonly [EMISSION]?: 'on-change' | 'never' };

/**
 * A Cozystack tenant: a namespace with quotas, network policies and shared services, which holds applications and other
 * tenants.
 * @see https://cozystack.io/docs/v1.6/applications/tenant/
 */
export class Tenant extends ApplicationResource {
  /**
   * Refers to a tenant that is declared elsewhere, by its namespace, such as `tenant-shop`. Use it to add applications
   * to that tenant. It needs no `Platform`, and writes no object for the tenant.
   */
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
        next: 'Give a namespace such as tenant-shop or tenant-shop-dev.',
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

  /** Returns `scope` if it is a `Tenant`, otherwise the nearest enclosing `Tenant`, otherwise `undefined`. */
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
    return new Tenant(scope, ROOT_ID, props);
  }

  public readonly kind: string = TENANT_KIND;

  public readonly form: ApplicationForm;

  /** The namespace that the tenant owns, such as `tenant-shop`. The tenant's applications live there. */
  public readonly namespace: string;

  /**
   * The parent tenant's namespace, which holds this tenant's own object. For the root tenant, this is `tenant-root`.
   */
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

  /**
   * The domain under which the tenant publishes its services. Throws if the domain derives from a parent tenant or a
   * platform that this app does not declare.
   */
  public get host(): string {
    const host = this.tryHost();
    if (host !== undefined) return host;
    const message = `the host of ${this.namespace} is not known`;
    throw misuse(this, {
      code: 'missing-value',
      message,
      next: 'Set host on this tenant or on a parent tenant, or declare the Platform first.',
    });
  }

  /** Sets Helm values of the tenant's etcd, which needs `etcd: true`. The values of several calls are merged. */
  public tuneEtcd(settings: EtcdSettings): Application {
    return this.tune('etcd', settings);
  }

  /** Sets Helm values of the tenant's ingress controller, which needs `ingress: true`. */
  public tuneIngress(settings: IngressSettings): Application {
    return this.tune('ingress', settings);
  }

  /** Sets Helm values of the tenant's metrics, logs and Grafana, which need `monitoring: true`. */
  public tuneMonitoring(settings: MonitoringSettings): Application {
    return this.tune('monitoring', settings);
  }

  /** Sets Helm values of the tenant's SeaweedFS, which needs `seaweedfs: true`. */
  public tuneSeaweedfs(settings: SeaweedFSSettings): Application {
    return this.tune('seaweedfs', settings);
  }

  /**
   * The host of the S3 server that holds the tenant's buckets, where this app declares the tenant that runs it.
   * Mirrors packages/extra/seaweedfs.
   * @internal
   */
  public _s3Host(): string | undefined {
    if (this.isReference) return undefined;
    if (this.namespace !== ROOT_NAMESPACE && valueAt(this._values(), ['seaweedfs']) !== true) {
      const root = AppState.of(this).platformOf(this)?.construct.node.tryFindChild(ROOT_ID) as Tenant | undefined;
      return (this.parent ?? (this.parentNamespace === ROOT_NAMESPACE ? root : undefined))?._s3Host();
    }
    const module = this.node.tryFindChild(moduleId(MODULE_KINDS.seaweedfs)) as Application | undefined;
    const given = valueAt(module?._values(), ['host']);
    const host = this.tryHost();
    return typeof given === 'string' && given !== '' ? given : host && `s3.${host}`;
  }

  /** @internal */
  protected _application(): ApplicationIdentity {
    return { kind: TENANT_KIND, name: this.name, namespace: this.parentNamespace };
  }

  /** @internal */
  protected override _identity(): Identity {
    if (!this.isReference) return super._identity();
    const message = `this construct only refers to the tenant of ${this.namespace}, which is declared elsewhere, and cannot change it`;
    throw misuse(this, { code: 'not-yours', message, next: 'Change the tenant where it is declared.' });
  }

  private tune(name: string, settings: object): Application {
    const kind = MODULE_KINDS[name];
    const id = moduleId(kind);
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
