import { append } from '../core/collections';
import { isMap, JsonMap, mapAt, own } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { isSensitiveKey } from '../core/sensitive';

/** What stands in for a secret. It is the same for every secret, so that it tells nothing about one. */
export const MASK = '(hidden)';

// A report is read by more people than the repository, so these rules would rather hide too much.
const JOINED_WORD = '(?:(?:require|root|bind|admin|user|db|pg|smtp)(?:pass|pwd?)|masterauth)(?![a-z])';
const SECRET_WORD = `passw(?:or)?d|passphrase|secret|token|credential|${JOINED_WORD}|(?:api|app|auth|access|private|licen[cs]e|encryption|signing|master|shared)[-_ ]?key`;
const SECRET_KEY = new RegExp(
  `${SECRET_WORD}|cloud-?(?:init|config)|user-?data|kubeconfig|dockerc(?:onfigjson|fg)|connection-?string|webhook-?url`,
  'i',
);
// These are judged word by word, so that `bypass` and `topologyKey` stay readable.
const SECRET_LAST_WORD = /(?:^|[-_.])(?:pass|pwd?|psk|dsn|jwt|seed|salt|creds|cookie|authorization|n?key(?:s|-data)?)$/;
const HARMLESS_KEY = /^(?:key|(?:.*[-_.])?(?:topology|label|public|ssh|match-label)[-_.]keys?)$/;
// As text this is a password. As a map it is a section of settings.
const AUTH_KEY = /(?:^|_|^basic-?)auth$/i;
const REFERENCE_KEY =
  /secret(?:name|ref|keyref|namespace)s?$|^existing.*secret$|pullsecrets?$|(?:key|password|token)(?:key|file|path|ref)$/i;
