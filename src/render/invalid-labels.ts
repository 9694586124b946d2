import { hookEvents } from './components/hooks';
import { Fault } from '../core/diagnostic';
import { formatPath, mapAt, Path } from '../core/json';
import { describe, groupOf, Manifest } from '../core/manifest';
import { isLabelKey, isLabelValue, MAX_LABEL_LENGTH } from '../core/names';
import { show } from '../core/sensitive';

const OWN_LABELS = ['metadata', 'labels'];
const POD_LABELS = [
  ['spec', 'template', ...OWN_LABELS],
  ['spec', 'selector', 'matchLabels'],
];

/** Where else the API server checks labels, by API group. What a custom resource holds is up to its operator. */
const NESTED_LABELS = new Map<string, Path[]>([
  ['', [['spec', 'selector']]],
  ['apps', POD_LABELS],
  ['batch', [...POD_LABELS, ...POD_LABELS.map((path) => ['spec', 'jobTemplate', ...path])]],
  ['policy', POD_LABELS],
]);

/**
 * The labels in a release's objects that the API server would refuse. A label that many objects share is reported once.
 * @param release what messages call the release
 */
export function invalidLabels(objects: readonly Manifest[], release: string): Fault[] {
  const faults = new Map<string, Fault>();
  for (const object of objects.filter(isCreatedByInstallOrUpgrade)) {
    for (const path of [OWN_LABELS, ...(NESTED_LABELS.get(groupOf(object)) ?? [])]) {
      for (const [key, value] of Object.entries(mapAt(object, path))) {
        if (typeof value !== 'string' || faults.has(key) || (isLabelKey(key) && isLabelValue(value))) continue;
        faults.set(key, {
          code: 'invalid-label',
          message: `the release ${release} renders ${describe(object)} with a label that Kubernetes refuses: ${formatPath([...path, key])} is ${show(value)}`,
          next: advice(value),
        });
      }
    }
  }
  return [...faults.values()];
}

/** Whether Helm creates an object, unlike a hook that runs only on a test, a rollback or an uninstall. */
export function isCreatedByInstallOrUpgrade(object: Manifest): boolean {
  const events = hookEvents(object);
  return events.length === 0 || events.some((event) => /-(?:install|upgrade)$/.test(event));
}

function advice(value: string): string {
  return /\d[\w.-]*\+[\da-f]/.test(value)
    ? `Flux adds build metadata to the chart's version, after a +. In the chart, write .Chart.Version | replace "+" "_" | trunc ${MAX_LABEL_LENGTH}, or patch the label in the release's postRenderers.`
    : `Correct the values or the chart. A label has letters, digits and inner -_. only, at most ${MAX_LABEL_LENGTH} characters.`;
}
