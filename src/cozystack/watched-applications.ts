import { Opening, ValueConcern } from './concern';
import { describeKind } from './describe-kind';
import { externalAddress, SHARED_CONCERNS } from './kinds/shared/concerns';
import { formatPath, JsonMap } from '../core/json';

/** The changes of a kind's values that need attention: its own, and then those that all kinds share. */
export function concernsOfKind(kind: string): ValueConcern[] {
  return [...(describeKind(kind).concerns ?? []), ...SHARED_CONCERNS];
}

/** The ways into an application that has these values. */
export function openingsOf(kind: string, values: JsonMap): Opening[] {
  const { openings = externalAddress, publishedHosts } = describeKind(kind);
  const hosts = Array.from(publishedHosts?.(values) ?? [], ([path, host]): Opening => {
    const key = formatPath(path.filter((step) => typeof step === 'string'));
    return ['exposure', `${key} publishes ${host} through the tenant's ingress.`];
  });
  return [...openings(values), ...hosts];
}
