import { lastServer, longName, olderServer, shrinkIgnored, spec } from '../rows';
import { Project } from '../types';

const GENERATOR = 'operator/redisfailover/service/generator.go';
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
              source: GENERATOR,
              outcome: CLAIM_TEMPLATE,
            },
            shrinkIgnored(spec('redis.storage.persistentVolumeClaim.spec.resources.requests.storage')),
            lastServer(spec('redis.replicas')),
            olderServer(spec('redis.image'), 'Redis'),
          ],
          refusals: [
            {
              what: 'A name of more than 48 characters',
              source: 'api/redisfailover/v1/validate.go',
              find: (redis) => longName(redis, 48),
            },
          ],
        },
      },
    },
  },
};
