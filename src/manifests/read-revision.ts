import { isUtf8 } from 'node:buffer';
import * as path from 'node:path';
import { Input, isManifestFile, readInput } from './read';
import { DiagnosticError } from '../core/diagnostic';
import { readGitTree } from '../tools/git-tree';

/** Reads a file or a folder as a commit has it. The result is absent where that commit has no such path. */
export function readRevision(ref: string, location: string): Input | undefined {
  const tree = readGitTree(ref, location, isManifestFile);
  if (!tree) return undefined;
  const unreachable = new Set(tree.unreachable);
  const inTree = (file: string) => file.replaceAll(path.sep, '/');
  const unreadable = (file: string, message: string, next: string) =>
    new DiagnosticError({ code: 'unreadable-file', file, message, next });
  const notHeld = (file: string) =>
    unreadable(
      file,
      'this is a submodule, or a link to something outside the commit',
      'Check the commit out, and compare the two folders.',
    );
  const textOf = (file: string) => {
    const bytes = tree.files.get(inTree(file));
    if (!bytes) throw notHeld(file);
    if (!isUtf8(bytes)) throw unreadable(file, 'the file is not UTF-8', 'Save it as UTF-8.');
    return new TextDecoder().decode(bytes);
  };
  const list = (folder: string) => {
    if (unreachable.has(inTree(folder))) throw notHeld(folder);
    return tree.folders.get(inTree(folder));
  };

  const { objects, diagnostics } = readInput([tree.root], { textOf, list });
  const atRef = <T extends { file?: string }>(place: T): T => ({ ...place, file: `${ref}:${place.file}` });
  return {
    objects: objects.map((each) => ({ ...each, locate: (at) => atRef(each.locate(at)) })),
    diagnostics: diagnostics.map(atRef),
  };
}
