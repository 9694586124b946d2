import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, isMap, JsonMap, listAt, mapAt, own, Path, unlessEmpty, valueAt } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { show } from '../../core/sensitive';
import { Application, describeApplication } from '../../cozystack/applications';
import { isCiphertext } from '../../core/ciphertext';

// Mirrors `fail` and `required` in the templates of packages/apps, packages/extra and packages/system/monitoring.

/** The problem continues a sentence that begins with the application. */
type Refusal = [path: Path, problem: string, next: string, code?: Fault['code']];

type Rule = (values: JsonMap, kind: ApplicationKind, name: string) => Iterable<Refusal>;

const S3_KEYS = ['backup.s3AccessKey', 'backup.s3SecretKey'];
const RESTIC_KEYS = [...S3_KEYS, 'backup.s3Bucket', 'backup.resticPassword', 'backup.cleanupStrategy'];

/** They would run programs in the database's pod. */
const BLOCKED_PARAMETER =
  /^(?:(?:archive|archive_cleanup|recovery_end|restore|ssl_passphrase)_command|(?:local|session|shared)_preload_libraries|dynamic_library_path)$/i;

/** Each addon that needs another, and the setting that makes it so. */
const ADDON_NEEDS = [
  { addon: 'hami', needs: 'gpuOperator', when: ['enabled'] },
  { addon: 'ouroboros', needs: 'ingressNginx', when: ['enabled'] },
  {
    addon: 'ouroboros',
    needs: 'gatewayAPI',
    when: ['valuesOverride', 'ouroboros', 'controller', 'gatewayApi', 'enabled'],
  },
];

