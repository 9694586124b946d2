import { Construct } from 'constructs';
import { resolveLazy } from './private/layers';
import { dependencyReference, nameOf, sourceReference, specProps } from './private/props';
import { FluxResource, FluxResourceProps, INamespace } from './resource';
import { ISource } from './sources';
import { unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** Properties of a `Kustomization`. */
export interface KustomizationProps extends FluxResourceProps {
  /** The Git repository or OCI artifact with the manifests. */
  readonly sourceRef: ISource;

  /**
   * The folder inside the source.
   * @default - the source's root
   */
  readonly path?: string;

  /**
   * Whether Flux deletes objects that have left the folder.
   * @default false
   */
  readonly prune?: boolean;

  /**
   * Whether it is ready only once its objects are healthy.
   * @default false
   */
  readonly wait?: boolean;

  /**
   * The namespace that every object is put in.
   * @default - each object's own
   */
  readonly targetNamespace?: INamespace | string;

  /**
   * The Kustomizations that must be ready first, as objects, `name` or `namespace/name`.
   * @default - none
   */
  readonly dependsOn?: Array<Kustomization | string>;

  /**
   * How soon a failed run is tried again, as a duration.
   * @default - the interval
   */
  readonly retryInterval?: string;

  /**
   * How long a run may take, as a duration.
   * @default - the interval
   */
  readonly timeout?: string;

  /**
   * Further fields of Flux's `spec`, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** A folder of manifests that Flux applies. */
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
    const { sourceRef, prune = false, targetNamespace, dependsOn, values } = props;
    const derived = {
      sourceRef: sourceReference(sourceRef),
      prune,
      targetNamespace: nameOf(targetNamespace),
      dependsOn: unlessEmpty(dependsOn?.map(dependencyReference)),
    };
    return this._withSpec(specProps(props, ...Object.keys(derived)), derived, values);
  }
}
