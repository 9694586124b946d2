import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, listAt, mapAt, Path, valueAt, visit } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { Application, describeApplication } from '../applications';
import { isCiphertext } from '../ciphertext';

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

const CREDENTIAL_KEY = /(?:password|secretKey|secretAccessKey|token)$/i;

/** What a chart's templates fail on although its schema allows it. The values are those that the chart sees. */
export function* chartRefusals(application: Application, values: JsonMap): Iterable<Fault> {
  const subject = describeApplication(application);
  const refuse = (path: Path, problem: string, next: string): Fault => ({
    code: 'refused-by-chart',
    path,
    message: `${subject} ${problem}`,
    next,
  });
  const halfSized = (group: unknown, path: Path): Fault[] => {
    const [cpu, memory] = ['cpu', 'memory'].map((key) => Boolean(valueAt(group, ['resources', key])));
    if (cpu === memory || !valueAt(group, ['instanceType'])) return [];
    const at = [...path, 'resources'];
    return [refuse(at, `sets only ${cpu ? 'cpu' : 'memory'} in ${formatPath(at)}`, 'Set cpu and memory, or neither.')];
  };

  switch (application.kind) {
    case 'ExternalDNS':
      if (!values.provider) yield refuse(['provider'], 'has no provider', 'Set it.');
      break;
    case 'Kubernetes':
      yield* missingAddons(subject, mapAt(values, ['addons']));
      for (const [name, group] of Object.entries(mapAt(values, ['nodeGroups'])))
        yield* halfSized(group, ['nodeGroups', name]);
      break;
    case 'KubernetesNodes':
      yield* halfSized(values, []);
      if (!values.cluster) yield refuse(['cluster'], 'names no cluster', 'Set cluster to the name of a Kubernetes.');
      else if (!application.name.startsWith(`${values.cluster}-`))
        yield refuse(
          ['cluster'],
          `is not named after its cluster ${values.cluster}`,
          `Name it ${values.cluster}-POOL.`,
        );
      break;
    case 'MongoDB':
      for (const user of usersWithoutRole(values))
        yield refuse(['users', user], `gives the user ${user} no role`, "List the user in some database's roles.");
      break;
    case 'Monitoring':
      if (listAt(values, ['logsStorages']).length === 0)
        yield refuse(['logsStorages'], 'has no logsStorages', 'List one, or leave the key out.');
      break;
    case 'Postgres':
      if (valueAt(values, ['users', 'postgres']) !== undefined)
        yield refuse(['users', 'postgres'], 'has a user named postgres', 'Choose another name.');
      yield* databasesWithoutRoles(subject, values);
      break;
    case 'VMDisk': {
      const sources = Object.keys(mapAt(values, ['source']));
      if (sources.length > 1) yield refuse(['source'], `has the sources ${sources.join(' and ')}`, 'Keep one.');
      break;
    }
    case 'VMInstance':
      if (!values.instanceType && !['cpu', 'sockets', 'memory'].every((key) => valueAt(values, ['resources', key])))
        yield refuse(['instanceType'], 'has no size', 'Set instanceType, or cpu, sockets and memory under resources.');
      break;
  }
}

/** The chart reads every database's roles for every user, and so fails only once there are both. */
function* databasesWithoutRoles(subject: string, values: JsonMap): Iterable<Fault> {
  if (Object.keys(mapAt(values, ['users'])).length === 0) return;
  for (const [name, database] of Object.entries(mapAt(values, ['databases']))) {
    if (valueAt(database, ['roles']) !== undefined) continue;
    const message = `${subject} has users, and its chart then fails on the database ${name}, which has no roles`;
    yield { code: 'database-without-roles', path: ['databases', name], message, next: 'Give it roles; {} will do.' };
  }
}

function* missingAddons(subject: string, addons: JsonMap): Iterable<Fault> {
  const isOn = (...path: string[]) => /^(?:true|1|yes|on|y)$/i.test(String(valueAt(addons, path)));
  for (const { addon, needs, when } of ADDON_NEEDS) {
    if (!isOn(addon, 'enabled') || !isOn(addon, ...when) || isOn(needs, 'enabled')) continue;
    const path = ['addons', addon, ...when];
    yield {
      code: 'missing-addon',
      path,
      message: `${subject}: ${formatPath(path)} needs the addon ${needs}, which is off`,
      next: `Set addons.${needs}.enabled too.`,
    };
  }
}

function usersWithoutRole(values: JsonMap): string[] {
  const withRole = Object.values(mapAt(values, ['databases'])).flatMap((database) =>
    Object.values(mapAt(database, ['roles'])).flat(),
  );
  return Object.keys(mapAt(values, ['users'])).filter((user) => !withRole.includes(user));
}

/** Credentials in an application's own values. No message shows one. */
export function inlineCredentials(application: Application, kind: ApplicationKind): Fault[] {
  const faults: Fault[] = [];
  visit(application.values, (value, path) => {
    if (typeof value !== 'string' || value === '' || !CREDENTIAL_KEY.test(String(path.at(-1)))) return;
    const schema = schemaAt(kind.schema, path);
    // In free-form values such a key often names a Secret's key. `${NAME}` is filled in by Flux.
    if (schema?.type !== 'string' || value === schema.default || isCiphertext(value) || /^\$\{.*\}$/.test(value))
      return;
    faults.push({
      code: 'inline-password',
      path: [...path],
      message: `${describeApplication(application)}: ${formatPath(path)} is written into the manifests in clear text`,
      next: keepOutOfManifests(kind, path),
    });
  });
  return faults;
}

function keepOutOfManifests({ schema, package: source }: ApplicationKind, path: Path): string {
  const outer = schemaAt(schema, path.slice(0, -1));
  if (source?.startsWith('cozystack.') && path.length === 3 && path[0] === 'users') {
    const how = outer?.required?.includes('password') ? 'Write password: ""' : `Leave it out, as in ${path[1]}: {}`;
    return `${how}, and the chart generates one and keeps it in a Secret. In a program, passwordOf() or credentials leads to it.`;
  }
  const others = ['useSystemBucket', 's3CredentialsSecret'].filter((key) => outer?.properties?.[key]);
  return others.length > 0
    ? `Set ${others.join(' or ')} in its place.`
    : 'Whoever can read the repository or the release can read it. Encrypt it with SOPS in a fleet, or waive this.';
}