const RULES: Readonly<Record<string, Rule>> = {
  *ClickHouse(values) {
    const backup = mapAt(values, ['backup']);
    if (!backup.enabled) return;
    if (backup.useSystemBucket) yield* exclusive(values, 'backup.s3PathOverride', 'backup.useSystemBucket');
    else if (backup.schedule) yield* required(values, RESTIC_KEYS);
    if (backup.useSystemBucket || isSet(values, 'backup.s3CredentialsSecret.name')) return;
    yield* required(values, ['backup.s3Region', ...(backup.schedule ? [] : [...S3_KEYS, 'backup.s3Bucket'])]);
  },

  *Etcd(values) {
    if (!isSet(values, 'backup.enabled')) return;
    yield* required(values, [...S3_KEYS, 'backup.endpointURL', 'backup.destinationPath']);
    if (!isSet(values, 'backup.destinationPath')) return;
    yield* shaped(values, ['backup', 'destinationPath'], /^s3:\/\/[^/]+(?:\/[^/]+)*\/{0,2}$/, 's3://BUCKET/PATH');
  },

  ExternalDNS: (values) => required(values, ['provider']),

  Ingress: (values) => exclusive(values, 'cloudflareProxy', 'proxyProtocol'),

  *Kubernetes(values) {
    yield* missingAddons(values);
    yield* customOidc(values);
    yield* apiServerExtras(values);
    yield* unhealthyLimit(values, ['nodeHealthCheck']);
    for (const group of Object.keys(mapAt(values, ['nodeGroups']))) yield* nodes(values, ['nodeGroups', group]);
  },

  *KubernetesNodes(values, _, name) {
    const { cluster } = values;
    yield* nodes(values, []);
    if (!cluster) yield [['cluster'], 'names no cluster', 'Set cluster to the name of a Kubernetes.'];
    else if (!name.startsWith(`${cluster}-`))
      yield [['cluster'], `is not named after its cluster ${cluster}`, `Name it ${cluster}-POOL.`];
  },

  *MariaDB(values) {
    yield* databasesWithoutRoles(values);
    if (isSet(values, 'backup.enabled')) yield* required(values, RESTIC_KEYS);
  },

  *MongoDB(values) {
    const restores = isSet(values, 'bootstrap.enabled');
    if (restores || isSet(values, 'backup.enabled')) yield* required(values, S3_KEYS);
    if (restores) yield* required(values, ['bootstrap.backupName', 'backup.destinationPath', 'backup.endpointURL']);
    if (isSet(values, 'users')) yield* databasesWithoutRoles(values);
    const withRole = Object.values(mapAt(values, ['databases'])).flatMap((database) =>
      Object.values(mapAt(database, ['roles'])).flat(),
    );
    for (const user of Object.keys(mapAt(values, ['users'])).filter((each) => !withRole.includes(each)))
      yield [['users', user], `gives the user ${user} no role`, "List the user in some database's roles."];
  },

  *Monitoring(values, kind) {
    // No schema tells of this guard. It came together with oidc, and the charts before that take an empty list.
    if (schemaAt(kind.schema, ['oidc']) && !isSet(values, 'logsStorages'))
      yield [['logsStorages'], 'has no logsStorages', 'List one, or leave the key out.'];
    if (valueAt(values, ['alerta', 'storage']) === '') yield* required(values, ['alerta.storage']);
    yield* customOidc(values);
    yield* exclusive(values, 'oidc.users', 'oidc.customConfig.secretRef.name');
    for (const index of listAt(values, ['oidc', 'users']).keys())
      yield* shaped(
        values,
        ['oidc', 'users', index, 'email'],
        /^[\w.%+-]+@[a-z\d.-]+\.[a-z]{2,}$/i,
        'an email address',
      );
  },

  *OpenSearch(values) {
    if (isMap(values.nodeRoles) && !Object.values(values.nodeRoles).includes(true))
      yield [['nodeRoles'], 'gives its nodes no role', 'Switch on one of master, data, ingest and ml.'];
  },

  *Postgres(values) {
    for (const key of Object.keys(mapAt(values, ['postgresql', 'parameters']))) {
      if (BLOCKED_PARAMETER.test(key))
        yield [['postgresql', 'parameters', key], `sets the parameter ${key}, which its chart blocks`, 'Remove it.'];
    }
    // A restored cluster gets no script for its users and databases.
    if (!isSet(values, 'bootstrap.enabled')) {
      if (valueAt(values, ['users', 'postgres']) !== undefined)
        yield [['users', 'postgres'], 'has a user named postgres', 'Choose another name.'];
      if (isSet(values, 'users')) yield* databasesWithoutRoles(values);
    } else if (isSet(values, 'backup.useSystemBucket')) {
      const problem = "cannot bootstrap from the platform's bucket";
      yield [
        ['bootstrap', 'enabled'],
        problem,
        'Switch it off, and restore with a RestoreJob of backups.cozystack.io.',
      ];
    } else if (!isSet(values, 'backup.s3CredentialsSecret.name') && !S3_KEYS.every((key) => isSet(values, key))) {
      yield [['bootstrap', 'enabled'], 'has no S3 keys to bootstrap with', 'Set backup.s3CredentialsSecret.name.'];
    }
  },

  *SeaweedFS(values) {
    const { topology, replicationFactor } = values;
    const zones = topology === 'MultiZone' ? Object.keys(mapAt(values, ['volume', 'zones'])) : undefined;
    if (topology === 'Client') yield* required(values, ['filer.grpcHost']);
    if (!(Number(replicationFactor) >= 1)) {
      yield [['replicationFactor'], `has the replicationFactor ${show(replicationFactor)}`, 'Set it to 1 or more.'];
    } else if (zones && zones.length < Number(replicationFactor)) {
      const problem = `has fewer zones (${zones.length}) than its replicationFactor ${replicationFactor}`;
      yield [['volume', 'zones'], problem, 'Add zones under volume.zones, or lower the factor.'];
    }
    if (topology !== 'Simple' && isSet(values, 'volume.pools'))
      yield [
        ['volume', 'pools'],
        `has volume.pools with the topology ${topology}`,
        'Put them in a zone, or remove them.',
      ];
    yield* storagePools(values, zones ?? []);
  },

  *VMDisk(values) {
    const sources = Object.keys(mapAt(values, ['source']));
    if (sources.length > 1) yield [['source'], `has the sources ${sources.join(' and ')}`, 'Keep one.'];
    const keys = ['source.disk.name', 'source.http.url', 'source.image.name'];
    yield* required(
      values,
      keys.filter((key) => sources.includes(key.split('.')[1])),
    );
  },

  *VMInstance(values) {
    if (!values.instanceType && !['cpu', 'sockets', 'memory'].every((key) => isSet(values, `resources.${key}`)))
      yield [['instanceType'], 'has no size', 'Set instanceType, or cpu, sockets and memory under resources.'];
  },
};

