import { lastServer, longName, olderServer, shrinkIgnored, spec } from '../rows';
import { Project } from '../types';

const VALIDATION = 'api/redisfailover/v1/validate.go';
const CLAIM_TEMPLATE = 'The volume is a claim template of a StatefulSet, which can be neither added nor removed.';

export const project: Project = {
  name: 'Redis Operator',
  repository: 'spotahome/redis-operator',
  version: 'v1.3.0-rc1',
  groups: {
    'databases.spotahome.com': {
      kinds: {
        RedisFailover: {
          holds: 'its keys',
          changes: [
            {
              fields: spec('redis.storage.persistentVolumeClaim'),
              when: 'comes-or-goes',
              kind: 'immutable',
              source: 'service/k8s/statefulset.go',
              outcome: CLAIM_TEMPLATE,
            },
            shrinkIgnored(spec('redis.storage.persistentVolumeClaim.spec.resources.requests.storage')),
            {
              ...lastServer(spec('redis.replicas')),
              kind: 'refused',
              source: VALIDATION,
              outcome: 'The operator reads 0 as its default number, so the servers do not stop.',
            },
            olderServer(spec('redis.image'), 'Redis'),
          ],
          refusals: [
            {
              what: 'A name of more than 48 characters',
              source: VALIDATION,
              find: (redis) => longName(redis, 48),
            },
          ],
        },
      },
    },
  },
};
