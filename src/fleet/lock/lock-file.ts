import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { sortedBy } from '../../core/collections';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { compact, unlessEmpty } from '../../core/json';
import { Schema } from '../../core/schema';
import { checkSchema } from '../../core/schema-check';
import { show } from '../../core/sensitive';
import { readYamlMap } from '../../core/text-file';
import { WriteLock } from '../../core/write-lock';
import { toYaml } from '../../core/yaml-writer';
import { EXACT_VERSION } from '../../tools/chart-names';
import { ReleaseDefinition } from '../definition';

/** The version of the lockfile's format. */
export const LOCK_FORMAT_VERSION = 1;

const HEADER = '# Written by cozy8s lock and cozy8s mirror. Commit it, and do not edit it.\n';

/** What a fleet asks for. Releases that ask for the same share one entry, in whichever cluster they are. */
export interface ChartWish {
  readonly repository: string;
  readonly name: string;
  /** The version, the range or `latest`, as the fleet writes it. */
  readonly requested: string;
}

/** The release of a chart that a wish was resolved to. */
export interface LockedChart extends ChartWish {
  readonly version: string;
  /** Of the archive. */
  readonly digest: string;
  /** Of the manifest, for a chart in a registry. */
  readonly manifestDigest?: string;
  readonly mirrors?: readonly ChartCopy[];
}

/** A chart in a mirror. A patched one has a version of its own. */
export interface ChartCopy {
  readonly repository: string;
  readonly version: string;
  readonly manifestDigest: string;
}

/** Cozystack's package artifact in a mirror. */
export interface PackagesCopy {
  /** The installer's `platformSourceUrl` and `platformSourceRef`, as they are without the mirror. */
  readonly url: string;
  readonly ref: string;
  readonly mirror: string;
  readonly digest: string;
}

/** The content of a lockfile. */
export interface Lock {
  readonly charts: readonly LockedChart[];
  readonly packages: readonly PackagesCopy[];
}

/** The lock of a fleet that has none yet. */
export const EMPTY_LOCK: Lock = { charts: [], packages: [] };

const text: Schema = { type: 'string' };
const version: Schema = { type: 'string', pattern: EXACT_VERSION.source };
const digest: Schema = { type: 'string', pattern: '^sha256:[0-9a-f]{64}$' };
const listOf = (required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema => ({
  type: 'array',
  items: { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) },
});
const LOCK_SCHEMA: Schema = {
  type: 'object',
  properties: {
    formatVersion: { type: 'integer' },
    charts: listOf(
      { repository: text, name: text, requested: text, version, digest },
      { manifestDigest: digest, mirrors: listOf({ repository: text, version, manifestDigest: digest }) },
    ),
    packages: listOf({ url: text, ref: text, mirror: text, digest }),
  },
};

/** What a release asks of the lock. Nothing for a chart in Git, which its repository's `ref` pins. */
export function wishOf({ repository, chart, version: requested = 'latest' }: ReleaseDefinition): ChartWish | undefined {
  return repository.kind === 'git' ? undefined : { repository: repository.url, name: chart, requested };
}

/** A text that is equal for equal wishes. */
export function keyOf({ repository, name, requested }: ChartWish): string {
  return `${name} ${repository} ${requested}`;
}

/** The entry that answers a wish. */
export function findChart(lock: Lock | undefined, wish: ChartWish): LockedChart | undefined {
  return lock?.charts.find((chart) => keyOf(chart) === keyOf(wish));
}

/** Reads a lockfile, if there is one. Throws a `DiagnosticError` where it is damaged. */
export function readLock(file: string): Lock | undefined {
  if (!existsSync(file)) return undefined;
  const { value, locate } = readYamlMap(file);
  const restore = 'Restore the file from Git, or delete it and run cozy8s lock.';
  if (value.formatVersion !== LOCK_FORMAT_VERSION) {
    throw new DiagnosticError({
      code: 'invalid-lock',
      message: `the lockfile's formatVersion is ${show(value.formatVersion)}, and this version of cozy8s reads ${LOCK_FORMAT_VERSION}`,
      next: Number(value.formatVersion) > LOCK_FORMAT_VERSION ? 'Upgrade cdk8s-cozystack.' : restore,
      ...locate(['formatVersion']),
    });
  }
  const { faults, sound } = checkSchema(value, LOCK_SCHEMA, { subject: 'the lockfile' });
  const { charts = [], packages = [] } = sound as Partial<Lock>;
  // A merge of two branches can leave one wish with two answers.
  const keys = faults.length > 0 ? [] : charts.map(keyOf);
  const repeats = keys.flatMap((key, index) =>
    keys.indexOf(key) < index ? { message: `the lockfile has ${key} twice`, path: ['charts', index] } : [],
  );
  if (faults.length + repeats.length === 0) return { charts, packages };
  throw new DiagnosticError(
    [...faults, ...repeats].map(({ message, path = [] }) => ({
      code: 'invalid-lock' as const,
      message,
      next: restore,
      ...locate(path),
    })),
  );
}

/** A lock as its file holds it. The order is fixed, so that Git shows only what changed. */
export function formatLock(lock: Lock): string {
  const charts = sortedBy(lock.charts, keyOf).map((chart) => {
    const mirrors = sortedBy(chart.mirrors ?? [], ({ repository, version }) => `${repository} ${version}`);
    return compact({ ...chart, mirrors: unlessEmpty(mirrors) });
  });
  const packages = sortedBy(lock.packages, ({ url, ref, mirror }) => `${url} ${ref} ${mirror}`);
  return (
    HEADER +
    toYaml({ formatVersion: LOCK_FORMAT_VERSION }) +
    toYaml(compact({ charts, packages: unlessEmpty(packages) }))
  );
}

/**
 * Reads a lockfile for work that may change it. No other run can change it until the work ends.
 * @param work is given the lock, if there is one, and a function that saves a new one. In a dry run that does nothing.
 */
export function editLock<T>(
  file: string,
  { dryRun }: { readonly dryRun?: boolean },
  work: (lock: Lock | undefined, save: (lock: Lock) => void) => Promise<T>,
): Promise<T> {
  if (dryRun) return work(readLock(file), () => {});
  const writeLock = WriteLock.beside(file);
  return writeLock.hold(() =>
    work(readLock(file), (lock) => {
      writeLock.confirm();
      saveLock(file, lock);
    }),
  );
}

/** Replaces a lockfile in one step, so that a kill leaves the old one or the new. */
function saveLock(file: string, lock: Lock): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, formatLock(lock));
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    const next = 'The previous lockfile is still in place. Remove the cause and run again.';
    throw new DiagnosticError({ code: 'output-failed', file, message: messageOf(error), next });
  }
}
