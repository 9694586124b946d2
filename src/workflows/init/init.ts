import { lstatSync } from 'node:fs';
import * as path from 'node:path';
import { librarySource } from './library';
import { projectFiles, ProjectOptions } from './project';
import { builtInCatalog } from '../../catalog/built-in';
import { PlatformMode } from '../../constructs/platform-props';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { replaceFiles } from '../../core/replace-files';
import { Invocation } from '../../cli/io';
import { printLines } from '../../cli/report';

/** What a new repository often has already, and the project works without. */
const OPTIONAL: Readonly<Record<string, string>> = {
  'README.md': '',
  '.gitignore': ' It should list node_modules/.',
  '.vscode/settings.json': ' For completion, map cozy8s.schema.json to cluster/ under yaml.schemas.',
};

/** The flags of `init`. */
export interface InitFlags extends Omit<ProjectOptions, 'apiServerEndpoint' | 'catalog' | 'dependency' | 'mode'> {
  readonly cozystack: string;
  readonly mode?: PlatformMode;
  readonly apiServerEndpoint?: string;
  readonly library?: string;
  readonly dryRun?: boolean;
}

/** Writes a new project whole, or nothing. */
export async function initProject(folder: string, flags: InitFlags, { stdout, stderr }: Invocation): Promise<void> {
  refusePasswords({ '--git-url': flags.gitUrl, '--library': flags.library });
  const { dependency, copy } = librarySource(flags.library);
  const apiServerEndpoint = flags.apiServerEndpoint ?? `https://api.${flags.host}:443`;
  const { mode = PlatformMode.EXPANDED, cozystack } = flags;
  const texts = projectFiles({ ...flags, apiServerEndpoint, catalog: builtInCatalog(cozystack), dependency, mode });
  const names = [...Object.keys(texts), ...(copy ? [copy.file] : [])].sort();

  const place = (name: string) => path.join(folder, name);
  const tarball = copy && !flags.dryRun ? await copy.content() : '';
  const present = names.filter((name) => exists(place(name)));
  const next = 'Nothing was written. Name a new folder, as in cozy8s init cloud, or move the file away.';
  const conflicts = present
    .filter((name) => !(name in OPTIONAL))
    .map((name) => ({ code: 'file-exists' as const, file: place(name), message: 'this file is in the way', next }));
  if (conflicts.length > 0) throw new DiagnosticError(conflicts);

  const fresh = names.filter((name) => !present.includes(name));
  if (!flags.dryRun) replaceFiles(new Map(fresh.map((name) => [place(name), texts[name] ?? tarball])));
  printLines(fresh.map(place), stdout);
  const notes = present.map((name) => `Kept your ${place(name)}.${OPTIONAL[name]}`);
  const steps = `Next, in ${path.resolve(folder)}: npm install && npm run synth && npm test, and commit everything.`;
  printLines([...notes, flags.dryRun ? 'Nothing was written.' : steps], stderr);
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
    throw new DiagnosticError({ code: 'invalid-value', message, next: 'Give the URL without them.' });
  }
}
