import { addresses, amountAt, at, claimAt, claimsOf, containersOfPod, volumesOf } from './pods';
import { Part, WorkloadReaders } from './types';
import { listAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

function replicated({ spec }: Manifest): Part[] {
  const containers = containersOfPod(at(spec, 'template.spec'));
  const volumes = claimsOf(listAt(spec, ['volumeClaimTemplates']));
  return [{ count: amountAt(spec, 'replicas') ?? 1, containers, volumes }];
}

function job(spec: unknown): Part[] {
  return [{ count: 1, isTemporary: true, containers: containersOfPod(at(spec, 'template.spec')) }];
}

/** Kubernetes' own kinds, and those of the platform that stand for one of them. */
export const KUBERNETES: WorkloadReaders = {
  'Pod.': ({ spec }) => [{ count: 1, containers: containersOfPod(spec) }],
  'Deployment.apps': replicated,
  'ReplicaSet.apps': replicated,
  'StatefulSet.apps': replicated,
  'DaemonSet.apps': (set) =>
    replicated(set).map((part) => ({ ...part, unseen: 'A DaemonSet has a pod on each node, and one is counted.' })),
  'Job.batch': ({ spec }) => job(spec),
  'CronJob.batch': ({ spec }) => job(at(spec, 'jobTemplate.spec')),
  'PersistentVolumeClaim.': (claim) => [{ count: 1, volumes: volumesOf({ data: claimAt(claim, 'spec') }) }],
  'Service.': ({ spec }) => addresses(at(spec, 'type')),
  'HorizontalPodAutoscaler.autoscaling': () => [{ count: 1, unseen: 'A HorizontalPodAutoscaler may add pods.' }],
  'VerticalPodAutoscaler.autoscaling.k8s.io': ({ spec }) =>
    at(spec, 'updatePolicy.updateMode') === 'Off'
      ? []
      : [{ count: 1, unseen: 'A VerticalPodAutoscaler changes the CPU and memory of its pods.' }],
  // Cilium gives each Gateway a Service of its own.
  'TenantGateway.gateway.cozystack.io': () => addresses('LoadBalancer'),
  'Gateway.gateway.networking.k8s.io': () => addresses('LoadBalancer'),
};
