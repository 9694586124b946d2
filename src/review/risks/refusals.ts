import { Hazard } from '../../cozystack/hazard';
import { hasStamp, stampOf } from '../../catalog/recorded-catalog';
import { Finding, severityOf } from '../../core/diagnostic';
import { formatPath } from '../../core/json';
import { idOf } from '../../core/manifest';
import { applicationOf } from '../../cozystack/applications';
import { chartRefusal } from '../../cozystack/platform/bundles';
import { waiversOf } from '../../model/waivers';
import { subjectOf } from '../inventory';
import { Transition } from '../transition';

/** What the later release refuses and the earlier one took. */
export function refusalHazards({ before, after }: Transition, given: readonly Finding[] = []): Hazard[] {
  const isChartFailing = after.settings !== undefined && chartRefusal(after.settings) !== undefined;
  if (hasStamp(before.catalog, stampOf(after.catalog)) && !isChartFailing) return [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a review across versions needs the rules
  const { checkCluster } = require('../../model/rules') as typeof import('../../model/rules');
  const keyOf = ({ code, object, path = [], about }: Finding) =>
    `${code} ${object && idOf(object)} ${formatPath(path)} ${about}`;
  const earlier = new Set(checkCluster(before).map(keyOf));
  const findings = new Map([...given, ...checkCluster(after)].map((each) => [each.message, each]));
  return [...findings.values()].flatMap((finding): Hazard[] => {
    const object = finding.object && after.objects.get(idOf(finding.object));
    const isWaived = object && waiversOf(object).some((waiver) => waiver.code === finding.code);
    if (severityOf(finding) !== 'error' || earlier.has(keyOf(finding)) || isWaived) return [];
    const application = object && applicationOf(object);
    const path = (finding.path ?? []).slice(application?.valuesPath.length).map(String);
    const subject = object && subjectOf({ object, application });
    const message = `Cozystack ${after.catalog.version} refuses this input: ${finding.message}. ${finding.next}`;
    return [{ kind: 'refused', subject, changeKey: object && idOf(object), detail: [finding.code, ...path], message }];
  });
}
