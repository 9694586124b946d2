import { LIVE_KINDS } from '../../model/live';
import { LEGACY_CONFIG_MAPS } from '../../cozystack/platform/legacy-settings';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { requireAllObjects, Kubectl } from '../../tools/kubectl';
import { Input, parseManifests } from '../read';

/**
 * Dumps what `adopt` reads. Applications are read as their releases, which hold what was really stored, and which are
 * there even while Cozystack's API is down. No Secret is read.
 */
export async function readCluster(kubectl: Kubectl): Promise<Input> {
  const results = [await kubectl.get([OPERATOR, ...LEGACY_CONFIG_MAPS])];
  for (const type of LIVE_KINDS) results.push(await kubectl.list(type));
  const dump = { apiVersion: 'v1', kind: 'List', items: results.flatMap(requireAllObjects) };
  return parseManifests(JSON.stringify(dump), `context ${kubectl.context}`);
}
