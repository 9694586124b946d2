import { setTimeout as sleep } from 'node:timers/promises';
import { applyObjects } from './apply';
import { Step } from './steps';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { formatDuration } from '../../core/duration';
import { mapAt, unlessEmpty } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, identity, Identity, idOf, Manifest } from '../../core/manifest';
import { listed } from '../../core/wording';
import { isCreateOnly } from '../../model/flux-settings';
import { hasFailed, podFailure, whyNotReady } from '../../model/readiness';
import { isConflict, isFinalRefusal, Kubectl } from '../../tools/kubectl';

/** The first pause between two looks at the cluster, in milliseconds. */
export const SHORTEST_PAUSE = 250;
const LONGEST_PAUSE = 5000;
const MOST_LISTED = 5;
const POD = { apiVersion: 'v1', kind: 'Pod' };

/** How to run steps. */
export interface RunStepsOptions {
  /** For the whole run, in milliseconds. */
  readonly timeout: number;
  /** Whether to take fields from other managers. */
  readonly force: boolean;
  readonly report: (line: string) => void;
}

/** Something that a step waits for. */
interface Obstacle {
  readonly text: string;
  /** The object that is there but not ready. Absent where something is missing. */
  readonly unready?: Manifest;
}

interface Progress {
  readonly step: Step;
  unapplied: readonly Manifest[];
  /** Absent until the step has been tried. */
  obstacles?: readonly Obstacle[];
}

/**
 * Runs each step once those that it follows are done. A step that must wait holds up only those that follow it.
 * Nothing is remembered between runs: applying is repeatable, and readiness is read from the cluster.
 */
export async function runSteps(steps: readonly Step[], kubectl: Kubectl, options: RunStepsOptions): Promise<void> {
  const deadline = Date.now() + options.timeout;
  const open = new Map(steps.map((step): [string, Progress] => [step.name, { step, unapplied: step.objects }]));
  for (let pause = SHORTEST_PAUSE; ; pause = longerPause(pause)) {
    for (const progress of open.values()) {
      const { name, after } = progress.step;
      if (after.some((earlier) => open.has(earlier))) continue;
      const obstacles = await advanceStep(progress, kubectl, options);
      if (obstacles.length === 0) {
        open.delete(name);
        options.report(`${name}: done (${steps.length - open.size} of ${steps.length})`);
        pause = SHORTEST_PAUSE;
      } else if (summary(obstacles) !== summary(progress.obstacles ?? [])) {
        options.report(`${name}: waiting: ${summary(obstacles)}`);
      }
      progress.obstacles = obstacles;
    }
    if (open.size === 0) return;
    if (Date.now() >= deadline) throw await timedOut([...open.values()], kubectl, options.timeout);
    await sleep(Math.min(pause, deadline - Date.now()));
  }
}

/** The pause that follows one after which nothing had happened. */
export function longerPause(pause: number): number {
  return Math.min(2 * pause, LONGEST_PAUSE);
}

async function advanceStep(
  progress: Progress,
  kubectl: Kubectl,
  options: RunStepsOptions,
): Promise<readonly Obstacle[]> {
  const obstacles = await applyRest(progress, kubectl, options);
  return obstacles.length > 0 ? obstacles : notReady(progress.step, kubectl);
}

async function applyRest(progress: Progress, kubectl: Kubectl, options: RunStepsOptions): Promise<Obstacle[]> {
  const { step, unapplied } = progress;
  const isAddition = (object: Manifest) => step.additions.has(idOf(object));
  const lookup = await kubectl.get(unapplied.filter((object) => isAddition(object) || isCreateOnly(object)));
  if (lookup.errors.length > 0) return transientErrors(step, lookup.errors);
  const find = finderOf(lookup.objects);
  const wanted = unapplied.filter((object) => !(isCreateOnly(object) && find(object)));
  const lacksOwner = (object: Manifest) => isAddition(object) && !find(object);

  const { objects, errors } = await applyObjects(
    wanted.filter((object) => !lacksOwner(object)),
    kubectl,
    options.force,
  );
  const applied = new Set(objects);
  progress.unapplied = wanted.filter((object) => !applied.has(object));
  if (applied.size > 0) options.report(`${step.name}: applied ${applied.size} of ${step.objects.length}`);
  const obstacles = [
    ...transientErrors(step, errors),
    ...wanted.filter(lacksOwner).map((object) => ({ text: `${describe(object)}: its chart has not created it yet` })),
  ];
  return obstacles.length > 0
    ? obstacles
    : progress.unapplied.map((object) => ({ text: `${describe(object)}: kubectl did not apply it` }));
}

