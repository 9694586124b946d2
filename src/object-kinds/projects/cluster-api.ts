import { immutable, refuseIf, spec } from '../rows';
import { Project, Refusal } from '../types';
import { parseDuration } from '../../core/duration';
import { mapAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

const HEALTH_CHECK = 'internal/webhooks/machinehealthcheck.go';
const MACHINES = 'its machines and what their own disks hold';

export const project: Project = {
  name: 'Cluster API',
  repository: 'kubernetes-sigs/cluster-api',
  version: 'v1.10.1',
  groups: {
    'cluster.x-k8s.io': {
      settings: ['ClusterClass', 'MachineDrainRule'],
      kinds: {
        Cluster: { holds: 'its control plane, its machines and everything that runs on them' },
        MachineDeployment: {
          holds: MACHINES,
          changes: [
            immutable(spec('clusterName'), 'internal/webhooks/machinedeployment.go'),
            {
              fields: [
                'version',
                'bootstrap.configRef.name',
                'bootstrap.configRef.kind',
                'bootstrap.dataSecretName',
                'infrastructureRef.name',
                'infrastructureRef.kind',
                'failureDomain',
              ].map((field) => `spec.template.spec.${field}`),
              when: 'changes',
              kind: 'replace',
              source: 'internal/controllers/machinedeployment/mdutil/util.go',
              outcome: 'Every machine of the group is replaced by a new one, and what its own disks hold is lost.',
            },
          ],
        },
        MachineSet: { holds: MACHINES },
        MachinePool: { holds: MACHINES },
        Machine: { holds: 'what its own disks hold' },
        MachineHealthCheck: {
          changes: [immutable(spec('clusterName'), HEALTH_CHECK)],
          refusals: [
            {
              what: 'A `nodeStartupTimeout` below 30s, or a `maxUnhealthy` that is neither a number nor a percentage',
              source: HEALTH_CHECK,
              find: badHealthCheck,
            },
          ],
        },
      },
    },
    'bootstrap.cluster.x-k8s.io': { settings: ['KubeadmConfigTemplate'] },
  },
};

function badHealthCheck(check: Manifest): Refusal[] {
  const { nodeStartupTimeout, maxUnhealthy } = mapAt(check, ['spec']);
  const timeout = parseDuration(String(nodeStartupTimeout));
  return [
    ...refuseIf(
      timeout && timeout < 30_000,
      'spec.nodeStartupTimeout',
      `nodeStartupTimeout is ${nodeStartupTimeout}, which is below 30s.`,
      'Give 30s or more, or 0s to switch the check off.',
    ),
    ...refuseIf(
      typeof maxUnhealthy === 'string' && !/^[+-]?\d+%$/.test(maxUnhealthy),
      'spec.maxUnhealthy',
      `The text "${maxUnhealthy}" is not a percentage.`,
      'Give a percentage such as 50%, or a number without quotes.',
    ),
  ];
}
