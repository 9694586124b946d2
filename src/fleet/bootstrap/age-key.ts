import { createPrivateKey, createPublicKey } from 'node:crypto';
import { DiagnosticError } from '../../core/diagnostic';
import { fileLabel, readText } from '../../core/text-file';

const BECH32 = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l';
const KEY_LENGTH = 32;
// What makes 32 raw bytes an X25519 key in PKCS #8.
const PKCS8_HEADER = Buffer.from('302e020100300506032b656e04220420', 'hex');
const X25519_IDENTITY = /^AGE-SECRET-KEY-1[A-Z02-9]{58}$/;

/** The private keys of a file that age-keygen wrote, one a line, without its comments. */
export function readAgeKey(file: string): string {
  const identities = readText(file).match(/^AGE-SECRET-KEY-[A-Z0-9-]+/gm);
  if (identities) return `${identities.join('\n')}\n`;
  throw new DiagnosticError({
    code: 'bootstrap-incomplete',
    file: fileLabel(file),
    message: 'the file holds no private age key',
    next: 'Name the file that age-keygen wrote, with its line AGE-SECRET-KEY-…. Flux cannot use SSH keys, age plugin keys or keys protected by a passphrase.',
  });
}

/**
 * The private keys that Cozystack's Flux can read, which may be none. One line that it cannot read, such as a post-quantum
 * key, would make it refuse the whole file.
 */
export function keysForFlux(ageKey: string): string[] {
  return ageKey.split(/\s+/).filter((identity) => X25519_IDENTITY.test(identity));
}

/** Whether one of those private keys belongs to one of the recipients. */
export function opensFor(identities: readonly string[], recipients: readonly string[]): boolean {
  return identities.some((identity) => {
    const key = createPrivateKey({
      key: Buffer.concat([PKCS8_HEADER, bytesOf(identity)]),
      format: 'der',
      type: 'pkcs8',
    });
    const publicKey = createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-KEY_LENGTH);
    return recipients.some((recipient) => bytesOf(recipient).equals(publicKey));
  });
}

/** The key in a Bech32 text: five bits for each character after the last `1`. */
function bytesOf(text: string): Buffer {
  const characters = [...text.slice(text.lastIndexOf('1') + 1).toLowerCase()];
  const bits = characters.map((character) => BECH32.indexOf(character).toString(2).padStart(5, '0')).join('');
  return Buffer.from((bits.match(/.{8}/g) ?? []).slice(0, KEY_LENGTH).map((byte) => parseInt(byte, 2)));
}
