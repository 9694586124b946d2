import { ComponentSettings } from './plan';
import type { ChartLocation } from './render-chart';
import { Fault } from '../../core/diagnostic';
import { compact, unlessEmpty } from '../../core/json';
import { isDnsLabel, isDnsSubdomain, MAX_RELEASE_NAME_LENGTH } from '../../core/names';
import { show } from '../../core/sensitive';
import { FLUX_FOLDER, isBuiltInStage } from '../../model/stages';
import { isExactVersion } from '../../tools/chart-names';

/** What is wrong with a component before its chart is even read. */
export function settingFaults(
  settings: ComponentSettings,
  releaseName: string,
  chart: ChartLocation,
  isStaged: boolean,
): Fault[] {
  const { name, namespace, hooks, exclude } = settings;
  const faults: Fault[] = [];
  const refuse = (code: Fault['code'], message: string, next: string) => faults.push({ code, message, next });
  const rule = (most: number) => `Use lowercase letters, digits and inner dashes, at most ${most} characters.`;
  // The limit of a release's name also leaves room for the endings of the stages' names.
  const fits = (text: unknown, isValid: (name: string) => boolean) =>
    typeof text === 'string' && text.length <= MAX_RELEASE_NAME_LENGTH && isValid(text);

  if (!fits(name, isDnsLabel))
    refuse('invalid-name', `the component has the name ${show(name)}`, rule(MAX_RELEASE_NAME_LENGTH));
  else if (isBuiltInStage(name) || name === FLUX_FOLDER)
    refuse(
      'invalid-stage',
      `${name} is the name of a built-in stage`,
      'Choose another name, and set releaseName to the present name.',
    );
  if (releaseName !== name && !fits(releaseName, isDnsSubdomain))
    refuse('invalid-name', `the release has the name ${show(releaseName)}`, rule(MAX_RELEASE_NAME_LENGTH));
  if (typeof namespace !== 'string' || !isDnsLabel(namespace))
    refuse('invalid-name', `the component has the namespace ${show(namespace)}`, rule(63));
  if (typeof chart !== 'string' && !isExactVersion(chart.version))
    refuse(
      'unpinned-chart',
      `the chart ${chart.name} has the version ${show(chart.version)}`,
      'Give an exact version, such as 1.2.3. cozy8s import finds the latest.',
    );
  if (exclude.some((selector) => !unlessEmpty(compact(selector))))
    refuse(
      'invalid-value',
      'an entry of exclude is empty, and would match everything',
      'Give the entry a kind, a name or a template.',
    );
  if (hooks === 'stage' && !isStaged)
    refuse('chart-hook', 'HookPolicy.STAGE needs stages, and a plain App has none', 'Use a StagedApp.');
  return faults;
}
