import { lstatSync } from 'node:fs';
import * as path from 'node:path';
import { librarySource } from './library';
import { projectFiles, ProjectOptions } from './project';
import { builtInCatalog } from '../../catalog/built-in';
import { PlatformMode } from '../../constructs/platform-props';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { replaceFiles } from '../../core/replace-files';
import { WriteLock } from '../../core/write-lock';

/** What a new repository often has already, and the project works without. */
const OPTIONAL: Readonly<Record<string, string>> = {
  'README.md': '',
  '.gitignore': 'It should list node_modules/.',
  '.vscode/settings.json': 'For completion, map cozy8s.schema.json to cluster/ under yaml.schemas.',
};

/** What to make a new project from. */
export interface InitOptions extends Omit<ProjectOptions, 'apiServerEndpoint' | 'catalog' | 'dependency' | 'mode'> {
  readonly cozystack: string;
  readonly mode?: PlatformMode;
  readonly apiServerEndpoint?: string;
  readonly library?: string;
  readonly dryRun?: boolean;
}

/** The files of a new project. */
export interface InitOutcome {
  /** The files that were written, or that a dry run would write. */
  readonly written: readonly string[];
  /** The user's own files that stay in place of ours, each with a sentence on what it should hold, if any. */
  readonly kept: readonly { readonly file: string; readonly advice: string }[];
}

/** Writes a new project whole, or nothing. */
export async function initProject(folder: string, options: InitOptions): Promise<InitOutcome> {
  refusePasswords({ '--git-url': options.gitUrl, '--library': options.library });
  const { dependency, copy } = librarySource(options.library);
  const apiServerEndpoint = options.apiServerEndpoint ?? `https://api.${options.host}:443`;
  const { mode = PlatformMode.EXPANDED, cozystack } = options;
  const texts = projectFiles({ ...options, apiServerEndpoint, catalog: builtInCatalog(cozystack), dependency, mode });
  const names = [...Object.keys(texts), ...(copy ? [copy.file] : [])].sort();

  const place = (name: string) => path.join(folder, name);
  const tarball = copy && !options.dryRun ? await copy.content() : '';
  const write = (): InitOutcome => {
    const present = names.filter((name) => exists(place(name)));
    const next = 'Nothing was written. Name a new folder, as in cozy8s init cloud, or move the file away.';
    const conflicts = present
      .filter((name) => !(name in OPTIONAL))
      .map((name) => ({
        code: 'file-exists' as const,
        file: place(name),
        message: 'this file already exists, and init overwrites nothing',
        next,
      }));
    if (conflicts.length > 0) throw new DiagnosticError(conflicts);

    const fresh = names.filter((name) => !present.includes(name));
    if (!options.dryRun) replaceFiles(new Map(fresh.map((name) => [place(name), texts[name] ?? tarball])));
    return { written: fresh.map(place), kept: present.map((name) => ({ file: place(name), advice: OPTIONAL[name] })) };
  };
  return options.dryRun ? write() : WriteLock.holdFolder(folder, write);
}

/** A link that leads nowhere counts too. */
function exists(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw new DiagnosticError({ code: 'write-failed', file, message: messageOf(error), next: 'Name another folder.' });
  }
}

function refusePasswords(urls: Record<string, string | undefined>): void {
  for (const [flag, url] of Object.entries(urls)) {
    if (!/^[^/]*(?:https?:\/\/[^/]*|:\/\/[^/]*:[^/]*)@/.test(url ?? '')) continue;
    const message = `the URL of ${flag} holds credentials, which would be committed with the project`;
    throw new DiagnosticError({ code: 'invalid-value', message, next: 'Give the URL without credentials.' });
  }
}
