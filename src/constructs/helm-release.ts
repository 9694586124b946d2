import { Construct } from 'constructs';
import { dependencyReference, misuse, nameOf, sourceReference, specProps } from './private/props';
import { layered, resolveLazy, snapshot } from './private/layers';
import { FluxResource, FluxResourceProps, INamespace } from './resource';
import { ISource } from './sources';
import { unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** A Secret or a ConfigMap in the release's namespace that holds values. */
export interface ValuesReference {
  /** `Secret` or `ConfigMap`. */
  readonly kind: 'Secret' | 'ConfigMap';
  /** Its name. */
  readonly name: string;
  /**
   * The key that holds the values.
   * @default 'values.yaml'
   */
  readonly valuesKey?: string;
  /**
   * The one value that the key's content becomes, in the syntax of `helm --set`.
   * @default - the content is merged at the top
   */
  readonly targetPath?: string;
  /**
   * Whether the release may go ahead without it.
   * @default false
   */
  readonly optional?: boolean;
}

/** Properties of a `HelmRelease`. */
export interface HelmReleaseProps extends FluxResourceProps {
  /** Where the chart is. An `OciRepository` is the chart itself; the other sources need `chart`. */
  readonly sourceRef: ISource;

  /**
   * The chart's name in a Helm repository, or its folder in a Git repository.
   * @default - none, for an `OciRepository`
   */
  readonly chart?: string;

  /**
   * The chart's version, or a range, in a Helm repository.
   * @default - the latest
   */
  readonly version?: string;

  /**
   * The namespace that the chart is installed in.
   * @default - the namespace of this object
   */
  readonly targetNamespace?: INamespace | string;

  /**
   * The name of the Helm release.
   * @default - the name of this object, after the target namespace and a dash where that is given
   */
  readonly releaseName?: string;

  /**
   * The releases that must be ready first, as objects, `name` or `namespace/name`.
   * @default - none
   */
  readonly dependsOn?: Array<HelmRelease | string>;

  /**
   * How long one Helm action may take, as a duration.
   * @default '5m'
   */
  readonly timeout?: string;

  /**
   * Secrets and ConfigMaps with values, which `values` is laid over.
   * @default - none
   */
  readonly valuesFrom?: ValuesReference[];

  /**
   * The chart's values. `null` removes one of its defaults.
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;

  /**
   * Further fields of Flux's `spec`, such as `install` and `upgrade`, laid over the others.
   * @default - none
   */
  readonly spec?: Record<string, any>;
}

/** A Helm chart that Flux installs, outside Cozystack's packages. */
export class HelmRelease extends FluxResource {
  private readonly layers: (object | undefined)[];
  private readonly dependencies: (HelmRelease | string)[][];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: HelmReleaseProps,
  ) {
    super(scope, id, props);
    this.refuseChartBesideOci(props);
    this.layers = [snapshot(props.values)];
    this.dependencies = [snapshot(props.dependsOn ?? [])];
    this._declare();
  }

  /** Lays more values over those that the release has. */
  public addValues(values: Record<string, any>): void {
    this.layers.push(snapshot(values));
  }

  /** Makes this release wait for another. */
  public addDependsOn(release: HelmRelease | string): void {
    this.dependencies.push([release]);
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.HelmRelease, this.name, this.namespace);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const props = resolveLazy({ ...this.props, values: undefined, dependsOn: undefined });
    this.refuseChartBesideOci(props);
    const { chart, version, targetNamespace, spec } = props;
    const sourceRef = sourceReference(props.sourceRef);
    const derived = {
      ...(sourceRef?.kind === Kinds.OCIRepository.kind
        ? { chartRef: sourceRef }
        : { chart: { spec: { chart, version, sourceRef } } }),
      targetNamespace: nameOf(targetNamespace),
      dependsOn: unlessEmpty(resolveLazy(this.dependencies).flat().map(dependencyReference)),
      values: this.layers.some(Boolean) ? layered(...this.layers) : undefined,
    };
    const given = specProps(props, 'sourceRef', 'chart', 'version', 'targetNamespace', 'dependsOn', 'spec');
    return this._withSpec(given, derived, spec);
  }

  private refuseChartBesideOci({ name, sourceRef, chart, version }: HelmReleaseProps): void {
    if (sourceRef?.kind !== Kinds.OCIRepository.kind || (chart ?? version) === undefined) return;
    const message = `the release ${name} sets chart or version, but an OciRepository is one chart at one revision`;
    throw misuse(this, { code: 'invalid-value', message, next: "Put them in the source's url and ref." });
  }
}
