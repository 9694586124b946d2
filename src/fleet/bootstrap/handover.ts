import { keysForFlux, opensFor } from './age-key';
import { FLUX_PARTS, Step } from './steps';
import { SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { unique } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { compact, unlessEmpty, valueAt } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { describe, identity, Identity, idOf, isType, manifest, Manifest } from '../../core/manifest';
import { show } from '../../core/sensitive';
import { Annotations } from '../../cozystack/annotations';
import { isEncrypted, recipientsOf } from '../../core/ciphertext';
import { DEFAULT_DECRYPTION_SECRET, Delivery, stageKustomization } from '../../model/stage-files';
import { FLUX_FOLDER } from '../../model/stages';
import { withoutCredentials } from '../../core/secrets/urls';
import { asFluxUrl, isUrl, repositoryKey } from '../addresses';

const DEFAULT_BRANCH = 'main';

/** Where a source names further Secrets that it cannot be fetched without. */
const OTHER_SECRETS = [['certSecretRef'], ['proxySecretRef'], ['verify', 'secretRef']];

/** The keys of the Secret with which Flux reads a Git repository. */
export type GitCredentials = Partial<Record<'username' | 'password' | 'identity' | 'known_hosts' | 'ca.crt', string>>;

/** Whether the cluster has one of `handoverLookups`. A dry run does not know, and trusts it to. */
export type ClusterHas = (wanted: Identity) => boolean | undefined;

/** What Flux needs before it can apply the stages by itself. */
export interface Handover {
  readonly delivery: Delivery;
  /** Not needed where the stages declare the source, or the cluster has it. */
  readonly url?: string;
  readonly branch?: string;
  /** The Secret for the credentials. By default `<source>-auth`, if there are any. */
  readonly secretName?: string;
  readonly credentials: GitCredentials;
  /** The text of the age identities. */
  readonly ageKey?: string;
  /** Those for whom the repository's secrets are encrypted, where the stages at hand do not tell. */
  readonly recipients?: readonly string[];
}

/** The objects on a cluster that decide what a handover must still bring. */
export function handoverLookups(handover: Handover, declared: ReadonlyMap<string, Manifest>): Identity[] {
  const { delivery } = handover;
  return [sourceOf(delivery), rootOf(delivery), credentialsSecret(handover, declared), keySecret(handover)];
}

/**
 * Throws where Flux runs the cluster from another place, as it does when the context is another cluster's.
 * The server would see no conflict, since an earlier bootstrap wrote those fields.
 */
export function refuseOtherFolder(
  { delivery }: Handover,
  steps: readonly Step[],
  live: ReadonlyMap<string, Manifest>,
): void {
  const [root, source] = [rootOf(delivery), sourceOf(delivery)].map(idOf);
  // A path that was mistyped has never been applied, and can be corrected.
  if (!valueAt(live.get(root), ['status', 'lastAppliedRevision'])) return;
  const planned = steps.flatMap((step) => step.objects).map((object) => [idOf(object), object] as const);
  const placeIn = (objects: ReadonlyMap<string, Manifest>) => {
    const setting = (id: string, ...at: string[]) => valueAt(objects.get(id), ['spec', ...at]);
    const [url, branch] = [setting(source, 'url'), setting(source, 'ref', 'branch')];
    const repository = url ? repositoryKey(String(url)) : setting(root, 'sourceRef', 'name');
    return `${setting(root, 'path')} of ${repository}${branch ? ` (${branch})` : ''}`;
  };
  const [followed, wanted] = [live, new Map([...live, ...planned])].map(placeIn);
  if (followed === wanted) return;
  throw new DiagnosticError({
    code: 'cluster-follows-other-folder',
    message: `Flux on this cluster applies the path ${followed}, but the input is for ${wanted}`,
    next: 'Check the kubectl context and --cluster. If you moved the output on purpose, give --force.',
  });
}

/**
 * The steps that give the cluster to Flux: the source with its credentials, then the key and the root Kustomization.
 * @param declared the objects of the stages, by id
 * @param has lets a repeated run do without the secrets that the first one brought
 */
export function handoverSteps(handover: Handover, declared: ReadonlyMap<string, Manifest>, has: ClusterHas): Step[] {
  const { delivery } = handover;
  const root = rootOf(delivery);
  const step = (name: string, after: string, objects: Manifest[], awaited: readonly Identity[]): Step => ({
    name,
    after: [after],
    objects,
    additions: new Set(),
    awaited,
  });
  return [
    step('flux', 'operator', [], FLUX_PARTS),
    step('source', 'flux', sourceObjects(handover, declared, has), [sourceOf(delivery)]),
    step('kustomization', 'source', [...keyObjects(handover, declared, has), root], [root]),
  ];
}

function checkedUrl(given: string): string {
  const url = asFluxUrl(given);
  if (isUrl(url, 'ssh') || (isUrl(url, 'https', 'http') && !/^[^/]*\/\/[^/]*@/.test(url))) return url;
  throw handoverError(
    `Flux cannot use the repository URL ${show(withoutCredentials(given))}`,
    'Give an https:// or ssh:// URL with no credential in it. Pass credentials with --git-username and --git-password-file, or with --git-ssh-key-file.',
  );
}

function sourceObjects(handover: Handover, declared: ReadonlyMap<string, Manifest>, has: ClusterHas): Manifest[] {
  const { delivery, url, branch, credentials } = handover;
  const [source, secret] = [sourceOf(delivery), credentialsSecret(handover, declared)];
  const isNamed = namedCredentials(handover, declared) !== undefined;
  const given = unlessEmpty(credentials) && bootstrapOnlyObject(secret, { stringData: credentials });
  const credentialObjects = [given ?? declared.get(idOf(secret)) ?? []].flat();
  const hasCredentials = credentialObjects.length > 0 || has(secret);
  if (given && !isType(source, Kinds.GitRepository))
    throw handoverError(
      `${describe(source)} is not a GitRepository, so it cannot use the Git credentials given`,
      'Declare its Secret in the input.',
    );
  if (isNamed && hasCredentials === false) {
    const message = `${describe(source)} needs ${describe(secret)}, which neither the input nor the cluster has`;
    throw handoverError(message, 'Declare or create the Secret, or give Git credentials: see --help.');
  }

  const inStages = declared.get(idOf(source));
  if (inStages) {
    // Flux applies the declaration too, and would undo whatever we added to it.
    const next = 'Change the source in the input, or leave out the --git-* flag that conflicts with it.';
    if (given && !isNamed)
      throw handoverError(
        `${describe(source)} is declared without a secretRef, so Flux would not use the Git credentials given`,
        next,
      );
    const differs = (value: string | undefined, ...at: string[]) =>
      value !== undefined && value !== valueAt(inStages, ['spec', ...at]);
    if (differs(url && asFluxUrl(url), 'url') || differs(branch, 'ref', 'branch'))
      throw handoverError(`${describe(source)} is declared with another URL or branch than the one given`, next);
    if (given) refuseUnfitting(String(valueAt(inStages, ['spec', 'url'])), credentials, true);
    const named = OTHER_SECRETS.map((at) => String(valueAt(inStages, ['spec', ...at, 'name'])));
    const others = named.flatMap(
      (name) => declared.get(idOf(identity(Kinds.Secret, name, source.metadata.namespace))) ?? [],
    );
    return unique([...credentialObjects, ...others, inStages]);
  }
  if (url === undefined || !isType(source, Kinds.GitRepository)) {
    const changesBranch = branch !== undefined && url === undefined;
    if (has(source) !== false && !given && !changesBranch) return [];
    const remedy = isType(source, Kinds.GitRepository) ? 'Give --git-url, or declare it' : 'Declare it';
    throw handoverError(`the URL of ${describe(source)} is not known`, `${remedy} in the input.`);
  }
  const address = checkedUrl(url);
  refuseUnfitting(address, credentials, hasCredentials);
  const spec = compact({
    url: address,
    ref: { branch: branch ?? DEFAULT_BRANCH },
    interval: '1m',
    secretRef: hasCredentials ? { name: secret.metadata.name } : undefined,
  });
  return [...credentialObjects, bootstrapOnlyObject(source, { spec })];
}

/** Flux reads a key over SSH alone, and nothing there without one. */
function refuseUnfitting(url: string, credentials: GitCredentials, hasCredentials: boolean | undefined): void {
  const isSsh = isUrl(url, 'ssh');
  if (isSsh && (unlessEmpty(credentials) ? !credentials.identity : hasCredentials === false))
    throw handoverError(`Flux needs an SSH key to read ${url}`, 'Give --git-ssh-key-file and --git-known-hosts-file.');
  if (!isSsh && credentials.identity)
    throw handoverError(
      `an SSH key cannot be used with the URL ${withoutCredentials(url)}`,
      'Give an ssh:// URL, or --git-username and --git-password-file.',
    );
}

function keyObjects(handover: Handover, declared: ReadonlyMap<string, Manifest>, has: ClusterHas): Manifest[] {
  const { ageKey } = handover;
  const encrypted = [...declared.values()].filter(isEncrypted);
  const secret = keySecret(handover);
  if (ageKey === undefined) {
    if (encrypted.length === 0 || has(secret) !== false) return [];
    const message = `${describe(encrypted[0])} is encrypted, and the cluster has no ${describe(secret)} to decrypt it with`;
    throw handoverError(message, "Give the cluster's private key with --age-key-file.");
  }
  const identities = keysForFlux(ageKey);
  if (identities.length === 0) {
    const message = "Cozystack's Flux cannot read the age key: it is post-quantum, or it is damaged";
    throw handoverError(message, 'Give a key that age-keygen made without -pq, and encrypt the secrets for that key.');
  }
  const audiences = handover.recipients ? [handover.recipients] : encrypted.map(recipientsOf);
  const closed = audiences.find((recipients) => recipients.length > 0 && !opensFor(identities, recipients));
  if (closed) {
    const message = `the age key cannot decrypt the secrets, which are encrypted for these recipients: ${closed.join(', ')}`;
    throw handoverError(message, 'Give the private key of one of these recipients with --age-key-file.');
  }
  // Flux reads age identities only from keys with this ending.
  return [bootstrapOnlyObject(secret, { stringData: { 'age.agekey': `${identities.join('\n')}\n` } })];
}

function keySecret({ delivery }: Handover): Identity {
  const name = delivery.decryptionSecret ?? DEFAULT_DECRYPTION_SECRET;
  return identity(Kinds.Secret, name, sourceOf(delivery).metadata.namespace);
}

/** No stage can have this one's name, so neither can a stage's Kustomization. */
function rootOf(delivery: Delivery): Manifest {
  return stageKustomization({ name: FLUX_FOLDER, after: [], wait: false, objects: [] }, delivery);
}

function sourceOf({ source }: Delivery): Identity {
  return identity(fluxSourceType(source.kind), source.name, source.namespace ?? SYSTEM_NAMESPACE);
}

/** The Secret that a declared source, or the fleet, says that Flux reads the repository with. */
function namedCredentials({ delivery, secretName }: Handover, declared: ReadonlyMap<string, Manifest>) {
  const inStages = declared.get(idOf(sourceOf(delivery)));
  return inStages ? (valueAt(inStages, ['spec', 'secretRef', 'name']) as string | undefined) : secretName;
}

function credentialsSecret(handover: Handover, declared: ReadonlyMap<string, Manifest>): Identity {
  const { name, namespace } = sourceOf(handover.delivery).metadata;
  return identity(Kinds.Secret, namedCredentials(handover, declared) ?? `${name}-auth`, namespace);
}

/** An object that is in no stage. The mark keeps `adopt` and `diff` from taking it for one that should be. */
function bootstrapOnlyObject(object: Identity, body: Record<string, unknown>): Manifest {
  return manifest(object, { ...object.metadata, annotations: { [Annotations.appliesStage]: FLUX_FOLDER } }, body);
}

function handoverError(message: string, next: string): DiagnosticError {
  return new DiagnosticError({ code: 'bootstrap-incomplete', message, next });
}