/** What a chart's templates fail on although its schema allows it. The values are those that the chart sees. */
export function chartRefusals(application: Application, kind: ApplicationKind, values: JsonMap): Fault[] {
  const refusals = [...(own(RULES, kind.kind)?.(values, kind, application.name) ?? [])];
  return refusals.map(([path, problem, next, code = 'refused-by-chart']) => {
    return { code, path, message: `${describeApplication(application)} ${problem}`, next };
  });
}

/** Whether Flux fills a text in or decrypts it, so that the chart sees another. */
export function isFilledInLater(text: string): boolean {
  return text.includes('${') || isCiphertext(text);
}

/** Whether a template takes the value under a dotted key for true. */
function isSet(values: JsonMap, key: string): boolean {
  const value = valueAt(values, key.split('.'));
  return Boolean(typeof value === 'object' ? unlessEmpty(value) : value);
}

function required(values: JsonMap, keys: readonly string[]): Refusal[] {
  return keys.filter((key) => !isSet(values, key)).map((key) => [key.split('.'), `has no ${key}`, 'Set it.']);
}

function* exclusive(values: JsonMap, key: string, other: string): Iterable<Refusal> {
  if (isSet(values, key) && isSet(values, other)) yield [key.split('.'), `sets both ${key} and ${other}`, 'Keep one.'];
}

function* shaped(values: JsonMap, path: Path, pattern: RegExp, expected: string): Iterable<Refusal> {
  const value = valueAt(values, path);
  if (value === undefined || pattern.test(String(value)) || isFilledInLater(String(value))) return;
  yield [path, `has ${show(value, path)} for ${formatPath(path)}`, `It must be ${expected}.`];
}

function* databasesWithoutRoles(values: JsonMap): Iterable<Refusal> {
  for (const [name, database] of Object.entries(mapAt(values, ['databases']))) {
    if (valueAt(database, ['roles']) !== undefined) continue;
    const problem = `has a database ${name} without roles, on which its chart fails`;
    yield [['databases', name], problem, 'Give it roles; {} will do.', 'database-without-roles'];
  }
}

function* customOidc(values: JsonMap): Iterable<Refusal> {
  if (valueAt(values, ['oidc', 'mode']) !== 'CustomConfig') return;
  const [inline, secret] = ['oidc.customConfig.config', 'oidc.customConfig.secretRef.name'];
  yield* exclusive(values, inline, secret);
  if (!isSet(values, inline) && !isSet(values, secret))
    yield [['oidc', 'mode'], 'has oidc.mode CustomConfig, and no provider', `Set ${inline} or ${secret}.`];
}

function* missingAddons({ addons }: JsonMap): Iterable<Refusal> {
  const isOn = (...path: string[]) => /^(?:true|1|yes|on|y)$/i.test(String(valueAt(addons, path)));
  for (const { addon, needs, when } of ADDON_NEEDS) {
    if (!isOn(addon, 'enabled') || !isOn(addon, ...when) || isOn(needs, 'enabled')) continue;
    const path = ['addons', addon, ...when];
    const problem = `sets ${formatPath(path)}, which needs the addon ${needs}`;
    yield [path, problem, `Set addons.${needs}.enabled too.`, 'missing-addon'];
  }
}

