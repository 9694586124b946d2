import { ChartObject } from './chart-output';
import { compareText } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { compact, mapAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { annotate, describe, isType, Manifest } from '../../core/manifest';
import { MAX_LABEL_LENGTH, shorten, shortHash } from '../../core/names';
import { Annotations } from '../../cozystack/annotations';

const HOOK = 'helm.sh/hook';
const WEIGHT = 'helm.sh/hook-weight';
const POD = { apiVersion: 'v1', kind: 'Pod' };
const HASH_DIGITS = 8;

/** Whether hooks come before a chart's other objects or after them. */
export type Phase = 'pre' | 'post';

/** A hook, made fit for Flux. */
export interface Hook extends ChartObject {
  /** For a Job: whether it runs only once, or again whenever the component changes. */
  readonly runs?: 'once' | 'on-change';
}

/** The events on which Helm would create an object. None for an ordinary one. */
export function hookEvents({ metadata }: Manifest): string[] {
  const events = String(metadata.annotations?.[HOOK] ?? '').split(',');
  return events.flatMap((event) => event.trim().toLowerCase() || []);
}

/** Whether only `helm test` would create an object. */
export function isTestHook(object: Manifest): boolean {
  const events = hookEvents(object);
  return events.length > 0 && events.every((event) => event.startsWith('test'));
}

/** The object with nothing left that says it was a hook. */
export function withoutHookAnnotations(object: Manifest): Manifest {
  const keys = Object.keys(object.metadata.annotations ?? {}).filter((key) => key.startsWith(HOOK));
  return annotate(object, Object.fromEntries(keys.map((key) => [key, undefined])));
}

/** The refusal of a chart's hooks, where the user has not said what to do with them. */
export function undecidedHooks(hooks: readonly ChartObject[]): Fault[] {
  return hooks.map(({ manifest }) => ({
    code: 'chart-hook',
    message: `${describe(manifest)} is a Helm hook (${hookEvents(manifest).join(', ')}), which Flux would apply at once as an ordinary object`,
    next: 'Set hooks to HookPolicy.STAGE to run the hooks in stages of their own, or to HookPolicy.SKIP to leave them out.',
  }));
}

/**
 * Sorts hooks into the groups that are applied one after another. Helm runs one hook at a time, by weight, and waits
 * for each Job, so every Job ends a group.
 */
export function stageHooks(hooks: readonly ChartObject[]): Record<Phase, Hook[][]> & { faults: Fault[] } {
  const ordered = [...hooks].sort(({ manifest: a }, { manifest: b }) => {
    return weightOf(a) - weightOf(b) || +isJob(a) - +isJob(b) || compareText(a.metadata.name, b.metadata.name);
  });
  const groupsOf = (phase: Phase) => {
    const groups: Hook[][] = [[]];
    for (const hook of ordered.filter(({ manifest }) => belongsTo(phase, manifest))) {
      groups[groups.length - 1].push(forFlux(hook, phase));
      if (isJob(hook.manifest)) groups.push([]);
    }
    return groups.filter((group) => group.length > 0);
  };
  return {
    pre: groupsOf('pre'),
    post: groupsOf('post'),
    faults: ordered.flatMap(({ manifest }) => faultsOf(manifest)),
  };
}

/** A Job cannot change, so one that is to run again must be a new one: its name ends in a hash of why it runs. */
export function withRunName(job: Manifest, reason: unknown): Manifest {
  const stem = shorten(job.metadata.name, MAX_LABEL_LENGTH - HASH_DIGITS - 1);
  return { ...job, metadata: { ...job.metadata, name: `${stem}-${shortHash(JSON.stringify(reason), HASH_DIGITS)}` } };
}

function isJob(object: Manifest): boolean {
  return isType(object, Kinds.Job);
}

function weightOf({ metadata }: Manifest): number {
  const text = String(metadata.annotations?.[WEIGHT]);
  return /^[-+]?\d+$/.test(text) ? Number(text) : 0;
}

function runsIn(phase: Phase, object: Manifest): boolean {
  return hookEvents(object).some((event) => event === `${phase}-install` || event === `${phase}-upgrade`);
}

/** What is no Job stays once it is applied, so the first of two phases is enough for it. */
function belongsTo(phase: Phase, object: Manifest): boolean {
  return runsIn(phase, object) && (phase === 'pre' || isJob(object) || !runsIn('pre', object));
}

function forFlux({ manifest, template }: ChartObject, phase: Phase): Hook {
  const plain = withoutHookAnnotations(manifest);
  if (!isJob(manifest)) return { template, manifest: plain };
  // Flux would create a Job that has expired again, and so run it at every interval.
  const job = { ...plain, spec: compact({ ...mapAt(plain, ['spec']), ttlSecondsAfterFinished: undefined }) };
  return hookEvents(manifest).includes(`${phase}-upgrade`)
    ? { template, manifest: job, runs: 'on-change' }
    : { template, manifest: annotate(job, { [Annotations.fluxApply]: 'IfNotPresent' }), runs: 'once' };
}

function faultsOf(object: Manifest): Fault[] {
  const events = hookEvents(object);
  const subject = `${describe(object)} is a Helm hook (${events.join(', ')})`;
  const phases = (['pre', 'post'] as const).filter((phase) => runsIn(phase, object));
  if (phases.length === 0) {
    const message = `${subject} and is left out, because a Flux Kustomization has no such event`;
    return [
      {
        code: 'chart-hook-dropped',
        message,
        next: "Do the hook's work by hand when it is needed, and list the hook under exclude.",
      },
    ];
  }
  const next = 'List the hook under exclude, or install this chart as a HelmRelease.';
  if (isType(object, POD))
    return [{ code: 'chart-hook', message: `${subject}, and Flux cannot wait for a Pod to succeed`, next }];
  if (isJob(object) && phases.some((phase) => !events.includes(`${phase}-install`)))
    return [
      { code: 'chart-hook', message: `${subject} for upgrades, and Flux would run it on the first install too`, next },
    ];
  if (!isJob(object) || !events.some((event) => event.endsWith('-delete'))) return [];
  const message = `${subject} and will not run on a deletion, because a Flux Kustomization has no such event`;
  return [
    {
      code: 'chart-hook-dropped',
      message,
      next: "Do the hook's work by hand when you delete the component, and waive chart-hook-dropped.",
    },
  ];
}
