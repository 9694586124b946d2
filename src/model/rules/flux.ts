import { helmChartClashes } from './helm-chart-clashes';
import type { HelmReleaseSpec } from '../../../imports/toolkit.fluxcd.io';
import { Finding } from '../../core/diagnostic';
import { dependenciesFirst, formatChain } from '../../core/graph';
import { mapAt, Path, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, groupOf, identity, idOf, isType, Manifest } from '../../core/manifest';
import { MAX_LABEL_LENGTH } from '../../core/names';
import { show } from '../../core/sensitive';
import { isVersionRange } from '../../core/version-range';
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
    yield* nameInLabels(object);
    yield* versionRange(object);
    if (isType(object, Kinds.HelmRelease)) yield* chartChoice(object as Manifest<HelmReleaseSpec>);
    if (isType(object, Kinds.HelmRepository)) yield* repositoryType(object);
    if (Array.isArray(valueAt(object, ['spec', 'dependsOn'])))
      waiting.set(idOf(object), object as Manifest<HelmReleaseSpec>);
  }

  yield* helmChartClashes(cluster);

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
      next: "Set exactly one of chart and chartRef. Only the root tenant and a tenant's modules can be declared with values alone.",
    };
  }
}

/** Mirrors source-controller's helmrepository_controller.go, which stalls on this. */
function* repositoryType(object: Manifest): Iterable<Finding> {
  const { url, type } = mapAt(object, ['spec']);
  if (!String(url).startsWith('oci://') || type === 'oci') return;
  const message = `${describe(object)} has an oci:// URL, which Flux accepts only with the type oci`;
  yield { code: 'invalid-source', object, path: ['spec', 'url'], message, next: 'Set spec.type to oci.' };
}

/** Flux labels every object that it applies with the name of the Kustomization or the HelmRelease. */
function* nameInLabels(object: Manifest): Iterable<Finding> {
  const { name } = object.metadata;
  if (name.length <= MAX_LABEL_LENGTH || applicationOf(object)) return;
  if (!isType(object, Kinds.Kustomization) && !isType(object, Kinds.HelmRelease)) return;
  yield {
    code: 'invalid-name',
    object,
    path: ['metadata', 'name'],
    message: `the name of ${describe(object)} has ${name.length} characters, and Flux puts it into a label of every object that it applies`,
    next: `Use at most ${MAX_LABEL_LENGTH} characters.`,
  };
}

function* versionRange(object: Manifest): Iterable<Finding> {
  const path = versionRangePath(object);
  const range = path && valueAt(object, path);
  // A Kustomization of the user's own may fill in `${VERSION}` before Flux reads it.
  if (typeof range !== 'string' || range === '' || range.includes('${') || isVersionRange(range)) return;
  yield {
    code: 'invalid-value',
    object,
    path,
    message: `${describe(object)} asks for the version ${show(range)}, which Flux cannot read as a version or a range`,
    next: 'Write a version such as 1.2.3, a range such as ">=1.2.0, <2", or "*" for the newest.',
  };
}

/** Where an object has a range that Flux reads. It reads none beside a digest or a commit, or for a chart from Git. */
function versionRangePath(object: Manifest): Path | undefined {
  if (isType(object, Kinds.OCIRepository) || isType(object, Kinds.GitRepository)) {
    const { digest, commit, name } = mapAt(object, ['spec', 'ref']);
    return digest || commit || name ? undefined : ['spec', 'ref', 'semver'];
  }
  const chartSpec = isType(object, Kinds.HelmRelease) ? ['spec', 'chart', 'spec'] : ['spec'];
  return valueAt(object, [...chartSpec, 'sourceRef', 'kind']) === 'HelmRepository'
    ? [...chartSpec, 'version']
    : undefined;
}
