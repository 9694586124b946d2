import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { WriteLock } from '../core/write-lock';

const SCRATCH = 'scratch';
const SECTIONS = ['renders', 'texts', 'sources', 'charts', 'chart-versions', 'chart-indexes'] as const;
const DAY = 24 * 60 * 60_000;
const LONGEST_UNUSED = 30 * DAY;
/** The cache may have been put in a folder that holds other things, under `charts` too. */
const ENTRY_NAME = /^(?:sha256-)?[\da-f]{64}(?:\.tgz)?$/;

/** A folder of entries. The time of an entry's last change is that of its last use. */
type Section = (typeof SECTIONS)[number];

/** Where the cache is: `COZY8S_CACHE_DIR`, or else `cozy8s` in the user's cache folder. */
function cacheRoot(): string {
  const { COZY8S_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return path.resolve(COZY8S_CACHE_DIR || path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'cozy8s'));
}

/** A name for an entry that follows from everything that decides its content. */
export function cacheKey(...parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** A folder of the cache that only this user can enter. Rendered charts hold credentials. */
export function cacheSection(section: Section | typeof SCRATCH, entry = ''): string {
  const folder = path.join(cacheRoot(), section, entry);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A restored CI cache comes back with wider rights. This also fails on a folder that is someone else's.
    fs.chmodSync(folder, 0o700);
  } catch (error) {
    throw unwritableCacheError(error);
  }
  return folder;
}

/** The content of an entry, if it is there. */
export function readCached(section: Section, key: string): Buffer | undefined {
  const file = path.join(cacheSection(section), key);
  return touchIfPresent(file) ? fs.readFileSync(file) : undefined;
}

/** Stores an entry and returns its path. Another process sees all of it or nothing. */
export function writeCached(section: Section, key: string, content: string | Buffer): string {
  const [draft, file] = [path.join(cacheSection(SCRATCH), randomUUID()), path.join(cacheSection(section), key)];
  try {
    fs.writeFileSync(draft, content, { mode: 0o600 });
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw unwritableCacheError(error);
  }
  return file;
}

let handlesPlaintext = false;

/** Runs work on decrypted secrets. Meanwhile `mayCacheRenders` says no. */
export function withoutCachingRenders<T>(work: () => T): T {
  const before = handlesPlaintext;
  handlesPlaintext = true;
  try {
    return work();
  } finally {
    handlesPlaintext = before;
  }
}

/** Whether what a chart renders now may be written to disk. */
export function mayCacheRenders(): boolean {
  return !handlesPlaintext;
}

/** The path of an entry that is a folder. Where it is missing, `fill` is given an empty folder to make it in. */
export async function cachedFolder(
  section: Section,
  key: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = path.join(cacheSection(section), key);
  if (!touchIfPresent(folder)) await withScratch((draft) => fill(draft).then(() => publish(draft, folder)));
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

/** Removes the entries that nothing has used for long, and the work folders of runs that were killed a day ago. */
export function sweepCache(): void {
  const scratch = cacheSection(SCRATCH);
  const sections = SECTIONS.map((section) => path.join(cacheRoot(), section)).filter(fs.existsSync);
  const unused = sections.flatMap((folder) => olderThan(LONGEST_UNUSED, folder));
  for (const entry of unused.filter((each) => ENTRY_NAME.test(path.basename(each)))) {
    try {
      // It leaves in one step, or a kill could leave half of a source that passes for the whole.
      whileNoneExpires(() => isOlder(LONGEST_UNUSED, entry) && fs.renameSync(entry, path.join(scratch, randomUUID())));
    } catch (error) {
      // Another process may have removed it meanwhile.
      if (fs.existsSync(entry)) throw unwritableCacheError(error);
    }
  }
  for (const leftover of olderThan(DAY, scratch)) fs.rmSync(leftover, { recursive: true, force: true });
}

function olderThan(age: number, folder: string): string[] {
  const entries = fs.readdirSync(folder).map((name) => path.join(folder, name));
  return entries.filter((each) => isOlder(age, each));
}

function isOlder(age: number, entry: string): boolean {
  return Number(fs.statSync(entry, { throwIfNoEntry: false })?.mtimeMs) < Date.now() - age;
}

/**
 * Keeps one run from removing an old entry that another has just begun to use. New entries need no lock: each is made
 * in a private folder and published by one rename.
 */
function whileNoneExpires<T>(work: () => T): T {
  return WriteLock.inside(cacheRoot()).holdSync(work);
}

/** Whether an entry is there. If so, it counts as used now. */
function touchIfPresent(entry: string): boolean {
  return isOlder(LONGEST_UNUSED - DAY, entry) ? whileNoneExpires(() => touch(entry)) : touch(entry);
}

function touch(entry: string): boolean {
  if (!fs.existsSync(entry)) return false;
  try {
    fs.utimesSync(entry, new Date(), new Date());
  } catch (error) {
    throw unwritableCacheError(error);
  }
  return true;
}

function newScratch(): string {
  return fs.mkdtempSync(cacheSection(SCRATCH) + path.sep);
}

function publish(draft: string, folder: string): void {
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another process may have made the same entry meanwhile, which is as good.
    if (!fs.existsSync(folder)) throw unwritableCacheError(error);
  }
}

function unwritableCacheError(error: unknown): DiagnosticError {
  return new DiagnosticError({
    code: 'cache-unusable',
    message: `the cache cannot be written: ${messageOf(error)}`,
    next: 'Set COZY8S_CACHE_DIR to a folder of your own.',
  });
}
