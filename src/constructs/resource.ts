import { ApiObject, ApiObjectMetadataDefinition, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { ManifestObject } from './private/manifest-object';
import { layered, resolveLazy } from './private/layers';
import { misuse, nameOf, requirePlain } from './private/props';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { compact, JsonMap } from '../core/json';
import { Identity, manifest, Manifest, Metadata } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';

/** What happens on the cluster when an object leaves the manifests. */
export enum RemovalPolicy {
  /** It keeps running. */
  RETAIN = 'retain',
  /** Flux deletes it. The policy must reach the cluster first, so removal takes two changes. */
  DESTROY = 'destroy',
}

/** What every resource takes, apart from its name. */
export interface ResourceOptions {
  /**
   * Labels for the object.
   * @default - only the chart's labels
   */
  readonly labels?: Record<string, string>;

  /**
   * Annotations for the object.
   * @default - none
   */
  readonly annotations?: Record<string, string>;

  /**
   * What happens on the cluster when the object leaves the manifests.
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** What every resource takes. */
export interface ResourceProps extends ResourceOptions {
  /** The name. It never comes from the construct's path, so that moving code cannot rename a database. */
  readonly name: string;
}

/** A namespace, declared here or elsewhere. cdk8s-plus's `Namespace` is one too. */
export interface INamespace {
  /** The namespace's name. */
  readonly name: string;
}

/** What every Flux resource takes. */
export interface FluxResourceProps extends ResourceProps {
  /**
   * The namespace of the object.
   * @default - the chart's namespace, or else `cozy-system`
   */
  readonly namespace?: INamespace | string;

  /**
   * How often Flux reconciles the object, as a duration such as `10m`.
   * @default '5m'
   */
  readonly interval?: string;

  /**
   * Whether Flux leaves the object alone for now.
   * @default false
   */
  readonly suspend?: boolean;
}

/** A construct that stands for one object of the cluster. */
export abstract class Resource extends Construct {
  /** The name that was given. */
  public readonly name: string;

  private readonly options: ResourceOptions;
  private removalPolicy?: RemovalPolicy;
  private declared?: ManifestObject;

  protected constructor(scope: Construct, id: string, props: ResourceProps) {
    super(scope, id);
    requirePlain(this, props, 'name');
    if (typeof props?.name !== 'string' || props.name === '') {
      throw misuse(this, {
        code: 'missing-value',
        message: 'the construct has no name',
        next: 'Give it the prop name.',
      });
    }
    this.name = props.name;
    this.options = props;
    this.removalPolicy = props.removalPolicy;
  }

  /** The underlying object, for JSON patches and dependencies. */
  public get apiObject(): ApiObject {
    return this._declare();
  }

  /** The object's metadata, to add labels and annotations to. */
  public get metadata(): ApiObjectMetadataDefinition {
    return this.apiObject.metadata;
  }

  /** Sets what happens on the cluster when the object leaves the manifests. */
  public applyRemovalPolicy(policy: RemovalPolicy): void {
    this.removalPolicy = policy;
    this._declare();
  }

  /**
   * Creates the object. Most resources do so at once; one whose object belongs to a chart waits for a first change.
   * @internal
   */
  protected _declare(): ApiObject {
    return (this.declared ??= new ManifestObject(this, 'Resource', this._identity(), () => this._manifest()));
  }

  /** @internal */
  protected _metadata(namespace?: string): Metadata {
    const policy = this.removalPolicy && { [Annotations.removalPolicy]: this.removalPolicy };
    return compact({
      name: this.name,
      namespace,
      labels: resolveLazy(this.options.labels),
      annotations: { ...resolveLazy(this.options.annotations), ...policy },
    });
  }

  /**
   * Unlike the manifest, it is asked for at once, when lazy values may not be ready.
   * @internal
   */
  protected abstract _identity(): Identity;

  /** @internal */
  protected abstract _manifest(): Manifest;
}

/** A namespaced resource that one of Flux's controllers reconciles. */
export abstract class FluxResource extends Resource {
  /** The namespace of the object. */
  public readonly namespace: string;

  private readonly common: JsonMap;

  protected constructor(scope: Construct, id: string, props: FluxResourceProps) {
    super(scope, id, props);
    requirePlain(this, props, 'namespace');
    this.namespace = nameOf(props.namespace) ?? Chart.of(this).namespace ?? SYSTEM_NAMESPACE;
    this.common = { interval: props.interval ?? '5m', suspend: props.suspend };
  }

  /**
   * The manifest, with the layers of its spec laid over each other.
   * @internal
   */
  protected _withSpec(...layers: (object | undefined)[]): Manifest {
    return manifest(this._identity(), this._metadata(this.namespace), { spec: layered(this.common, ...layers) });
  }
}
