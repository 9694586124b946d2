import { mkdirSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Diagnostic, DiagnosticError, messageOf } from '../../core/diagnostic';
import { formatPath, visit } from '../../core/json';
import { describe, Manifest } from '../../core/manifest';
import { isSensitiveKey } from '../../core/sensitive';
import { withoutCredentials } from '../../review/secrets';

/** A file that `adopt` writes. */
export interface AdoptedFile {
  /** Relative, with `/` between folders. */
  readonly name: string;
  readonly text: string;
  /** What the text stands for. */
  readonly objects: readonly Manifest[];
}

/** A warning for each object in a file that holds a credential in plain text. */
export function credentialsIn({ objects }: AdoptedFile, file: string): Diagnostic[] {
  return objects.flatMap((object): Diagnostic[] => {
    const paths: string[] = [];
    visit(object, (value, at) => {
      if (typeof value !== 'string' || value === '') return;
      if (isSensitiveKey(String(at.at(-1))) || withoutCredentials(value) !== value) paths.push(formatPath(at));
    });
    const message = `${describe(object)} has credentials in plain text: ${paths.join(', ')}`;
    const next =
      'Do not commit the file as it is: encrypt it, or take them out where the chart keeps them in a Secret.';
    return paths.length > 0 ? [{ code: 'credentials-written', file, object, message, next }] : [];
  });
}

/** Writes all of the files or none, and never over one that exists. Only its owner can read a file with credentials. */
export function writeNewFiles(folder: string, files: readonly AdoptedFile[]): void {
  const placeOf = (file: AdoptedFile) => path.join(folder, file.name);
  const created: string[] = [];
  try {
    const taken = files.map(placeOf).filter((file) => lstatSync(file, { throwIfNoEntry: false }));
    if (taken.length > 0) {
      const [message, next] = ['the file exists, and adopt overwrites nothing', 'Write to another folder.'];
      throw new DiagnosticError(taken.map((file): Diagnostic => ({ code: 'output-conflict', file, message, next })));
    }
    for (const file of files) {
      const place = placeOf(file);
      mkdirSync(path.dirname(place), { recursive: true });
      writeFileSync(place, '', { flag: 'wx', mode: credentialsIn(file, place).length > 0 ? 0o600 : 0o666 });
      created.push(place);
      writeFileSync(place, file.text);
    }
  } catch (error) {
    for (const file of created) rmSync(file, { force: true });
    if (error instanceof DiagnosticError) throw error;
    const next = 'No file is left behind. Remove the cause and run again.';
    throw new DiagnosticError({ code: 'output-failed', file: folder, message: messageOf(error), next });
  }
}
