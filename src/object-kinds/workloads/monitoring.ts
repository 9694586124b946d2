import { amountAt, at, claimsOf, containersOfPod, ifPresent } from './pods';
import { Part, WorkloadReaders } from './types';
import { Manifest } from '../../core/manifest';

const UNSEEN = 'The VictoriaMetrics operator chooses the CPU and memory of its pods.';

function component(section: unknown, name?: string): Part {
  const count = (amountAt(section, 'replicaCount') ?? 1) * (amountAt(section, 'shardCount') || 1);
  return {
    name,
    count,
    hasUnseenPod: true,
    volumes: claimsOf([at(section, 'storage.volumeClaimTemplate')]),
    unseen: UNSEEN,
  };
}

const single = ({ spec }: Manifest) => [component(spec)];

const clusterOf =
  (...names: string[]) =>
  ({ spec }: Manifest) =>
    names.flatMap((name) => ifPresent(at(spec, name), (section) => [component(section, name)]));

/** The operators of VictoriaMetrics and Grafana. */
export const MONITORING: WorkloadReaders = {
  'VMCluster.operator.victoriametrics.com': clusterOf('vminsert', 'vmselect', 'vmstorage'),
  'VLCluster.operator.victoriametrics.com': clusterOf('vlinsert', 'vlselect', 'vlstorage'),
  'VMAgent.operator.victoriametrics.com': single,
  'VMAlert.operator.victoriametrics.com': single,
  'VMAlertmanager.operator.victoriametrics.com': single,
  'Grafana.grafana.integreatly.org': ({ spec }) => [
    {
      count: amountAt(spec, 'deployment.spec.replicas') ?? 1,
      containers: containersOfPod(at(spec, 'deployment.spec.template.spec')),
    },
  ],
};
