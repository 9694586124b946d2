import { SYSTEM_NAMESPACE, VALUES_SECRET } from '../../catalog/conventions';
import { Finding } from '../../core/diagnostic';
import { formatPath, isMap, JsonMap, mapAt, own, Path, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest } from '../../core/manifest';
import { isSensitiveKey } from '../../core/sensitive';
import { parseYaml } from '../../core/yaml-reader';
import { holdsAnyOf } from '../../core/ciphertext';
import { Cluster } from '../../cozystack/cluster';

/** Secrets that the platform makes of its settings. They are judged by their content, like a ConfigMap. */
const SETTINGS_SECRETS = [VALUES_SECRET, 'patch-containerd'];
/** Keys that sound like a credential and name a Secret, or a part of one that is public. */
const NAMES_SOMETHING = /^existing|(?:pull|tls|cert|ca|credentials?)[-_]?secret$|key[-_]?id$/i;
const SELECTS_ENTRY = /^(?:secretName|namespace|key|.*Key)$/;
/** As in `DB_PASS` and `adminPass`. nginx has a `proxy_pass`, which is an address. */
const SHORT_FOR_PASSWORD = /(?<!PROXY)_PASS$|(?<!proxy)(?:Pass|_pass)$|^pass$|_PWD$/;
const NAMES_PRIVATE_KEY = /(?:encryption|signing|master|licen[cs]e)[-_]?key$|secret[-_]?key[-_]?base$/i;
/** What Cozystack's own defaults look like, a reference to a variable, and ciphertext. */
const NO_VALUE = /^(?:<[^<>]*>|\$\{\w+\}|\$\(\w+\)|\{\{.*\}\}|ENC\[AES256_GCM,.*\])?$/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY|AGE-SECRET-KEY-1/;
/** The beginning of a PEM file in base64, as in a kubeconfig. */
const ENCODED_PEM = /LS0tLS1CRUdJTi[\w+/]+/g;
const AUTHORIZATION = /authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) [\w+/]/i;
/** Text that is a credential under any key. */
const CREDENTIAL_FORMS = [
  PRIVATE_KEY,
  AUTHORIZATION,
  /hooks\.slack\.com\/services\/\w+\/\w+\/\w/,
  /\b(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20}/,
  // `user:password` in cloud-init's list, where R asks for a random one, and in a pipe to the command.
  /^chpasswd:.*\r?\n(?:[ \t].*\r?\n)*?[ \t]+(?:- )?[\w.-]+:(?!R$|RANDOM$|[$<{])\S+$/m,
  /\becho ["']?[\w.-]+:[^\s$<{]\S*\s*\|\s*(?:sudo )?chpasswd/,
];
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
/** A setting in a file that is embedded as text: cloud-init, TOML, an env file. */
const ASSIGNMENT = /^[ \t]*(?:- |export )?["']?([\w.-]+)["']?[ \t]*[:=][ \t]*(.*)$/gm;
/** One of several settings on a line: in a command, a connection string, a URL's query or compact JSON. */
const INLINE_ASSIGNMENTS = [/[\s;&?]([\w.-]+)=([^\s;&]+)/g, /[{,]\s*"([\w.-]+)"\s*:\s*("[^"]*")/g];
const FLAG = /^--?[\w.-]+$/;

/**
 * The credentials that a commit of these manifests would disclose. No finding shows one.
 * @param ciphertexts the encrypted values of the sources. `sync` encrypts every entry of a Secret that holds one.
 */
export function* plaintextCredentials(
  { declared }: Pick<Cluster, 'declared'>,
  ciphertexts: ReadonlySet<string>,
): Iterable<Finding> {
  for (const object of declared) {
    if (isType(object, Kinds.CustomResourceDefinition) || isType(object, Kinds.ApplicationDefinition)) continue;
    const isSecret = isType(object, Kinds.Secret);
    const hasOpenEntries = isSecret && !holdsAnyOf([object.data, object.stringData], ciphertexts);
    const readable = isSecret ? { metadata: object.metadata } : object;
    for (const path of [...credentialsIn(readable), ...(hasOpenEntries ? inSecret(object) : [])]) {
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
    const [parent, step] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
    // Keys say nothing in metadata, where one is the waiver of this very finding.
    // The platform's DNS settings only ever point at Secrets.
    const keysTell = path[0] !== 'metadata' && !path.includes('dns01');
    const isNamed = isMap(parent) ? namesCredential(parent, path) : isCredentialKey(String(path.at(-2)));
    const text = String(value);
    const holds =
      (keysTell && isNamed) || isSecretEntry(root, path)
        ? !NO_VALUE.test(text)
        : textHoldsCredential(text) || (Array.isArray(parent) && isFlagsCredential(parent[Number(step) - 1], text));
    if (holds) found.push([...path]);
  });
  return found;
}

/** Charts take whole manifests among their values, under keys such as `extraObjects`. */
function isSecretEntry(root: unknown, path: Path): boolean {
  const isEntry = path.at(-2) === 'data' || path.at(-2) === 'stringData';
  return isEntry && valueAt(root, [...path.slice(0, -2), 'kind']) === Kinds.Secret.kind;
}

function isFlagsCredential(previous: unknown, text: string): boolean {
  return typeof previous === 'string' && FLAG.test(previous) && !text.startsWith('-') && assigns(previous, text);
}

function namesCredential(map: JsonMap, path: Path): boolean {
  const [key, above] = [path.at(-1), path.at(-2)].map(String);
  // An environment variable, or a parameter in the same style.
  const name = key === 'value' ? String(map.name ?? above) : key;
  if (AUTHORIZATION.test(`${name}: ${map[key]}`)) return true;
  if (key === 'value') return isCredentialKey(name);
  // Passwords by user.
  if (above === 'passwords') return !NAMES_SOMETHING.test(key) && !('secretName' in map && SELECTS_ENTRY.test(key));
  // A login in Docker's configuration.
  if (key === 'auth' && path.at(-3) === 'auths') return true;
  // `secretKey` beside `secretName` says where in that Secret to look.
  const nameKey = key.replace(
    /(secret-?)key$/i,
    (_, secret: string) => secret + (secret.endsWith('-') ? 'name' : 'Name'),
  );
  const isSelector = nameKey !== key && (own(map, nameKey) !== undefined || 'remoteRef' in map);
  return isCredentialKey(key) && !isSelector;
}

function isCredentialKey(key: string): boolean {
  return (
    (isSensitiveKey(key) || SHORT_FOR_PASSWORD.test(key) || NAMES_PRIVATE_KEY.test(key)) && !NAMES_SOMETHING.test(key)
  );
}

function textHoldsCredential(text: string): boolean {
  if (CREDENTIAL_FORMS.some((form) => form.test(text))) return true;
  if (text.match(ENCODED_PEM)?.some((pem) => PRIVATE_KEY.test(Buffer.from(pem, 'base64').toString()))) return true;
  if (Array.from(text.matchAll(PASSWORD_IN_URL)).some(([, password]) => !NO_VALUE.test(password))) return true;
  return [ASSIGNMENT, ...INLINE_ASSIGNMENTS].some((pattern) =>
    Array.from(text.matchAll(pattern)).some(([, key, written]) => assigns(key, written)),
  );
}

/** Whether a setting in text gives a credential, and not a switch or a reference to one. */
function assigns(key: string, written: string): boolean {
  const value = written.trim().replace(/^(["'])(.*)\1,?$/, '$2');
  return isCredentialKey(key) && !NO_VALUE.test(value) && !/^(?:true|false|null|["']?[{$].*)$/i.test(value);
}
