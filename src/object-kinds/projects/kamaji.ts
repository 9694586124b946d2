import { CRD, immutable, spec } from '../rows';
import { isTriggered } from '../triggers';
import { ChangeRule, Project, RefusalRule } from '../types';
import { valueAt } from '../../core/json';

const VERSIONS = 'internal/webhook/handlers/tcp_version.go';
const OBJECTS = 'every object of its Kubernetes cluster';
/** `KubeadmVersion` in internal/upgrade/kubeadm_version.go. */
const NEWEST = 'v1.35';

export const project: Project = {
  name: 'Kamaji',
  repository: 'clastix/kamaji',
  version: '26.3.6-edge',
  groups: {
    'kamaji.clastix.io': {
      settings: ['KubeconfigGenerator'],
      kinds: {
        TenantControlPlane: {
          holds: OBJECTS,
          defaults: { 'spec.networkProfile.clusterDomain': 'cluster.local' },
          changes: [
            ...versionSteps('spec.kubernetes.version', true),
            immutable(spec('dataStoreSchema dataStoreUsername networkProfile.loadBalancerClass'), CRD, {
              when: 'changes-once-set',
            }),
            immutable(spec('networkProfile.clusterDomain'), CRD),
            immutable(spec('dataStore'), CRD, { when: 'goes' }),
          ],
          refusals: [tooNew('spec.kubernetes.version')],
        },
        DataStore: {
          holds: 'the way to the data of every control plane that uses it',
          changes: [immutable(spec('driver'), CRD)],
        },
      },
    },
    'controlplane.cluster.x-k8s.io': {
      settings: ['KamajiControlPlaneTemplate'],
      kinds: {
        // Its controller copies the version into a TenantControlPlane, which is where a wrong step is rejected.
        KamajiControlPlane: {
          holds: OBJECTS,
          changes: [
            ...versionSteps('spec.version', false),
            {
              fields: spec('dataStoreSchema'),
              when: 'changes-once-set',
              kind: 'immutable',
              source: CRD,
              outcome: 'The schema of its TenantControlPlane cannot change, so the change never takes effect.',
            },
            immutable(spec('dataStoreUsername network.loadBalancerConfig.loadBalancerClass'), CRD, {
              when: 'changes-once-set',
            }),
          ],
          refusals: [tooNew('spec.version')],
        },
      },
    },
  },
};

function versionSteps(field: string, isRejected: boolean): ChangeRule[] {
  const shared = { fields: [field], source: VERSIONS, isRejected };
  return [
    {
      ...shared,
      when: 'minor-falls',
      kind: 'downgrade',
      outcome: 'Kamaji refuses an older minor version of Kubernetes.',
    },
    {
      ...shared,
      when: 'skips-minor',
      kind: 'refused',
      outcome: 'Kamaji refuses to skip a minor version of Kubernetes.',
    },
  ];
}

function tooNew(field: string): RefusalRule {
  return {
    what: `A version of Kubernetes above ${NEWEST}`,
    source: VERSIONS,
    find(object) {
      const version = valueAt(object, field.split('.'));
      const problem = `Kubernetes ${version} is newer than ${NEWEST}, the newest that Cozystack's Kamaji runs.`;
      // Another release of Cozystack may bring a newer Kamaji.
      return isTriggered('minor-falls', version, NEWEST)
        ? [{ path: field.split('.'), problem, next: `Choose ${NEWEST} or older.`, isDoubt: true }]
        : [];
    },
  };
}
