import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { DiagnosticError } from '../../core/diagnostic';
import { runProgram } from '../../tools/process';

/** The name of this package. */
export const LIBRARY = 'cdk8s-cozystack';

/** The folder that this package is installed in. */
export const LIBRARY_ROOT = path.join(__dirname, '../../..');

const TARBALL = `vendor/${LIBRARY}.tgz`;

/** How a new project gets this library. */
export interface LibrarySource {
  /** What its package.json says. */
  readonly dependency: string;
  /** A file that the project then holds. */
  readonly copy?: { readonly file: string; content(): Promise<Buffer> };
}

/**
 * What is on this disk is copied into the project, as a tarball: a path would mean nothing in CI, and npm would link a
 * folder, which then loads a second cdk8s. Anything else is left to npm.
 */
export function librarySource(given: string = LIBRARY_ROOT): LibrarySource {
  const local = given.replace(/^file:(?:\/\/)?/, '');
  const found = statSync(local, { throwIfNoEntry: false });
  if (found?.isDirectory() && !statSync(path.join(local, 'package.json'), { throwIfNoEntry: false })) {
    throw unusableLibraryError(`${local} holds no package.json`);
  }
  if (found) return { dependency: `file:${TARBALL}`, copy: { file: TARBALL, content: () => npmPack(local) } };
  const isPath = local !== given || path.isAbsolute(local) || /^\.|^[^:]*\.(?:tgz|tar\.gz)$/.test(local);
  if (isPath || local === '') throw unusableLibraryError(`there is no file or folder ${local}`);
  return { dependency: given };
}

/** npm packs a tarball as it does a folder, and says which package it is. */
async function npmPack(source: string): Promise<Buffer> {
  const scratch = mkdtempSync(path.join(tmpdir(), 'cozy8s-init-'));
  try {
    const { ok, stderr } = await runProgram('npm', ['pack', '--loglevel=error', path.resolve(source)], {
      cwd: scratch,
    });
    if (!ok)
      throw unusableLibraryError(`npm cannot pack ${source}: ${stderr.trim().split('\n').slice(0, 3).join(' ')}`);
    const [name] = readdirSync(scratch);
    if (!new RegExp(`^${LIBRARY}-\\d`).test(name))
      throw unusableLibraryError(`${source} is ${name}, and not ${LIBRARY}`);
    return readFileSync(path.join(scratch, name));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function unusableLibraryError(message: string): DiagnosticError {
  const next = `Give --library a tarball, a folder or a git URL of ${LIBRARY}.`;
  return new DiagnosticError({ code: 'invalid-library', message, next });
}
