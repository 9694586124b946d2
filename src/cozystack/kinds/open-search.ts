import { turnsOff } from './shared/changes';
import { userSecrets } from './shared/names';
import { releaseSecret, releaseService, userSecret } from './shared/outputs';
import { fewerServers, STORAGE_SWITCHED_OFF } from './shared/risks';
import { KindDescription } from '../kind-description';
import { isMap, valueAt } from '../../core/json';

/** Mirrors packages/apps/opensearch. */
export const description: KindDescription = {
  kind: 'OpenSearch',
  summary: 'An OpenSearch cluster.',
  longestName: (values) =>
    values.external === true && valueAt(values, ['dashboards', 'enabled'])
      ? ['Service', '-dashboards-external']
      : undefined,
  derivedNames: userSecrets,
  *refusals(values) {
    if (isMap(values.nodeRoles) && !Object.values(values.nodeRoles).includes(true))
      yield [['nodeRoles'], 'gives its nodes no role', 'Switch on one of master, data, ingest and ml.'];
  },
  neededKeys: ['dashboards', 'images', 'nodeRoles', 'resourcesPreset'],
  risks: [{ paths: ['nodeRoles.data'], when: turnsOff, ...STORAGE_SWITCHED_OFF }],
  riskWordings: [fewerServers('replicas')],

  outputs: {
    port: { doc: 'The port of `host`, which speaks HTTPS.', port: 9200 },
    host: { doc: 'The in-cluster host name of the nodes.', text: releaseService() },
    credentials: {
      doc: "The administrator's Secret: `username`, `password`, `host`, `port` and `uri`.",
      secret: releaseSecret('-credentials'),
    },
    credentialsOf: { doc: "A user's Secret: `username`, `password` and `roles`.", perUser: true, secret: userSecret },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: userSecret,
      key: 'password',
    },
  },

  fieldDocs: {
    'users.*.roles': "The user's roles in OpenSearch.",
    topologySpreadPolicy:
      'What happens to a pod that would leave the pods spread unevenly over hosts or zones: `soft` schedules it anyway, and `hard` leaves it pending.',
    'images.opensearch': "The image of the OpenSearch nodes. If empty, the operator's image for `version`.",
    nodeRoles: 'The roles that every node has. At least one must be true.',
    'nodeRoles.data': 'Whether the nodes store indexes and answer searches.',
    'nodeRoles.ingest': 'Whether the nodes run ingest pipelines, which transform documents before they are indexed.',
    'nodeRoles.master': "Whether a node can be elected as the cluster manager, which keeps the cluster's state.",
    'nodeRoles.ml': 'Whether the nodes run machine learning models.',
    dashboards: 'OpenSearch Dashboards, the web interface for searching and charting the data.',
  },
};
