import { exclusive } from './refusals';
import { isSet } from './values';
import { describeApplication } from '../../applications';
import { Cluster } from '../../cluster';
import { CheckedApplication } from '../../declared-applications';
import { Refusal } from '../../kind-description';
import { Fault } from '../../../core/diagnostic';
import { JsonMap, valueAt } from '../../../core/json';

/** The mode `CustomConfig` needs exactly one provider: inline, or in a Secret. */
export function* customOidc(values: JsonMap): Iterable<Refusal> {
  if (valueAt(values, ['oidc', 'mode']) !== 'CustomConfig') return;
  const [inline, secret] = ['oidc.customConfig.config', 'oidc.customConfig.secretRef.name'];
  yield* exclusive(values, inline, secret);
  if (!isSet(values, inline) && !isSet(values, secret))
    yield [['oidc', 'mode'], 'has oidc.mode CustomConfig, but no provider', `Set ${inline} or ${secret}.`];
}

/** The mode `System` signs in through the platform's Keycloak, which exists only with OIDC on the platform. */
export function* systemOidc({ application, values }: CheckedApplication, { clusterValues }: Cluster): Iterable<Fault> {
  if (valueAt(values, ['oidc', 'mode']) !== 'System' || !clusterValues || clusterValues['oidc-enabled'] === 'true')
    return;
  yield {
    code: 'missing-platform-feature',
    path: [...application.valuesPath, 'oidc', 'mode'],
    message: `${describeApplication(application)} has oidc.mode System, but the platform has no OIDC`,
    next: "Set the platform's authentication.oidc.enabled, or use the mode CustomConfig.",
  };
}
