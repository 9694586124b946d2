/**
 * Charts write a hash of a password into an annotation, so that a pod restarts when it changes: see
 * packages/apps/rabbitmq/templates/rabbitmq.yaml. Such a hash has no salt, and anyone who reads it can test guesses.
 * Nothing tells what went into a hash, so all are hidden but those that pin an image, a chart or a commit.
 */
import { MASK } from './text';

/** MD5 and longer, in hex or in base64. */
const DIGEST = /(?<![\da-f])[\da-f]{32,}|(?<![\w+/])(?:[\w+/]{22}==|[\w+/]{27}=|[\w+/]{43}=|[\w+/]{86}==)/gi;
/** As `sha256sum | trunc 8` and `adler32sum` give. */
const SHORT_DIGEST = /(?<![a-z\d])[\da-f]{6,}(?![a-z\d])/gi;
const PINS_CONTENT =
  /(?:^|\.)(?:commit|digest|image|imageDigest|imageTag|ref|tag|version)$|^app\.kubernetes\.io\/version$/;
const NAMES_DIGEST = /checksum|hash|sha\d/i;
/** An image or an artifact with its digest, a commit, or a URL. */
const ADDRESS = /(?:@|\bdigest=)sha\d+:|\bcommit=|:\/\//;

/**
 * Text without the hashes in it.
 * @param key the key that the text is under
 * @param withShort whether to hide hashes that were cut short too. Those look like many harmless names.
 */
export function hideDigests(text: string, key: string, withShort: boolean): string {
  if (PINS_CONTENT.test(key)) return text;
  const isNamed = NAMES_DIGEST.test(key);
  return text.replace(/[^\s"',]{6,}/g, (word) => {
    if (ADDRESS.test(word)) return word;
    const shown = word.replace(DIGEST, MASK);
    if (!withShort && !isNamed) return shown;
    // Digits alone are a size or a count, unless they end a name.
    return shown.replace(SHORT_DIGEST, (hex, at: number) =>
      isNamed || /\D/.test(hex) || shown[at - 1] === '-' ? MASK : hex,
    );
  });
}
