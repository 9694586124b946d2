import { closeSync, openSync, readSync } from 'node:fs';
import { DiagnosticError, messageOf } from './diagnostic';
import { isMap, JsonMap } from './json';
import { parseYaml, YamlDocument } from './yaml-reader';

/** The largest file that is read, in bytes. */
export const MAX_FILE_SIZE = 64 * 2 ** 20;

/** The path that means standard input. */
export const STDIN = '-';

const chunk = Buffer.allocUnsafeSlow(2 ** 16);

/** A path as messages show it. */
export function fileLabel(path: string): string {
  return path === STDIN ? '<stdin>' : path;
}

/** A UTF-8 file without its byte order mark. Throws a `DiagnosticError` where it cannot be read. */
export function readText(path: string): string {
  const bytes = readBytes(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const [message, next] = ['the file is not UTF-8', 'Save it as UTF-8.'];
    throw new DiagnosticError({ code: 'unreadable-file', file: fileLabel(path), message, next });
  }
}

/** Reads in pieces, because a pipe has no size to ask for and must still be refused at the limit. */
function readBytes(path: string): Buffer {
  const file = fileLabel(path);
  const pieces: Buffer[] = [];
  let size = 0;
  let descriptor = 0;
  try {
    if (path !== STDIN) descriptor = openSync(path, 'r');
    for (let count; size <= MAX_FILE_SIZE && (count = readSync(descriptor, chunk)) > 0; size += count) {
      pieces.push(Buffer.from(chunk.subarray(0, count)));
    }
  } catch (error) {
    throw new DiagnosticError({ code: 'unreadable-file', file, message: messageOf(error), next: 'Check the path.' });
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
  if (size <= MAX_FILE_SIZE) return Buffer.concat(pieces);
  const message = `the file is larger than ${MAX_FILE_SIZE / 2 ** 20} MiB`;
  throw new DiagnosticError({ code: 'input-too-large', file, message, next: 'Split it into several files.' });
}

/** A file that holds one YAML map, such as Helm values. An empty file is an empty map. */
export function readYamlMap(path: string): YamlDocument & { readonly value: JsonMap } {
  const file = fileLabel(path);
  const { documents, diagnostics } = parseYaml(readText(path), file);
  if (diagnostics.length > 0) throw new DiagnosticError(diagnostics);
  const [document, extra] = documents;
  if (!document) return { value: {}, locate: () => ({ file }) };
  if (isMap(document.value) && !extra) return { value: document.value, locate: (at) => document.locate(at) };
  throw new DiagnosticError({
    code: 'invalid-object',
    message: extra ? 'the file holds more than one document' : 'the file does not hold a map',
    next: 'Write one map of keys and values.',
    ...(extra ?? document).locate([]),
  });
}
