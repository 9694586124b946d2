import { CRD, immutable, spec } from '../rows';
import { Project } from '../types';

export const project: Project = {
  name: 'CSI Snapshotter',
  repository: 'kubernetes-csi/external-snapshotter',
  version: 'v8.0.1',
  groups: {
    'snapshot.storage.k8s.io': {
      settings: ['VolumeSnapshotClass'],
      kinds: {
        VolumeSnapshot: { holds: 'the snapshot', changes: [immutable(spec('source'), CRD)] },
        VolumeSnapshotContent: {
          holds: 'the snapshot',
          changes: [
            immutable(spec('source'), CRD),
            immutable(spec('sourceVolumeMode'), CRD, { when: 'changes-once-set' }),
          ],
        },
      },
    },
    'groupsnapshot.storage.k8s.io': {
      settings: ['VolumeGroupSnapshotClass'],
      kinds: { VolumeGroupSnapshot: { holds: 'the snapshots', changes: [immutable(spec('source'), CRD)] } },
    },
  },
};
