import { SYSTEM_NAMESPACE, VALUES_SECRET } from '../../catalog/conventions';
import { Finding } from '../../core/diagnostic';
import { formatPath, isMap, JsonMap, mapAt, own, Path, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest } from '../../core/manifest';
import { isSensitiveKey } from '../../core/sensitive';
import { parseYaml } from '../../core/yaml-reader';
import { holdsAnyOf } from '../../model/ciphertext';
import { Cluster } from '../../model/cluster';

/** Secrets that the platform makes of its settings. They are judged by their content, like a ConfigMap. */
const SETTINGS_SECRETS = [VALUES_SECRET, 'patch-containerd'];
/** Keys that sound like a credential and name a Secret, or a part of one that is public. */
const NAMES_SOMETHING = /^existing|(?:pull|tls|cert|ca|credentials?)[-_]?secret$|key[-_]?id$/i;
/** What Cozystack's own defaults look like, a reference to a variable, and ciphertext. */
const NO_VALUE = /^(?:<[^<>]*>|\$\{\w+\}|\$\(\w+\)|\{\{.*\}\}|ENC\[AES256_GCM,.*\])?$/;
const KEY_MATERIAL = /-----BEGIN [A-Z ]*PRIVATE KEY|AGE-SECRET-KEY-1/;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
/** A setting in a file that is embedded as text: cloud-init, TOML, an env file. */
const ASSIGNMENT = /^[ \t]*(?:- |export )?["']?([\w.-]+)["']?[ \t]*[:=][ \t]*(.*)$/gm;

/**
 * The credentials that a commit of these manifests would disclose. No finding shows one.
 * @param ciphertexts the encrypted values of the sources. `sync` encrypts all of a Secret that holds one.
 */
export function* plaintextCredentials(
  { declared }: Pick<Cluster, 'declared'>,
  ciphertexts: ReadonlySet<string>,
): Iterable<Finding> {
  for (const object of declared) {
    if (isType(object, Kinds.CustomResourceDefinition) || isType(object, Kinds.ApplicationDefinition)) continue;
    const isSecret = isType(object, Kinds.Secret);
    if (isSecret && holdsAnyOf([object.data, object.stringData], ciphertexts)) continue;
    for (const path of isSecret ? inSecret(object) : credentialsIn(object)) {
      yield {
        code: 'plaintext-credential',
        object,
        path,
        message: `${describe(object)} holds a credential in the clear, at ${formatPath(path)}`,
        next: 'Encrypt it with sops in its source file. If it is no credential, waive plaintext-credential on this object.',
      };
    }
  }
}

function inSecret(secret: Manifest): Path[] {
  const { name, namespace } = secret.metadata;
  const holdsSettings = namespace === SYSTEM_NAMESPACE && SETTINGS_SECRETS.includes(name);
  return ['data', 'stringData'].flatMap((field) =>
    Object.entries(mapAt(secret, [field])).flatMap(([key, value]) => {
      const text = field === 'data' ? Buffer.from(String(value ?? ''), 'base64').toString() : String(value ?? '');
      const content = holdsSettings && key.endsWith('.yaml') ? parseYaml(text, key).documents[0]?.value : undefined;
      const isCredential = holdsSettings ? credentialsIn(content ?? text).length > 0 : (value ?? '') !== '';
      return isCredential ? [[field, key]] : [];
    }),
  );
}

function credentialsIn(root: unknown): Path[] {
  const found: Path[] = [];
  visit(root, (value, path) => {
    if (typeof value !== 'string' && typeof value !== 'number') return;
    const parent = valueAt(root, path.slice(0, -1));
    // Keys say nothing in metadata, where one is the waiver of this very finding.
    // The platform's DNS settings only ever point at Secrets.
    const isNamed =
      isMap(parent) &&
      path[0] !== 'metadata' &&
      !path.includes('dns01') &&
      namesCredential(parent, String(path.at(-1)));
    if (isNamed ? !NO_VALUE.test(String(value)) : textHoldsCredential(String(value))) found.push([...path]);
  });
  return found;
}

function namesCredential(map: JsonMap, key: string): boolean {
  // An environment variable, or a parameter in the same style.
  if (key === 'value') return typeof map.name === 'string' && isCredentialKey(map.name);
  // `secretKey` beside `secretName` says where in that Secret to look.
  const nameKey = key.replace(
    /(secret-?)key$/i,
    (_, secret: string) => secret + (secret.endsWith('-') ? 'name' : 'Name'),
  );
  const isSelector = nameKey !== key && (own(map, nameKey) !== undefined || 'remoteRef' in map);
  return isCredentialKey(key) && !isSelector;
}

function isCredentialKey(key: string): boolean {
  return isSensitiveKey(key) && !NAMES_SOMETHING.test(key);
}

function textHoldsCredential(text: string): boolean {
  if (KEY_MATERIAL.test(text)) return true;
  if (Array.from(text.matchAll(PASSWORD_IN_URL)).some(([, password]) => !NO_VALUE.test(password))) return true;
  return Array.from(text.matchAll(ASSIGNMENT)).some(([, key, written]) => {
    const value = written.trim().replace(/^(["'])(.*)\1,?$/, '$2');
    return isCredentialKey(key) && !NO_VALUE.test(value) && !/^(?:true|false|null|\{.*|\$.*)$/i.test(value);
  });
}
