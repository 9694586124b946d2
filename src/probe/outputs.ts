import { ApplicationRenderer } from './application-renderer';
import { Subject, withField } from './fields';
import { isCount } from './samples';
import { JsonMap, listAt, mapAt, valueAt, visit } from '../core/json';
import { Manifest } from '../core/manifest';
import { Output, OutputSource } from '../cozystack/kind-description';
import { usersIn } from '../cozystack/kinds/shared/outputs';

/** What an output says under some values. */
export type Claim = { port: number } | { text: string; object?: string } | { secret: string; key?: string };

/** Thrown where the values do not allow an output, as a construct would throw. */
class NotOffered extends Error {}

/**
 * The outputs that a chart's objects do not bear out. A name must be there under every sample that allows the output.
 * A port must be there under one, because some charts name it only in the Service for the outside.
 */
export async function unconfirmedOutputs(
  outputs: Readonly<Record<string, Output>>,
  subject: Subject,
  renderer: ApplicationRenderer,
): Promise<string[]> {
  const renders = await Promise.all(
    samplesOf(subject).map(async (values) => ({ values, ...(await renderer.render(values)) })),
  );
  const usable = renders.filter(({ error }) => !error);
  return Object.keys(outputs).filter((name) => {
    const verdicts = usable.flatMap(({ values, objects }) => {
      const claim = claimOf(outputs[name], values, renderer.application);
      return claim ? [isShown(claim, objects)] : [];
    });
    return !verdicts.includes(true) || (!('port' in outputs[name]) && verdicts.includes(false));
  });
}

/** Whether rendered objects have what an output names. */
export function isShown(claim: Claim, objects: readonly Manifest[]): boolean {
  const named = (kind: string, name: string) =>
    objects.find((each) => each.kind === kind && each.metadata.name === name);
  if ('port' in claim) return holds(objects, (value, key) => key === 'port' && value === String(claim.port));
  if ('secret' in claim) {
    const secret = named('Secret', claim.secret);
    if (claim.key === undefined) return secret !== undefined || isGranted(objects, 'secrets', claim.secret);
    return claim.key in { ...mapAt(secret, ['data']), ...mapAt(secret, ['stringData']) };
  }
  const [, service] = /^([^.]+)\.[^.]+\.svc$/.exec(claim.text) ?? [];
  if (service) return named('Service', service) !== undefined || isGranted(objects, 'services', service);
  if (claim.object) return named(claim.object, claim.text) !== undefined;
  return holds(objects, (value) => value.split(/[@:]/).includes(claim.text));
}

/** What a tenant may read by name. It is how a chart tells of the Services and Secrets that its operator creates. */
function isGranted(objects: readonly Manifest[], resource: string, name: string): boolean {
  return objects
    .flatMap((each) => (each.kind === 'Role' ? listAt(each, ['rules']) : []))
    .some((rule) => listAt(rule, ['resources']).includes(resource) && listAt(rule, ['resourceNames']).includes(name));
}

function holds(objects: readonly Manifest[], test: (value: string, key: unknown) => boolean): boolean {
  let found = false;
  visit(objects, (value, at) => void (found ||= typeof value !== 'object' && test(String(value), at.at(-1))));
  return found;
}

/** Outputs depend on top-level switches and counts, such as `sharding` and `replicas`. */
function samplesOf({ fields, sparse }: Subject): JsonMap[] {
  const flips = fields.flatMap(({ path, schema }) => {
    if (path.length > 1) return [];
    if (schema.type === 'boolean') return [withField(sparse, path, !valueAt(sparse, path))];
    return isCount(schema) ? [1, 3].map((count) => withField(sparse, path, count)) : [];
  });
  return [sparse, ...flips];
}

function claimOf(output: Output, values: JsonMap, application: ApplicationRenderer['application']): Claim | undefined {
  if ('port' in output) return output;
  const source: OutputSource = {
    ...application,
    relyOn: (_, read) => read(values),
    require: (_, isAllowed) => {
      if (!isAllowed(values)) throw new NotOffered();
    },
    user: (name) => name,
    publicHost: (under) => String(values.host || under(application.tenantHost)),
  };
  try {
    if ('text' in output) return { text: output.text(source), object: output.object };
    const [user] = usersIn(values);
    if (output.perUser && user === undefined) return undefined;
    const { secret, key } = output;
    return { secret: secret(source, user), key: typeof key === 'function' ? key(source, user) : key };
  } catch (error) {
    if (error instanceof NotOffered) return undefined;
    throw error;
  }
}
