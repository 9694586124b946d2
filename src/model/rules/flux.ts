import type { HelmReleaseSpec } from '../../../imports/toolkit.fluxcd.io';
import { Finding } from '../../core/diagnostic';
import { dependenciesFirst, formatChain } from '../../core/graph';
import { mapAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, groupOf, identity, idOf, isType, Manifest } from '../../core/manifest';
import { applicationOf, isValuesOnly } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';

/** What Flux requires of its objects beyond their schemas. */
export function* fluxRules(cluster: Cluster): Iterable<Finding> {
  const waiting = new Map<string, Manifest<Pick<HelmReleaseSpec, 'dependsOn'>>>();
  for (const object of cluster.declared) {
    if (!groupOf(object).endsWith('.fluxcd.io') || cluster.malformed.has(idOf(object))) continue;
    if (object.metadata.namespace === undefined && !applicationOf(object)) {
      yield {
        code: 'missing-value',
        object,
        path: ['metadata'],
        message: `${describe(object)} has no namespace`,
        next: 'Set metadata.namespace.',
      };
    }
    if (isType(object, Kinds.HelmRelease)) yield* chartChoice(object as Manifest<HelmReleaseSpec>);
    if (isType(object, Kinds.HelmRepository)) yield* repositoryType(object);
    if (Array.isArray(valueAt(object, ['spec', 'dependsOn'])))
      waiting.set(idOf(object), object as Manifest<HelmReleaseSpec>);
  }

  const needs = (object: Manifest<Pick<HelmReleaseSpec, 'dependsOn'>>) =>
    (object.spec?.dependsOn ?? []).flatMap(
      (other) => waiting.get(idOf(identity(object, other?.name, other?.namespace ?? object.metadata.namespace))) ?? [],
    );
  for (const cycle of dependenciesFirst(waiting.values(), needs).cycles) {
    const message = `dependsOn forms a cycle: ${formatChain(cycle.map(describe))}`;
    yield {
      code: 'dependency-cycle',
      object: cycle[0],
      path: ['spec', 'dependsOn'],
      message,
      next: 'Remove one of these dependencies.',
    };
  }
}

function* chartChoice(object: Manifest<HelmReleaseSpec>): Iterable<Finding> {
  const { chart, chartRef } = object.spec ?? {};
  if (Boolean(chart) === Boolean(chartRef) && !(isValuesOnly(object) && applicationOf(object))) {
    yield {
      code: chart ? 'invalid-value' : 'missing-value',
      object,
      path: ['spec'],
      message: `${describe(object)} has ${chart ? 'both chart and chartRef' : 'neither chart nor chartRef'}`,
      next: "Set exactly one. Only the root tenant and a tenant's modules can be declared with values alone.",
    };
  }
}

/** Mirrors source-controller's helmrepository_controller.go, which stalls on this. */
function* repositoryType(object: Manifest): Iterable<Finding> {
  const { url, type } = mapAt(object, ['spec']);
  if (!String(url).startsWith('oci://') || type === 'oci') return;
  const message = `${describe(object)} has an oci:// URL, which Flux refuses for its type`;
  yield { code: 'invalid-source', object, path: ['spec', 'url'], message, next: 'Set spec.type to oci.' };
}
