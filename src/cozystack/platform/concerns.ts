import { JsonMap, nest } from '../../core/json';
import { overlay } from '../../core/merge';
import { ValueConcern } from '../concern';

const itemsOf = (joined: unknown) =>
  String(joined ?? '')
    .split(',')
    .filter(Boolean);
const address = (outcome: string) => ({ kind: 'address', outcome }) as const;

/** By the key of the cluster values, which both modes have: the platform value behind it, and what its change does. */
const WATCHED: Readonly<Record<string, readonly [setting: string, Omit<ValueConcern, 'path'>]>> = {
  'root-host': [
    'publishing.host',
    address('The dashboard, and every tenant without a host of its own, move to the new domain. DNS must follow.'),
  ],
  'api-server-endpoint': [
    'publishing.apiServerEndpoint',
    address('New kubeconfigs name the new address, and those already handed out keep the old one.'),
  ],
  'expose-external-ips': ['publishing.externalIPs', address('The root ingress answers on other addresses.')],
  'expose-ingress': ['publishing.ingressName', address("Another ingress serves the platform's own pages.")],
  'expose-ingress-admin': ['publishing.ingressNameAdmin', address("Another ingress serves the administrators' pages.")],
  'load-balancer-class': [
    'publishing.loadBalancerClass',
    address('Another load balancer gives out the addresses of the Services that use this class.'),
  ],
  'gateway-enabled': ['gateway.enabled', address('Published hosts move between Ingress and the Gateway API.')],
  'cluster-domain': ['networking.clusterDomain', address('The in-cluster host names that charts write all change.')],
  'issuer-name': ['publishing.certificates.issuerName', address('Another issuer issues the certificates anew.')],
  solver: ['publishing.certificates.solver', address('Certificates renew only if the new challenge works.')],
  'wildcard-secret-name': [
    'publishing.certificates.wildcardSecretName',
    address('Published hosts are served with another certificate.'),
  ],
  'expose-services': [
    'publishing.exposedServices',
    {
      when: (before, after) => itemsOf(after).some((service) => !itemsOf(before).includes(service)),
      kind: 'exposure',
      outcome: 'Each added service can be reached from outside the cluster.',
    },
  ],
  'oidc-enabled': [
    'authentication.oidc.enabled',
    {
      when: (before) => before === 'true',
      kind: 'authentication',
      outcome: "Users no longer log in through Keycloak. They share their tenant's token instead.",
    },
  ],
  'oidc-insecure-skip-verify': [
    'authentication.oidc.insecureSkipVerify',
    {
      when: (_, after) => after === 'true',
      kind: 'authentication',
      outcome: "The identity provider's certificate is no longer verified.",
    },
  ],
};

/** The changes of the platform's values that need attention. Their paths are those of `watchedSettings`. */
export const PLATFORM_CONCERNS: readonly ValueConcern[] = Object.values(WATCHED).map(([setting, concern]) => ({
  ...concern,
  path: new RegExp(`^${setting.replaceAll('.', '\\.')}$`),
}));

/** Some of the cluster values, under the names by which users set them. */
export function watchedSettings(clusterValues: JsonMap): JsonMap {
  return Object.entries(WATCHED).reduce<JsonMap>(
    (settings, [key, [setting]]) => overlay(settings, nest(setting.split('.'), clusterValues[key])),
    {},
  );
}
