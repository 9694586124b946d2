import { isMap, listAt, mapValues, Path, valueAt, visit } from './json';

const MARK = 'ENC[AES256_GCM,';
const CIPHERTEXT = /^ENC\[AES256_GCM,data:[^,]*,iv:[^,]+,tag:[^,]+,type:(\w+)\]$/;

/** The type of the value that SOPS encrypted, such as `str`, or nothing for any other value. */
export function ciphertextType(value: unknown): string | undefined {
  return typeof value === 'string' ? CIPHERTEXT.exec(value)?.[1] : undefined;
}

/** Whether a value is one that SOPS encrypted. */
export function isCiphertext(value: unknown): value is string {
  return ciphertextType(value) !== undefined;
}

/** Whether a document has the block that SOPS needs to decrypt it. Flux asks the same. */
export function isEncrypted(document: unknown): boolean {
  return valueAt(document, ['sops', 'mac']) !== undefined;
}

/** A document without that block. */
export function withoutSops<T extends object>(document: T): T {
  const { sops: _sops, ...rest } = document as T & { sops?: unknown };
  return rest as T;
}

/** The public age keys that a document is encrypted for. */
export function recipientsOf(document: unknown): string[] {
  return listAt(document, ['sops', 'age']).map((entry) => String(valueAt(entry, ['recipient'])));
}

/**
 * Whether a recipient is an X25519 key, the only kind of age key that Cozystack's Flux can use. Its sops 3.11 reads no
 * post-quantum or SSH identity, and its image has no age plugins.
 */
export function isClassicAgeRecipient(recipient: string): boolean {
  return /^age1[a-z02-9]{58}$/.test(recipient);
}

/** The encrypted values inside a value. */
export function ciphertextsIn(root: unknown): { path: Path; text: string }[] {
  const found: { path: Path; text: string }[] = [];
  visit(root, (value, path) => isCiphertext(value) && found.push({ path: [...path], text: value }));
  return found;
}

/** Whether a value holds one of these encrypted values, on its own or within a text. */
export function holdsAnyOf(root: unknown, ciphertexts: ReadonlySet<string>): boolean {
  let holds = false;
  visit(root, (value) => {
    if (holds || typeof value !== 'string' || !value.includes(MARK)) return;
    holds = (value.match(/ENC\[AES256_GCM,[^[\]]*\]/g) ?? []).some((text) => ciphertexts.has(text));
  });
  return holds;
}

/** A copy with every scalar transformed. SOPS stores a comment in a list as an item, which is left out. */
export function mapScalars<T>(root: T, change: (value: unknown, path: Path) => unknown, path: Path = []): T {
  if (isMap(root)) return mapValues(root, (value, key) => mapScalars(value, change, [...path, key])) as T;
  if (!Array.isArray(root)) return change(root, path) as T;
  const items = root.filter((item) => ciphertextType(item) !== 'comment');
  return items.map((item, index) => mapScalars(item, change, [...path, index])) as T;
}

/** A copy without those comments. */
export function withoutComments<T>(root: T): T {
  return mapScalars(root, (value) => value);
}

/** Whether Flux substitutes or decrypts a text, so that the chart sees a different one. */
export function isFilledInLater(text: string): boolean {
  return text.includes('${') || isCiphertext(text);
}
