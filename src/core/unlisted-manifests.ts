import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { Diagnostic } from './diagnostic';
import { valueAt } from './json';
import { isKustomizationName } from './kustomize';
import { ownedFiles } from './output-folder';
import { MAX_FILE_SIZE } from './text-file';
import { listed } from './wording';
import { parseYaml } from './yaml-reader';

/** Flux leaves the first three out of a source. The others are npm's, and those of an exchange that was cut short. */
const NEVER_SCANNED = /^(?:\.git|\.github|\.circleci|node_modules)$|\.cozy8s-(?:next|previous)$/;

/**
 * The user's own manifests in an output folder, by relative path.
 *
 * Flux applies every manifest below a folder that has no kustomization, whether it is pointed at that folder or at one
 * above it. Once the folder has our kustomization, Flux applies only what that lists, and prunes the rest.
 * Mirrors `scanManifests` in Flux's pkg/kustomize.
 */
export function unlistedManifests(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const owned = new Set(ownedFiles(folder));
  const scan = (inner: string): string[] =>
    readdirSync(path.join(folder, inner), { withFileTypes: true }).flatMap((entry) => {
      const file = inner ? `${inner}/${entry.name}` : entry.name;
      if (owned.has(file) || NEVER_SCANNED.test(entry.name)) return [];
      if (entry.isDirectory()) return unlessUnreadable(() => scan(file));
      // A source holds no links, so Flux never sees one.
      if (!entry.isFile()) return [];
      // A kustomization can list objects that lie anywhere.
      if (isKustomizationName(file)) return [file];
      return unlessUnreadable(() => (/\.ya?ml$/.test(file) && holdsObject(path.join(folder, file)) ? [file] : []));
    });
  return unlessUnreadable(() => scan('')).sort();
}

/** The warning about an output folder that holds manifests of the user's own, unless it has none or it is waived. */
export function unlistedManifestWarnings(folder: string, waivers: readonly { code: string }[] = []): Diagnostic[] {
  const files = waivers.some(({ code }) => code === 'unlisted-manifests') ? [] : unlistedManifests(folder);
  if (files.length === 0) return [];
  return [
    {
      code: 'unlisted-manifests',
      file: folder,
      message: `the generated kustomization does not list ${listed(files, 5)}, so a Flux Kustomization whose path is this folder or a parent folder will prune the objects in those files`,
      next: 'Write the output to a subfolder of its own, or move those manifests to the input.',
    },
  ];
}

/** What this user cannot read, such as a volume's lost+found, this user cannot commit either. */
function unlessUnreadable(find: () => string[]): string[] {
  try {
    return find();
  } catch (error) {
    if (['EACCES', 'ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

/** A file that we refuse may still be one that Flux reads, so it counts if it names a kind. */
function holdsObject(file: string): boolean {
  if (statSync(file).size > MAX_FILE_SIZE) return true;
  const text = readFileSync(file, 'utf8');
  const { documents, diagnostics } = parseYaml(text, file);
  const isObject = (value: unknown) =>
    valueAt(value, ['kind']) && (valueAt(value, ['metadata', 'name']) || valueAt(value, ['items']));
  return documents.some(({ value }) => isObject(value)) || (diagnostics.length > 0 && /\bkind["']?\s*:/.test(text));
}
