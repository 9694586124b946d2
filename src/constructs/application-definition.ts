import { Construct } from 'constructs';
import { AppState } from './private/app-state';
import { resolveLazy } from './private/layers';
import { IPackage } from './package';
import { HealthCheckExpression } from './package-source';
import { nameOf, sourceReference, specProps } from './private/props';
import { Resource, ResourceProps } from './resource';
import { ISource } from './sources';
import { DefinitionAnnotations, kindFromDefinition } from '../catalog/application-kind';
import { artifactName, DEFAULT_VARIANT, SYSTEM_NAMESPACE } from '../catalog/conventions';
import { compact, isMap } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { checkShape } from '../model/shape';

/** How the API serves a kind. */
export interface DefinitionApplication {
  /** The kind, such as `Wiki`. */
  readonly kind: string;

  /** Its plural in lower case, as in `kubectl get wikis`. */
  readonly plural: string;

  /**
   * Its singular in lower case.
   * @default - the kind in lower case
   */
  readonly singular?: string;

  /** The schema of the chart's values: the text of `values.schema.json`, or the same as a map. */
  readonly openAPISchema: string | Record<string, any>;
}

/** How an application of a kind becomes a HelmRelease. */
export interface DefinitionRelease {
  /** The chart: an `OciRepository`, or what `chartOfPackage` or `chartOfHelmChart` gives. */
  readonly chartRef: ISource;

  /** What is put before an application's name to give its release's, such as `wiki-`. */
  readonly prefix: string;

  /**
   * Labels for every release.
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * How long Helm may take to install, as a duration such as `15m`.
   * @default '10m'
   */
  readonly installTimeout?: string;

  /**
   * How long Helm may take to upgrade.
   * @default - as long as to install
   */
  readonly upgradeTimeout?: string;

  /**
   * Whether a release is ready without waiting for its objects.
   * @default false
   */
  readonly disableWait?: boolean;

  /**
   * How Helm waits for a release's objects.
   * @default - `poller` where there are health expressions, or else Flux's default
   */
  readonly waitStrategy?: 'poller' | 'legacy';

  /**
   * Health checks for custom kinds.
   * @default - none
   */
  readonly healthCheckExprs?: HealthCheckExpression[];
}

/** How the dashboard shows a kind. */
export interface DefinitionDashboard {
  /** The heading that it is listed under, such as `PaaS`. */
  readonly category: string;

  /** The name of one, for people. */
  readonly singular: string;

  /** The name of several, for people. */
  readonly plural: string;

  /**
   * A sentence about it.
   * @default - none
   */
  readonly description?: string;

  /**
   * An SVG image in base64.
   * @default - none
   */
  readonly icon?: string;

  /**
   * Words to find it by.
   * @default - none
   */
  readonly tags?: string[];
}

/** Picks some of an application's objects. */
export interface DefinitionSelector {
  /**
   * Their names. `{{ .name }}` stands for the application's name.
   * @default - any name
   */
  readonly resourceNames?: string[];

  /**
   * Labels that they have.
   * @default - any labels
   */
  readonly matchLabels?: Record<string, string>;
}

/** Which of an application's objects of one kind its tenant is shown. */
export interface DefinitionResources {
  /**
   * Those that are shown.
   * @default - none
   */
  readonly include?: DefinitionSelector[];

  /**
   * Those that are hidden even so.
   * @default - none
   */
  readonly exclude?: DefinitionSelector[];
}

/** Properties of an `ApplicationDefinition`. */
export interface ApplicationDefinitionProps extends ResourceProps {
  /** How the API serves the kind. */
  readonly application: DefinitionApplication;

  /** How an application becomes a HelmRelease. */
  readonly release: DefinitionRelease;

  /**
   * How the dashboard shows the kind.
   * @default - it is not listed
   */
  readonly dashboard?: DefinitionDashboard;

  /**
   * The Secrets that the tenant is shown.
   * @default - none
   */
  readonly secrets?: DefinitionResources;

  /**
   * The Services that the tenant is shown.
   * @default - none
   */
  readonly services?: DefinitionResources;

  /**
   * The Ingresses that the tenant is shown.
   * @default - none
   */
  readonly ingresses?: DefinitionResources;

  /**
   * Further fields of `spec`, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** Adds a kind of application to the cluster. An `Application` of that kind in the same app is checked against it. */
export class ApplicationDefinition extends Resource {
  /**
   * The chart that a component of a package builds. The component needs no `install`.
   * @param variant the package's variant, by default `default`
   */
  public static chartOfPackage(source: IPackage | string, component: string, variant?: string): ISource {
    const name = artifactName(nameOf(source), variant ?? DEFAULT_VARIANT, component);
    return { kind: 'ExternalArtifact', name, namespace: SYSTEM_NAMESPACE };
  }

  /** The chart that one of Flux's HelmChart objects builds. */
  public static chartOfHelmChart(name: string, namespace: string): ISource {
    return { kind: 'HelmChart', name, namespace };
  }

  /** The kind that it adds. */
  public readonly kind: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ApplicationDefinitionProps,
  ) {
    super(scope, id, props);
    this.kind = props.application?.kind;
    const state = AppState.of(this);
    const { sound } = checkShape(this._declare().toJson(), state.catalogOf(this));
    if (sound) state.kinds.set(this.kind, kindFromDefinition(sound));
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(Kinds.ApplicationDefinition, this.name);
  }

  /** @internal */
  protected _manifest(): Manifest {
    // The schema becomes text here, so its lazy parts cannot be left for later.
    const props = resolveLazy(this.props);
    const { application, release, values } = props;
    const { installTimeout, upgradeTimeout, disableWait, chartRef, ...ofRelease } = release ?? {};
    const schema = application?.openAPISchema;
    const derived = {
      application: {
        singular: application?.singular ?? application?.kind?.toLowerCase(),
        openAPISchema: isMap(schema) ? JSON.stringify(schema) : schema,
      },
      release: { ...ofRelease, chartRef: sourceReference(chartRef) },
    };
    const metadata = this._metadata();
    const tuning = compact({
      [DefinitionAnnotations.installTimeout]: installTimeout,
      [DefinitionAnnotations.upgradeTimeout]: upgradeTimeout,
      [DefinitionAnnotations.disableWait]: disableWait ? 'true' : undefined,
    });
    const annotations = { ...metadata.annotations, ...tuning } as Record<string, string>;
    const spec = overlay(specProps(props, 'release'), derived, values);
    return manifest(Kinds.ApplicationDefinition, { ...metadata, annotations }, { spec });
  }
}
