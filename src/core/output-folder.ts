import fs from 'node:fs';
import * as path from 'node:path';
import { unique } from './collections';
import { DiagnosticError, messageOf } from './diagnostic';
import { LEAVES_FOLDER } from './file-tree';
import { FolderExchange } from './folder-exchange';
import { isMap } from './json';
import { isKustomizationName, KUSTOMIZATION_NAMES } from './kustomize';
import { readText } from './text-file';
import { LOCK_NAME } from './write-lock';

/** Lists the files that we wrote in a folder. Nothing else there is ever changed or removed. */
export const RECORD_FILE = '.cozy8s.json';

/** The version of that list's format. */
export const RECORD_FORMAT_VERSION = 1;

/** The file in which a cdk8s app tells validation plug-ins which construct declares each object. It is no manifest. */
export const CONSTRUCT_METADATA_FILE = 'construct-metadata.json';

/** File contents by relative path, with `/` between folders. */
export type Files = ReadonlyMap<string, string>;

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
    throw refuse(
      'the list of generated files has a format that this version of cdk8s-cozystack cannot read',
      'Upgrade cdk8s-cozystack.',
    );
  }
  return record.files.map(String);
}

/** What an earlier run wrote. A file is read only on request, and one that is missing is empty. */
export interface EarlierOutput {
  readonly files: readonly string[];
  textOf(file: string): string;
}

/** The output that a folder holds now. */
export function earlierOutputIn(folder: string): EarlierOutput {
  const textOf = (file: string) => {
    const place = path.join(folder, file);
    return fs.statSync(place, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(place, 'utf8') : '';
  };
  return { files: ownedFiles(folder).filter((file) => !LEAVES_FOLDER.test(file)), textOf };
}

/** Makes the generated files of a folder exactly these, and keeps every other file. A failure changes nothing. */
export function writeOutputFolder(folder: string, files: Files): void {
  try {
    for (const file of files.keys())
      if (LEAVES_FOLDER.test(file)) throw new Error(`${file} is outside the output folder`);
    const root = fs.existsSync(folder) ? fs.realpathSync(folder) : path.resolve(folder);
    FolderExchange.open(root, (exchange) => replaceGeneratedFiles(folder, files, exchange));
  } catch (error) {
    if (error instanceof DiagnosticError) throw error;
    const next = 'The previous output is still in place. Remove the cause and run again.';
    throw new DiagnosticError({ code: 'output-failed', file: folder, message: messageOf(error), next });
  }
}

function replaceGeneratedFiles(folder: string, generated: Files, exchange: FolderExchange): void {
  const { root } = exchange;
  const record = { formatVersion: RECORD_FORMAT_VERSION, files: [...generated.keys()].sort() };
  const files = new Map(generated).set(RECORD_FILE, `${JSON.stringify(record, undefined, 2)}\n`);
  const owned = new Set([RECORD_FILE, ...ownedFiles(root), ...filesOfKilledRun(exchange)]);
  const ours = new Set([...generated.keys(), ...owned].map(entryOf));
  const present = fs
    .readdirSync(root)
    .filter((entry) => !entry.startsWith(LOCK_NAME))
    .flatMap((entry) =>
      exchange.isWhole || ours.has(entry) || isKustomizationName(entry) ? leavesOf(root, entry) : [],
    );
  const isCurrent = (file: string) =>
    files.has(file) && fs.readFileSync(path.join(root, file), 'utf8') === files.get(file);
  // Nothing is lost by replacing a file that is just what we would write.
  for (const file of present) if (!owned.has(file) && isCurrent(file)) owned.add(file);
  const foreign = present.filter((file) => !owned.has(file));
  if (foreign.length > 0) refuseConflicts(folder, foreign, files);
  refuseSecondKustomization(folder, foreign, files);
  const written = present.filter((file) => owned.has(file));
  if (written.length === files.size && written.every(isCurrent)) return exchange.clearUp();

  // The record goes last: until then the old one accounts for the old files, and the new one waits where the next run finds it.
  const entries = unique([...written, ...generated.keys()].map(entryOf)).filter((entry) => entry !== RECORD_FILE);
  const carried = foreign.filter((file) => exchange.isWhole || ours.has(entryOf(file)));
  exchange.replace((next) => buildTree(next, files, root, carried), [...entries, RECORD_FILE]);
}

/** What a run that was killed between two entries may have put in place. */
function filesOfKilledRun({ next }: FolderExchange): string[] {
  try {
    return ownedFiles(next);
  } catch {
    // The kill came while it wrote the record, and so before it moved anything.
    return [];
  }
}

function entryOf(file: string): string {
  return file.split('/', 1)[0];
}

function refuseConflicts(folder: string, foreign: readonly string[], files: Files): void {
  const taken = new Set<string>();
  for (const file of files.keys()) {
    // Compared in lower case, as macOS and Windows do.
    for (let at = file.toLowerCase(); at !== '.'; at = path.posix.dirname(at)) taken.add(at);
  }
  const conflicts = foreign.filter((file) => taken.has(file.toLowerCase()));
  if (conflicts.length === 0) return;
  throw new DiagnosticError({
    code: 'output-conflict',
    file: path.join(folder, conflicts[0]),
    message: `this file${conflicts.length > 1 ? ` and ${conflicts.length - 1} more` : ''} would be overwritten, and ${RECORD_FILE} does not list it as generated`,
    next: 'Move the file out of the output folder, or write the output to another folder.',
  });
}

function refuseSecondKustomization(folder: string, foreign: readonly string[], files: Files): void {
  const rival = foreign.find(
    (file) =>
      !file.endsWith('/') &&
      isKustomizationName(file) &&
      KUSTOMIZATION_NAMES.some((name) => files.has(path.posix.join(path.posix.dirname(file), name))),
  );
  if (rival === undefined) return;
  throw new DiagnosticError({
    code: 'output-conflict',
    file: path.join(folder, rival),
    message:
      'a generated kustomization would be written beside this file, and Kustomize refuses a folder with two kustomizations',
    next: 'Move the file out of the output folder, or write the output to another folder.',
  });
}

function buildTree(next: string, files: Files, root: string, foreign: readonly string[]): void {
  for (const folder of new Set([...files.keys()].map(path.posix.dirname))) {
    fs.mkdirSync(`${next}/${folder}`, { recursive: true });
  }
  for (const [file, text] of files) fs.writeFileSync(`${next}/${file}`, text);
  for (const file of foreign) {
    const options = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
    fs.cpSync(path.join(root, file), path.join(next, file), options);
  }
}

/** The files and links at or below an entry, and its empty folders with a `/` at the end. Links are not followed. */
function leavesOf(root: string, entry: string): string[] {
  const place = path.join(root, entry);
  if (!fs.lstatSync(place).isDirectory()) return [entry];
  // A read-only folder could be moved aside, and would then fail to be deleted when the new output is already in place.
  fs.accessSync(place, fs.constants.W_OK);
  const children = fs.readdirSync(place, { withFileTypes: true });
  if (children.length === 0) return [`${entry}/`];
  return children.flatMap((child) =>
    child.isDirectory() ? leavesOf(root, `${entry}/${child.name}`) : [`${entry}/${child.name}`],
  );
}
