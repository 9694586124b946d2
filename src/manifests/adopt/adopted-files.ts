import { mkdirSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Diagnostic, DiagnosticError, messageOf } from '../../core/diagnostic';
import { Manifest } from '../../core/manifest';
import { WriteLock } from '../../core/write-lock';

/** A file that `adopt` writes. */
export interface AdoptedFile {
  /** Relative, with `/` between folders. */
  readonly name: string;
  readonly text: string;
  /** What the text stands for. */
  readonly objects: readonly Manifest[];
}

/**
 * Writes all of the files or none, and never over one that exists.
 * @param isPrivate whether only its owner may read a file
 */
export function writeNewFiles(
  folder: string,
  files: readonly AdoptedFile[],
  isPrivate: (file: AdoptedFile) => boolean,
): void {
  WriteLock.holdFolder(folder, () => createFiles(folder, files, isPrivate));
}

function createFiles(folder: string, files: readonly AdoptedFile[], isPrivate: (file: AdoptedFile) => boolean): void {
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
      writeFileSync(place, '', { flag: 'wx', mode: isPrivate(file) ? 0o600 : 0o666 });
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
