import { Project } from '../types';

export const project: Project = {
  name: 'Container Object Storage Interface',
  repository: 'kubernetes-sigs/container-object-storage-interface',
  version: 'v0.2.2',
  groups: {
    'objectstorage.k8s.io': {
      settings: ['BucketAccess', 'BucketAccessClass', 'BucketClass'],
      kinds: {
        BucketClaim: {
          holds: 'its bucket, unless the class retains it',
          changes: [
            {
              fields: ['spec'],
              when: 'changes',
              kind: 'immutable',
              source: 'controller/pkg/bucketclaim/bucketclaim.go',
              outcome: 'The bucket that exists stays as it was created, and no data moves.',
            },
          ],
        },
        Bucket: { holds: 'its objects, unless its deletionPolicy is Retain' },
      },
    },
  },
};
