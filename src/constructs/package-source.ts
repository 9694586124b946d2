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

/** CEL expressions with which Flux checks the health of one kind of custom resource. */
export interface HealthCheckExpression {
  /** The API version of the objects to check, such as `cert-manager.io/v1`. */
  readonly apiVersion: string;
  /** The kind of the objects to check, such as `Certificate`. */
  readonly kind: string;
  /** A CEL expression that is true when an object is healthy. */
  readonly current: string;
  /**
   * A CEL expression that is true while an object is still being reconciled.
   * @default - an object is in progress unless `current` or `failed` is true
   */
  readonly inProgress?: string;
  /**
   * A CEL expression that is true when an object has failed.
   * @default - an object never counts as failed
   */
  readonly failed?: string;
}

/** How Cozystack's operator installs a package's component as a HelmRelease. */
export interface ComponentInstall {
  /** The namespace of the HelmRelease. Cozystack's operator creates the namespace. */
  readonly namespace: INamespace | string;
  /**
   * The name of the HelmRelease.
   * @default - the component's name
   */
  readonly releaseName?: string;
  /**
   * Whether the component's namespace admits privileged pods.
   * @default false
   */
  readonly privileged?: boolean;
  /**
   * The names of the components that must be ready first. They must be in the same variant.
   * @default - none
   */
  readonly dependsOn?: string[];
  /**
   * What a Helm upgrade does with the CRDs in the chart's `crds` folder.
   * @default 'Skip'
   */
  readonly upgradeCRDs?: 'Skip' | 'Create' | 'CreateReplace';
  /**
   * How Helm waits for the release's objects: the HelmRelease's `waitStrategy`.
   * @default - `poller` if `healthCheckExprs` is set, otherwise Flux's default
   */
  readonly waitStrategy?: 'poller' | 'legacy';
  /**
   * CEL health checks for the custom resources that the chart creates.
   * @default - none
   */
  readonly healthCheckExprs?: HealthCheckExpression[];
}

/** A component of a package: one Helm chart. */
export interface PackageComponent {
  /** The component's name, as used in a Package's `components` and in another component's `dependsOn`. */
  readonly name: string;
  /** The chart's folder, relative to the PackageSource's `path`. */
  readonly path: string;
  /**
   * How the component is installed as a HelmRelease.
   * @default - the chart is built but not installed, so that an `ApplicationDefinition` can use it
   */
  readonly install?: ComponentInstall;
  /**
   * The names of the variant's library charts to copy into this chart's `charts` folder.
   * @default - none
   */
  readonly libraries?: string[];
  /**
   * The files in the chart's folder to merge into its values, such as `['values.yaml', 'values-prod.yaml']`. List
   * `values.yaml` first: the first file replaces it, so the chart's defaults would otherwise be lost.
   * @default - `values.yaml` alone
   */
  readonly valuesFiles?: string[];
}

/** A Helm library chart that a package's components share. */
export interface PackageLibrary {
  /** The library chart's folder, relative to the PackageSource's `path`. */
  readonly path: string;
  /**
   * The library's name, as used in a component's `libraries`.
   * @default - the last segment of the path
   */
  readonly name?: string;
}

/** A variant of a package: one way to install it, with its own components and dependencies. */
export interface PackageVariant {
  /** The variant's name. A Package that sets no variant installs the one named `default`. */
  readonly name: string;
  /**
   * The packages that must be ready before this variant is installed.
   * @default - none
   */
  readonly dependsOn?: Array<IPackage | string>;
  /**
   * The Helm library charts that the variant's components can use.
   * @default - none
   */
  readonly libraries?: PackageLibrary[];
  /**
   * The variant's components. Each is one Helm chart.
   * @default - none
   */
  readonly components?: PackageComponent[];
}

/** Properties of a `PackageSource`. */
export interface PackageSourceProps extends ResourceProps {
  /** The GitRepository or OCIRepository that holds the package's charts. */
  readonly sourceRef: ISource;

  /**
   * The folder in the source that the paths of components and libraries are relative to. Use `/` for the source's root.
   * @default - `packages` for Git, the root for OCI
   */
  readonly path?: string;

  /** The package's variants. A `Package` chooses one of them to install. */
  readonly variants: PackageVariant[];

  /**
   * Whether the package's HelmReleases are installed without the cluster's values from the Secret `cozystack-values`.
   * @default false
   */
  readonly skipClusterValues?: boolean;

  /**
   * Raw fields of the PackageSource's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * Defines a Cozystack package: where its charts are, and its variants. To install the package, declare a `Package` with
 * the same name.
 * @see https://cozystack.io/docs/v1.6/guides/concepts/
 */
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
