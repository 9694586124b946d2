import { ChartSource } from './chart-source';
import type { RenderedComponent } from './rendered-component';
import { INamespace } from './resource';
import { Stage } from './stage';

/**
 * What a `RenderedComponent` does with its chart's Helm hooks, which Flux does not understand. Test hooks are always
 * left out, as in `helm install`.
 */
export enum HookPolicy {
  /** Report an error if the chart has a hook. */
  REFUSE = 'refuse',
  /** Leave every hook out of the output. */
  SKIP = 'skip',
  /** Apply install and upgrade hooks in Helm's order, in extra stages before and after the component's main stage. */
  STAGE = 'stage',
}

/**
 * Selects objects that a chart renders, such as `{ kind: 'Deployment', name: 'web' }`. Every given field must match.
 */
export interface ChartObjectSelector {
  /**
   * The object's kind, such as `Deployment`.
   * @default - any
   */
  readonly kind?: string;

  /**
   * The name that the chart gives the object.
   * @default - any
   */
  readonly name?: string;

  /**
   * The object's namespace, after the component's namespace has been filled in.
   * @default - any
   */
  readonly namespace?: string;

  /**
   * The chart's file that renders the object, such as `templates/job.yaml` or `charts/db/crds/all.yaml`.
   * @default - any
   */
  readonly template?: string;
}

/** The properties of a `RenderedComponent`, apart from `chart` and `values`. */
export interface RenderedComponentOptions {
  /** The name of the component and of its stage. Use lowercase letters, digits and dashes. */
  readonly name: string;

  /** The namespace of the release, and of every object that sets none. The component does not create the namespace. */
  readonly namespace: INamespace | string;

  /**
   * The chart's `.Release.Name`, which most charts put in the names of their objects.
   * @default - `name`
   */
  readonly releaseName?: string;

  /**
   * Helm values files, relative to the working directory. A later file overrides an earlier one, and `values` overrides
   * them all.
   * @default - none
   */
  readonly valuesFiles?: string[];

  /**
   * Untyped Helm values that override `values`. Use them for what typed values cannot express, such as a `null` that
   * removes a default.
   * @default - none
   */
  readonly rawValues?: Record<string, any>;

  /**
   * Labels for every object of the component, including those that you add. Selectors and pod templates do not get
   * them.
   * @default - none
   */
  readonly commonLabels?: Record<string, string>;

  /**
   * The components and stages that are applied before this component. The CRDs of those components appear in the
   * chart's `.Capabilities.APIVersions`.
   * @default - the stage `packages`
   */
  readonly dependsOn?: Array<RenderedComponent | Stage | string>;

  /**
   * Whether the stages that depend on this component wait until its objects are healthy.
   * @default true
   */
  readonly wait?: boolean;

  /**
   * What to do with the chart's Helm hooks: refuse them, skip them, or apply them in stages.
   * @default HookPolicy.REFUSE
   */
  readonly hooks?: HookPolicy;

  /**
   * Whether the output includes the chart's CRDs, both those in `crds/` and those in its templates.
   * @default true
   */
  readonly includeCrds?: boolean;

  /**
   * Objects of the chart to leave out. A selector that matches nothing is an error.
   * @default - none
   */
  readonly exclude?: ChartObjectSelector[];

  /**
   * The Kubernetes version in the chart's `.Capabilities.KubeVersion`, such as `1.34.1`.
   * @default - the version that `cozy8s render` assumes, whichever Helm is installed
   */
  readonly kubeVersion?: string;

  /**
   * Extra entries for the chart's `.Capabilities.APIVersions`, such as `monitoring.coreos.com/v1`.
   * @default - only Kubernetes' own API versions, and the CRDs of the components in `dependsOn`
   */
  readonly apiVersions?: string[];
}

/** Properties of a `RenderedComponent`. */
export interface RenderedComponentProps extends RenderedComponentOptions {
  /** The Helm chart to render, from `ChartSource.fromPath` or `ChartSource.fromRepository`. */
  readonly chart: ChartSource;

  /**
   * The chart's Helm values. They are read when the construct is created, so later changes have no effect.
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;
}
