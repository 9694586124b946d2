import { Deprecation } from '../../kind-description';
import { JsonMap, mapAt, own, unlessEmpty } from '../../../core/json';
import { Schema, schemaAt } from '../../../core/schema';

/** The group that a cluster gets when it lists none. Mirrors packages/apps/kubernetes/templates/_helpers.tpl. */
const DEFAULT_NODE_GROUPS = { md0: { roles: ['ingress-nginx'] } };

/** A cluster's values with the node groups that it really gets. */
export function withDefaultNodeGroup(values: JsonMap): JsonMap {
  return unlessEmpty(mapAt(values, ['nodeGroups'])) ? values : { ...values, nodeGroups: DEFAULT_NODE_GROUPS };
}

/** Before v1.6, `md0` is a default in `values.yaml`, so Helm adds it to the user's groups. An upgrade would delete it. */
export function* unlistedDefaultGroup(userValues: unknown, schema: Schema): Iterable<Deprecation> {
  const groups = unlessEmpty(mapAt(userValues, ['nodeGroups']));
  const addsGroup = own(mapAt(schemaAt(schema, ['nodeGroups']), ['default']), 'md0');
  if (!addsGroup || !groups || own(groups, 'md0') !== undefined) return;
  yield [
    ['nodeGroups'],
    'lacks md0, a node group that this Cozystack release adds by default but v1.6 no longer adds',
    'List md0 with its settings, so that an upgrade keeps its nodes.',
  ];
}