function* nodes(values: JsonMap, at: Path): Iterable<Refusal> {
  const path = [...at, 'resources'];
  const [cpu, memory] = ['cpu', 'memory'].map((key) => Boolean(valueAt(values, [...path, key])));
  if (cpu !== memory && valueAt(values, [...at, 'instanceType']))
    yield [path, `sets only ${cpu ? 'cpu' : 'memory'} in ${formatPath(path)}`, 'Set cpu and memory, or neither.'];
  yield* unhealthyLimit(values, at);
}

function unhealthyLimit(values: JsonMap, at: Path): Iterable<Refusal> {
  return shaped(values, [...at, 'maxUnhealthy'], /^\d+%?$/, 'a whole number, or a percentage such as 50%');
}

function* apiServerExtras(values: JsonMap): Iterable<Refusal> {
  const entries = (key: string) =>
    listAt(values, ['controlPlane', 'apiServer', key]).map(
      (item, index) => [['controlPlane', 'apiServer', key, index], item] as const,
    );
  const hasOidc = (valueAt(values, ['oidc', 'mode']) ?? 'None') !== 'None';
  const taken: unknown[] = ['talos-ca', 'talos-tls-cert', ...(hasOidc ? ['authentication-config'] : [])];
  const declared: unknown[] = [];
  for (const [path, volume] of entries('extraVolumes')) {
    const { name, ...sources } = mapAt(volume, []);
    if (!name || [...taken, ...declared].includes(name))
      yield [path, `has ${show(name)} for the name of ${formatPath(path)}`, 'Give it one that no other volume has.'];
    if (!['configMap', 'secret'].includes(Object.keys(sources).join()))
      yield [path, `cannot have the volume ${formatPath(path)}`, 'Give it one source: a configMap or a secret.'];
    declared.push(name);
  }
  for (const [path, mount] of entries('extraVolumeMounts')) {
    const name = valueAt(mount, ['name']);
    if (!declared.includes(name)) yield [path, `mounts the unknown volume ${show(name)}`, 'Name one of extraVolumes.'];
  }
  for (const [path, flag] of hasOidc ? entries('extraArgs') : []) {
    if (/^--(?:oidc-|authentication-config)/.test(String(flag)))
      yield [path, `sets up OIDC both by oidc.mode and by ${formatPath(path)}`, 'Remove the flag.'];
  }
}

function* storagePools(values: JsonMap, zones: readonly string[]): Iterable<Refusal> {
  const diskType = (at: Path) => shaped(values, [...at, 'diskType'], /^[a-z\d]+$/, 'lowercase letters and digits');
  const main = valueAt(values, ['volume', 'diskType']);
  if (main) yield* diskType(['volume']);
  const types = new Map<string, unknown>();
  for (const zone of [undefined, ...zones]) {
    const at = zone === undefined ? ['volume', 'pools'] : ['volume', 'zones', zone, 'pools'];
    for (const [name, pool] of Object.entries(mapAt(values, at))) {
      const path = [...at, name];
      const type = valueAt(pool, ['diskType']);
      if (!/^[a-z\d](?:[-a-z\d]*[a-z\d])?$/.test(name) || /-(?:lock|readonly)$/.test(name)) {
        const next = 'Use lowercase letters, digits and inner dashes, and do not end in -lock or -readonly.';
        yield [path, `has a pool named ${name}`, next];
      }
      if (zone !== undefined && zones.includes(`${zone}-${name}`))
        yield [path, `has a zone ${zone}-${name} beside the pool ${name} of the zone ${zone}`, 'Rename one.'];
      yield* diskType(path);
      if ((main && type === main) || type !== (types.get(name) ?? type)) {
        const next = "It must differ from volume.diskType, and be the same in each of the pool's zones.";
        yield [[...path, 'diskType'], `gives the pool ${name} the diskType ${show(type)}`, next];
      }
      types.set(name, type);
    }
  }
}
