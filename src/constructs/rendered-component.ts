import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { AppState, findInScopes, topChartOf } from './private/app-state';
import { validateWithApp } from './private/validation';
import { misuse, nameOf, requirePlain } from './private/props';
import { ChartObjectSelector, HookPolicy, RenderedComponentProps } from './rendered-component-props';
import { RenderedObject } from './private/rendered-object';
import { resolveData } from './private/resolve-data';
import { Stage } from './stage';
import { unique } from '../core/collections';
import { DiagnosticError, Fault } from '../core/diagnostic';
import { JsonMap } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, idOf, isType, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { readYamlMap } from '../core/text-file';
import { addedObjects } from '../render/components/differences';
import { ApiResource, definedResources } from '../core/api-resources';
import {
  ComponentPlan,
  ComponentSettings,
  inNamespace,
  isCrd,
  nothingSelected,
  planComponent,
  selects,
} from '../render/components/plan';
import type * as Renderer from '../render/components/render-chart';
import { settingFaults } from '../render/components/settings';

/** The components of each cluster. A plain App may hold one cluster in each chart. */
const COMPONENTS = new WeakMap<IConstruct, RenderedComponent[]>();

/**
 * A Helm chart as plain manifests, rendered with `helm template` when the construct is created.
 *
 * In a `StagedApp`, the component gets its own stage and Flux Kustomization. Objects that you create inside the
 * component join that stage, and get the component's namespace and `commonLabels`.
 */
export class RenderedComponent extends Construct {
  /** The name of the component and of its main stage. */
  public readonly name: string;

  /** The namespace of the release. */
  public readonly namespace: string;

  /**
   * The component's stages in order, including those for its CRDs and hooks. To apply a `Stage` after the component,
   * pass this list as its `after`.
   */
  public readonly stages: Stage[] = [];

  private readonly commonLabels: Record<string, string>;
  private readonly siblings: RenderedComponent[];
  private readonly rendered: RenderedObject[] = [];
  /** The objects that have the namespace and the labels already. */
  private readonly finished = new Set<ApiObject>();
  private readonly faults: Fault[] = [];
  private readonly crdNames = new Set<string>();
  /** The kinds that its CRDs define. */
  private readonly defined: ApiResource[];
  /** The kinds that exist once this component and those before it are applied. */
  private readonly provided: ApiResource[];

  constructor(scope: Construct, id: string, props: RenderedComponentProps) {
    super(scope, id);
    requirePlain(this, props, 'wait', 'hooks', 'includeCrds', 'exclude', 'kubeVersion', 'apiVersions');
    const state = AppState.of(this);
    const cluster = (state.isStaged ? undefined : topChartOf(this)) ?? this.node.root;
    this.name = props.name;
    this.namespace = nameOf(props.namespace);
    this.commonLabels = props.commonLabels ?? {};
    this.siblings = COMPONENTS.get(cluster) ?? [];

    const earlier = (props.dependsOn ?? []).filter((each) => each instanceof RenderedComponent);
    const inherited = earlier.flatMap((component) => component.provided);
    const { plan, again } = this.traced(() => this.render(props, inherited));
    this.addStages(plan, again, props);
    for (const object of this.rendered) this.finished.add(object);
    this.defined = definedResources(this.rendered.map(({ rendered }) => rendered.manifest));
    this.provided = unique([...inherited, ...this.defined]);

    COMPONENTS.set(cluster, this.siblings);
    this.siblings.push(this);
    state.lateChecks.set(this, () => this.complete());
    validateWithApp(this);
  }

  /** Every object that the chart rendered. */
  public get objects(): ApiObject[] {
    return [...this.rendered];
  }

  /**
   * Returns the chart's object that matches a selector, so that you can add labels, annotations or patches. Throws
   * unless exactly one object matches.
   */
  public findObject(selector: ChartObjectSelector): ApiObject {
    const found = this.matching(selector);
    if (found.length === 1) return found[0];
    throw misuse(this, {
      code: 'no-such-chart-object',
      message: `${JSON.stringify(selector)} matches ${found.map(({ rendered }) => describe(rendered.manifest)).join(', ')}`,
      next: 'Narrow the selector so that it matches one object.',
    });
  }

  /** Adds JSON patches to every object of the chart that matches a selector. Throws if no object matches. */
  public addJsonPatch(selector: ChartObjectSelector, ...patches: JsonPatch[]): void {
    for (const object of this.matching(selector)) object.addJsonPatch(...patches);
  }

  private matching(selector: ChartObjectSelector): RenderedObject[] {
    const found = this.rendered.filter((object) => selects(selector, object.rendered));
    if (found.length > 0) return found;
    throw misuse(
      this,
      nothingSelected(
        selector,
        this.rendered.map((object) => object.rendered),
      ),
    );
  }

