import { Construct } from 'constructs';
import { resolveLazy } from './private/layers';
import { specProps } from './private/props';
import { FluxResource, FluxResourceProps } from './resource';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { fluxSourceType, Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** A Flux source, declared here or elsewhere. */
export interface ISource {
  /** `GitRepository`, `OCIRepository` or `HelmRepository`. */
  readonly kind: string;
  /** The source's name. */
  readonly name: string;
  /** The source's namespace. */
  readonly namespace: string;
}

/** A Secret in the same namespace. cdk8s-plus's `ISecret` is one too. */
export interface SecretReference {
  /** The Secret's name. */
  readonly name: string;
}

/** What every Flux source takes. */
export interface SourceProps extends FluxResourceProps {
  /** The address of the repository. */
  readonly url: string;

  /**
   * The Secret with the credentials.
   * @default - no credentials
   */
  readonly secretRef?: SecretReference;

  /**
   * How long one fetch may take, as a duration.
   * @default '60s'
   */
  readonly timeout?: string;

  /**
   * Further fields of Flux's `spec`, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** A revision of a Git repository. Of several, Flux takes the last in this list. */
export interface GitRef {
  /**
   * A branch to follow.
   * @default - none
   */
  readonly branch?: string;
  /**
   * A tag.
   * @default - none
   */
  readonly tag?: string;
  /**
   * A range of versions among the tags.
   * @default - none
   */
  readonly semver?: string;
  /**
   * A full reference, such as `refs/pull/7/head`.
   * @default - none
   */
  readonly name?: string;
  /**
   * A commit.
   * @default - none
   */
  readonly commit?: string;
}

/** Properties of a `GitRepository`. */
export interface GitRepositoryProps extends SourceProps {
  /**
   * The revision.
   * @default - the branch `master`
   */
  readonly ref?: GitRef;

  /**
   * Files to leave out, in the syntax of `.gitignore`.
   * @default - Flux's own list
   */
  readonly ignore?: string;
}

/** A revision of an OCI artifact. */
export interface OciRef {
  /**
   * A tag.
   * @default - none
   */
  readonly tag?: string;
  /**
   * A range of versions among the tags. It beats `tag`.
   * @default - none
   */
  readonly semver?: string;
  /**
   * A regular expression that tags must match to count for `semver`.
   * @default - every tag counts
   */
  readonly semverFilter?: string;
  /**
   * A digest, beginning with `sha256:`. It beats the others.
   * @default - none
   */
  readonly digest?: string;
}

/** What sources that may be registries take. */
export interface RegistrySourceProps extends SourceProps {
  /**
   * Whether an OCI registry may speak plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * The Secret with a CA or a client certificate.
   * @default - the system's CAs
   */
  readonly certSecretRef?: SecretReference;
}

/** Properties of an `OciRepository`. */
export interface OciRepositoryProps extends RegistrySourceProps {
  /**
   * The revision.
   * @default - the tag `latest`
   */
  readonly ref?: OciRef;
}

/** Properties of a `HelmRepository`. A URL that begins with `oci://` makes it one of type `oci`. */
export interface HelmRepositoryProps extends RegistrySourceProps {
  /**
   * Whether the credentials also go to other hosts that the index names.
   * @default false
   */
  readonly passCredentials?: boolean;
}

/** A Flux source. */
export abstract class Source extends FluxResource implements ISource {
  /** The kind, as Flux spells it. */
  public readonly kind: string;

  private readonly props: SourceProps & RegistrySourceProps;

  protected constructor(scope: Construct, id: string, kind: string, props: SourceProps) {
    super(scope, id, props);
    this.kind = kind;
    this.props = props;
    this._declare();
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(fluxSourceType(this.kind), this.name, this.namespace);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const props = resolveLazy(this.props);
    const { url, secretRef, certSecretRef, values } = props;
    const derived = {
      secretRef: secretRef && { name: secretRef.name },
      certSecretRef: certSecretRef && { name: certSecretRef.name },
      type: this.kind === Kinds.HelmRepository.kind && String(url).startsWith('oci://') ? 'oci' : undefined,
    };
    return this._withSpec(specProps(props, 'secretRef', 'certSecretRef'), derived, values);
  }
}

/** A Git repository that Flux fetches. */
export class GitRepository extends Source {
  /** Refers to one that is declared elsewhere, by default in `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.GitRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: GitRepositoryProps) {
    super(scope, id, Kinds.GitRepository.kind, props);
  }
}

/** An OCI artifact that Flux fetches. */
export class OciRepository extends Source {
  /** Refers to one that is declared elsewhere, by default in `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.OCIRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: OciRepositoryProps) {
    super(scope, id, Kinds.OCIRepository.kind, props);
  }
}

/** A repository of Helm charts that Flux reads. */
export class HelmRepository extends Source {
  /** Refers to one that is declared elsewhere, by default in `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.HelmRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: HelmRepositoryProps) {
    super(scope, id, Kinds.HelmRepository.kind, props);
  }
}
