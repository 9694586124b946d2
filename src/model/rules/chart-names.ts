import { isFilledInLater } from './chart-refusals';
import { ApplicationKind } from '../../catalog/types';
import { groupBy } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, listAt, mapAt, own, Path, valueAt } from '../../core/json';
import { isDnsSubdomain, isLabelValue, MAX_LABEL_LENGTH } from '../../core/names';
import { Application, describeApplication, releaseNameOf } from '../../cozystack/applications';
import { kebabCase } from '../../core/kebab-case';

// Mirrors the templates of packages/apps and packages/system/monitoring. Helm renders these names without complaint,
// and the API server then refuses them.

/** What a chart names, and what Kubernetes asks of such a name. */
const FORMS = {
  object: { fits: isDnsSubdomain, next: 'Use lowercase letters, digits and inner dashes.' },
  'Secret key': {
    fits: (name: string) => /^(?!\.$|\.\.)[-.\w]{1,253}$/.test(name),
    next: 'Use letters, digits, -, _ and dots.',
  },
  label: { fits: isLabelValue, next: 'Use letters, digits and inner dashes, and keep the label to 63 characters.' },
};

/** A name that a chart makes of an entry of its values. */
interface Derived {
  readonly path: Path;
  readonly name: string;
  readonly form: keyof typeof FORMS;
}

/** An entry of a map by its key, or of a list by its name. */
interface Entry {
  readonly path: Path;
  readonly key: string;
}

const userKeys = (values: JsonMap) => named(entries(values, 'users'), (user) => user, 'Secret key');
const userSecrets = (values: JsonMap, release: string) =>
  named(entries(values, 'users'), (user) => `${release}-user-${user}`);

/** By kind: one list for each kind of object, so that the names in a list must differ. */
const DERIVED_NAMES: Readonly<Record<string, (values: JsonMap, release: string) => Derived[][]>> = {
  Bucket: (values, release) => [named(entries(values, 'users'), (user) => `${release}-${user}`)],
  ClickHouse: (values) => [userKeys(values)],
  Kafka: (values, release) => [named(entries(values, 'topics'), (topic) => `${release}-${kebabCase(topic)}`)],
  Kubernetes: (values, release) =>
    (['object', 'label'] as const).map((form) =>
      named(entries(values, 'nodeGroups'), (group) => `${release}-${group}`, form),
    ),
  MariaDB: (values, release) => usersAndGrants(values, 'databases', release, (name) => name.replaceAll('_', '-')),
  MongoDB: (values, release) => [userSecrets(values, release)],
  Monitoring: (values) => ['metricsStorages', 'logsStorages'].map((key) => named(entries(values, key), (name) => name)),
  NATS: (values) => [userKeys(values)],
  OpenSearch: (values, release) => [userSecrets(values, release)],
  Postgres: (values) => [userKeys(values)],
  RabbitMQ: (values, release) => usersAndGrants(values, 'vhosts', release, kebabCase),
  VPN: (values) => [userKeys(values)],
  VirtualPrivateCloud: (values) => [named(entries(values, 'subnets'), (name) => name, 'label')],
};

/** Kubernetes keeps room in a CronJob's name for what it adds to those of the Jobs. */
const MAX_CRON_JOB_LENGTH = 52;

/** The name that first outgrows its limit: what it names, what the chart adds to the release's name, and the limit. */
function tightestName(kind: string, values: JsonMap): [what: string, suffix: string, limit?: number] | undefined {
  const { enabled, schedule, useSystemBucket } = mapAt(values, ['backup']);
  const isExternal = values.external === true;
  switch (kind) {
    case 'ClickHouse':
      return enabled && schedule && !useSystemBucket ? ['CronJob', '-backup', MAX_CRON_JOB_LENGTH] : undefined;
    case 'HTTPCache':
      return Number(valueAt(values, ['nginx', 'replicas'])) > 0 ? ['Service', '-nginx-cache-0'] : undefined;
    case 'Kubernetes':
      return values.talos ? ['Job', '-bootstrap-token-tenant'] : ['label', '-cluster-autoscaler'];
    case 'MariaDB':
      return enabled ? ['CronJob', '-backup', MAX_CRON_JOB_LENGTH] : undefined;
    case 'OpenSearch':
      return isExternal && valueAt(values, ['dashboards', 'enabled']) ? ['Service', '-dashboards-external'] : undefined;
    case 'Postgres':
      return isExternal ? ['Service', '-external-write'] : undefined;
    case 'Redis':
      return isExternal ? ['Service', '-external-lb'] : undefined;
    default:
      return undefined;
  }
}

/** Kubernetes takes the names that a chart makes of an application's name and of the entries of its values. */
export function* chartNameFaults(application: Application, kind: ApplicationKind, values: JsonMap): Iterable<Fault> {
  const subject = describeApplication(application);
  const release = releaseNameOf(application, kind);
  const [what, suffix = '', limit = MAX_LABEL_LENGTH] = tightestName(kind.kind, values) ?? [];
  if (what && release.length + suffix.length > limit) {
    yield {
      code: 'invalid-name',
      path: ['metadata', 'name'],
      message: `${subject} would get the ${what} ${release}${suffix}, which passes ${limit} characters`,
      next: `Give the application a name of at most ${limit - suffix.length - kind.prefix.length}.`,
    };
  }

  const fault = (code: Fault['code'], { path, form, name }: Derived, problem: string, next: string): Fault => ({
    code,
    path: [...application.valuesPath, ...path],
    message: `${subject}: ${formatPath(path)} gives the ${form} ${name}, ${problem}`,
    next,
  });
  for (const names of own(DERIVED_NAMES, kind.kind)?.(values, release) ?? []) {
    for (const [name, [first, ...others]] of groupBy(names, (each) => each.name)) {
      const { fits, next } = FORMS[first.form];
      if (!fits(name)) yield fault('invalid-name', first, 'which Kubernetes refuses', next);
      for (const other of others)
        yield fault('chart-name-clash', other, `as ${formatPath(first.path)} does`, 'Rename or remove one.');
    }
  }
}

function entries(values: JsonMap, key: string): Entry[] {
  return [
    ...Object.keys(mapAt(values, [key])).map((name) => ({ path: [key, name], key: name })),
    ...listAt(values, [key]).flatMap((item, index) => {
      const name = valueAt(item, ['name']);
      return typeof name === 'string' ? [{ path: [key, index, 'name'], key: name }] : [];
    }),
  ];
}

function named(from: readonly Entry[], nameOf: (key: string) => string, form: Derived['form'] = 'object'): Derived[] {
  return from.filter(({ key }) => !isFilledInLater(key)).map(({ path, key }) => ({ path, name: nameOf(key), form }));
}

/** An object for each user, for each database or virtual host, and for each user that one of those gives a role. */
function usersAndGrants(values: JsonMap, key: string, release: string, respell: (name: string) => string): Derived[][] {
  const nameOf = (name: string) => `${release}-${respell(name)}`;
  const places = entries(values, key);
  const grants = places.flatMap((place) => {
    const holders = ['admin', 'readonly'].flatMap((role) => {
      const at = [...place.path, 'roles', role];
      return listAt(values, at).map((user, index) => ({ path: [...at, index], key: String(user) }));
    });
    // A faulty name of the place is reported once, and not again for each of its users.
    return isDnsSubdomain(nameOf(place.key)) ? named(holders, (user) => `${nameOf(place.key)}-${respell(user)}`) : [];
  });
  return [named(entries(values, 'users'), nameOf), named(places, nameOf), grants];
}
