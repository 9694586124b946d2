/** `cdk8s-cozystack/testing`: snapshots and assertions for any test runner. An assertion that fails throws. */
import { AssertionError } from 'node:assert';
import { DestructiveChangeOptions, SnapshotOptions } from './options';
import { readComparison, reviewComparison } from '../workflows/diff/diff';
import { readSide } from '../workflows/diff/sides';
import { diagnosticsIn, Subject, synthesizeSubject, synthesizedSide } from '../workflows/subject';
import { formatDiagnostic } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';
import { emptySide } from '../manifests/as-written';
import { Cluster } from '../cozystack/cluster';
import { chosenVariant } from '../cozystack/packages';
import { installedNames, knownNames } from '../review/graph/package-graph';
import { formatReview, unacceptedRisks } from '../review/review';

export { snapshot } from '../workflows/snapshot';
export type { DestructiveChangeOptions, SnapshotOptions, Subject };

/** The names of the packages that the cluster installs, in expanded or managed mode. */
export function installedPackages(subject: Subject): string[] {
  return installedNames(synthesizeSubject(subject).cluster);
}

/** Asserts that the cluster installs a package. If `variant` is given, the package must have that variant. */
export function assertInstalls(subject: Subject, name: string, variant?: string): void {
  const installed = knownPackage(synthesizeSubject(subject).cluster, name);
  if (!installed) fail(`${name} is not installed.`);
  const chosen = chosenVariant(installed);
  if (variant !== undefined && chosen !== variant)
    fail(`${name} is installed in the variant ${chosen}, not ${variant}.`);
}

/** Asserts that the cluster does not install a package. An unknown package name also fails: it is probably misspelt. */
export function assertDoesNotInstall(subject: Subject, name: string): void {
  if (knownPackage(synthesizeSubject(subject).cluster, name)) fail(`${name} is installed.`);
}

/** Asserts that the checks find no error and no warning, other than those that are waived. */
export function assertNoFindings(subject: Subject): void {
  const diagnostics = diagnosticsIn(subject);
  if (diagnostics.length > 0) fail(`The checks found:\n${diagnostics.map(formatDiagnostic).join('\n')}`);
}

/**
 * Asserts that the change from the manifests at the path `against` to the subject's whole cluster is not destructive.
 */
export function assertNoDestructiveChange(
  subject: Subject,
  against: string,
  options: DestructiveChangeOptions = {},
): void {
  const after = synthesizedSide(subject);
  const before = readSide(against, { allowEmpty: true });
  if (before.objects.length + before.diagnostics.length === 0)
    throw emptySide(against, 'Name the output of an earlier synthesis.');
  const [review] = reviewComparison(readComparison(before, after, {}), options.accept).reviews;
  if (unacceptedRisks(review).length > 0)
    fail(`The change against ${against} is destructive.\n\n${formatReview(review, 'text')}`);
}

function knownPackage(cluster: Cluster, name: string) {
  const known = knownNames(cluster);
  if (!known.includes(name)) fail(`There is no package ${name}. ${didYouMean(name, known)}`);
  return cluster.packages.get(name);
}

function fail(message: string): never {
  throw new AssertionError({ message });
}
