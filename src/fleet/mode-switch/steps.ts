import { SwitchPlan } from './plan';
import { appliedBy, holdsContent, isOfPlatformChart, Managers, PLATFORM_RELEASE, withoutManagers } from './writers';
import { PLATFORM_SOURCE, SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { DiagnosticError } from '../../core/diagnostic';
import { mapAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { annotate, describe, Identity, idOf, Manifest } from '../../core/manifest';
import { counted } from '../../core/wording';
import { Annotations } from '../../cozystack/annotations';
import { PLATFORM } from '../../cozystack/platform/settings';
import { hasFailed, whyNotReady } from '../../model/readiness';
import { isRetained } from '../../model/retention';
import { FIELD_MANAGER, isFinalRefusal, Kubectl, requireAllObjects } from '../../tools/kubectl';

/** One step of a switch. It can be repeated, and does nothing where it is done. */
export interface SwitchStep {
  /** What it does, as an order. */
  readonly title: string;
  /** Does what can be done now, and returns what is still in the way. */
  attempt(): Promise<readonly string[]>;
}

/** What the steps work on. */
export interface SwitchContext extends SwitchPlan {
  readonly kubectl: Kubectl;
  /** The input's objects by id, as they are sent to the server. */
  readonly declared: ReadonlyMap<string, Manifest>;
  /** Whether Flux applies the platform from a repository. Otherwise the steps apply it. */
  readonly isDeliveredByFlux: boolean;
}

const MERGE = 'Merge the change of mode now, or push it with cozy8s sync. Wait until Flux has applied it';

/** In both directions the new writer holds every object before the old one lets go of any. */
export function switchSteps(context: SwitchContext): SwitchStep[] {
  return context.mode === 'expanded' ? stepsToExpanded(context) : stepsToManaged(context);
}

/** The error of a switch that stops halfway. */
export function switchIncomplete(message: string): DiagnosticError {
  const next = 'Run the same command again to continue. To go back, run it with the input of the other mode.';
  return new DiagnosticError({ code: 'switch-incomplete', message, next });
}

function stepsToExpanded(context: SwitchContext): SwitchStep[] {
  const { kubectl, handed, isDeliveredByFlux } = context;
  const count = counted(handed.length, 'object');
  return [
    { title: "Suspend the platform chart's release", attempt: () => suspendRelease(kubectl, true) },
    isDeliveredByFlux
      ? { title: MERGE, attempt: () => awaitInventories(kubectl, handed, [PLATFORM]) }
      : { title: `Apply the chart's ${count} from the input`, attempt: () => applyDeclared(handed, context) },
    {
      title: "Delete Helm's record of the platform chart and the platform Package, without an uninstall",
      attempt: () => forgetRelease(kubectl),
    },
    {
      title: `Take Helm's marks off ${count}`,
      attempt: () => editEach(handed, kubectl, (object) => withoutManagers(object, [Managers.helm, Managers.switch])),
    },
  ];
}

function stepsToManaged(context: SwitchContext): SwitchStep[] {
  const { kubectl, handed, declared, isDeliveredByFlux } = context;
  // Of a Package that the input tunes, the manifests go on holding some fields.
  const tuned = handed.filter((object) => declared.has(idOf(object)));
  const leaving = handed.filter((object) => !declared.has(idOf(object)));
  const retain = (object: Manifest) =>
    isRetained(object) ? undefined : annotate(object, { [Annotations.fluxPrune]: 'disabled' });
  const release = (object: Manifest) =>
    withoutManagers(object, [Managers.switch, ...(declared.has(idOf(object)) ? [] : [Managers.flux, FIELD_MANAGER])]);
  return [
    { title: 'Apply the platform Package', attempt: () => applyDeclared([PLATFORM], context) },
    {
      title: `Wait until the platform chart holds its ${counted(handed.length, 'object')}`,
      // A switch in the other direction may have stopped halfway.
      attempt: async () => [...(await suspendRelease(kubectl, false)), ...(await awaitChart(handed, kubectl))],
    },
    ...(isDeliveredByFlux
      ? [
          { title: 'Keep Flux from pruning those objects', attempt: () => editEach(leaving, kubectl, retain) },
          { title: MERGE, attempt: () => awaitInventories(kubectl, [PLATFORM], leaving) },
        ]
      : [
          {
            title: "Apply only the input's own settings of those objects",
            attempt: () => applyDeclared(tuned, context),
          },
        ]),
    { title: "Take the former writer's marks off them", attempt: () => editEach(handed, kubectl, release) },
  ];
}

/** Errors that another attempt can mend, such as an object that changed meanwhile. Throws where there is another. */
function transient(errors: string[]): string[] {
  const refusal = errors.find(isFinalRefusal);
  if (refusal) throw switchIncomplete(`the cluster refused a step: ${refusal}`);
  return errors;
}

async function read(wanted: readonly Identity[], kubectl: Kubectl): Promise<Manifest[]> {
  return requireAllObjects(await kubectl.get(wanted, { withOwnership: true }));
}

/** @param edit returns nothing for an object that is as it should be */
async function editEach(
  wanted: readonly Identity[],
  kubectl: Kubectl,
  edit: (object: Manifest) => Manifest | undefined,
) {
  const edited = (await read(wanted, kubectl)).flatMap((object) => edit(object) ?? []);
  return transient(await kubectl.replace(edited, Managers.switch));
}

/** The plan has shown that no value that matters changes, and the former writer still holds the fields. */
async function applyDeclared(wanted: readonly Identity[], { kubectl, declared }: SwitchContext): Promise<string[]> {
  const objects = wanted.flatMap((object) => declared.get(idOf(object)) ?? []);
  return transient((await kubectl.apply(objects, true)).errors);
}

/** The operator rewrites a release's spec, but keeps `suspend`. */
async function suspendRelease(kubectl: Kubectl, suspend: boolean): Promise<string[]> {
  const [release] = await read([PLATFORM_RELEASE], kubectl);
  if (!release) return [];
  const unseen = `${describe(release)}: helm-controller has not finished its last run`;
  if (Boolean(valueAt(release, ['spec', 'suspend'])) !== suspend) {
    const edited = { ...release, spec: { ...mapAt(release, ['spec']), suspend } };
    return [...transient(await kubectl.replace([edited], Managers.switch)), ...(suspend ? [unseen] : [])];
  }
  // An upgrade that is under way goes on. The generation is recorded by the first run that sees the suspension.
  const isSeen = valueAt(release, ['status', 'observedGeneration']) === valueAt(release, ['metadata', 'generation']);
  return suspend && !isSeen ? [unseen] : [];
}

/** helm-controller uninstalls nothing when a suspended release is deleted, and Helm nothing without its record. */
async function forgetRelease(kubectl: Kubectl): Promise<string[]> {
  // The wait for the merge can be long, and someone may have resumed the release.
  const running = await suspendRelease(kubectl, true);
  if (running.length > 0) return running;
  const selection = { namespace: SYSTEM_NAMESPACE, labels: { owner: 'helm', name: PLATFORM_SOURCE } };
  const records = requireAllObjects(await kubectl.list(Kinds.Secret, selection));
  for (const objects of [records, [PLATFORM]]) {
    const errors = transient(await kubectl.delete(objects));
    if (errors.length > 0) return errors;
  }
  return (await read([PLATFORM, PLATFORM_RELEASE], kubectl)).map((object) => `${describe(object)} is still there`);
}

async function awaitChart(handed: readonly Identity[], kubectl: Kubectl): Promise<string[]> {
  const live = new Map((await read([...handed, PLATFORM_RELEASE], kubectl)).map((object) => [idOf(object), object]));
  const isHeld = (object?: Manifest) => isOfPlatformChart(object) && holdsContent(Managers.helm, object);
  const open = handed.filter((object) => !isHeld(live.get(idOf(object))));
  if (open.length === 0) return [];
  const release = live.get(idOf(PLATFORM_RELEASE));
  return [
    ...failuresOf(release ? [release] : []),
    ...open.map((object) => `the chart has not applied ${describe(object)}`),
  ];
}

async function awaitInventories(kubectl: Kubectl, coming: readonly Identity[], leaving: readonly Identity[]) {
  const kustomizations = requireAllObjects(await kubectl.list(Kinds.Kustomization));
  const isApplied = appliedBy(kustomizations);
  const open = [
    ...leaving.filter(isApplied).map((object) => `Flux still applies ${describe(object)}`),
    ...coming.filter((object) => !isApplied(object)).map((object) => `Flux does not apply ${describe(object)} yet`),
  ];
  return open.length > 0 ? [...failuresOf(kustomizations), ...open] : [];
}

function failuresOf(objects: readonly Manifest[]): string[] {
  return objects.filter(hasFailed).map((object) => `${describe(object)} is failing: ${whyNotReady(object)?.reason}`);
}
