import { isFilledInLater } from '../../core/ciphertext';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap } from '../../core/json';
import { Application, describeApplication } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { describeKind } from '../../cozystack/describe-kind';

/** The release that brought the policy brought this cluster value too. */
const MARKS_THE_POLICY = 'expose-ingress-admin';

const isWithin = (host: string, domain: string) => host === domain || host.endsWith(`.${domain}`);

/**
 * The hosts of an application that admission denies. Outside its own domain, a tenant may publish only single names
 * that are also outside the platform's. Mirrors packages/system/cozystack-basics/templates/ingress-hostname-policy.yaml.
 */
export function* deniedHosts(application: Application, values: JsonMap, cluster: Cluster): Iterable<Fault> {
  const { publishedHosts } = describeKind(application.kind);
  if (!publishedHosts || cluster.clusterValues?.[MARKS_THE_POLICY] === undefined) return;
  const platformHost = String(cluster.clusterValues['root-host'] ?? '');
  const tenantHost = cluster.tenants.hostOf(application.namespace);
  if (!platformHost || !tenantHost) return;
  for (const [path, host] of publishedHosts(values)) {
    if (isWithin(host, tenantHost) || [host, tenantHost, platformHost].some(isFilledInLater)) continue;
    const isWildcard = host.startsWith('*.');
    if (!isWildcard && !isWithin(host, platformHost)) continue;
    yield {
      code: 'host-denied',
      path: [...application.valuesPath, ...path],
      message: `${describeApplication(application)}: ${formatPath(path)} publishes ${host}, which is ${isWildcard ? 'a wildcard' : "in the platform's domain"} and outside the tenant's domain ${tenantHost}`,
      next: `Use a name under ${tenantHost}, or a name without a wildcard outside ${platformHost}.`,
    };
  }
}
