/** What objects run, and so take from a quota: their own pods and claims, or those that their operators create. */
import { DATABASES } from './databases';
import { KUBERNETES } from './kubernetes';
import { MACHINES } from './machines';
import { MONITORING } from './monitoring';
import { Part, Workload } from './types';
import { own, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { groupOf, isType, Manifest } from '../../core/manifest';
import { isKnownKind } from '../table';

export type { Amounts, Container, Machine, Workload } from './types';

const READERS = { ...KUBERNETES, ...DATABASES, ...MONITORING, ...MACHINES };

/**
 * The workloads of one object. A HelmRelease counts as unknown, so leave out those whose objects are at hand.
 * @param neighbours the objects of its namespace
 */
export function workloadsOf(object: Manifest, neighbours: readonly Manifest[]): Workload[] {
  const hooks = object.metadata.annotations?.['helm.sh/hook'];
  if (hooks !== undefined && !/install|upgrade/.test(hooks)) return [];
  const parts = own(READERS, `${object.kind}.${groupOf(object)}`)?.(object, neighbours) ?? unknownParts(object);
  return parts.map((part) => ({
    ...part,
    name: [object.kind, object.metadata.name, part.name ?? ''].join(' ').trim(),
  }));
}

function unknownParts(object: Manifest): Part[] {
  const mayRun = isType(object, Kinds.HelmRelease) ? !valueAt(object.spec, ['kubeConfig']) : !isKnownKind(object);
  return mayRun ? [{ count: 1, unseen: `What a ${object.kind} runs is not known.`, isOpaque: true }] : [];
}
