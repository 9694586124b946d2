import { Construct } from 'constructs';
import type { KustomizationSpec } from './imports/flux';
import type { SpecFields } from './private/spec-fields';
import { resolveLazy } from './private/layers';
import { dependencyReference, nameOf, sourceReference, specProps } from './private/props';
import { FluxResource, FluxResourceProps, INamespace } from './resource';
import { ISource } from './sources';
import { unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** Properties of a `Kustomization`. */
export interface KustomizationProps extends FluxResourceProps {
  /** The GitRepository or OCIRepository that holds the manifests. */
  readonly sourceRef: ISource;

  /**
   * The folder of the manifests, relative to the root of the source.
   * @default - the source's root
   */
  readonly path?: string;

  /**
   * Whether Flux deletes an object from the cluster when its manifest is removed from the folder.
   * @default false
   */
  readonly prune?: boolean;

  /**
   * Whether the Kustomization becomes ready only once all its objects are healthy.
   * @default false
   */
  readonly wait?: boolean;

  /**
   * The namespace that Flux sets on every object.
   * @default - each object keeps its own namespace
   */
  readonly targetNamespace?: INamespace | string;

  /**
   * The Kustomizations that must be ready first. Give each as a construct, as `name` or as `namespace/name`.
   * @default - none
   */
  readonly dependsOn?: Array<Kustomization | string>;

  /**
   * How soon Flux retries a failed reconciliation, such as `1m`.
   * @default - the same as `interval`
   */
  readonly retryInterval?: string;

  /**
   * How long a reconciliation may take, such as `2m`.
   * @default - `interval` minus 30 seconds, and at least 30 seconds
   */
  readonly timeout?: string;

  /**
   * Further fields of the Kustomization's `spec`, such as `postBuild`. They override the props above.
   * @default - none
   */
  readonly spec?: SpecFields<KustomizationSpec>;

  /**
   * Untyped fields of the Kustomization's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** A Flux Kustomization, which applies a folder of manifests from a Git repository or an OCI artifact. */
export class Kustomization extends FluxResource {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: KustomizationProps,
  ) {
    super(scope, id, props);
    this._declare();
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.Kustomization, this.name, this.namespace);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const props = resolveLazy(this.props);
    const { sourceRef, prune = false, targetNamespace, dependsOn, spec, values } = props;
    const derived = {
      sourceRef: sourceReference(sourceRef),
      prune,
      targetNamespace: nameOf(targetNamespace),
      dependsOn: unlessEmpty(dependsOn?.map(dependencyReference)),
    };
    return this._withSpec(specProps(props, 'spec', ...Object.keys(derived)), derived, spec, values);
  }
}
