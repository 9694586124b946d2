import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { DiagnosticError, messageOf } from '../core/diagnostic';

const SCRATCH = 'scratch';
const DAY = 24 * 60 * 60_000;

/** Where the cache is: `COZY8S_CACHE_DIR`, or else `cozy8s` in the user's cache folder. */
export function cacheRoot(): string {
  const { COZY8S_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return path.resolve(COZY8S_CACHE_DIR || path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'cozy8s'));
}

/** A name for an entry that follows from everything that decides its content. */
export function cacheKey(...parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** A folder of the cache that only this user can enter. Rendered charts hold credentials. */
export function cacheSection(section: string): string {
  const folder = path.join(cacheRoot(), section);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A restored CI cache comes back with wider rights. This also fails on a folder that is someone else's.
    fs.chmodSync(folder, 0o700);
  } catch (error) {
    throw unusable(error);
  }
  return folder;
}

/** The content of an entry, if it is there. */
export function readCached(section: string, key: string): Buffer | undefined {
  const file = path.join(cacheSection(section), key);
  return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
}

/** Stores an entry and returns its path. Another process sees all of it or nothing. */
export function writeCached(section: string, key: string, content: string | Buffer): string {
  const [draft, file] = [path.join(cacheSection(SCRATCH), randomUUID()), path.join(cacheSection(section), key)];
  try {
    fs.writeFileSync(draft, content, { mode: 0o600 });
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw unusable(error);
  }
  return file;
}

/** The path of an entry that is a folder. Where it is missing, `fill` is given an empty folder to make it in. */
export async function cachedFolder(
  section: string,
  key: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = path.join(cacheSection(section), key);
  if (!fs.existsSync(folder)) await withScratch((draft) => fill(draft).then(() => publish(draft, folder)));
  return folder;
}

/** Lends an empty private folder, which goes when the work ends. */
export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = newScratch();
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The same for constructs, which cannot wait. */
export function withScratchSync<T>(work: (folder: string) => T): T {
  const folder = newScratch();
  try {
    return work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Removes the work folders of runs that were killed more than a day ago. */
export function sweepScratch(): void {
  const folder = cacheSection(SCRATCH);
  for (const leftover of fs.readdirSync(folder).map((name) => path.join(folder, name))) {
    const changed = fs.statSync(leftover, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > DAY) fs.rmSync(leftover, { recursive: true, force: true });
  }
}

function newScratch(): string {
  return fs.mkdtempSync(cacheSection(SCRATCH) + path.sep);
}

function publish(draft: string, folder: string): void {
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another process may have made the same entry meanwhile, which is as good.
    if (!fs.existsSync(folder)) throw unusable(error);
  }
}

function unusable(error: unknown): DiagnosticError {
  return new DiagnosticError({
    code: 'cache-unusable',
    message: `the cache cannot be written: ${messageOf(error)}`,
    next: 'Set COZY8S_CACHE_DIR to a folder of your own.',
  });
}
