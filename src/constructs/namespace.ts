import { Construct } from 'constructs';
import { resolveLazy } from './private/layers';
import { INamespace, Resource, ResourceProps } from './resource';
import { Labels } from '../catalog/conventions';
import { compact } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';

/** A level of the Pod Security Standards. */
export enum PodSecurityLevel {
  /** Anything goes. */
  PRIVILEGED = 'privileged',
  /** No known way to gain privileges. */
  BASELINE = 'baseline',
  /** Hardened pods only. */
  RESTRICTED = 'restricted',
}

/** Properties of a `Namespace`. */
export interface NamespaceProps extends ResourceProps {
  /**
   * The level that pods in the namespace must meet.
   * @default - the cluster's default
   */
  readonly podSecurity?: PodSecurityLevel;

  /**
   * Whether Cozystack keeps a copy of the Secret `cozystack-values` here, as it does in its own namespaces.
   * @default false
   */
  readonly system?: boolean;
}

/** A namespace outside the tenants. A tenant's namespace comes with its `Tenant`. */
export class Namespace extends Resource implements INamespace {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: NamespaceProps,
  ) {
    super(scope, id, props);
    this._declare();
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.Namespace, this.name);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const metadata = this._metadata();
    const implied = compact({
      [Labels.podSecurity]: this.props.podSecurity,
      [Labels.system]: resolveLazy(this.props.system) ? 'true' : undefined,
    });
    return manifest(Kinds.Namespace, {
      ...metadata,
      labels: { ...metadata.labels, ...(implied as Record<string, string>) },
    });
  }
}
