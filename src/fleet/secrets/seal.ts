import { SecretFile } from './keyring';
import { unique } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { isMap, JsonMap, mapAt, own, Path, sameJson, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, idOf, isType, Manifest } from '../../core/manifest';
import { shortHash } from '../../core/names';
import { parseYaml } from '../../core/yaml-reader';
import { toYaml } from '../../core/yaml-writer';
import { isCiphertext, isEncrypted, mapScalars, recipientsOf, withoutSops } from '../../core/ciphertext';
import { Stage } from '../../model/stages';
import { sopsDecrypt, sopsEncrypt } from '../../tools/sops';

/**
 * Lies beside a cluster's stages, and holds a digest of what each object's ciphertext stands for. Whoever syncs can
 * read the sources but need not hold the cluster's key, and could not otherwise tell that a secret is unchanged. It is
 * encrypted, because a digest in the clear would let anyone test guesses.
 */
export const SEALS_FILE = '.cozy8s-secrets.yaml';

/** The version of that file's format. */
export const SEALS_FORMAT_VERSION = 1;

/** SOPS matches keys at any depth, so one of these would take an object's identity with it. */
const ENVELOPE_KEYS = ['apiVersion', 'kind', 'metadata', 'name', 'namespace', 'labels', 'annotations'];

/** What to encrypt, and what is there already. */
export interface SealRequest {
  /** The stages as they were built without a key, and with one. */
  readonly sealed: readonly Stage[];
  readonly open: readonly Stage[];
  readonly recipients: readonly string[];
  readonly sources: readonly SecretFile[];
  readonly committed: readonly Manifest[];
  /** The text of `SEALS_FILE`. */
  readonly committedSeals?: string;
}

/** Encrypts every secret for a cluster's recipients. Ciphertext stays where it still stands for the same. */
export async function sealStages(request: SealRequest): Promise<{ stages: Stage[]; seals: string }> {
  const { recipients, committedSeals } = request;
  const byId = (objects: readonly Manifest[]) => new Map(objects.map((object) => [idOf(object), object]));
  const open = byId(request.open.flatMap((stage) => stage.objects));
  const committed = byId(request.committed);
  const envelope = parseYaml(committedSeals ?? '', SEALS_FILE).documents[0]?.value;
  if (Number(valueAt(envelope, ['formatVersion'])) > SEALS_FORMAT_VERSION) {
    const [message, next] = [
      'the file has a format that this version of cdk8s-cozystack cannot read',
      'Upgrade cdk8s-cozystack.',
    ];
    throw new DiagnosticError({ code: 'output-conflict', file: SEALS_FILE, message, next });
  }
  const known = await readSeals(committedSeals);
  const digests: JsonMap = {};

  const seal = async (twin: Manifest): Promise<Manifest> => {
    const id = idOf(twin);
    const object = open.get(id);
    open.delete(id);
    // Nothing is taken from the open build except to be encrypted.
    if (!object || (!isEncrypted(twin) && !sameJson(twin, object))) throw secretShapesOutputError(twin);
    if (!isEncrypted(twin)) return twin;
    const keys = keysToEncrypt(object, withoutSops(twin));
    const digestOf = (encrypted: JsonMap) =>
      shortHash(
        toYaml([
          keys,
          recipients,
          valuesUnder(keys, object),
          valuesUnder(keys, withoutSops(encrypted)),
          encrypted.sops,
        ]),
        64,
      );
    const earlier = committed.get(id);
    const isCurrent = earlier && own(known, id) === digestOf(earlier);
    const result = withCiphertext(
      object,
      keys,
      isCurrent ? earlier : await sopsEncrypt(toYaml(object), keys, recipients),
    );
    digests[id] = digestOf(result);
    return result;
  };
  const stages: Stage[] = [];
  for (const stage of request.sealed) {
    const objects: Manifest[] = [];
    for (const twin of stage.objects) objects.push(await seal(twin));
    stages.push({ ...stage, objects });
  }
  for (const extra of open.values()) throw secretShapesOutputError(extra);

  const readers = unique([...recipients, ...readersOfAll(request.sources)]).sort();
  const earlierReaders = recipientsOf(envelope).sort();
  if (committedSeals && sameJson(known, digests) && sameJson(readers, earlierReaders))
    return { stages, seals: committedSeals };
  const record = { formatVersion: SEALS_FORMAT_VERSION, digests };
  return { stages, seals: toYaml(await sopsEncrypt(toYaml(record), ['digests'], readers)) };
}

