import { ApplicationKind } from '../../catalog/types';
import { groupBy } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap } from '../../core/json';
import { isDnsSubdomain, isLabelValue, MAX_LABEL_LENGTH } from '../../core/names';
import { Application, describeApplication, releaseNameOf } from '../../cozystack/applications';
import { describeKind } from '../../cozystack/describe-kind';
import { DerivedName } from '../../cozystack/kind-description';

// Helm renders an invalid name without complaint, and the API server then refuses the object.

/** What a chart names, and what Kubernetes asks of such a name. */
const FORMS = {
  object: { fits: isDnsSubdomain, next: 'Use lowercase letters, digits and inner dashes.' },
  'Secret key': {
    fits: (name: string) => /^(?!\.$|\.\.)[-.\w]{1,253}$/.test(name),
    next: 'Use letters, digits, -, _ and dots.',
  },
  label: { fits: isLabelValue, next: 'Use letters, digits and inner dashes, and keep the label to 63 characters.' },
};

/** The names that a chart builds from an application's name and from the entries of its values are valid in Kubernetes. */
export function* chartNameFaults(application: Application, kind: ApplicationKind, values: JsonMap): Iterable<Fault> {
  const subject = describeApplication(application);
  const release = releaseNameOf(application, kind);
  const { longestName, nestedReleases, derivedNames } = describeKind(kind.kind);
  const [what, suffix = '', limit = MAX_LABEL_LENGTH] = longestName?.(values) ?? [];
  if (what && release.length + suffix.length > limit) {
    yield {
      code: 'invalid-name',
      path: ['metadata', 'name'],
      message: `${subject} would get the ${what} ${release}${suffix}, which is longer than ${limit} characters`,
      next: `Give the application a name of at most ${limit - suffix.length - kind.prefix.length} characters.`,
    };
  } else {
    yield* nestedReleaseFaults(subject, release, kind, nestedReleases?.(values) ?? []);
  }

  const fault = (code: Fault['code'], { path, form, name }: DerivedName, problem: string, next: string): Fault => ({
    code,
    path: [...application.valuesPath, ...path],
    message: `${subject}: ${formatPath(path)} gives the ${form} ${name}, ${problem}`,
    next,
  });
  for (const names of derivedNames?.(values, release) ?? []) {
    for (const [name, [first, ...others]] of groupBy(names, (each) => each.name)) {
      const { fits, next } = FORMS[first.form];
      if (!fits(name)) yield fault('invalid-name', first, 'which Kubernetes refuses', next);
      for (const other of others)
        yield fault(
          'chart-name-clash',
          other,
          `the same name that ${formatPath(first.path)} gives`,
          'Rename or remove one of the two entries.',
        );
    }
  }
}

/** A warning only: the rest of the application runs, and one that exists cannot be renamed. */
function* nestedReleaseFaults(
  subject: string,
  release: string,
  kind: ApplicationKind,
  suffixes: readonly string[],
): Iterable<Fault> {
  const names = suffixes.map((suffix) => `${release}-${suffix}`).filter((name) => name.length > MAX_LABEL_LENGTH);
  if (names.length === 0) return;
  const excess = Math.max(...names.map((name) => name.length)) - MAX_LABEL_LENGTH;
  yield {
    code: 'nested-release-name',
    path: ['metadata', 'name'],
    message: `${subject} creates the HelmRelease ${names.join(' and ')}, which Flux cannot install: Flux puts the name into a label, which holds at most ${MAX_LABEL_LENGTH} characters`,
    next: `Give a new application a name of at most ${release.length - excess - kind.prefix.length} characters.`,
  };
}
