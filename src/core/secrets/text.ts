/**
 * Credentials inside text: a script, cloud-init, a configuration file or a command line. Its syntax is unknown, so it is
 * searched and not parsed. Each pattern either reads a run of characters once, or looks a bounded distance ahead, so that
 * the time grows in step with the length of the text.
 */
import { isCredentialSetting, isPlaceholder, looksGenerated, mentionsSecret, secrecyOfName } from './names';
import { hideInUrls, holdsUrlCredential } from './urls';

/** What stands in for a secret. It is the same for every secret, so that it tells nothing about one. */
export const MASK = '(hidden)';

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,40}PRIVATE KEY|AGE-SECRET-KEY-(?:PQ-)?1/;
/** The beginning of a PEM file in base64, as in a kubeconfig. */
const ENCODED_PEM = /LS0tLS1CRUdJTi[\w+/]{1,80}/g;
/** Text that is a credential under any name. */
const CREDENTIAL_FORMS = [
  PRIVATE_KEY,
  // The tokens of GitHub, GitLab, Slack, Tailscale, Vault and Stripe.
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|tskey-|hv[sb]\.|[sr]k_live_)[\w-]{20}/,
  // A signed JSON Web Token.
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10}/,
  // A password's hash, against which anyone can test guesses.
  /\$(?:[156y]|2[aby]?|apr1|argon2(?:id|i|d))\$[\w./=,$+]{16}/,
  // `user:password` in cloud-init's list, where R asks for a random one.
  /^chpasswd:.*\r?\n(?:[ \t].*\r?\n)*?[ \t]+(?:- )?["']?[\w.-]+:(?!(?:R|RANDOM)["']?$|[$<{])\S+$/m,
  /\bchpasswd: {1,8}\{.{0,200}?\blist: [ ["']{1,8}[\w.-]{1,64}:(?!R\b|RANDOM\b|[$<{])\S/,
];
/** Commands and statements that take a credential without naming it. The group is the credential. */
const CREDENTIAL_ARGUMENTS = [
  /\b(?:echo|printf) (?:-n )?["']?(?:[\w.-]{1,64}:)?([^\s|"']{1,200})["']? {0,8}\|[^|\n]{0,200}?(?:chpasswd|passwd --stdin|-stdin)/g,
  /\bcurl\b[^|\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{0,64}:([^\s"']{1,200})/g,
  /\b(?:mysql|mariadb)[a-z-]{0,12} (?:[^|;&\n]{0,200}? )?-p["']?([^\s"']{1,200})/g,
  /\b(?:sshpass|(?:docker|podman|oras|registry) login[^|;&\n]{0,200}?) -p ?["']?([^\s"']{1,200})/g,
  /\b(?:redis|valkey)-cli[^|;&\n]{0,200}? -a ["']?([^\s"']{1,200})/g,
  /\b(?:identified by|password) '([^'\n]{1,200})' {0,8}(?:[;"]|$)/gim,
  /authorization\\?["']?\s{0,8}[:=]\s{0,8}\\?["']?(?:bearer|basic|token) ([^\s"']{1,200})/gi,
];
const SECRET_KIND = /\bkind\\?["']?: ?\\?["']?Secret\b/;
const FIRST_ENTRY =
  /\b(?:data|stringData)\\?["']?:[\s{\\"']{1,80}[\w.-]{1,253}\\?["']?: ?\\?["']?([^\s\\"',}]{1,200})/g;
/** Text that is not shown at all, although it need not be a credential. */
const DOUBTFUL_FORMS = [
  /ENC\[|PRIVATE KEY|AGE-SECRET-KEY-|\beyJ[\w-]{10}|\bLS0tLS1CRUdJT|\bAKIA[0-9A-Z]{16}|^#cloud-config/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-)[\w-]{10}|\$(?:[156y]|2[aby]?|apr1|argon2(?:id|i|d))\$/,
  // As in `cat logins | chpasswd`, where the secret comes before the word that announces it.
  /\|[^|]*(?:passwd|-stdin)/,
  SECRET_KIND,
];
const LOGIN_FOLLOWS = /\bbearer |(?:^|\s)(?:-u|--user) /i;

const NAME = /[\w.-]+/g;
/** What stands between a name and its value, by syntax. The first that fits is taken. */
const SEPARATORS = {
  // {name: DB_PASS, value: x}
  variable: /^\\?["']?,?\s{0,40}\\?["']?value\\?["']?: {0,8}/,
  colon: /^\\?["']?[ \t]{0,40}:(?![:=]|\/\/)[ \t]{0,40}/,
  equals: /^\\?["']?[ \t]{0,40}(?:=>|:?=(?![=~]))[ \t]{0,40}/,
  // <password>x</password>
  element: /^>(?=[^<>\n]+<\/)/,
  // --password x, also over two lines or as two items of a list
  space: /^(?:["']?\r?\n[ \t]{0,40}- |["']?, ?|[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?)/,
};
const VALUE = /^(?:\\?"([^"\n]*?)(?:\\?"|$)|'([^'\n]*)'?|([^\s"'][^\s;&,"'<}\]]*))/;
const SWITCH_FLAG = /^--?(?:no|ask|use|with|skip|enable|disable|show|print|generate|create)-/;
const LOOK_BACK = 80;
const LOOK_AHEAD = 300;

/** A name that says something about secrets, with the value that the text gives it. */
interface Setting {
  readonly name: string;
  readonly value: string;
  readonly valueStart: number;
  /** Whether the syntax is surely that of a setting. In `cannot read the token: denied` it is not. */
  readonly isCertain: boolean;
  /** Whether it may be two words of a sentence, as `secret generic` is. */
  readonly isProse: boolean;
}

function* settingsIn(text: string): Iterable<Setting> {
  for (const { 0: name, index } of text.matchAll(NAME)) {
    if (name.length < 2 || !secrecyOfName(name)) continue;
    const end = index + name.length;
    const ahead = text.slice(end, end + LOOK_AHEAD);
    const [syntax, separator] = Object.entries(SEPARATORS).find(([, pattern]) => pattern.test(ahead)) ?? [];
    if (!separator) continue;
    const rest = ahead.replace(separator, '');
    const [written, ...forms] = VALUE.exec(rest) ?? [];
    if (written === undefined) continue;
    const behind = text.slice(Math.max(0, index - LOOK_BACK), index);
    const before = behind.slice(behind.lastIndexOf('\n') + 1);
    // A segment of an ARN or of an image's name.
    if (syntax === 'colon' && /\w[:/]$/.test(before) && /^:\w/.test(ahead) && !name.startsWith('_')) continue;
    const isCertain = isSettingSyntax(syntax as keyof typeof SEPARATORS, before, name, written, rest);
    yield {
      name,
      value: forms.find((form) => form !== undefined) ?? '',
      valueStart: end + ahead.length - rest.length,
      isCertain,
      isProse: syntax === 'space' && !isCertain && !name.startsWith('-'),
    };
  }
}

function isSettingSyntax(syntax: keyof typeof SEPARATORS, before: string, name: string, written: string, rest: string) {
  const [after] = rest.slice(written.length).split('\n', 1);
  const beginsLine = /^[ \t]*(?:- |export )?["']?$/.test(before);
  if (syntax === 'space') {
    if (name.startsWith('-')) return !SWITCH_FLAG.test(name) && !written.startsWith('-');
    // A directive, as in redis.conf: requirepass x
    return beginsLine && /pass|pw|auth/.test(name) && /^[\s;]*$/.test(after);
  }
  if (syntax !== 'colon' || beginsLine) return true;
  // An entry of a map in flow style or in JSON, or a header in quotes.
  if (/\{\s*\\?["']?$/.test(before)) return true;
  if (/,\s*\\?["']?$/.test(before)) return /^\s*(?:,|$)|\}/.test(after) && !/\.$/.test(written);
  return /["']$/.test(before) && /^\\?["']/.test(after);
}

/** Whether a word of a script or a file is a value, and not a variable, a template, a switch or the start of a map. */
function isLiteral(word: string): boolean {
  return !isPlaceholder(word) && !/^(?:(?:true|false|null|none|yes|no|~)$|\\?[$`]|[{[(<]|%[sv(]|ENC\[)/i.test(word);
}

function givesCredential({ name, value, isCertain, isProse }: Setting): boolean {
  if (!isLiteral(value) || !isCredentialSetting(name, value)) return false;
  return isCertain || (looksGenerated(value) && (!isProse || /pass|token/i.test(name)));
}

function capturesLiteral(text: string, pattern: RegExp): boolean {
  return Array.from(text.matchAll(pattern)).some(([, word]) => isLiteral(word));
}

/** Whether text holds a credential, whatever key it is under. */
export function holdsCredential(text: string): boolean {
  if (CREDENTIAL_FORMS.some((form) => form.test(text)) || holdsUrlCredential(text)) return true;
  if (text.match(ENCODED_PEM)?.some((pem) => PRIVATE_KEY.test(Buffer.from(pem, 'base64').toString()))) return true;
  // All the rest takes a name and a value.
  if (!/[\s:=>]/.test(text)) return false;
  if (CREDENTIAL_ARGUMENTS.some((pattern) => capturesLiteral(text, pattern))) return true;
  if (SECRET_KIND.test(text) && capturesLiteral(text, FIRST_ENTRY)) return true;
  if (Array.from(text.matchAll(/\bbearer ([\w.+/=-]+)/gi)).some(([, token]) => looksGenerated(token))) return true;
  for (const setting of settingsIn(text)) if (givesCredential(setting)) return true;
  return false;
}

/** Where the first value begins that may be a secret. */
function firstDoubtfulValue(text: string): number | undefined {
  const login = LOGIN_FOLLOWS.exec(text);
  const loginStart = login ? login.index + login[0].length : undefined;
  for (const setting of settingsIn(text)) {
    // A plain `key` is mostly a selector's.
    const isDoubtful = !setting.isProse && setting.name !== 'key';
    if (isDoubtful || givesCredential(setting)) return Math.min(setting.valueStart, loginStart ?? Infinity);
  }
  return loginStart;
}

/**
 * Text that is safe to show. One line is cut where a secret may begin. Of several lines nothing is shown if any hints at
 * a secret, since a value can go on over the next.
 */
export function hideInText(text: string): string {
  if (DOUBTFUL_FORMS.some((form) => form.test(text))) return MASK;
  const shown = hideInUrls(text);
  const cut = firstDoubtfulValue(shown);
  if (text.includes('\n') && (cut !== undefined || mentionsSecret(text))) return MASK;
  const result = cut === undefined ? shown : shown.slice(0, cut) + MASK;
  // This is what keeps reports in step with `sync`: whatever it would refuse in the rest is hidden whole.
  return holdsCredential(result) ? MASK : result;
}

/** A key that is safe to show. A key can be a URL with a login, or `password:x` where a space was left out. */
export function hideInKey(key: string): string {
  const shown = key.replace(/\/\/[^/\s]*@/, '//***@');
  return holdsCredential(shown) ? hideInText(shown) : shown;
}
