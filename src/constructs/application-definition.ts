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

/** The names and the schema under which Cozystack's API serves an application kind. */
export interface DefinitionApplication {
  /** The name of the new kind, such as `Wiki`. */
  readonly kind: string;

  /** The kind's plural in lower case, as in `kubectl get wikis`. */
  readonly plural: string;

  /**
   * The kind's singular in lower case, as in `kubectl get wiki`.
   * @default - the kind in lower case
   */
  readonly singular?: string;

  /** The schema of the chart's values: the text of its `values.schema.json`, or the parsed JSON. */
  readonly openAPISchema: string | Record<string, any>;
}

/** How Cozystack's API turns each application of a kind into a HelmRelease. */
export interface DefinitionRelease {
  /**
   * The chart to install: an `OciRepository`, or the result of `ApplicationDefinition.chartOfPackage` or
   * `chartOfHelmChart`.
   */
  readonly chartRef: ISource;

  /** The prefix of the HelmRelease's name. With `wiki-`, the application `docs` gets the HelmRelease `wiki-docs`. */
  readonly prefix: string;

  /**
   * Labels for every HelmRelease of this kind.
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * How long a Helm install may take, such as `15m`.
   * @default '10m'
   */
  readonly installTimeout?: string;

  /**
   * How long a Helm upgrade may take, such as `15m`.
   * @default - the same as `installTimeout`
   */
  readonly upgradeTimeout?: string;

  /**
   * Whether Helm skips waiting for the release's objects to become ready.
   * @default false
   */
  readonly disableWait?: boolean;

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

/** How Cozystack's dashboard shows an application kind. */
export interface DefinitionDashboard {
  /** The category under which the dashboard lists the kind, such as `PaaS`. */
  readonly category: string;

  /** The kind's display name in the singular, such as `Wiki`. */
  readonly singular: string;

  /** The kind's display name in the plural, such as `Wikis`. */
  readonly plural: string;

  /**
   * A sentence that describes the kind in the dashboard.
   * @default - none
   */
  readonly description?: string;

  /**
   * The kind's icon: an SVG image in base64.
   * @default - none
   */
  readonly icon?: string;

  /**
   * Keywords by which users can find the kind in the dashboard.
   * @default - none
   */
  readonly tags?: string[];
}

/** Selects some of an application's Secrets, Services or Ingresses, by name or by label. */
export interface DefinitionSelector {
  /**
   * The names of the objects to select, such as `wiki-{{ .name }}-credentials`. `{{ .name }}` is the application's
   * name.
   * @default - any name
   */
  readonly resourceNames?: string[];

  /**
   * The labels that an object must have to be selected.
   * @default - any labels
   */
  readonly matchLabels?: Record<string, string>;
}

/** Which of an application's Secrets, Services or Ingresses the tenant can see. */
export interface DefinitionResources {
  /**
   * The objects that the tenant can see.
   * @default - none
   */
  readonly include?: DefinitionSelector[];

  /**
   * The objects that stay hidden from the tenant, even if `include` selects them.
   * @default - none
   */
  readonly exclude?: DefinitionSelector[];
}

/** Properties of an `ApplicationDefinition`. */
export interface ApplicationDefinitionProps extends ResourceProps {
  /** The names and the schema under which Cozystack's API serves the kind. */
  readonly application: DefinitionApplication;

  /** How each application of the kind becomes a HelmRelease. */
  readonly release: DefinitionRelease;

  /**
   * How Cozystack's dashboard shows the kind.
   * @default - the dashboard does not list the kind
   */
  readonly dashboard?: DefinitionDashboard;

  /**
   * Which of an application's Secrets the tenant can see.
   * @default - none
   */
  readonly secrets?: DefinitionResources;

  /**
   * Which of an application's Services the tenant can see.
   * @default - none
   */
  readonly services?: DefinitionResources;

  /**
   * Which of an application's Ingresses the tenant can see.
   * @default - none
   */
  readonly ingresses?: DefinitionResources;

  /**
   * Raw fields of the ApplicationDefinition's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * Adds an application kind of your own, such as `Wiki`, to Cozystack's API.
 *
 * An `Application` of that kind in the same app is checked against the definition's schema.
 * @see https://cozystack.io/docs/v1.6/cozystack-api/application-definitions/
 */
export class ApplicationDefinition extends Resource {
  /**
   * Refers to the chart of a package's component, for `release.chartRef`. The component needs no `install`.
   * @param variant the package's variant, by default `default`
   */
  public static chartOfPackage(source: IPackage | string, component: string, variant?: string): ISource {
    const name = artifactName(nameOf(source), variant ?? DEFAULT_VARIANT, component);
    return { kind: 'ExternalArtifact', name, namespace: SYSTEM_NAMESPACE };
  }

  /** Refers to the chart that a Flux HelmChart builds, for `release.chartRef`. */
  public static chartOfHelmChart(name: string, namespace: string): ISource {
    return { kind: 'HelmChart', name, namespace };
  }

  /** The application kind that this definition adds, such as `Wiki`. */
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
