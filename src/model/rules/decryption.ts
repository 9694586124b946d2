/**
 * What Cozystack's Flux can decrypt. Its kustomize-controller has sops 3.11 and age 1.2, and hands each object to sops as
 * JSON, without comments: see `DecryptResource` in its internal/decryptor/decryptor.go.
 */
import { isCiphertext, isClassicAgeRecipient, isEncrypted, withoutSops } from '../../core/ciphertext';
import { Finding } from '../../core/diagnostic';
import { formatPath, JsonMap, listAt, mapAt, Path, valueAt, visit } from '../../core/json';
import { describe, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';

const COMMENT_RULES = ['encrypted_comment_regex', 'unencrypted_comment_regex'];
/** The kinds of key that sops 3.11 knows, beside age. */
const KNOWN_KEYS = ['pgp', 'kms', 'gcp_kms', 'azure_kv', 'hc_vault'];
const BY_KEY_NAME =
  "Select the values to encrypt by their keys, as with sops encrypt --encrypted-regex '^(data|stringData)$'.";

/** Encrypted objects that a program declares. */
export function decryptionRules({ declared }: Cluster): Finding[] {
  return declared.filter(isEncrypted).flatMap((object) => decryptionFault(object) ?? []);
}

/** Why Flux would fail on an encrypted object, or apply its ciphertext as the value. */
export function decryptionFault(object: Manifest): Finding | undefined {
  const sops = mapAt(object, ['sops']);
  const fault = (path: Path, problem: string, next: string): Finding => ({
    code: 'invalid-secret',
    object,
    path,
    message: `${describe(object)} ${problem}`,
    next,
  });
  const commentRule = COMMENT_RULES.find((rule) => sops[rule]);
  if (commentRule)
    return fault(
      ['sops', commentRule],
      `is encrypted with ${commentRule}, and Flux drops comments before it decrypts`,
      BY_KEY_NAME,
    );
  if (!hasUsableKeys(sops)) {
    return fault(
      ['sops'],
      "is encrypted only for keys that Cozystack's Flux cannot use, such as post-quantum, SSH or plugin keys of age",
      'Encrypt it for a key that age-keygen makes without -pq.',
    );
  }
  const path = firstMismatch(object, sops);
  if (!path) return undefined;
  return isCiphertext(valueAt(object, path))
    ? fault(
        path,
        `has ciphertext at ${formatPath(path)}, which its sops block leaves out, so Flux would apply it as it is`,
        BY_KEY_NAME,
      )
    : fault(
        path,
        `has plain text at ${formatPath(path)}, where its sops block makes Flux expect ciphertext`,
        BY_KEY_NAME,
      );
}

/** With several groups of keys, sops needs a key of as many groups as `shamir_threshold` says. */
function hasUsableKeys(sops: JsonMap): boolean {
  const isUsable = (group: unknown) =>
    KNOWN_KEYS.some((kind) => listAt(group, [kind]).length > 0) ||
    listAt(group, ['age']).some((key) => isClassicAgeRecipient(String(valueAt(key, ['recipient']))));
  const groups = listAt(sops, ['key_groups']);
  if (groups.length > 0)
    return groups.filter(isUsable).length >= Math.min(Number(sops.shamir_threshold) || Infinity, groups.length);
  const namesKeys = Object.keys(sops).some((kind) => listAt(sops, [kind]).length > 0);
  return !namesKeys || isUsable(sops);
}

/** sops decrypts a value by its path alone. A label that synthesis adds can therefore lie where it expects ciphertext. */
function firstMismatch(object: Manifest, sops: JsonMap): Path | undefined {
  const decrypts = selectionOf(sops);
  let found: Path | undefined;
  visit(withoutSops(object), (value, path) => {
    if (found || !decrypts || typeof value === 'object' || value === undefined || value === '') return;
    if (decrypts(path.filter((step) => typeof step === 'string')) !== isCiphertext(value)) found = [...path];
  });
  return found;
}

/** Which values sops decrypts, by the keys that lead to them. Mirrors `shouldBeEncrypted` in its sops.go. */
function selectionOf(sops: JsonMap): ((keys: string[]) => boolean) | undefined {
  const rule = ['encrypted_regex', 'unencrypted_regex', 'encrypted_suffix', 'unencrypted_suffix'].find(
    (each) => sops[each],
  );
  if (!rule) return undefined;
  const text = String(sops[rule]);
  const pattern = rule.endsWith('regex') ? portablePattern(text) : { test: (key: string) => key.endsWith(text) };
  return pattern && ((keys) => keys.some((key) => pattern.test(key)) === rule.startsWith('encrypted'));
}

/** A pattern with syntax that only Go has, such as `(?i)` or `\A`, is not judged. The Unicode mode refuses those. */
function portablePattern(text: string): RegExp | undefined {
  try {
    return new RegExp(text, 'u');
  } catch {
    return undefined;
  }
}
