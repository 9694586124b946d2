import { runProgram, RunResult } from './process';
import { groupBy, unique } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';
import { compact, listAt, mapAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { groupOf, identity, Identity, isType, Manifest, ObjectType } from '../core/manifest';
import { credentialsIn } from '../core/secrets/places';

/**
 * Flux takes over the fields of every manager whose name begins with `kubectl`, so a key that later leaves Git leaves
 * the cluster too. Plain `kubectl` would share its fields with whatever people apply by hand.
 */
export const FIELD_MANAGER = 'kubectl-cozy8s';

const REQUEST_TIMEOUT = '60s';
const API_SERVICE = { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' };

/** Which cluster to talk to. What is absent is left to kubectl. */
export interface KubeTarget {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** The objects that a call read or wrote, and what kubectl said about the others. */
export interface KubeResult {
  readonly objects: Manifest[];
  readonly errors: string[];
}

/** Which objects of a kind to list. By default all, in every namespace. */
export interface Selection {
  readonly namespace?: string;
  /** A label without a value selects the objects that have it. */
  readonly labels?: Readonly<Record<string, unknown>>;
}

/** A kind with the name under which the API server serves it. */
export interface Resource extends ObjectType {
  readonly plural: string;
}

/** What to read beside the objects themselves. */
export interface ReadOptions {
  /** Whether to keep `metadata.managedFields`, which says who set each field. */
  readonly withOwnership?: boolean;
}

/** kubectl, held to one context. Objects and their names reach it on standard input. */
export class Kubectl {
  /** Resolves the context once, so that a switch of context in another terminal cannot redirect a run. */
  public static async open({ kubeconfig, context }: KubeTarget): Promise<Kubectl> {
    const flags = (name: string | undefined) => asFlags({ kubeconfig, context: name });
    const result = await kubectl([...flags(context), 'config', 'view', '--minify', '--output=json']);
    if (!result.ok) throw unreachableClusterError(`kubectl has no context to use: ${errorsOf(result).join(' ')}`);
    const config = JSON.parse(result.stdout.toString());
    const name = String(config['current-context']);
    const namespace = valueAt(config, ['contexts', 0, 'context', 'namespace']) as string | undefined;
    return new Kubectl(name, String(valueAt(config, ['clusters', 0, 'cluster', 'server'])), namespace, flags(name));
  }

  /** The names of the kubeconfig's contexts. */
  public static async contexts({ kubeconfig }: KubeTarget): Promise<string[]> {
    const result = await kubectl([...asFlags({ kubeconfig }), 'config', 'get-contexts', '--output=name']);
    return result.stdout.toString().split(/\r?\n/).filter(Boolean);
  }

  private constructor(
    public readonly context: string,
    public readonly server: string,
    /** The namespace that the context names, as a tenant's kubeconfig does. */
    public readonly namespace: string | undefined,
    private readonly flags: readonly string[],
  ) {}

  /** Throws unless the API server answers. */
  public async ping(): Promise<void> {
    const result = await this.run(['get', '--raw=/api']);
    if (!result.ok)
      throw unreachableClusterError(`the context ${this.context} cannot be used: ${errorsOf(result).join(' ')}`);
  }

  /** Those of the objects that exist. An object of a kind that is not served does not. */
  public async get(wanted: readonly Identity[], options: ReadOptions = {}): Promise<KubeResult> {
    if (wanted.length === 0) return { objects: [], errors: [] };
    const identities = wanted.map(identityOf);
    return read(await this.run(['get', '--filename=-', '--ignore-not-found', ...outputFlags(options)], identities));
  }

  /** The objects of a kind. A kind that is not served has none. */
  public async list(
    type: ObjectType,
    { namespace, labels }: Selection = {},
    options: ReadOptions = {},
  ): Promise<KubeResult> {
    const resource = groupOf(type) ? `${type.kind}.${type.apiVersion.split('/')[1]}.${groupOf(type)}` : type.kind;
    const selector =
      labels && Object.entries(labels).map(([key, value]) => (value === undefined ? key : `${key}=${value}`));
    const scope = asFlags({ namespace, 'all-namespaces': namespace ? undefined : true, selector: selector?.join(',') });
    return read(await this.run(['get', ...scope, '--chunk-size=0', ...outputFlags(options), '--', resource]));
  }

  /**
   * The same in exactly one request, with `metadata.managedFields`. It is for reads that are large or repeated: kubectl
   * neither discovers the server's kinds nor prints the objects again, which takes it several times as long.
   */
  public async listDirectly(resource: Resource, namespace?: string, fieldSelector?: string): Promise<KubeResult> {
    const { apiVersion, kind, plural } = resource;
    const steps = [...apiVersion.split('/'), ...(namespace ? ['namespaces', namespace] : []), plural];
    const query = fieldSelector ? `?${new URLSearchParams({ fieldSelector })}` : '';
    const address = `/${groupOf(resource) ? 'apis' : 'api'}/${steps.map(encodeURIComponent).join('/')}${query}`;
    const result = await this.run(['get', `--raw=${address}`]);
    if (!result.ok) return { objects: [], errors: errorsOf(result).filter((error) => !error.includes('(NotFound)')) };
    const items = listAt(JSON.parse(result.stdout.toString()), ['items']) as Manifest[];
    return { objects: items.map((item) => ({ ...item, apiVersion, kind })), errors: [] };
  }

  /** Applies on the server's side. One object's failure does not hold back the others. */
  public async apply(objects: readonly Manifest[], force: boolean): Promise<KubeResult> {
    const outcome: KubeResult = { objects: [], errors: [] };
    // kubectl names what it applied without the namespace.
    for (const batch of groupBy(objects, (object) => object.metadata.namespace).values()) {
      const result = await this.run([...applyCommand(force), '--output=name'], batch);
      const applied = new Set(result.stdout.toString().split(/\r?\n/));
      for (const object of batch) if (applied.has(printedName(object))) outcome.objects.push(object);
      for (const error of errorsOf(result)) outcome.errors.push(withoutSecrets(error, batch));
    }
    return outcome;
  }

  /**
   * The object as a forced apply would leave it. Undefined unless Kubernetes itself serves the kind: an aggregated
   * server may ignore that the run is dry, and Cozystack's does.
   */
  public async previewApply(object: Manifest): Promise<Manifest | undefined> {
    const version = object.apiVersion.split('/').at(-1);
    const [server] = (await this.get([identity(API_SERVICE, `${version}.${groupOf(object)}`)])).objects;
    if (!server || valueAt(server, ['spec', 'service'])) return undefined;
    return read(await this.run([...applyCommand(true), '--dry-run=server', '--output=json'], [object])).objects[0];
  }

  /** Writes back objects that were read and edited. One that has changed since is an error. Returns the errors. */
  public async replace(objects: readonly Manifest[], manager: string): Promise<string[]> {
    if (objects.length === 0) return [];
    const flags = asFlags({ 'field-manager': manager, validate: false });
    const result = await this.run(['replace', ...flags, '--filename=-', '--output=name'], objects);
    return errorsOf(result).map((error) => withoutSecrets(error, objects));
  }

  /** Asks for the deletion of objects, and does not wait for it. Returns the errors. */
  public async delete(objects: readonly Identity[]): Promise<string[]> {
    if (objects.length === 0) return [];
    const flags = ['--filename=-', '--ignore-not-found', '--wait=false'];
    return errorsOf(await this.run(['delete', ...flags], objects.map(identityOf)));
  }

  private run(args: readonly string[], objects?: readonly Identity[]): Promise<RunResult> {
    const input = objects?.map((object) => JSON.stringify(object)).join('\n');
    return kubectl([...this.flags, `--request-timeout=${REQUEST_TIMEOUT}`, ...args], input);
  }
}

/** A kind whose plural is formed as those of Kubernetes' and Flux's own kinds are. */
export function resourceOf({ apiVersion, kind }: ObjectType): Resource {
  return { apiVersion, kind, plural: `${kind.toLowerCase().replace(/y$/, 'ie')}s` };
}

/** The objects of a read that must not be partial. */
export function requireAllObjects({ objects, errors }: KubeResult): Manifest[] {
  if (errors.length > 0) throw unreachableClusterError(`the cluster cannot be read: ${errors[0]}`);
  return objects;
}

/** Whether a read was refused because the user's role does not allow it. */
export function isForbidden({ errors }: KubeResult): boolean {
  return errors.length > 0 && errors.every((error) => error.includes('(Forbidden)'));
}

/** Whether the same apply would be refused again, however long one waited. */
export function isFinalRefusal(error: string): boolean {
  return (
    /\bis invalid\b|\((?:Forbidden|BadRequest|Unauthorized|Invalid)\)|must be logged in|denied (?:the )?request/.test(
      error,
    ) ||
    error.includes('failed to create typed patch') ||
    isConflict(error)
  );
}

/** Whether an apply was refused because another manager holds a field with another value. */
export function isConflict(error: string): boolean {
  return /Apply failed with \d+ conflict/.test(error);
}

function kubectl(args: readonly string[], input?: string): Promise<RunResult> {
  // A kuberc file could give `apply` other defaults, such as a dry run or pruning.
  return runProgram('kubectl', args, { input, env: { KUBERC: 'off' } });
}

function applyCommand(force: boolean): string[] {
  // The server refuses unknown fields of an apply by itself, and kubectl is spared its whole OpenAPI document.
  const options = { 'server-side': true, 'field-manager': FIELD_MANAGER, 'force-conflicts': force, validate: false };
  return ['apply', ...asFlags(options), '--filename=-'];
}

function identityOf(object: Identity): Identity {
  return identity(object, object.metadata.name, object.metadata.namespace);
}

/** Joined by `=`, a value cannot be taken for a flag. */
function asFlags(values: Record<string, string | boolean | undefined>): string[] {
  return Object.entries(compact(values)).map(([flag, value]) => `--${flag}=${value}`);
}

function outputFlags({ withOwnership }: ReadOptions): string[] {
  return asFlags({ output: 'json', 'show-managed-fields': withOwnership });
}

function read(result: RunResult): KubeResult {
  const printed = result.stdout.length > 0 ? JSON.parse(result.stdout.toString()) : { kind: 'List' };
  const isNotServed = /no matches for kind|doesn't have a resource type/;
  return {
    objects: (printed.kind === 'List' ? listAt(printed, ['items']) : [printed]) as Manifest[],
    errors: errorsOf(result).filter((error) => !isNotServed.test(error)),
  };
}

/** kubectl's errors, each on one line, without its log lines, warnings and general advice. */
function errorsOf({ ok, status, stderr }: RunResult): string[] {
  if (ok) return [];
  const errors = stderr
    .replace(/^(?:[EIW]\d{4} |Warning: |ensure CRDs are installed).*\n?/gm, '')
    .replace(/^Please review the fields above[^]*?^See https:.*\n?/gm, '')
    .split(/^(?=error\b|Error from server|The \S+ "|Apply failed|resource mapping not found|unable to recognize)/m)
    .map((error) =>
      error
        .replace(/^error: /, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(Boolean);
  return errors.length > 0 ? unique(errors) : [`kubectl ended with ${status ?? 'a signal'}`];
}

function printedName(object: Manifest): string {
  return `${[object.kind.toLowerCase(), groupOf(object)].filter(Boolean).join('.')}/${object.metadata.name}`;
}

/** The server quotes a value of the wrong type, and a webhook can quote anything. */
function withoutSecrets(error: string, objects: readonly Manifest[]): string {
  const secrets = objects.filter((object) => isType(object, Kinds.Secret));
  const encoded = secrets.flatMap((secret) => Object.values(mapAt(secret, ['data'])).map(String));
  const plain = encoded.map((value) => Buffer.from(value, 'base64').toString());
  // An application's password was decrypted for this call, too.
  for (const object of objects) for (const path of credentialsIn(object)) plain.push(String(valueAt(object, path)));
  const escaped = plain.map((value) => JSON.stringify(value).slice(1, -1));
  // Hiding a very short value would blot out the words around it. The longest go first, since one may hold another.
  const values = [...encoded, ...plain, ...escaped]
    .filter((value) => value.length >= 6)
    .sort((a, b) => b.length - a.length);
  const unquoted = error.replace(/&value\.valueUnstructured\{.*\}|&\{.*\}/g, 'another type');
  return values.reduce((text, value) => text.replaceAll(value.replace(/\s+/g, ' ').trim() || value, '***'), unquoted);
}

function unreachableClusterError(message: string): DiagnosticError {
  const next =
    'Check --kubeconfig and --context, that the cluster is up, and that you have permission to read from it.';
  return new DiagnosticError({ code: 'cluster-unreachable', message, next });
}
