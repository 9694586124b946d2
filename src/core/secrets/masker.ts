import { hideDigests } from './digests';
import { namesPassword } from './names';
import { credentialsIn, followsSecretFlag, holdsSecret, variableName } from './places';
import { hideInKey, hideInText, MASK } from './text';
import { hideInUrls } from './urls';
import { isMap, JsonMap, mapAt, valueAt } from '../json';
import { Kinds } from '../kinds';
import { isType, Manifest } from '../manifest';

// Shorter text turns up by chance.
const SHORTEST_TRACED = 6;
// A longer secret is traced in pieces, which bounds the work at each place of a text.
const LONGEST_TRACED = 64;

/** Finds known secrets in text, in a time that does not depend on how many there are. */
class KnownSecrets {
  private readonly pieces = new Set<string>();
  /** The lengths of the pieces that begin alike, the longest first. */
  private readonly lengthsByStart = new Map<string, number[]>();

  public add(secret: string): void {
    if (secret.length < SHORTEST_TRACED || secret === MASK) return;
    for (const form of [secret, Buffer.from(secret).toString('base64')]) {
      const count = Math.ceil(form.length / LONGEST_TRACED);
      const edge = (index: number) => Math.floor((index * form.length) / count);
      for (let index = 0; index < count; index++) this.addPiece(form.slice(edge(index), edge(index + 1)));
    }
  }

  public hideIn(text: string): string {
    if (this.pieces.size === 0) return text;
    let [result, shownFrom] = ['', 0];
    for (let at = 0; at <= text.length - SHORTEST_TRACED; at++) {
      const lengths = this.lengthsByStart.get(text.slice(at, at + SHORTEST_TRACED));
      const length = lengths?.find((each) => at + each <= text.length && this.pieces.has(text.slice(at, at + each)));
      if (length) {
        // Pieces that touch or overlap get one mask, which would otherwise tell the secret's length.
        if (at > shownFrom || at === 0) result += text.slice(shownFrom, at) + MASK;
        shownFrom = Math.max(shownFrom, at + length);
      }
    }
    return result + text.slice(shownFrom);
  }

  private addPiece(piece: string): void {
    this.pieces.add(piece);
    const start = piece.slice(0, SHORTEST_TRACED);
    const lengths = this.lengthsByStart.get(start) ?? [];
    if (lengths.includes(piece.length)) return;
    this.lengthsByStart.set(
      start,
      [...lengths, piece.length].sort((a, b) => b - a),
    );
  }
}

/** Hides secrets: by where they are, by what they look like, and wherever a known one turns up again. */
export class Masker {
  private known = new KnownSecrets();
  private hidesShortDigests = false;

  /** @param objects those whose secrets are to be hidden in every other place too */
  constructor(objects: Iterable<Manifest> = []) {
    for (const object of objects) this.learn(isType(object, Kinds.Secret) ? secretEntries(object) : object, false);
  }

  /** A masker for what a chart made of a secret. It also hides short hashes, as in the name `login-3fa9c1`. */
  public forDerivedValues(): Masker {
    return Object.assign(new Masker(), { known: this.known, hidesShortDigests: true });
  }

  /**
   * Text that is safe to show.
   * @param key the key that the text is under, which tells an image's digest from a password's
   */
  public text(text: string, key = ''): string {
    return hideDigests(hideInText(this.known.hideIn(text)), key, this.hidesShortDigests);
  }

  /** The name of an object that a chart made. */
  public objectName(name: string): string {
    return hideDigests(name, '', this.hidesShortDigests);
  }

  /** A key or a sentence, in which a word such as `password` announces nothing. */
  public name(text: string): string {
    return /\s/.test(text) ? hideInUrls(text) : hideInKey(hideInUrls(text));
  }

  /** A program's sentence, which may also quote a known secret. */
  public sentence(text: string): string {
    return this.name(this.known.hideIn(text));
  }

  /** A value that is safe to show. Switches and the keys of maps stay, even inside a secret. */
  public value(value: unknown, isSecret = false, key = ''): unknown {
    if (Array.isArray(value)) {
      return value.map((item, index) => this.value(item, isSecret || followsSecretFlag(value, index), key));
    }
    if (isMap(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [
          hideInKey(hideInUrls(name)),
          this.value(inner, isSecret || holdsSecret(value, name), name),
        ]),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    if (isSecret) return value === '' ? value : MASK;
    return typeof value === 'string' ? this.text(value, key) : value;
  }

  private learn(value: unknown, isSecret: boolean): void {
    if (typeof value === 'string' && isSecret) this.known.add(value);
    if (typeof value !== 'object' || value === null) return;
    for (const [key, inner] of Object.entries(value)) {
      const name = key === 'value' ? variableName(value as JsonMap) : key;
      this.learn(inner, typeof inner === 'string' && namesPassword(name ?? ''));
    }
  }
}

/** A program's message without the credentials of the values that it was given. Helm quotes a value that it fails on. */
export function hideQuotedCredentials(message: string, values: unknown): string {
  return hideQuoted(
    message,
    credentialsIn(values).map((path) => String(valueAt(values, path))),
  );
}

/** A program's message without these secrets. */
export function hideQuoted(message: string, secrets: readonly string[]): string {
  const known = new KnownSecrets();
  for (const text of secrets) {
    for (const form of [text, JSON.stringify(text).slice(1, -1), ...text.split('\n')]) known.add(form.trim());
  }
  return hideInUrls(known.hideIn(message));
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
