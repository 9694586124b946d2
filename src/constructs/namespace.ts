import { Construct } from 'constructs';
import { resolveLazy } from './private/layers';
import { INamespace, Resource, ResourceProps } from './resource';
import { Labels } from '../catalog/conventions';
import { compact } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';

/** A level of the Pod Security Standards. */
export enum PodSecurityLevel {
  /** Puts no restriction on pods. */
  PRIVILEGED = 'privileged',
  /** Refuses pods that use known ways of escalating privileges. */
  BASELINE = 'baseline',
  /** Admits only pods that follow Kubernetes' hardening practices. */
  RESTRICTED = 'restricted',
}

/** Properties of a `Namespace`. */
export interface NamespaceProps extends ResourceProps {
  /**
   * The Pod Security Standards level that is enforced on pods in the namespace.
   * @default - the cluster's default
   */
  readonly podSecurity?: PodSecurityLevel;

  /**
   * Whether Cozystack copies the Secret `cozystack-values` into the namespace, as it does for its system namespaces.
   * @default false
   */
  readonly system?: boolean;
}

/** A Kubernetes Namespace. Do not use it for a tenant's namespace, which Cozystack creates from the `Tenant`. */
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