  private traced<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      throw new DiagnosticError(error.diagnostics.map((each) => ({ ...each, constructPath: this.node.path })));
    }
  }

  private render(props: RenderedComponentProps, inherited: readonly ApiResource[]) {
    const { name, namespace } = this;
    const {
      releaseName = name,
      hooks = HookPolicy.REFUSE,
      includeCrds = true,
      exclude = [],
      kubeVersion,
      apiVersions,
    } = props;
    const settings: ComponentSettings = { name, namespace, hooks, includeCrds, exclude };
    const refused = settingFaults(settings, releaseName, props.chart._location, AppState.of(this).isStaged);
    if (refused.length > 0) throw new DiagnosticError(refused);

    const layers = [...(props.valuesFiles ?? []).map((file) => readYamlMap(file).value), props.values, props.rawValues];
    // A resolver is told whose value it resolves, and no object exists yet.
    const values = overlay(...(resolveData(layers, this as Construct as ApiObject) as JsonMap[]));
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- only an app with a component pays for loading it
    const { renderChart }: typeof Renderer = require('../render/components/render-chart');
    const request = { releaseName, namespace, values, kubeVersion, apiVersions };
    const rendering = renderChart(props.chart._location, request, inherited);
    const plan = planComponent(rendering.objects, settings);
    const again = planComponent(rendering.again, settings);
    this.faults.push(...rendering.faults, ...plan.faults, ...addedObjects(plan, again));
    return { plan, again };
  }

  private addStages(
    plan: ComponentPlan,
    again: ComponentPlan,
    { dependsOn = [], wait = true }: RenderedComponentProps,
  ): void {
    const finish = (manifest: Manifest) => this.finish(manifest);
    const revision = () => this.rendered.filter((object) => !object.rendered.runs).map((object) => object.toJson());
    let after = dependsOn.flatMap((each) => (each instanceof RenderedComponent ? each.stages.slice(-1) : [each]));
    for (const { stage: name, role, objects } of plan.steps) {
      this.claimStage(name);
      const stage = new Stage(this, `Stage-${name}`, { name, after, wait: wait || role !== 'main' });
      const twins = again.steps.find((step) => step.stage === name)?.objects ?? [];
      const twinOf = new Map(twins.map(({ manifest }) => [idOf(manifest), manifest]));
      for (const object of objects) {
        if (isCrd(object.manifest)) this.claimCrd(object.manifest);
        this.rendered.push(
          new RenderedObject(stage, object, twinOf.get(idOf(object.manifest)), { role, finish, revision }),
        );
      }
      if (name === this.name) stage.add(this);
      this.stages.push(stage);
      after = [stage];
    }
  }

  private claimStage(name: string): void {
    const rival = this.siblings.find((other) => other.stages.some((stage) => stage.name === name));
    if (!rival) return;
    const next =
      'Give one of the two components another name. To keep the names of its objects, set its releaseName to the old name.';
    throw misuse(this, { code: 'invalid-stage', message: `${rival.node.path} has the stage ${name} too`, next });
  }

  /** Two stages that applied one CRD would undo each other's work. */
  private claimCrd(object: Manifest): void {
    const { name } = object.metadata;
    const rival = this.siblings.find((other) => other.crdNames.has(name));
    this.crdNames.add(name);
    if (rival) {
      this.faults.push({
        code: 'duplicate-crd',
        message: `${rival.node.path} brings the CRD ${name} too`,
        next: 'Let one component own the CRD. In the other component, set includeCrds to false or name the CRD under exclude, and depend on the owner.',
      });
    }
  }

  private finish(object: Manifest): Manifest {
    const defined = this.siblings.flatMap((component) => component.defined);
    const { metadata } = inNamespace(object, this.namespace, defined);
    return { ...object, metadata: { ...metadata, labels: { ...metadata.labels, ...this.commonLabels } } };
  }

  /** Runs when the app is checked, by which time the user has added their objects and patches. */
  private complete(): Fault[] {
    const ownerOf = (object: ApiObject) =>
      findInScopes(object, (each) => (each instanceof RenderedComponent ? each : undefined));
    const objects = this.node
      .findAll()
      .filter(ApiObject.isApiObject)
      .filter((object) => ownerOf(object) === this);
    for (const object of objects) if (!this.finished.has(object)) this.adopt(object);
    const empty: Fault = {
      code: 'empty-component',
      message: 'the component has no object',
      next: 'Check the values that switch the chart on, and what is excluded.',
    };
    return [
      ...this.faults,
      ...this.rendered.flatMap((object) => object.faults()),
      ...(objects.length === 0 ? [empty] : []),
    ];
  }

  private adopt(object: ApiObject): void {
    this.finished.add(object);
    for (const [key, value] of Object.entries(this.commonLabels)) object.metadata.addLabel(key, value);
    const declared: Manifest = object.toJson();
    const { namespace } = this.finish(declared).metadata;
    if (namespace !== declared.metadata.namespace)
      object.addJsonPatch(
        namespace ? JsonPatch.add('/metadata/namespace', namespace) : JsonPatch.remove('/metadata/namespace'),
      );
    // The hooks need it too.
    if (isType(declared, Kinds.Namespace) && !AppState.of(this).placements.has(object)) this.stages[0].add(object);
  }
}
