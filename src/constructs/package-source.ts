import { Construct } from 'constructs';
import { IPackage } from './package';
import { resolveLazy } from './private/layers';
import { nameOf, sourceReference, specProps } from './private/props';
import { INamespace, Resource, ResourceProps } from './resource';
import { ISource } from './sources';
import { SKIP_VALUES_ANNOTATION } from '../catalog/conventions';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';

/** How Flux tells whether objects of one kind are healthy. The expressions are CEL. */
export interface HealthCheckExpression {
  /** The API version of the kind. */
  readonly apiVersion: string;
  /** The kind. */
  readonly kind: string;
  /** True when an object is healthy. */
  readonly current: string;
  /**
   * True while an object is on its way.
   * @default - anything that is neither current nor failed
   */
  readonly inProgress?: string;
  /**
   * True when an object has failed.
   * @default - never
   */
  readonly failed?: string;
}

/** How a component becomes a HelmRelease. */
export interface ComponentInstall {
  /** The namespace of the release. The operator creates it. */
  readonly namespace: INamespace | string;
  /**
   * The name of the release.
   * @default - the component's name
   */
  readonly releaseName?: string;
  /**
   * Whether the namespace admits privileged pods.
   * @default false
   */
  readonly privileged?: boolean;
  /**
   * The components of the same variant that must be ready first.
   * @default - none
   */
  readonly dependsOn?: string[];
  /**
   * What an upgrade does with the chart's `crds` folder.
   * @default 'Skip'
   */
  readonly upgradeCRDs?: 'Skip' | 'Create' | 'CreateReplace';
  /**
   * How Helm waits for the release's objects.
   * @default - `poller` where there are health expressions, or else Flux's default
   */
  readonly waitStrategy?: 'poller' | 'legacy';
  /**
   * Health checks for custom kinds.
   * @default - none
   */
  readonly healthCheckExprs?: HealthCheckExpression[];
}

/** One chart of a package. */
export interface PackageComponent {
  /** The name by which a Package and other components refer to it. */
  readonly name: string;
  /** The chart's folder, below the source's base path. */
  readonly path: string;
  /**
   * How it is installed.
   * @default - the chart is only built, for an application kind to use
   */
  readonly install?: ComponentInstall;
  /**
   * The libraries of the variant that are copied into the chart's `charts` folder.
   * @default - none
   */
  readonly libraries?: string[];
  /**
   * Files in the chart's folder that are merged into its values. The first replaces `values.yaml`, so begin with that.
   * @default - `values.yaml` alone
   */
  readonly valuesFiles?: string[];
}

/** A library chart that components share. */
export interface PackageLibrary {
  /** The chart's folder, below the source's base path. */
  readonly path: string;
  /**
   * The name by which components refer to it.
   * @default - the last segment of the path
   */
  readonly name?: string;
}

/** One way to install a package. */
export interface PackageVariant {
  /** The name. A Package that names no variant gets `default`. */
  readonly name: string;
  /**
   * The packages that must be installed first.
   * @default - none
   */
  readonly dependsOn?: Array<IPackage | string>;
  /**
   * The library charts.
   * @default - none
   */
  readonly libraries?: PackageLibrary[];
  /**
   * The charts.
   * @default - none
   */
  readonly components?: PackageComponent[];
}

/** Properties of a `PackageSource`. */
export interface PackageSourceProps extends ResourceProps {
  /** The Git repository or OCI artifact that holds the charts. */
  readonly sourceRef: ISource;

  /**
   * The folder of the source that components' paths start from. `/` is its root.
   * @default - `packages` for Git, the root for OCI
   */
  readonly path?: string;

  /** The ways to install the package. */
  readonly variants: PackageVariant[];

  /**
   * Whether the releases go without the Secret `cozystack-values`.
   * @default false
   */
  readonly skipClusterValues?: boolean;

  /**
   * Further fields of `spec`, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** Describes a package: where its charts are, and the ways to install them. A `Package` of the same name installs it. */
export class PackageSource extends Resource implements IPackage {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: PackageSourceProps,
  ) {
    super(scope, id, props);
    this._declare();
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.PackageSource, this.name);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const props = resolveLazy(this.props);
    const { sourceRef, path, variants, skipClusterValues, values } = props;
    const metadata = this._metadata();
    const annotations = { ...metadata.annotations, ...(skipClusterValues ? { [SKIP_VALUES_ANNOTATION]: 'true' } : {}) };
    const derived = { sourceRef: { ...sourceReference(sourceRef), path }, variants: variants?.map(withNames) };
    const given = specProps(props, 'sourceRef', 'path', 'variants', 'skipClusterValues');
    return manifest(Kinds.PackageSource, { ...metadata, annotations }, { spec: overlay(given, derived, values) });
  }
}

function withNames(variant: PackageVariant): PackageVariant {
  return {
    ...variant,
    dependsOn: variant.dependsOn?.map((dependency) => nameOf(dependency)),
    components: variant.components?.map(({ install, ...component }) => ({
      ...component,
      install: install && { ...install, namespace: nameOf(install.namespace) },
    })),
  };
}
