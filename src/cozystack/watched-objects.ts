import { Concern, Opening, ValueConcern } from './concern';
import { fallsBelow } from './kinds/shared/concerns';
import { listAt, own, valueAt } from '../core/json';
import { groupOf, Manifest } from '../core/manifest';

/** What needs attention in one kind of object that is no application. */
export interface Watch {
  readonly openings?: (object: Manifest) => Iterable<Opening>;
  readonly changes?: readonly ValueConcern[];
  readonly removal?: Concern;
  /** Whether a controller replaces the pods when `spec.template` changes. */
  readonly rollsPods?: boolean;
}

const published = (host: unknown): Opening => ['exposure', `It publishes ${host ?? 'every host of its ingress'}.`];

const ROUTE: Watch = { openings: ({ spec }) => listAt(spec, ['hostnames']).map(published) };

const NETWORK_POLICY: Watch = {
  changes: [{ path: /^specs?$/, kind: 'exposure', outcome: 'Other connections are allowed than before.' }],
  removal: { kind: 'exposure', message: 'The policy is deleted, so connections that it refused may be allowed.' },
};

const WORKLOAD: Watch = {
  rollsPods: true,
  changes: [
    {
      path: /^spec\.replicas$/,
      when: fallsBelow(2),
      kind: 'redundancy',
      outcome: 'No other pod takes over when the last one fails.',
    },
  ],
};

const ISSUER: Watch = {
  changes: [
    {
      path: /^spec\.(?:acme\.(?:server|solvers)|ca|vault|selfSigned)$/,
      kind: 'address',
      outcome: 'Certificates are issued in another way when they renew.',
    },
  ],
};

const BINDING: Watch = {
  *openings(binding) {
    const role = valueAt(binding, ['roleRef', 'name']);
    // Operators get wide roles as a matter of course.
    const people = listAt(binding, ['subjects']).filter((each) => valueAt(each, ['kind']) !== 'ServiceAccount');
    for (const subject of people.map((each) => String(valueAt(each, ['name'])))) {
      if (role === 'cluster-admin' || /^system:(?:anonymous|(?:un)?authenticated)$/.test(subject))
        yield ['authentication', `It gives ${subject} the role ${role}.`];
    }
  },
};

/** By kind and API group. */
const WATCHES: Readonly<Record<string, Watch>> = {
  'Service.': {
    *openings({ spec }) {
      const type = valueAt(spec, ['type']);
      const isOpen = type === 'LoadBalancer' || type === 'NodePort' || listAt(spec, ['externalIPs']).length > 0;
      for (const port of isOpen ? listAt(spec, ['ports']) : [])
        yield ['exposure', `Its port ${valueAt(port, ['port'])} is open to clients outside the cluster.`];
    },
    changes: [
      {
        path: /^spec\.(?:loadBalancerIP|externalIPs)$|^metadata\.annotations\.metallb\..*\/(?:loadBalancerIPs|address-pool)$/,
        when: (before) => before !== undefined,
        kind: 'address',
        outcome: 'Clients and DNS records must follow the new address.',
      },
      {
        path: /^spec\.loadBalancerSourceRanges$/,
        when: (before) => before !== undefined,
        kind: 'exposure',
        outcome: 'Other addresses can connect than before.',
      },
    ],
  },
  'Ingress.networking.k8s.io': {
    openings: ({ spec }) => listAt(spec, ['rules']).map((rule) => published(valueAt(rule, ['host']))),
  },
  'HTTPRoute.gateway.networking.k8s.io': ROUTE,
  'TLSRoute.gateway.networking.k8s.io': ROUTE,
  'NetworkPolicy.networking.k8s.io': NETWORK_POLICY,
  'CiliumNetworkPolicy.cilium.io': NETWORK_POLICY,
  'CiliumClusterwideNetworkPolicy.cilium.io': NETWORK_POLICY,
  'RoleBinding.rbac.authorization.k8s.io': BINDING,
  'ClusterRoleBinding.rbac.authorization.k8s.io': BINDING,
  'Deployment.apps': WORKLOAD,
  'StatefulSet.apps': WORKLOAD,
  'DaemonSet.apps': { rollsPods: true },
  'Issuer.cert-manager.io': ISSUER,
  'ClusterIssuer.cert-manager.io': ISSUER,
  'Certificate.cert-manager.io': {
    changes: [{ path: /^spec\.(?:issuerRef|dnsNames)$/, kind: 'address', outcome: 'The certificate is issued anew.' }],
  },
  'IPAddressPool.metallb.io': {
    changes: [
      {
        path: /^spec\.addresses$/,
        when: (before, after) => listAt(before, []).some((range) => !listAt(after, []).includes(range)),
        kind: 'address',
        outcome: 'A Service whose address is no longer in the pool gets another one.',
      },
    ],
  },
  'Plan.backups.cozystack.io': {
    changes: [
      {
        path: /^spec\.(?:schedule|applicationRef|backupClassName)$/,
        kind: 'backup',
        outcome: 'This changes what can be restored.',
      },
    ],
    removal: { kind: 'backup', message: 'The Plan is deleted, so it schedules no more backups.' },
  },
};

/** What needs attention in objects of this one's kind. */
export function watchOf(object: Manifest): Watch {
  return own(WATCHES, `${object.kind}.${groupOf(object)}`) ?? {};
}