/** Without the digests everything is encrypted anew, which is always safe. */
async function readSeals(text: string | undefined): Promise<JsonMap> {
  if (text === undefined) return {};
  try {
    const record = parseYaml(await sopsDecrypt(text, SEALS_FILE), SEALS_FILE).documents[0]?.value;
    return mapAt(record, ['digests']);
  } catch (error) {
    if (error instanceof DiagnosticError) return {};
    throw error;
  }
}

/** Those who can read every source, and so learn nothing from the digests. Failing that, a sync takes several keys. */
function readersOfAll(sources: readonly SecretFile[]): string[] {
  const all = unique(sources.flatMap((source) => source.recipients));
  const common = all.filter((recipient) => sources.every((source) => source.recipients.includes(recipient)));
  return common.length > 0 ? common : all;
}

/** The keys under which an object differs from its twin, and so holds something that was decrypted. */
function keysToEncrypt(open: Manifest, twin: Manifest): string[] {
  const ofSecret = isType(open, Kinds.Secret) ? ['data', 'stringData'] : [];
  // A value called `timeout` must not take the release's own timeouts with it: the next review has to read those.
  const outsideValues = new Set<unknown>(ENVELOPE_KEYS);
  visit(open, (_, path) => path.includes('values') || outsideValues.add(path.at(-1)));
  const keyFor = (path: Path) => {
    const keys = path.filter((step) => typeof step === 'string' && !ENVELOPE_KEYS.includes(step));
    return keys.filter((key) => !outsideValues.has(key)).at(-1) ?? keys.at(-1);
  };
  const keys = differences(open, twin, [])
    .filter(([top]) => !ofSecret.includes(String(top)))
    .map(keyFor);
  if (keys.includes(undefined)) throw secretShapesOutputError(twin);
  return unique([...ofSecret, ...keys.map(String)]).sort();
}

function differences(open: unknown, twin: unknown, path: Path): Path[] {
  if (isMap(open) && isMap(twin))
    return Object.keys(open).flatMap((key) => differences(open[key], own(twin, key), [...path, key]));
  if (Array.isArray(open) && Array.isArray(twin) && open.length === twin.length)
    return open.flatMap((item, index) => differences(item, twin[index], [...path, index]));
  return open === twin ? [] : [path];
}

function isUnder(keys: readonly string[], path: Path): boolean {
  return path.some((step) => typeof step === 'string' && keys.includes(step));
}

function valuesUnder(keys: readonly string[], object: JsonMap): JsonMap {
  const values: JsonMap = {};
  mapScalars(object, (value, path) => isUnder(keys, path) && (values[JSON.stringify(path)] = value));
  return values;
}

/** The readable fields are the object's own. They are outside the MAC, and can change under the same ciphertext. */
function withCiphertext(open: Manifest, keys: readonly string[], encrypted: JsonMap): Manifest {
  const object = mapScalars(open, (value, path) => {
    if (!isUnder(keys, path) || value === null || value === '') return value;
    const ciphertext = valueAt(encrypted, path);
    if (isCiphertext(ciphertext)) return ciphertext;
    const message = `sops left a value of ${describe(open)} in the clear`;
    throw new DiagnosticError({ code: 'sops-failed', message, next: 'Use sops 3.10 or later.' });
  });
  return { ...object, sops: encrypted.sops };
}

function secretShapesOutputError({ kind }: Manifest): DiagnosticError {
  return new DiagnosticError({
    code: 'invalid-secret',
    message: `an encrypted setting decides the identity or the structure of a ${kind}, so checks that run without the key would be wrong`,
    next: 'Encrypt only the credentials: select their keys with encrypted_regex in .sops.yaml.',
  });
}
