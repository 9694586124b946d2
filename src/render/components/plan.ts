import { ChartObject } from './chart-output';
import { Hook, hookEvents, isTestHook, Phase, stageHooks, undecidedHooks, withoutHookAnnotations } from './hooks';
import { groupBy, unique } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { compact, JsonMap, sameJson } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { annotate, describe, idOf, isType, Manifest } from '../../core/manifest';
import { didYouMean } from '../../core/suggest';
import { Annotations } from '../../cozystack/annotations';
import { ApiResource, BUILT_IN_RESOURCES, definedResources } from '../../core/api-resources';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };

const KNOWN_SCOPES = [
  ...BUILT_IN_RESOURCES,
  ...[Kinds.ApplicationDefinition, Kinds.Package, Kinds.PackageSource].map((type) => ({ ...type, namespaced: false })),
];

/** Picks objects of a chart. Every field that is given must match. */
export interface Selector {
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly template?: string;
}

/** What the user decided about a chart's output. */
export interface ComponentSettings {
  readonly name: string;
  readonly namespace: string;
  readonly hooks: 'refuse' | 'skip' | 'stage';
  readonly includeCrds: boolean;
  readonly exclude: readonly Selector[];
}

/** The objects of one stage. */
export interface Step {
  readonly stage: string;
  readonly role: 'crds' | Phase | 'main';
  readonly objects: readonly Hook[];
}

/** A chart's objects, in the order of their stages. One stage has the component's name. */
export interface ComponentPlan {
  readonly steps: readonly Step[];
  readonly faults: readonly Fault[];
}

/** Whether an object is a CRD. */
export function isCrd(object: Manifest): boolean {
  return isType(object, Kinds.CustomResourceDefinition);
}

/** Whether a selector picks an object. */
export function selects(selector: Selector, { manifest, template }: ChartObject): boolean {
  const fields: JsonMap = { kind: manifest.kind, ...manifest.metadata, template };
  return Object.entries(compact(selector)).every(([field, wanted]) => fields[field] === wanted);
}

/** The fault of a selector that picks nothing. */
export function nothingSelected(selector: Selector, objects: readonly ChartObject[]): Fault {
  const ofKind = objects.filter((object) => selects({ kind: selector.kind }, object));
  const [wanted = '', known] =
    ofKind.length === 0
      ? [selector.kind, objects.map(({ manifest }) => manifest.kind)]
      : selector.template === undefined
        ? [selector.name, ofKind.map(({ manifest }) => manifest.metadata.name)]
        : [selector.template, ofKind.map(({ template }) => template)];
  return {
    code: 'no-such-chart-object',
    message: `the chart renders nothing that matches ${JSON.stringify(selector)}`,
    next: didYouMean(
      wanted,
      unique(known),
      'Check the kind, the name and the template against the output of helm template.',
    ),
  };
}

/**
 * An object in the namespace that Helm would put it in, or in none where its kind has none. An unknown kind counts as
 * namespaced, which is the safe mistake: the API server drops a namespace that an object cannot have.
 */
export function inNamespace(object: Manifest, fallback: string, defined: readonly ApiResource[]): Manifest {
  const { namespaced = true } = [...KNOWN_SCOPES, ...defined].find((resource) => isType(object, resource)) ?? {};
  const namespace = namespaced ? (object.metadata.namespace ?? fallback) : undefined;
  return { ...object, metadata: compact({ ...object.metadata, namespace }) };
}

/** Decides which of a chart's objects are applied, in what form, and in which stage. */
export function planComponent(rendered: readonly ChartObject[], settings: ComponentSettings): ComponentPlan {
  const { name, namespace, exclude } = settings;
  const definitions = definedResources(rendered.map(({ manifest }) => manifest));
  const all = rendered.map(({ manifest, template }) => ({
    template,
    manifest: withKeeping(
      inNamespace(isCrd(manifest) ? withoutHookAnnotations(manifest) : manifest, namespace, definitions),
    ),
  }));
  const kept = all.filter(
    (object) =>
      !exclude.some((selector) => selects(selector, object)) &&
      !isTestHook(object.manifest) &&
      (settings.includeCrds || !isCrd(object.manifest)),
  );
  const byRole = groupBy(kept, ({ manifest }) =>
    isCrd(manifest) ? 'crds' : hookEvents(manifest).length > 0 ? 'hook' : 'main',
  );
  const hooks = byRole.get('hook') ?? [];
  const staged = stageHooks(settings.hooks === 'stage' ? hooks : []);
  const hookSteps = (role: Phase) =>
    staged[role].map((objects, index) => ({ stage: `${name}-${role}-${index + 1}`, role, objects }));
  const { steps, faults } = withoutRepeats([
    { stage: `${name}-crds`, role: 'crds', objects: byRole.get('crds') ?? [] },
    ...hookSteps('pre'),
    { stage: name, role: 'main', objects: byRole.get('main') ?? [] },
    ...hookSteps('post'),
  ]);
  const unmatched = exclude.filter((selector) => !all.some((object) => selects(selector, object)));
  return {
    steps: withMainStage(steps, name),
    faults: [
      ...unmatched.map((selector) => nothingSelected(selector, all)),
      ...(settings.hooks === 'refuse' ? undecidedHooks(hooks) : staged.faults),
      ...faults,
    ],
  };
}

/** What Helm would keep, and any claim on a volume, outlives its removal from the manifests. */
function withKeeping(object: Manifest): Manifest {
  const { annotations = {} } = object.metadata;
  const keeps = String(annotations['helm.sh/resource-policy']).trim().toLowerCase() === 'keep' || isType(object, CLAIM);
  const isUndecided = annotations[Annotations.removalPolicy] === undefined;
  return keeps && isUndecided ? annotate(object, { [Annotations.removalPolicy]: 'retain' }) : object;
}

/** Subcharts often bring the same CRD, and a hook is often a copy of an ordinary object. Equal twins become one. */
function withoutRepeats(steps: readonly Step[]): ComponentPlan {
  const seen = new Map<string, ChartObject>();
  const faults: Fault[] = [];
  const isFirst = (object: Hook, step: Step) => {
    // The Jobs of two phases get different names.
    const id = `${object.runs ? step.role : ''} ${idOf(object.manifest)}`;
    const twin = seen.get(id);
    if (!twin) seen.set(id, object);
    else if (!sameJson(twin.manifest, object.manifest)) {
      faults.push({
        code: isCrd(object.manifest) ? 'duplicate-crd' : 'duplicate-object',
        message: `${twin.template} and ${object.template} render ${describe(object.manifest)} differently`,
        next: `Keep one: add { kind: '${object.manifest.kind}', template: '…' } to exclude.`,
      });
    }
    return !twin;
  };
  return {
    steps: steps.map((step) => ({ ...step, objects: step.objects.filter((each) => isFirst(each, step)) })),
    faults,
  };
}

/** No stage may be empty, so a chart of CRDs or hooks alone gives its name to the last stage that it has. */
function withMainStage(steps: readonly Step[], name: string): Step[] {
  const filled = steps.filter((step) => step.objects.length > 0);
  if (filled.some((step) => step.stage === name)) return filled;
  const last = filled.pop() ?? { role: 'main', objects: [] };
  return [...filled, { ...last, stage: name }];
}
