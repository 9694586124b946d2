/** `cdk8s-cozystack/testing`: snapshots and assertions for any test runner. An assertion that fails throws. */
import { AssertionError } from 'node:assert';
import { DestructiveChangeOptions, SnapshotOptions } from './options';
import { diagnosticsIn, Subject, synthesized } from '../workflows/subject';
import { CatalogData } from '../catalog/types';
import { formatDiagnostic } from '../core/diagnostic';
import { own, sameJson } from '../core/json';
import { Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';
import { didYouMean } from '../core/suggest';
import { toYamlStream } from '../core/yaml-writer';
import { asWritten, emptySide } from '../manifests/as-written';
import { readInput } from '../manifests/read';
import { isStagedOutput } from '../manifests/staged-output';
import { versionOf } from '../model/view-cluster';
import { Cluster } from '../cozystack/cluster';
import { chosenVariant } from '../cozystack/packages';
import { planStages } from '../model/stages';
import { CLUSTER_VALUES_ID, parsedEntries } from '../review/effective';
import { installedNames, knownNames } from '../review/graph/package-graph';
import { formatReview, reviewChange, unacceptedRisks } from '../review/review';
import { Masker } from '../review/secrets';

export type { DestructiveChangeOptions, SnapshotOptions, Subject };

/**
 * The objects of a platform, a chart or a whole app as YAML, by stage, with secrets hidden. The text does not depend on
 * the order of declaration, the machine or the time.
 */
export function snapshot(subject: Subject, options: SnapshotOptions = {}): Record<string, string> {
  const { cluster, objects } = synthesized(subject);
  const masker = new Masker(cluster.declared);
  const masked = (object: Manifest) => {
    if (idOf(object) !== CLUSTER_VALUES_ID) return masker.value(object);
    // These are the platform's settings, which a snapshot is there to watch. Only the credentials among them are hidden.
    return {
      ...(masker.value({ ...object, data: undefined }) as Manifest),
      stringData: masker.value(parsedEntries(object)),
    };
  };
  const shown = objects.filter((object) => options.includeCatalog || !isAsShipped(object, cluster.catalog));
  return Object.fromEntries(
    planStages(shown).stages.map((stage) => [stage.name, toYamlStream(stage.objects.map(masked))]),
  );
}

/** The names of the packages that the cluster installs, in either mode. */
export function installedPackages(subject: Subject): string[] {
  return installedNames(synthesized(subject).cluster);
}

/** Asserts that the cluster installs a package, and where a variant is given, in that one. */
export function assertInstalls(subject: Subject, name: string, variant?: string): void {
  const installed = knownPackage(synthesized(subject).cluster, name);
  if (!installed) fail(`${name} is not installed.`);
  const chosen = chosenVariant(installed);
  if (variant !== undefined && chosen !== variant)
    fail(`${name} is installed in the variant ${chosen}, not ${variant}.`);
}

/** Asserts that the cluster does not install a package. A name that nothing knows fails too: it is probably misspelt. */
export function assertDoesNotInstall(subject: Subject, name: string): void {
  if (knownPackage(synthesized(subject).cluster, name)) fail(`${name} is installed.`);
}

/** Asserts that the checks find no error and no warning, other than those that are waived. */
export function assertNoFindings(subject: Subject): void {
  const diagnostics = diagnosticsIn(subject);
  if (diagnostics.length > 0) fail(`The checks found:\n${diagnostics.map(formatDiagnostic).join('\n')}`);
}

/** Asserts that the subject's whole cluster can replace the manifests in a folder or a file, and destroy nothing. */
export function assertNoDestructiveChange(
  subject: Subject,
  against: string,
  options: DestructiveChangeOptions = {},
): void {
  const { declared, catalog } = synthesized(subject).cluster;
  const manifests = asWritten(readInput([against]));
  if (manifests.length === 0) throw emptySide(against, 'Name the output of an earlier synthesis.');
  // A catalog that was imported is not among the built-in ones.
  const before = {
    manifests,
    catalog: versionOf(manifests) === catalog.version ? catalog : undefined,
    isDeliveredInStages: isStagedOutput(against),
  };
  const review = reviewChange(before, { manifests: declared, catalog }, options);
  if (unacceptedRisks(review).length > 0)
    fail(`The change against ${against} is destructive.\n\n${formatReview(review, 'text')}`);
}

function knownPackage(cluster: Cluster, name: string) {
  const known = knownNames(cluster);
  if (!known.includes(name)) fail(`There is no package ${name}. ${didYouMean(name, known)}`);
  return cluster.packages.get(name);
}

function isAsShipped(object: Manifest, catalog: CatalogData): boolean {
  if (isType(object, Kinds.PackageSource))
    return sameJson(object.spec, own(catalog.sources, object.metadata.name)?.spec);
  return catalog.crds.some((crd) => idOf(crd) === idOf(object) && sameJson(crd.spec, object.spec));
}

function fail(message: string): never {
  throw new AssertionError({ message });
}