async function notReady(step: Step, kubectl: Kubectl): Promise<Obstacle[]> {
  const { objects, errors } = await kubectl.get(step.awaited);
  if (errors.length > 0) return transientErrors(step, errors);
  const find = finderOf(objects);
  const obstacles: Obstacle[] = [];
  for (const wanted of step.awaited) {
    const object = find(wanted);
    const unready = object ? whyNotReady(object) : { reason: 'it does not exist yet' };
    if (unready?.isFinal && object) {
      const message = `${step.name}: ${describe(object)}: ${unready.reason}${await podsOf(object, kubectl)}`;
      const next = "Read the Job's logs, remove the cause, delete the Job and run bootstrap again.";
      throw new DiagnosticError({ code: 'bootstrap-refused', message, next });
    }
    if (unready) obstacles.push({ text: `${describe(wanted)}: ${unready.reason}`, unready: object });
  }
  return obstacles;
}

/** The server drops the namespace of a cluster-scoped object, and kubectl gives one to an object that lacks it. */
function finderOf(objects: readonly Manifest[]): (wanted: Identity) => Manifest | undefined {
  const nameOf = (object: Identity) => idOf(identity(object, object.metadata.name));
  const [byId, byName] = [idOf, nameOf].map((keyOf) => new Map(objects.map((object) => [keyOf(object), object])));
  return (wanted) => byId.get(idOf(wanted)) ?? (wanted.metadata.namespace ? byId : byName).get(nameOf(wanted));
}

/** Errors that time can mend, such as a kind or a namespace that is not there yet. Throws where there is another. */
function transientErrors(step: Step, errors: readonly string[]): Obstacle[] {
  const refusals = errors.filter(isFinalRefusal).map((error): Diagnostic => ({
    code: 'bootstrap-refused',
    message: `${step.name}: ${error}`,
    next: isConflict(error)
      ? 'Another field manager has set a different value on the cluster. Put that value in the input, or overwrite it with --force.'
      : 'Correct the object or your RBAC permissions, and run bootstrap again. Objects already applied stay on the cluster.',
  }));
  if (refusals.length > 0) throw new DiagnosticError(refusals);
  return errors.map((text) => ({ text }));
}

/** The first obstacle, and how many others there are. */
export function summary(obstacles: readonly Obstacle[]): string {
  return `${obstacles[0]?.text}${obstacles.length > 1 ? ` (and ${obstacles.length - 1} more)` : ''}`;
}

async function timedOut(open: readonly Progress[], kubectl: Kubectl, timeout: number): Promise<DiagnosticError> {
  const again = 'Run bootstrap again to continue. To wait longer, raise --timeout.';
  const fault = (message: string, next = again): Diagnostic => ({ code: 'bootstrap-timed-out', message, next });
  const faults: Diagnostic[] = [];
  for (const { step, obstacles = [] } of open) {
    const lead = `${step.name} is not ready after ${formatDuration(timeout)}`;
    for (const { text, unready } of obstacles.slice(0, MOST_LISTED))
      faults.push(fault(`${lead}: ${text}${unready ? await podsOf(unready, kubectl) : ''}`));
    if (obstacles.length > MOST_LISTED)
      faults.push(fault(`${lead}: ${obstacles.length - MOST_LISTED} more objects are not ready either`));
  }
  // A missing kind, namespace or owner is the work of some release.
  if (open.some(({ obstacles }) => obstacles?.some((obstacle) => !obstacle.unready))) {
    const { objects } = await kubectl.list(Kinds.HelmRelease);
    for (const release of objects.filter(hasFailed).slice(0, MOST_LISTED)) {
      const message = `${describe(release)} is failing: ${whyNotReady(release)?.reason}`;
      faults.push(
        fault(
          message,
          'The objects that are not ready may be waiting for this HelmRelease. Check it with kubectl describe.',
        ),
      );
    }
  }
  const unstarted = open.filter(({ obstacles }) => !obstacles).map(({ step }) => step.name);
  if (unstarted.length > 0) faults.push(fault(`these steps have not started: ${listed(unstarted, MOST_LISTED)}`));
  return new DiagnosticError(faults);
}

/** What the pods of a workload say is wrong, as the end of a sentence. */
async function podsOf(workload: Manifest, kubectl: Kubectl): Promise<string> {
  const labels = unlessEmpty(mapAt(workload, ['spec', 'selector', 'matchLabels']));
  if (!labels) return '';
  const { objects } = await kubectl.list(POD, { namespace: workload.metadata.namespace, labels });
  const troubled = objects.find(podFailure);
  if (troubled) return `; pod ${troubled.metadata.name}: ${podFailure(troubled)}`;
  return objects.length === 0 ? '; it has no pod' : '';
}
