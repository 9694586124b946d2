import { Construct } from 'constructs';
import type { HelmReleaseSpec } from './imports/flux';
import type { SpecFields } from './private/spec-fields';
import { dependencyReference, misuse, nameOf, sourceReference, specProps } from './private/props';
import { layered, resolveLazy, snapshot } from './private/layers';
import { FluxResource, FluxResourceProps, INamespace } from './resource';
import { ISource } from './sources';
import { unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';

/** A Secret or a ConfigMap that holds Helm values. It must be in the HelmRelease's namespace. */
export interface ValuesReference {
  /** Whether the values are in a `Secret` or a `ConfigMap`. */
  readonly kind: 'Secret' | 'ConfigMap';
  /** The name of the Secret or ConfigMap. */
  readonly name: string;
  /**
   * The key of the Secret or ConfigMap that holds the values.
   * @default 'values.yaml'
   */
  readonly valuesKey?: string;
  /**
   * The Helm value to set to the key's content, such as `auth.password`, in the syntax of `helm --set`.
   * @default - the content is read as YAML and merged at the root of the values
   */
  readonly targetPath?: string;
  /**
   * Whether Flux installs the release even if the Secret or ConfigMap does not exist.
   * @default false
   */
  readonly optional?: boolean;
}

/** Properties of a `HelmRelease`. */
export interface HelmReleaseProps extends FluxResourceProps {
  /**
   * The Flux source that holds the chart. An `OciRepository` points at one chart; with any other source, set `chart`
   * too.
   */
  readonly sourceRef: ISource;

  /**
   * The chart's name in a Helm repository, or its folder in a Git repository.
   * @default - none, which works only with an `OciRepository`
   */
  readonly chart?: string;

  /**
   * The chart's version or semver range, such as `1.2.3` or `^1.2`. Applies to a Helm repository.
   * @default - the latest version
   */
  readonly version?: string;

  /**
   * The namespace that Helm installs the chart in.
   * @default - the HelmRelease's namespace
   */
  readonly targetNamespace?: INamespace | string;

  /**
   * The name of the Helm release.
   * @default - the HelmRelease's name, or `<targetNamespace>-<name>` if `targetNamespace` is set
   */
  readonly releaseName?: string;

  /**
   * The HelmReleases that must be ready first. Give each as a construct, as `name` or as `namespace/name`.
   * @default - none
   */
  readonly dependsOn?: Array<HelmRelease | string>;

  /**
   * How long one Helm action may take, such as `10m`.
   * @default '5m'
   */
  readonly timeout?: string;

  /**
   * Secrets and ConfigMaps that hold Helm values. The `values` prop overrides them.
   * @default - none
   */
  readonly valuesFrom?: ValuesReference[];

  /**
   * The chart's Helm values. Set a key to `null` to remove the chart's default for it.
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;

  /**
   * Further fields of the HelmRelease's `spec`, such as `install` and `upgrade`. They override the other props.
   * @default - none
   */
  readonly spec?: SpecFields<HelmReleaseSpec>;
}

/** A Flux HelmRelease, which installs a Helm chart that is not part of a Cozystack package. */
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

  /** Merges more Helm values into the release's values. The new values win. */
  public addValues(values: Record<string, any>): void {
    this.layers.push(snapshot(values));
  }

  /** Makes Flux wait until another HelmRelease is ready before it installs or upgrades this one. */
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
