/** Credentials in URLs and in data source names (DSNs). */
import { isPlaceholder, looksGenerated } from './names';

/** With these schemes, a user without a password is a token. */
const TOKEN_SCHEME = /\b(?:nats|nats-leaf|nats-route)$/;
const SIGNATURE = /[?&;](?:[\w-]{1,20}-)?sig(?:nature)?=([^&;"']+)/gi;
const WEBHOOK_PATH = /(hooks?\.[^/]{1,253}\/|\/(?:web)?hooks?\w{0,20}\/|\/bot(?=\d))(.+)/i;
const KNOWN_WEBHOOK = /hooks\.slack\.com\/services\/\w+\/\w+\/\w|\/api\/webhooks\/\d+\/\w|\/bot\d+:\w/;
/** As Go's MySQL driver takes it: `app:hunter2@tcp(db)/orders`. */
const DSN = /(?<![\w.-])[\w.-]{1,64}:(?!\/\/)([^\s"'@]{1,128})@(?!sha\d+:)(\w{1,8}\(|[\w.-]{0,253}(?::\d|\/))?/g;

function isWrittenOut(text: string): boolean {
  return !isPlaceholder(text) && !/^(?:\$[A-Z_{(]|\{\{|%[sv(])/.test(text);
}

/** Whether text has a URL or a DSN with a password, a token or a signature, or the address of a webhook. */
export function holdsUrlCredential(text: string): boolean {
  if (KNOWN_WEBHOOK.test(text)) return true;
  if (!text.includes('@') && !text.includes('://')) return false;
  return (text.match(/\S+/g) ?? []).some((word) => {
    const parts = word.split('://');
    const inUrl = (address: string, index: number) =>
      index > 0 && (hasLogin(parts[index - 1].slice(-20), address) || isSigned(address) || isWebhook(address));
    return parts.some(inUrl) || isDsn(parts[0]);
  });
}

function hasLogin(scheme: string, address: string): boolean {
  const [authority] = address.split('/', 1);
  // People write a `/` into a password unescaped. What follows the colon is then no port.
  const isCutShort = !authority.includes('@') && /^[\w.-]*:(?!\d*(?:$|[^\w]))/.test(authority);
  const end = (isCutShort ? address.replaceAll('@sha256:', '.sha256:') : authority).lastIndexOf('@');
  if (end < 0) return false;
  const [user, ...rest] = address.slice(0, end).split(':');
  // In compact JSON, a URL can be followed by an email address.
  if (user.includes('"')) return false;
  const password = rest.join(':');
  if (password !== '') return isWrittenOut(password);
  return isWrittenOut(user) && (TOKEN_SCHEME.test(scheme) || looksGenerated(user));
}

function isSigned(address: string): boolean {
  return Array.from(address.matchAll(SIGNATURE)).some(([, signature]) => isWrittenOut(signature));
}

/** The address of a chat's webhook is all that it takes to post there. */
function isWebhook(address: string): boolean {
  return looksGenerated(WEBHOOK_PATH.exec(address)?.[2] ?? '');
}

/** Without a protocol, a port or a database, `oidc:alice@example.com` is a user's name. */
function isDsn(word: string): boolean {
  if (!word.includes('@')) return false;
  return Array.from(word.matchAll(DSN)).some(
    ([, password, server]) => isWrittenOut(password) && (server !== undefined || looksGenerated(password)),
  );
}

/** Text without the user and password of any URL or DSN in it. */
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

/** Text without every part of a URL that may be secret: its login, its query and the path of a webhook. */
export function hideInUrls(text: string): string {
  return withoutCredentials(text).replace(/:\/\/\S+/g, (url) =>
    url.replace(/\?.+/, '?***').replace(WEBHOOK_PATH, '$1***'),
  );
}
