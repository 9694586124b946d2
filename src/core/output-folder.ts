import fs from 'node:fs';
import * as path from 'node:path';
import { compareText } from './collections';
import { DiagnosticError, messageOf } from './diagnostic';
import { isMap } from './json';
import { readText } from './text-file';

/** Lists the files that we wrote in a folder. Nothing else there is ever changed or removed. */
export const RECORD_FILE = '.cozy8s.json';

/** The version of that list's format. */
export const RECORD_FORMAT_VERSION = 1;

/** File contents by relative path, with `/` between folders. */
export type Files = ReadonlyMap<string, string>;

const NEXT = '.cozy8s-next';
const PREVIOUS = '.cozy8s-previous';

/** The files that an earlier run wrote in a folder. */
export function ownedFiles(folder: string): string[] {
  const file = path.join(folder, RECORD_FILE);
  if (!fs.existsSync(file)) return [];
  const refuse = (message: string, next: string) =>
    new DiagnosticError({ code: 'output-conflict', file, message, next });
  let record: unknown;
  try {
    record = JSON.parse(readText(file));
  } catch (error) {
    throw refuse(`the list of generated files is damaged: ${messageOf(error)}`, 'Restore it from Git.');
  }
  if (!isMap(record) || record.formatVersion !== RECORD_FORMAT_VERSION || !Array.isArray(record.files)) {
    throw refuse('the list of generated files has a format that this version cannot read', 'Upgrade cdk8s-cozystack.');
  }
  return record.files.map(String);
}

/**
 * Makes the generated files of a folder exactly these, and keeps every other file.
 *
 * The new tree is built beside the old one and then takes its place, so that a failure or a kill leaves the previous
 * output whole. A folder that cannot be renamed, such as a mount point or a Git checkout, is exchanged entry by entry.
 */
export function writeOutputFolder(folder: string, files: Files): void {
  try {
    replaceGeneratedFiles(folder, files);
  } catch (error) {
    if (error instanceof DiagnosticError) throw error;
    const next = 'The previous output is still in place. Remove the cause and run again.';
    throw new DiagnosticError({ code: 'output-failed', file: folder, message: messageOf(error), next });
  }
}

function replaceGeneratedFiles(folder: string, generated: Files): void {
  const root = fs.existsSync(folder) ? fs.realpathSync(folder) : path.resolve(folder);
  const beside = (suffix: string) => path.join(path.dirname(root), `.${path.basename(root)}${suffix}`);
  recover(root, beside(PREVIOUS));
  fs.mkdirSync(root, { recursive: true });
  fs.accessSync(root, fs.constants.W_OK);
  for (const entry of entriesOf(path.join(root, PREVIOUS)))
    recover(path.join(root, entry), path.join(root, PREVIOUS, entry));
  for (const leftover of [NEXT, PREVIOUS]) remove(path.join(root, leftover));

  const record = { formatVersion: RECORD_FORMAT_VERSION, files: [...generated.keys()].sort(compareText) };
  const files = new Map(generated).set(RECORD_FILE, `${JSON.stringify(record, undefined, 2)}\n`);
  const owned = new Set([RECORD_FILE, ...ownedFiles(root)]);
  const whole = canRename(root);
  const ours = new Set([...files.keys(), ...owned].map((file) => file.split('/')[0]));
  const present = entriesOf(root).flatMap((entry) => (whole || ours.has(entry) ? leavesOf(root, entry) : []));
  const isCurrent = (file: string) =>
    files.has(file) && fs.readFileSync(path.join(root, file), 'utf8') === files.get(file);
  // A run that was cut off may have placed a file before it could record it. Nothing is lost by replacing such a twin.
  for (const file of present) if (!owned.has(file) && isCurrent(file)) owned.add(file);
  const foreign = present.filter((file) => !owned.has(file));
  refuseConflicts(folder, foreign, files);
  const written = present.filter((file) => owned.has(file));
  if (written.length === files.size && written.every(isCurrent)) return;

  const next = whole ? beside(NEXT) : path.join(root, NEXT);
  remove(next);
  try {
    buildTree(next, files, root, foreign);
    if (whole) {
      exchange(root, next, beside(PREVIOUS));
    } else {
      // The record goes last: until then the old one still accounts for the old files.
      const entries = new Set([...written, ...files.keys()].map((file) => file.split('/')[0]));
      entries.delete(RECORD_FILE);
      fs.mkdirSync(path.join(root, PREVIOUS));
      for (const entry of [...entries, RECORD_FILE]) {
        exchange(path.join(root, entry), path.join(next, entry), path.join(root, PREVIOUS, entry));
      }
      remove(path.join(root, PREVIOUS));
    }
  } finally {
    remove(next);
  }
}

