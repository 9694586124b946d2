import { ApiObject, ApiObjectMetadataDefinition, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { ManifestObject } from './private/manifest-object';
import { layered, resolveLazy } from './private/layers';
import { misuse, nameOf, requirePlain } from './private/props';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { compact, JsonMap } from '../core/json';
import { annotate, identity, Identity, manifest, Manifest, Metadata } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';

/** What happens to an object on the cluster when you remove it from your manifests. */
export enum RemovalPolicy {
  /** Flux does not prune the object, so it keeps running. */
  RETAIN = 'retain',
  /**
   * Flux prunes the object. Removal takes two changes: set this policy and let Flux apply it, then remove the object.
   */
  DESTROY = 'destroy',
}

/** The properties that all resources share, apart from `name`. */
export interface ResourceOptions {
  /**
   * Labels for the object.
   * @default - only the labels of the cdk8s chart
   */
  readonly labels?: Record<string, string>;

  /**
   * Annotations for the object.
   * @default - none
   */
  readonly annotations?: Record<string, string>;

  /**
   * Whether Flux keeps or deletes the object on the cluster when you remove it from your manifests.
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** The properties that all resources share. */
export interface ResourceProps extends ResourceOptions {
  /**
   * The resource's name. It is never derived from the construct's path, so that moving code cannot rename a database.
   */
  readonly name: string;
}

/** Refers to a namespace, whether this app declares it or not. A cdk8s-plus `Namespace` fits too. */
export interface INamespace {
  /** The namespace's name. */
  readonly name: string;
}

/** The properties that all Flux resources share. */
export interface FluxResourceProps extends ResourceProps {
  /**
   * The namespace of the Flux object.
   * @default - the cdk8s chart's namespace, otherwise `cozy-system`
   */
  readonly namespace?: INamespace | string;

  /**
   * How often Flux reconciles the object, such as `10m`.
   * @default '5m'
   */
  readonly interval?: string;

  /**
   * Whether Flux's reconciliation of the object is suspended.
   * @default false
   */
  readonly suspend?: boolean;
}

/** The base class of constructs that write one Kubernetes object. */
export abstract class Resource extends Construct {
  /** The resource's name, as given in its props. */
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

  /** The underlying cdk8s `ApiObject`. Use it to add JSON patches and dependencies. */
  public get apiObject(): ApiObject {
    return this._declare();
  }

  /** The object's metadata. Use it to add labels and annotations. */
  public get metadata(): ApiObjectMetadataDefinition {
    return this.apiObject.metadata;
  }

  /** Sets whether Flux keeps or deletes the object on the cluster when you remove it from your manifests. */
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

  /**
   * Adds an object without which the resource's own does not work, and which therefore shares its removal policy.
   * @internal
   */
  protected _addCompanion(id: string, object: Manifest): void {
    const { apiVersion, kind, metadata } = object;
    new ManifestObject(this, id, identity({ apiVersion, kind }, metadata.name, metadata.namespace), () =>
      annotate(object, { [Annotations.removalPolicy]: this.removalPolicy }),
    );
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

/** The base class of Flux's sources, HelmReleases and Kustomizations. */
export abstract class FluxResource extends Resource {
  /** The namespace of the Flux object. */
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
