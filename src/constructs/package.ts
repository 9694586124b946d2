import { Construct } from 'constructs';
import { misuse, nameOf, requirePlain, specProps } from './private/props';
import { layered, snapshot } from './private/layers';
import { Resource, ResourceOptions } from './resource';
import { DEFAULT_VARIANT } from '../catalog/conventions';
import { unique } from '../core/collections';
import { JsonMap, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';

/** Refers to a Cozystack package. Pass its `Package` or its `PackageSource`: both have the same name. */
export interface IPackage {
  /** The package's full name, such as `cozystack.metallb`. */
  readonly name: string;
}

/** The settings of one component in a Package. */
export interface ComponentSettings {
  /**
   * Whether the component is installed. Setting this to `false` on a running cluster uninstalls the component's
   * release.
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * The Helm values of the component's chart. Set a key to `null` to remove the chart's default for it.
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;
}

/** How a package is installed. */
export interface PackageOptions extends ResourceOptions {
  /**
   * The variant to install, out of those that the PackageSource defines.
   * @default 'default'
   */
  readonly variant?: string;

  /**
   * Settings for the package's components, by component name.
   * @default - every component is installed with its chart's defaults
   */
  readonly components?: Record<string, ComponentSettings>;

  /**
   * Dependencies to ignore: the package is installed without waiting for these packages.
   * @default - none
   */
  readonly ignoreDependencies?: Array<IPackage | string>;

  /**
   * Raw fields of the Package's `spec`. They override the other props. Helm values belong under `components`, not here.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** Properties of a `Package`. Give `name` or `source`. */
export interface PackageProps extends PackageOptions {
  /**
   * The name of the PackageSource to install, which is the Package's name too.
   * @default - the name of `source`
   */
  readonly name?: string;

  /**
   * The PackageSource to install.
   * @default - the PackageSource that `name` names
   */
  readonly source?: IPackage;
}

/**
 * Installs a Cozystack package: one variant of the PackageSource with the same name. Cozystack's operator creates a
 * HelmRelease for each component.
 * @see https://cozystack.io/docs/v1.6/operations/configuration/components/
 */
export class Package extends Resource implements IPackage {
  private readonly layers: JsonMap[] = [];
  private readonly ignored: string[] = [];

  constructor(scope: Construct, id: string, props: PackageProps) {
    super(scope, id, { ...props, name: props.name ?? props.source?.name ?? '' });
    if (props.source && props.source.name !== this.name) {
      const message = `the Package ${this.name} has the source ${props.source.name}, but a Package must have the same name as its PackageSource`;
      throw misuse(this, { code: 'invalid-name', message, next: 'Give name or source, not both.' });
    }
    this._configure(props);
    if (this._declaresAtOnce()) this._declare();
  }

  /** Merges more Helm values into a component's values. The new values win. */
  public addValues(component: string, values: Record<string, any>): void {
    this.change({ components: { [component]: { values } } });
  }

  /** Disables a component. On a running cluster, this uninstalls the component's Helm release. */
  public disableComponent(component: string): void {
    this.change({ components: { [component]: { enabled: false } } });
  }

  /** Adds a package to `ignoreDependencies`, so that this package is installed without waiting for it. */
  public ignoreDependency(dependency: IPackage | string): void {
    this.ignored.push(nameOf(dependency));
    this._declare();
  }

  /**
   * Lays options over those that the package has.
   * @internal
   */
  public _configure(options: PackageOptions): void {
    requirePlain(this, options, 'ignoreDependencies');
    this.layers.push(...snapshot([specProps(options, 'source', 'ignoreDependencies'), options.values ?? {}]));
    this.ignored.push(...(options.ignoreDependencies ?? []).map((dependency) => nameOf(dependency)));
  }

  /** @internal */
  protected _declaresAtOnce(): boolean {
    return true;
  }

  /**
   * The fields that the user set.
   * @internal
   */
  protected _ownSpec(): JsonMap {
    return layered({ ignoreDependencies: unlessEmpty(unique(this.ignored).sort()) }, ...this.layers);
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.Package, this.name);
  }

  /** @internal */
  protected _manifest(): Manifest {
    return manifest(Kinds.Package, this._metadata(), { spec: layered({ variant: DEFAULT_VARIANT }, this._ownSpec()) });
  }

  private change(layer: JsonMap): void {
    this.layers.push(snapshot(layer));
    this._declare();
  }
}
