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
  readonly labels?: Readonly<Record<string, unknown>>;
}

/** kubectl, held to one context. Objects and their names reach it on standard input, and it never runs a dry run. */
export class Kubectl {
  /** Resolves the context once, so that a switch of context in another terminal cannot redirect a run. */
  public static async open({ kubeconfig, context }: KubeTarget): Promise<Kubectl> {
    const flags = (name: string | undefined) => asFlags({ kubeconfig, context: name });
    const result = await kubectl([...flags(context), 'config', 'view', '--minify', '--output=json']);
    if (!result.ok) throw unreachableClusterError(`kubectl has no context to use: ${errorsOf(result).join(' ')}`);
    const config = JSON.parse(result.stdout.toString());
    const name = String(config['current-context']);
    return new Kubectl(name, String(valueAt(config, ['clusters', 0, 'cluster', 'server'])), flags(name));
  }

  private constructor(
    public readonly context: string,
    public readonly server: string,
    private readonly flags: readonly string[],
  ) {}

  /** Throws unless the API server answers. */
  public async ping(): Promise<void> {
    const result = await this.run(['get', '--raw=/api']);
    if (!result.ok)
      throw unreachableClusterError(`the context ${this.context} cannot be used: ${errorsOf(result).join(' ')}`);
  }

  /** Those of the objects that exist. An object of a kind that is not served does not. */
  public async get(wanted: readonly Identity[]): Promise<KubeResult> {
    if (wanted.length === 0) return { objects: [], errors: [] };
    const identities = wanted.map((each) => identity(each, each.metadata.name, each.metadata.namespace));
    return read(await this.run(['get', '--filename=-', '--ignore-not-found', '--output=json'], identities));
  }

  /** The objects of a kind. A kind that is not served has none. */
  public async list(type: ObjectType, { namespace, labels }: Selection = {}): Promise<KubeResult> {
    const resource = groupOf(type) ? `${type.kind}.${type.apiVersion.split('/')[1]}.${groupOf(type)}` : type.kind;
    const selector = labels && Object.entries(labels).map((pair) => pair.join('='));
    const scope = asFlags({ namespace, 'all-namespaces': namespace ? undefined : true, selector: selector?.join(',') });
    return read(await this.run(['get', ...scope, '--output=json', '--', resource]));
  }

  /** Applies on the server's side. One object's failure does not hold back the others. */
  public async apply(objects: readonly Manifest[], force: boolean): Promise<KubeResult> {
    const outcome: KubeResult = { objects: [], errors: [] };
    // The server refuses unknown fields of an apply by itself, and kubectl is spared its whole OpenAPI document.
    const options = { 'server-side': true, 'field-manager': FIELD_MANAGER, 'force-conflicts': force, validate: false };
    // kubectl names what it applied without the namespace.
    for (const batch of groupBy(objects, (object) => object.metadata.namespace).values()) {
      const result = await this.run(['apply', ...asFlags(options), '--filename=-', '--output=name'], batch);
      const applied = new Set(result.stdout.toString().split(/\r?\n/));
      for (const object of batch) if (applied.has(printedName(object))) outcome.objects.push(object);
      for (const error of errorsOf(result)) outcome.errors.push(withoutSecrets(error, batch));
    }
    return outcome;
  }

  private run(args: readonly string[], objects?: readonly Identity[]): Promise<RunResult> {
    const input = objects?.map((object) => JSON.stringify(object)).join('\n');
    return kubectl([...this.flags, `--request-timeout=${REQUEST_TIMEOUT}`, ...args], input);
  }
}

/** The objects of a read that must not be partial. */
export function requireAllObjects({ objects, errors }: KubeResult): Manifest[] {
  if (errors.length > 0) throw unreachableClusterError(`the cluster cannot be read: ${errors[0]}`);
  return objects;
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

/** Joined by `=`, a value cannot be taken for a flag. */
function asFlags(values: Record<string, string | boolean | undefined>): string[] {
  return Object.entries(compact(values)).map(([flag, value]) => `--${flag}=${value}`);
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
