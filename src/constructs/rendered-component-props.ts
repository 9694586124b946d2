import { ChartSource } from './chart-source';
import type { RenderedComponent } from './rendered-component';
import { INamespace } from './resource';
import { Stage } from './stage';

/** What becomes of a chart's Helm hooks. Test hooks are always left out, as an install leaves them out. */
export enum HookPolicy {
  /** A hook is an error. */
  REFUSE = 'refuse',
  /** Every hook is left out. */
  SKIP = 'skip',
  /** Install and upgrade hooks are applied in stages before and after the component's own, in Helm's order. */
  STAGE = 'stage',
}

/** Picks objects among those that a chart renders. Every field that is given must match. */
export interface ChartObjectSelector {
  /**
   * The kind, such as `Deployment`.
   * @default - any
   */
  readonly kind?: string;

  /**
   * The name that the chart gives the object.
   * @default - any
   */
  readonly name?: string;

  /**
   * The namespace that the object ends up in.
   * @default - any
   */
  readonly namespace?: string;

  /**
   * The file that renders it, inside the chart: `templates/job.yaml`, or `charts/db/crds/all.yaml`.
   * @default - any
   */
  readonly template?: string;
}

/** What every `RenderedComponent` takes, apart from its chart and that chart's values. */
export interface RenderedComponentOptions {
  /** The name of its stage: lowercase letters, digits and dashes. */
  readonly name: string;

  /** The namespace of the release, and of every object that names none. It is not created. */
  readonly namespace: INamespace | string;

  /**
   * The release's name as the templates see it, which most charts put in their objects' names.
   * @default - `name`
   */
  readonly releaseName?: string;

  /**
   * Files of values, from the working directory. Each is laid over the one before, and `values` over all.
   * @default - none
   */
  readonly valuesFiles?: string[];

  /**
   * A last layer of values, for what typed values cannot say, such as a `null` that removes a default.
   * @default - none
   */
  readonly rawValues?: Record<string, any>;

  /**
   * Labels for every object of the component, your own included. Selectors and pod templates are left alone.
   * @default - none
   */
  readonly commonLabels?: Record<string, string>;

  /**
   * The components and stages that are applied before this one. The chart is told of the CRDs of those components.
   * @default - the stage `packages`
   */
  readonly dependsOn?: Array<RenderedComponent | Stage | string>;

  /**
   * Whether what depends on this component waits until its objects are healthy.
   * @default true
   */
  readonly wait?: boolean;

  /**
   * What becomes of the chart's hooks.
   * @default HookPolicy.REFUSE
   */
  readonly hooks?: HookPolicy;

  /**
   * Whether the chart's CRDs are applied, from `crds/` and from its templates alike.
   * @default true
   */
  readonly includeCrds?: boolean;

  /**
   * Objects of the chart to leave out. A selector that matches nothing is an error.
   * @default - none
   */
  readonly exclude?: ChartObjectSelector[];

  /**
   * The Kubernetes version that the chart is told.
   * @default - the one that `cozy8s render` assumes, whatever the version of Helm
   */
  readonly kubeVersion?: string;

  /**
   * Further entries of `.Capabilities.APIVersions`, such as `monitoring.coreos.com/v1`.
   * @default - those of Kubernetes, and those of the components that this one depends on
   */
  readonly apiVersions?: string[];
}

/** Properties of a `RenderedComponent`. */
export interface RenderedComponentProps extends RenderedComponentOptions {
  /** The chart. */
  readonly chart: ChartSource;

  /**
   * The chart's values. They are read when the construct is created.
   * @default - the chart's own
   */
  readonly values?: Record<string, any>;
}