function canRename(root: string): boolean {
  const parent = path.dirname(root);
  const holdsWorkingDirectory = `${process.cwd()}${path.sep}`.startsWith(`${root}${path.sep}`);
  if (parent === root || holdsWorkingDirectory || fs.existsSync(path.join(root, '.git'))) return false;
  const probe = path.join(parent, `.${path.basename(root)}${NEXT}`);
  try {
    // Only a rename across the boundary shows a bind mount, which shares its parent's device number.
    remove(probe);
    fs.mkdirSync(probe);
    fs.renameSync(probe, path.join(root, NEXT));
    return true;
  } catch {
    return false;
  } finally {
    for (const leftover of [probe, path.join(root, NEXT)]) remove(leftover);
  }
}

function refuseConflicts(folder: string, foreign: readonly string[], files: Files): void {
  const taken = new Set<string>();
  for (const file of files.keys()) {
    if (file.split(/[/\\]/).some((part) => part === '..' || part === ''))
      throw new Error(`${file} is outside the folder`);
    // Compared in lower case, as macOS and Windows do.
    for (let at = file.toLowerCase(); at !== '.'; at = path.posix.dirname(at)) taken.add(at);
  }
  const conflicts = foreign.filter((file) => taken.has(file.toLowerCase()));
  if (conflicts.length === 0) return;
  throw new DiagnosticError({
    code: 'output-conflict',
    file: path.join(folder, conflicts[0]),
    message: `this file${conflicts.length > 1 ? ` and ${conflicts.length - 1} more` : ''} would be overwritten, and ${RECORD_FILE} does not list it as generated`,
    next: 'Move it away, or write to another folder.',
  });
}

function buildTree(next: string, files: Files, root: string, foreign: readonly string[]): void {
  fs.mkdirSync(next);
  fs.chmodSync(next, fs.statSync(root).mode);
  for (const folder of new Set(Array.from(files.keys(), (file) => path.dirname(file)))) {
    fs.mkdirSync(path.join(next, folder), { recursive: true });
  }
  for (const [file, text] of files) fs.writeFileSync(path.join(next, file), text);
  for (const file of foreign) {
    const options = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
    fs.cpSync(path.join(root, file), path.join(next, file), options);
  }
}

function exchange(target: string, next: string, previous: string): void {
  if (fs.existsSync(target)) fs.renameSync(target, previous);
  try {
    if (fs.existsSync(next)) fs.renameSync(next, target);
  } catch (error) {
    recover(target, previous);
    throw error;
  }
  remove(previous);
}

/** Undoes an exchange that was cut off between its two renames, and clears up after one that got further. */
function recover(target: string, previous: string): void {
  if (fs.existsSync(previous) && !fs.existsSync(target)) fs.renameSync(previous, target);
  remove(previous);
}

function remove(target: string): void {
  if (fs.existsSync(target)) fs.rmSync(target, { recursive: true, force: true });
}

function entriesOf(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

/** The files and links at or below an entry, and its empty folders with a `/` at the end. Links are not followed. */
function leavesOf(root: string, entry: string): string[] {
  if (!fs.lstatSync(path.join(root, entry)).isDirectory()) return [entry];
  const children = fs.readdirSync(path.join(root, entry), { withFileTypes: true });
  if (children.length === 0) return [`${entry}/`];
  return children.flatMap((child) =>
    child.isDirectory() ? leavesOf(root, `${entry}/${child.name}`) : [`${entry}/${child.name}`],
  );
}
