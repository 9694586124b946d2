import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { DiagnosticError } from '../core/diagnostic';

/** The names in a folder, or nothing for a path that is no folder. */
export type ListFolder = (folder: string) => readonly string[] | undefined;

/**
 * Lists each folder on disk only once, so that a link to one above it ends.
 * It throws for a folder whose content is absent: its objects would leave the output, and Flux would prune them.
 */
export function diskLister(): ListFolder {
  const listed = new Set<string>();
  return (folder) => {
    const absent = (message: string, next: string) =>
      new DiagnosticError({ code: 'unreadable-file', file: folder, message, next });
    const found = statSync(folder, { throwIfNoEntry: false });
    if (!found && lstatSync(folder, { throwIfNoEntry: false })) {
      throw absent(
        `this link leads to ${readlinkSync(folder)}, which does not exist`,
        "Restore the link's target, or remove the link.",
      );
    }
    if (!found?.isDirectory()) return undefined;
    const real = realpathSync(folder);
    if (listed.has(real)) return [];
    listed.add(real);
    const names = readdirSync(folder);
    if (names.length === 0 && isSubmodule(real)) {
      throw absent('this Git submodule is not checked out', 'Run git submodule update --init.');
    }
    return names;
  };
}

/** Whether the `.gitmodules` of a folder above names this one. */
function isSubmodule(folder: string, above = path.dirname(folder)): boolean {
  const file = path.join(above, '.gitmodules');
  if (!existsSync(file)) return above !== path.dirname(above) && isSubmodule(folder, path.dirname(above));
  const paths = readFileSync(file, 'utf8').matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return [...paths].some(([, each]) => path.resolve(above, each) === folder);
}
