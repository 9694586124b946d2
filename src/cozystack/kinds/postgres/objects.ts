import { memoryLimit } from '../../presets';
import { JsonMap, mapAt } from '../../../core/json';
import { ChartObject } from '../../kind-description';
import { chartObject } from '../shared/chart-objects';
import { isBlockedParameter, schedulesBackups } from './refusals';

const API_VERSION = 'postgresql.cnpg.io/v1';

/** What the Postgres chart hands to CloudNativePG. */
export function* chartObjects(values: JsonMap): Iterable<ChartObject> {
  const parameters = Object.entries(mapAt(values, ['postgresql', 'parameters']))
    .filter(([key]) => !isBlockedParameter(key))
    .map(([key, value]) => [key, String(value)]);
  // The platform's allocation ratio can only make the request smaller than this limit.
  const memory = memoryLimit(values, []);
  yield chartObject(values, API_VERSION, 'Cluster', [
    ['spec.instances', 'replicas'],
    ['spec.minSyncReplicas', 'quorum.minSyncReplicas'],
    ['spec.maxSyncReplicas', 'quorum.maxSyncReplicas'],
    ['spec.postgresql.parameters', 'postgresql.parameters', Object.fromEntries(parameters)],
    ['spec.resources.requests.memory', memory?.path ?? [], memory && `${memory.mebibytes}Mi`],
  ]);
  if (schedulesBackups(values))
    yield chartObject(values, API_VERSION, 'ScheduledBackup', [['spec.schedule', 'backup.schedule']]);
}