const ASSIGNMENT = new RegExp(
  `((?:${SECRET_WORD}|authorization|(?<![a-z])(?:pass|pwd|psk|auth)(?![a-z]))[\\w.-]{0,40}\\\\?["']?\\s{0,8}[=:]|` +
    `--?[\\w-]{0,40}(?:pass|secret|token)[\\w-]{0,40} |\\b(?:bearer|${JOINED_WORD}) |(?:^|\\s)(?:-u|--user) )(.+)`,
  'is',
);
const SECRET_TEXT = new RegExp(
  `${SECRET_WORD}|(?<![a-z])(?:pass|pwd|psk|auth|authorization|key-data)(?![a-z])|^#cloud-config`,
  'i',
);
// In capitals or as a flag. Any other `key` in a text is mostly a selector's.
const KEY_VARIABLE = /((?<![A-Za-z]|(?:PUBLIC|TOPOLOGY|LABEL)_)KEY\\?["']? ?[=:]|--key[= ])(.+)/s;
const KEY_MATERIAL =
  /ENC\[|"kind": ?"Secret"|PRIVATE KEY|AGE-SECRET-KEY-|\beyJ[\w-]{10}|\bLS0tLS1CRUdJT|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-)[\w-]{10}|\bAKIA[0-9A-Z]{16}|\$(?:[156y]|2[aby]?|apr1|argon2\w*)\$/;
// As in `echo root:hunter2 | chpasswd`, where the secret comes before the word that announces it.
const PIPED_SECRET = /\|[^|]*(?:passwd|-stdin)/;
// The address of a chat's webhook is all that it takes to post there.
const CHAT_KEY = /slack|discord|mattermost|msteams|pagerduty|opsgenie/i;
// Narrower than the rest: a name that is wrongly traced would be hidden everywhere.
const TRACED_KEY = /pass(?:word|wd|phrase)$|token$|client[-_]?secret$|(?:access|api|private|\dsecret)[-_]?key$/i;
// Shorter text turns up by chance.
const SHORTEST_TRACED = 6;

/** Text without the user and password of any URL in it. */
export function withoutCredentials(text: string): string {
  if (!text.includes('@')) return text;
  // People write passwords into URLs unescaped, so everything up to the last `@` goes, unless that begins a digest.
  return text.replace(/\S+/g, (word) => {
    const end = word.replaceAll('@sha256:', '.sha256:').lastIndexOf('@');
    const start = word.indexOf('://') + 3;
    if (start > 2 && end > start) return `${word.slice(0, start)}***${word.slice(end)}`;
    return end > 0 && word.lastIndexOf(':', end) > 0 ? `***${word.slice(end)}` : word;
  });
}

function namesSecret(key: string): boolean {
  const words = key.replace(/(?<=[a-z0-9])(?=[A-Z])/g, '-').toLowerCase();
  if (REFERENCE_KEY.test(key.replace(/[-_]/g, ''))) return false;
  return isSensitiveKey(key) || SECRET_KEY.test(key) || (SECRET_LAST_WORD.test(words) && !HARMLESS_KEY.test(words));
}

function namesSecretVariable(name: unknown): boolean {
  return typeof name === 'string' && (namesSecret(name) || AUTH_KEY.test(name) || name.toLowerCase() === 'key');
}

/** Whether a map keeps a secret under a key. Everything below that key is then one too. */
export function holdsSecret(map: JsonMap, key: string): boolean {
  if (key === 'sops' || key === 'binaryData' || namesSecret(key) || CHAT_KEY.test(key)) return true;
  if (AUTH_KEY.test(key)) return typeof map[key] === 'string';
  // Text directly under a user's name can only be the password.
  if (key === 'users') return Object.values(mapAt(map, [key])).some((user) => typeof user === 'string');
  if (key === 'data' || key === 'stringData') return map.kind === Kinds.Secret.kind;
  // An environment variable, or a parameter in the same style.
  if (key === 'value') return namesSecretVariable(map.name) || (map.key !== 'key' && namesSecretVariable(map.key));
  if (key === 'KEY') return true;
  // Elsewhere `key` names a label or an entry of a Secret.
  return key === 'key' && !['name', 'operator', 'value', 'values', 'path', 'effect'].some((other) => other in map);
}

/** Whether an item of a list is the value of the flag before it, as in `--password`, `hunter2`. */
export function followsSecretFlag(list: readonly unknown[], index: number): boolean {
  const flag = list[index - 1];
  return typeof flag === 'string' && /^--?[\w.-]+$/.test(flag) && namesSecret(flag);
}

/** Hides secrets: by where they are, by what they look like, and wherever a known one turns up again. */
export class Masker {
  private readonly knownByStart = new Map<string, string[]>();
  private readonly known = new Set<string>();

  /** @param objects those whose secrets are to be hidden in every other place too */
  constructor(objects: Iterable<Manifest> = []) {
    for (const object of objects) this.learn(isType(object, Kinds.Secret) ? secretEntries(object) : object, false);
  }

  /** Text that is safe to show. Of several lines nothing is shown if any hints at a secret: its syntax is unknown. */
  public text(text: string): string {
    const hints = [KEY_MATERIAL, PIPED_SECRET, ...(text.includes('\n') ? [SECRET_TEXT, KEY_VARIABLE] : [])];
    if (hints.some((hint) => hint.test(text))) return MASK;
    return this.name(this.withoutKnown(text)).replace(ASSIGNMENT, `$1${MASK}`).replace(KEY_VARIABLE, `$1${MASK}`);
  }

  /** A key or a sentence, in which a word such as `password` announces nothing. */
  public name(text: string): string {
    return withoutCredentials(text).replace(/:\/\/\S+/g, (url) =>
      url.replace(/\?.+/, '?***').replace(/(hooks?\.[^/]+\/|\/(?:web)?hooks?\w*\/|\/bot(?=\d)).+/i, '$1***'),
    );
  }

  /** A value that is safe to show. Switches and the keys of maps stay, even inside a secret. */
  public value(value: unknown, isSecret = false): unknown {
    if (Array.isArray(value)) {
      return value.map((item, index) => this.value(item, isSecret || followsSecretFlag(value, index)));
    }
    if (isMap(value)) {
      const entries = Object.entries(value);
      return Object.fromEntries(
        entries.map(([key, inner]) => [this.name(key), this.value(inner, isSecret || holdsSecret(value, key))]),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    if (isSecret) return value === '' ? value : MASK;
    return typeof value === 'string' ? this.text(value) : value;
  }

  private learn(value: unknown, isSecret: boolean): void {
    if (typeof value === 'string' && isSecret) this.remember(value);
    if (typeof value !== 'object' || value === null) return;
    for (const [key, inner] of Object.entries(value)) {
      this.learn(inner, TRACED_KEY.test(key === 'value' ? String(own(value as JsonMap, 'name')) : key));
    }
  }

  private remember(secret: string): void {
    if (secret.length < SHORTEST_TRACED || this.known.has(secret) || secret === MASK) return;
    this.known.add(secret);
    for (const form of [secret, Buffer.from(secret).toString('base64')]) {
      append(this.knownByStart, form.slice(0, SHORTEST_TRACED), form);
    }
  }

  private withoutKnown(text: string): string {
    if (this.known.size === 0) return text;
    let result = '';
    for (let at = 0; at < text.length;) {
      const candidates = this.knownByStart.get(text.slice(at, at + SHORTEST_TRACED)) ?? [];
      const length = candidates.reduce(
        (most, each) => (text.startsWith(each, at) ? Math.max(most, each.length) : most),
        0,
      );
      result += length > 0 ? MASK : text[at];
      at += Math.max(length, 1);
    }
    return result;
  }
}

/** A Secret's entries as text, whether they were given as `data` or as `stringData`. */
export function secretEntries(secret: Manifest): JsonMap {
  const decoded = Object.entries(mapAt(secret, ['data'])).map(([key, value]) => {
    const bytes = Buffer.from(String(value), 'base64');
    // Ciphertext and binary data would lose bits as text, and two that differ could then seem equal.
    const isText = Buffer.from(bytes.toString()).toString('base64') === value;
    return [key, isText ? bytes.toString() : value];
  });
  return { ...Object.fromEntries(decoded), ...mapAt(secret, ['stringData']) };
}
