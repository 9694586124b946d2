import { Construct } from 'constructs';
import { misuse, nameOf, requirePlain, specProps } from './private/props';
import { layered, snapshot } from './private/layers';
import { Resource, ResourceOptions } from './resource';
import { DEFAULT_VARIANT } from '../catalog/conventions';
import { unique } from '../core/collections';
import { JsonMap, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';

/** A package. Its `Package` and its `PackageSource` share the name, so either stands for it. */
export interface IPackage {
  /** The package's full name, such as `cozystack.metallb`. */
  readonly name: string;
}

/** What a Package says about one component. */
export interface ComponentSettings {
  /**
   * Whether the component is installed. Switching it off uninstalls its release.
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * The values of the component's chart. `null` removes one of its defaults.
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;
}

/** How a package is installed. */
export interface PackageOptions extends ResourceOptions {
  /**
   * The variant of the PackageSource.
   * @default 'default'
   */
  readonly variant?: string;

  /**
   * Settings by component.
   * @default - every component with its chart's defaults
   */
  readonly components?: Record<string, ComponentSettings>;

  /**
   * Dependencies that the package does not wait for.
   * @default - none
   */
  readonly ignoreDependencies?: Array<IPackage | string>;

  /**
   * Further fields of `spec`, laid over the others. A chart's values go under `components`.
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
   * @default - the one called `name`
   */
  readonly source?: IPackage;
}

/** Installs one variant of a PackageSource. The operator makes a HelmRelease of each component. */
export class Package extends Resource implements IPackage {
  private readonly layers: JsonMap[] = [];
  private readonly ignored: string[] = [];

  constructor(scope: Construct, id: string, props: PackageProps) {
    super(scope, id, { ...props, name: props.name ?? props.source?.name ?? '' });
    if (props.source && props.source.name !== this.name) {
      const message = `the Package ${this.name} has the source ${props.source.name}, but the two are paired by name`;
      throw misuse(this, { code: 'invalid-name', message, next: 'Give name or source, not both.' });
    }
    this._configure(props);
    if (this._declaresAtOnce()) this._declare();
  }

  /** Lays values over those that a component has. */
  public addValues(component: string, values: Record<string, any>): void {
    this.change({ components: { [component]: { values } } });
  }

  /** Switches a component off. On a live cluster that uninstalls its release. */
  public disableComponent(component: string): void {
    this.change({ components: { [component]: { enabled: false } } });
  }

  /** Lets the package go ahead without one of its dependencies. */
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
