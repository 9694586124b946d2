import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { hasKustomization } from '../../core/kustomize';
import { Files, ownedFiles, RECORD_FILE, writeOutputFolder } from '../../core/output-folder';
import { readText } from '../../core/text-file';
import { withoutCredentials } from '../../core/secrets/urls';
import { unlistedManifestWarnings } from '../../core/unlisted-manifests';
import { layoutOf } from '../../manifests/staged-output';
import { OutputLayout } from '../../review/types';
import { GitArgument, gitFailure, operand, runGit } from '../../tools/git';
import { innerPath } from '../addresses';

const NO_SUCH_REF = 2;
/** A link in the repository could lead a write out of the checkout, and converted line ends would look like changes. */
const AS_COMMITTED = ['core.symlinks=false', 'core.autocrlf=false', 'core.safecrlf=false'];
const FALLBACK_AUTHOR = ['-c', 'user.name=cozy8s', '-c', 'user.email=cozy8s@localhost'];

/** One branch of a repository in a scratch folder. Nothing reaches the repository before `push`. */
export class Checkout {
  /** Clones the branch's tip, or begins the branch where the repository lacks it. */
  public static async open(url: string, branch: string, folder: string): Promise<Checkout> {
    const listed = await runGit(['ls-remote', '--exit-code', '--', operand(url), `refs/heads/${branch}`]);
    const checkout = new Checkout(url, branch, folder);
    if (listed.status === NO_SUCH_REF) {
      await checkout.git('cloned', ['init', '--quiet']);
      for (const setting of AS_COMMITTED) await checkout.git('cloned', ['config', ...setting.split('=')]);
    } else {
      const settings = AS_COMMITTED.map((setting) => `--config=${setting}`);
      const only = ['--no-local', '--no-tags', '--depth=1', `--branch=${branch}`];
      await checkout.git('cloned', ['clone', '--quiet', ...only, ...settings, '--', operand(url), '.']);
    }
    return checkout;
  }

  private constructor(
    private readonly url: string,
    private readonly branch: string,
    private readonly root: string,
  ) {}

  /** The repository and the branch, for people. */
  public get label(): string {
    return `${this.branch} of ${withoutCredentials(this.url)}`;
  }

  /** The files that an earlier sync wrote in a folder. */
  public ownedFiles(folder: string): Files {
    return this.inRepository(() => {
      const inside = path.join(this.root, folder);
      const files = ownedFiles(inside).filter(
        (file) => innerPath(file) === file && existsSync(path.join(inside, file)),
      );
      return new Map(files.map((file) => [file, readText(path.join(inside, file))]));
    });
  }

  /** How Flux finds the stages in a folder, as it is now. */
  public layout(folder: string): OutputLayout {
    return layoutOf(path.join(this.root, folder));
  }

  /**
   * Throws where Flux still scans a folder for the user's own manifests, which our kustomization would make it prune.
   * Where the folder has that kustomization already, a sync changes nothing for them, and this returns a warning.
   */
  public checkUnlistedManifests(folder: string, waivers: readonly { code: string }[]): Diagnostic[] {
    const inside = path.join(this.root, folder);
    const warnings = this.inRepository(() => unlistedManifestWarnings(inside, waivers)).map((each) => ({
      ...each,
      file: folder,
      message: `in ${this.label}, ${each.message}`,
      next: `Set git.path to a folder of its own, such as ${path.posix.join(folder, 'cozystack')}, or move those manifests to the fleet's inputs.`,
    }));
    if (warnings.length === 0 || hasKustomization(inside)) return warnings;
    throw new DiagnosticError(warnings.map((each) => ({ ...each, code: 'output-conflict' })));
  }

  /** Makes the generated files of a folder exactly these, and stages them. Returns those that differ from the tip. */
  public async stage(folder: string, files: Files, earlier: Files): Promise<string[]> {
    this.inRepository(() => writeOutputFolder(path.join(this.root, folder), files));
    const ours = new Set([RECORD_FILE, ...earlier.keys(), ...files.keys()]);
    // Unlike `git add`, this passes over .gitignore, which often lists `*secret*`, and touches no other file.
    // It refuses a path inside a submodule, which the clone shows as an empty folder.
    const list = Array.from(ours, (file) => `${path.posix.join(folder, file)}\0`).join('');
    await this.git('written to', ['update-index', '--add', '--remove', '-z', '--stdin'], list);
    const changed = await this.git('written to', ['diff', '--cached', '--name-only', '--no-renames', '-z']);
    return changed.split('\0').flatMap((file) => (file ? path.posix.relative(folder, file) : []));
  }

  /** Takes back what is staged. */
  public async discard(): Promise<void> {
    await this.git('written to', ['reset', '--quiet', '--hard']);
  }

  /** Commits what is staged and pushes it, never by force. Returns the commit. */
  public async push(message: string): Promise<string> {
    const hasAuthor = (await runGit(['var', 'GIT_AUTHOR_IDENT'], { cwd: this.root })).ok;
    await this.git('committed to', [...(hasAuthor ? [] : FALLBACK_AUTHOR), 'commit', '--quiet', '--file=-'], message);
    const args = ['push', '--porcelain', '--', operand(this.url), `HEAD:refs/heads/${this.branch}`];
    const pushed = await runGit(args, { cwd: this.root });
    if (pushed.ok) return (await this.git('read', ['rev-parse', '--short', 'HEAD'])).trim();
    const [, verdict] = /^!\t\S+\t(.*)$/m.exec(pushed.stdout.toString()) ?? [];
    if (verdict === undefined) throw this.failure('pushed to', gitFailure(pushed));
    throw new DiagnosticError({
      code: 'push-rejected',
      message: `${this.label} refused the push ${verdict}: ${gitFailure(pushed)}`,
      next: verdict.startsWith('[rejected]')
        ? 'Someone else has pushed meanwhile. Run sync again, to review your change against the new commit.'
        : "Check the branch's protection and your permissions, and run sync again.",
    });
  }

  private async git(action: string, args: readonly GitArgument[], input?: string): Promise<string> {
    const result = await runGit(args, { cwd: this.root, input });
    if (!result.ok) throw this.failure(action, gitFailure(result));
    return result.stdout.toString();
  }

  private failure(action: string, reason: string): DiagnosticError {
    const message = `${this.label} cannot be ${action}: ${reason}`;
    return new DiagnosticError({ code: 'sync-failed', message, next: 'Remove the cause and run sync again.' });
  }

  /** Names files as the repository has them: the scratch folder is gone by the time that anyone reads the message. */
  private inRepository<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const relative = (text: string) => text.replaceAll(this.root + path.sep, '');
      throw new DiagnosticError(
        error.diagnostics.map((each) => ({
          ...each,
          file: each.file && relative(each.file),
          message: `${relative(each.message)}, in ${this.label}`,
        })),
      );
    }
  }
}
