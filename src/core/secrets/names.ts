/** What the name of a key, a variable or a flag says about its value. */

/**
 * How sure it is that a value is secret. Every command acts on a `credential`: `sync` refuses it, `check` and `adopt` warn,
 * and reports hide it. A `possible` one, such as `tokenTTL` or a whole cloud-init file, stops nothing. Reports hide it
 * too, because more people read a report than the repository.
 */
export type Secrecy = 'credential' | 'possible';

/** Programs such as Redis and OpenLDAP run the words of a setting together. */
const JOINED = '(?:require|root|bind|admin|user|db|pg|smtp)(?:pass|pwd?)|masterauth';
const KEY_PURPOSE =
  'access|account|api|app|application|auth|consumer|encryption|licen[cs]e|master|private|secret|shared|signing';
const SECRET_WORD = `passw(?:or)?d|passphrase|secret|token|credential|(?:${JOINED})(?![a-z])|(?:${KEY_PURPOSE})[-_ ]?key`;

// These are matched against a name in lower case, with dashes between its words.
const CREDENTIAL = new RegExp(
  `(?:pass(?:word|wd|phrase)s?|secret|token|credentials?|${JOINED}|(?:${KEY_PURPOSE})-?key|secret-?key-?base|` +
    '(?:^|(?<!proxy|fastcgi|grpc|uwsgi)-)(?:pass|pwd|psk))$',
);
const POSSIBLE = new RegExp(
  `${SECRET_WORD}|kubeconfig|dockerc(?:onfigjson|fg)|connection-?string|webhook-?url|` +
    '(?:^|-)(?:pass|pw|dsn|jwt|seed|salt|creds|cookie|auth|authorization|n?key(?:s|-data)?)$',
);
const CLOUD_INIT = /cloud-?(?:init|config)|user-?data/;
const REFERENCE =
  /secret-?(?:name|ref|key-?ref|namespace)s?$|^existing.*secret$|pull-?secrets?$|(?:key|password|token)-?(?:key|file|path|ref)$/;
const PUBLIC_KEY = /(?:^|-)(?:topology|label|public|ssh|ssh-authorized)-keys?$/;
/** `tlsSecret` names a Secret. */
const NAMES_SOMETHING = /^existing|(?:tls|cert|ca|credentials?)-?secret$/;
const DESCRIBES_SECRET =
  /checksum|^existing|(?:^|-)(?:ids?|name|namespace|ur[il]|endpoint|arn|ref|file|path|hash|digest|fingerprint|image|tag|version|type|algorithm)$|keyid$/;
const PASSWORD = /(?:pass(?:word|wd|phrase)|token|client-?secret|(?:access|api|private|\d-?secret)-?key)$/;

/** One of these is in every name that says anything. Most names and texts have none, and are done with quickly. */
const ANY_HINT =
  /pass|pw|psk|secret|token|cred|key|auth|dsn|jwt|seed|salt|cookie|config|cfg|cloud|user|connection|webhook/i;
const MENTION = new RegExp(`${SECRET_WORD}|(?<![a-z])(?:pass|pwd|psk|auth|authorization|key-data)(?![a-z])`, 'i');
/** The end of a name decides, and reading no more keeps the patterns above linear. */
const LONGEST_NAME = 128;

/** Cozystack's own defaults, a variable, a template, ciphertext, and what has been hidden already. */
const PLACEHOLDER = /^(?:<[^<>]*>|\$\{[^{}]+\}|\$\(\w+\)|\{\{.*\}\}|ENC\[AES256_GCM,.*\]|\*+|\(hidden\))?$/;
const FILE_PATH = /^(?:\/[a-z\d._-]+)+\/?$/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

function wordsOf(name: string): string {
  return name
    .slice(-LONGEST_NAME)
    .replace(/(?<=[a-z\d])(?=[A-Z])|[_./]/g, '-')
    .replace(/^-+/, '')
    .toLowerCase();
}

/** What a name alone says: `DB_PASS` holds a credential, `tls.key` may, and `secretName` does not. */
export function secrecyOfName(name: string): Secrecy | undefined {
  if (!ANY_HINT.test(name)) return undefined;
  const words = wordsOf(name);
  if (REFERENCE.test(words) || PUBLIC_KEY.test(words)) return undefined;
  if (CREDENTIAL.test(words) && !NAMES_SOMETHING.test(words)) return 'credential';
  return POSSIBLE.test(words) || CLOUD_INIT.test(words) ? 'possible' : undefined;
}

/** Whether a setting gives a credential. Under a name that only may hold one, the value must look generated. */
export function isCredentialSetting(name: string, value: string): boolean {
  const secrecy = secrecyOfName(name);
  if (!secrecy || isPlaceholder(value)) return false;
  if (secrecy === 'possible') return isGeneratedSecret(name, value);
  // `PWD=/srv` and `--credentials /etc/s3.json` say where something is.
  return /passw/i.test(name) || !FILE_PATH.test(value.slice(0, LONGEST_NAME));
}

/** Whether a value in a doubtful place is a generated credential, and not the name or the address of one. */
export function isGeneratedSecret(name: string, value: string): boolean {
  const words = wordsOf(name);
  if ([DESCRIBES_SECRET, NAMES_SOMETHING, REFERENCE, PUBLIC_KEY, CLOUD_INIT].some((each) => each.test(words)))
    return false;
  return !isPlaceholder(value) && !/:\/\/|@sha256:/.test(value) && looksGenerated(value);
}

/** Whether a name can hold nothing but the secret itself. One such as `secret` often holds the name of an object. */
export function namesPassword(name: string): boolean {
  return ANY_HINT.test(name) && PASSWORD.test(wordsOf(name));
}

/** Whether text has a word such as `password` anywhere. */
export function mentionsSecret(text: string): boolean {
  return MENTION.test(text);
}

/** Whether text is empty or stands for a value, as `<password>` and `${TOKEN}` do. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** Whether a word is made of random characters, as `x7Kq2mPz` is, and not of words, as `Route53Provider` is. */
export function looksGenerated(word: string): boolean {
  if (/\s/.test(word)) return false;
  return UUID.test(word) || (word.match(/[a-z\d]{8,}/gi) ?? []).some(isRandomRun);
}

function isRandomRun(run: string): boolean {
  const numbers = run.match(/\d+/g)?.length ?? 0;
  if (numbers >= 3 || (run.length >= 16 && /^[\da-f]+$/i.test(run))) return true;
  if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return numbers > 0 && run.length >= 20;
  const strayLetters = run.replace(/[A-Z]?[a-z]{3,}|\d/g, '').length;
  return strayLetters >= (numbers > 0 ? 3 : 8);
}
