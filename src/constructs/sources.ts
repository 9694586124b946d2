import { Construct } from 'constructs';
import type { GitRepositorySpec, HelmRepositorySpec, OciRepositorySpec } from './imports/flux';
import type { SpecFields } from './private/spec-fields';
import { resolveLazy } from './private/layers';
import { specProps } from './private/props';
import { FluxResource, FluxResourceProps } from './resource';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { fluxSourceType, Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** Refers to a Flux source, whether this app declares it or not. */
export interface ISource {
  /** The source's kind: `GitRepository`, `OCIRepository` or `HelmRepository`. */
  readonly kind: string;
  /** The source's name. */
  readonly name: string;
  /** The source's namespace. */
  readonly namespace: string;
}

/** Refers to a Secret in the same namespace as the Flux object. A cdk8s-plus `ISecret` fits too. */
export interface SecretReference {
  /** The Secret's name. */
  readonly name: string;
}

/** The properties that all Flux sources share. */
export interface SourceProps extends FluxResourceProps {
  /** The URL of the repository. */
  readonly url: string;

  /**
   * The Secret with the credentials for the repository.
   * @default - no credentials
   */
  readonly secretRef?: SecretReference;

  /**
   * How long one fetch may take, such as `2m`.
   * @default '60s'
   */
  readonly timeout?: string;

  /**
   * Untyped fields of the source's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * A revision of a Git repository. If several fields are set, Flux prefers `commit`, then `name`, `semver`, `tag` and
 * `branch`.
 */
export interface GitRef {
  /**
   * The Git branch to follow.
   * @default - none
   */
  readonly branch?: string;
  /**
   * The Git tag to check out.
   * @default - none
   */
  readonly tag?: string;
  /**
   * A semver range, such as `^1.2`. Flux checks out the latest tag in the range.
   * @default - none
   */
  readonly semver?: string;
  /**
   * A full Git reference, such as `refs/pull/7/head`.
   * @default - none
   */
  readonly name?: string;
  /**
   * The SHA of the commit to check out.
   * @default - none
   */
  readonly commit?: string;
}

/** Properties of a `GitRepository`. */
export interface GitRepositoryProps extends SourceProps {
  /**
   * The branch, tag or commit to check out.
   * @default - the branch `master`
   */
  readonly ref?: GitRef;

  /**
   * Files to leave out of the source's artifact, in the syntax of `.gitignore`.
   * @default - Flux's default exclusions
   */
  readonly ignore?: string;

  /**
   * Further fields of the source's `spec`, such as `verify`. They override the other props, apart from `values`.
   * @default - none
   */
  readonly spec?: SpecFields<GitRepositorySpec>;
}

/** A revision of an OCI artifact. */
export interface OciRef {
  /**
   * The tag to pull.
   * @default - none
   */
  readonly tag?: string;
  /**
   * A semver range, such as `^1.2`. Flux pulls the latest tag in the range. Takes precedence over `tag`.
   * @default - none
   */
  readonly semver?: string;
  /**
   * A regular expression that limits which tags `semver` considers.
   * @default - every tag counts
   */
  readonly semverFilter?: string;
  /**
   * The digest to pull, beginning with `sha256:`. Takes precedence over `semver` and `tag`.
   * @default - none
   */
  readonly digest?: string;
}

/** The properties that OCI repositories and Helm repositories share. */
export interface RegistrySourceProps extends SourceProps {
  /**
   * Whether Flux may connect to the OCI registry over plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * The Secret with a CA certificate or a client certificate for the repository.
   * @default - the system's CAs
   */
  readonly certSecretRef?: SecretReference;
}

/** Properties of an `OciRepository`. */
export interface OciRepositoryProps extends RegistrySourceProps {
  /**
   * The tag, semver range or digest to pull.
   * @default - the tag `latest`
   */
  readonly ref?: OciRef;

  /**
   * Further fields of the source's `spec`, such as `layerSelector`. They override the other props, apart from `values`.
   * @default - none
   */
  readonly spec?: SpecFields<OciRepositorySpec>;
}

/** Properties of a `HelmRepository`. If `url` begins with `oci://`, the repository gets `type: oci`. */
export interface HelmRepositoryProps extends RegistrySourceProps {
  /**
   * Whether Flux also sends the credentials to other hosts that the repository's index points at.
   * @default false
   */
  readonly passCredentials?: boolean;

  /**
   * Further fields of the source's `spec`, such as `provider`. They override the other props, apart from `values`.
   * @default - none
   */
  readonly spec?: SpecFields<HelmRepositorySpec>;
}

/** The base class of the Flux sources `GitRepository`, `OciRepository` and `HelmRepository`. */
export abstract class Source extends FluxResource implements ISource {
  /** The source's kind as Flux spells it, such as `OCIRepository`. */
  public readonly kind: string;

  private readonly props: SourceProps & RegistrySourceProps & { readonly spec?: object };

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
    const { url, secretRef, certSecretRef, spec, values } = props;
    const derived = {
      secretRef: secretRef && { name: secretRef.name },
      certSecretRef: certSecretRef && { name: certSecretRef.name },
      type: this.kind === Kinds.HelmRepository.kind && String(url).startsWith('oci://') ? 'oci' : undefined,
    };
    return this._withSpec(specProps(props, 'secretRef', 'certSecretRef', 'spec'), derived, spec, values);
  }
}

/** A Flux GitRepository, which fetches a revision of a Git repository. */
export class GitRepository extends Source {
  /** Refers to a GitRepository that is declared elsewhere. The namespace defaults to `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.GitRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: GitRepositoryProps) {
    super(scope, id, Kinds.GitRepository.kind, props);
  }
}

/** A Flux OCIRepository, which fetches an artifact from an OCI registry. */
export class OciRepository extends Source {
  /** Refers to an OCIRepository that is declared elsewhere. The namespace defaults to `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.OCIRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: OciRepositoryProps) {
    super(scope, id, Kinds.OCIRepository.kind, props);
  }
}

/** A Flux HelmRepository, from which HelmReleases get their charts. */
export class HelmRepository extends Source {
  /** Refers to a HelmRepository that is declared elsewhere. The namespace defaults to `cozy-system`. */
  public static fromName(name: string, namespace: string = SYSTEM_NAMESPACE): ISource {
    return { kind: Kinds.HelmRepository.kind, name, namespace };
  }

  constructor(scope: Construct, id: string, props: HelmRepositoryProps) {
    super(scope, id, Kinds.HelmRepository.kind, props);
  }
}
