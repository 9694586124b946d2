import { describeApplication } from '../../applications';
import { CheckedApplication, DeclaredApplications, likelyApplication } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { formatPath, Path, valueAt } from '../../../core/json';

// A name that the manifests do not declare is taken on trust, because someone may have created the object by hand.
// It earns a warning only where it looks like a mistake.

/** A fault of the value at a path. The problem continues a sentence that begins with the path. */
export function referenceFault(
  code: Fault['code'],
  from: CheckedApplication,
  path: Path,
  problem: string,
  next: string,
): Fault {
  return { code, path, message: `${describeApplication(from.application)}: ${formatPath(path)} ${problem}`, next };
}

/** The value at a path names an application of a kind, by default in the same namespace. */
export function* neighbour(
  from: CheckedApplication,
  path: Path,
  kind: string,
  declared: DeclaredApplications,
  namespace = from.application.namespace,
): Iterable<Fault> {
  const name = valueAt(from.values, path);
  if (typeof name !== 'string' || name === '') return;
  const all = declared.named(kind, namespace);
  if (all.get(name) === from.application)
    yield referenceFault('wrong-reference', from, path, 'names itself', `Name another ${kind}.`);
  if (all.has(name)) return;
  const guess = likelyApplication(name, kind, all, declared.cluster, from.application);
  const elsewhere = declared.namespacesOf(kind, name);
  if (!guess && elsewhere.length === 0) return;
  const next = guess
    ? `Did you mean ${guess}?`
    : `The ${kind} of that name in ${elsewhere[0]} cannot be used from another namespace. Declare a ${kind} in this namespace.`;
  yield referenceFault(
    'doubtful-reference',
    from,
    path,
    `is ${name}, and no such ${kind} is declared in ${namespace}`,
    next,
  );
}
