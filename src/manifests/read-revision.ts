import { existsSync, lstatSync, realpathSync } from 'node:fs';
import * as path from 'node:path';
import { diskLister } from './list-folder';
import { Input, isManifestFile, readInput } from './read';
import { layoutOf } from './staged-output';
import { RECORDED_CATALOG_FILE } from '../catalog/recorded-catalog';
import { DiagnosticError, Location } from '../core/diagnostic';
import { isKustomizationName } from '../core/kustomize';
import { RECORD_FILE } from '../core/output-folder';
import { readText } from '../core/text-file';
import { OutputLayout } from '../review/types';
import { Revision, withRevision } from '../tools/git-revision';

/** Reads a file or a folder as a commit has it. Where that commit has no such path, the input is empty. */
export function readRevision(ref: string, location: string): Input & OutputLayout {
  const isWanted = (name: string) =>
    isManifestFile(name) || isKustomizationName(name) || name === RECORD_FILE || name === RECORDED_CATALOG_FILE;
  return withRevision(ref, location, (revision) => readCopy(ref, revision), isWanted);
}

/** Names a place in the copy of a commit as Git does, because the copy is gone when anyone reads the message. */
export function atRevision<T extends Location>(place: T, ref: string, { root }: Revision): T {
  return { ...place, file: place.file?.replace(root, () => `${ref}:`) };
}

function readCopy(ref: string, revision: Revision): Input & OutputLayout {
  const { root, copy, submodules } = revision;
  const isInSubmodule = (place: string) => submodules.some((each) => (place + path.sep).startsWith(each + path.sep));
  if (!isInSubmodule(copy) && !lstatSync(copy, { throwIfNoEntry: false })) return { objects: [], diagnostics: [] };
  const inCommit = (file: string) => {
    const real = existsSync(file) ? realpathSync(file) : undefined;
    if (real !== undefined && (real + path.sep).startsWith(root) && !isInSubmodule(real)) return file;
    const message =
      'this path cannot be read from the commit, because it is a submodule or a link to something outside the commit';
    const next = 'Check the commit out, and compare the two folders.';
    throw new DiagnosticError({ code: 'unreadable-file', file, message, next });
  };
  const list = diskLister();
  const { objects, diagnostics, catalogs } = readInput([copy], {
    textOf: (file) => readText(inCommit(file)),
    list: (folder) => list(inCommit(folder)),
  });
  return {
    objects: objects.map((each) => ({ ...each, locate: (at) => atRevision(each.locate(at), ref, revision) })),
    diagnostics: diagnostics.map((each) => atRevision(each, ref, revision)),
    catalogs,
    ...layoutOf(copy),
  };
}
