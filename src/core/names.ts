import { createHash } from 'node:crypto';
import { memoizeByText } from './collections';

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^${LABEL}$`);
const DNS_SUBDOMAIN = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);
const LABEL_VALUE = /^[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

/** The longest namespace, label value or DNS label. */
export const MAX_LABEL_LENGTH = 63;

/** The longest name that Helm gives a release. */
export const MAX_RELEASE_NAME_LENGTH = 53;

/** RFC 1123 label: the form of a namespace. */
export function isDnsLabel(name: string): boolean {
  return name.length <= MAX_LABEL_LENGTH && DNS_LABEL.test(name);
}

/** RFC 1123 subdomain: the form of most object names. */
export function isDnsSubdomain(name: string): boolean {
  return name.length <= 253 && DNS_SUBDOMAIN.test(name);
}

/** Whether text can be the value of a label. */
export function isLabelValue(value: string): boolean {
  return value === '' || (value.length <= MAX_LABEL_LENGTH && LABEL_VALUE.test(value));
}

/** Whether text can be the key of a label or an annotation. */
export const isLabelKey = memoizeByText((key) => {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  return name !== '' && isLabelValue(name) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
});

/** The first hex digits of the SHA-256 of a text. */
export function shortHash(text: string, digits = 8): string {
  return createHash('sha256').update(text).digest('hex').slice(0, digits);
}

/** A name cut to a length. A hash of the whole keeps two long names apart. */
export function shorten(name: string, limit: number): string {
  return name.length <= limit ? name : `${name.slice(0, limit - 9).replace(/[-.]+$/, '')}-${shortHash(name)}`;
}
