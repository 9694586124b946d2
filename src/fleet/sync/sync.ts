import { mkdtempSync, rmSync } from 'node:fs';
import * as path from 'node:path';
import { Checkout } from './checkout';
import { commitMessage } from './commit-message';
import { parseCatalog } from '../../catalog/catalog-file';
import { findStampedCatalog, RECORDED_CATALOG_FILE } from '../../catalog/recorded-catalog';
import { CatalogData } from '../../catalog/types';
import { Diagnostic, DiagnosticError, hasErrors } from '../../core/diagnostic';
import { Manifest } from '../../core/manifest';
import { Files } from '../../core/output-folder';
import { Input, isManifestFile, parseManifests } from '../../manifests/read';
import { stampIn } from '../../model/view-cluster';
import { stageFiles } from '../../model/stage-files';
import { Review, reviewChange, unacceptedRisks } from '../../review/review';
import { ClusterDefinition, GitDefinition } from '../definition';
import { Keyring } from '../secrets/keyring';
import { SEALS_FILE, sealStages } from '../secrets/seal';
import { ClusterSynthesis, deliveryOf } from '../synthesis';
import { isClassicAgeRecipient } from '../../core/ciphertext';

/** How to sync. */
export interface SyncOptions {
  readonly dryRun?: boolean;
  /** The identifiers of the destructive changes that are meant. */
  readonly accept?: readonly string[];
  /** Told of each change before it is committed. */
  onReview(review: Review): void;
  /** Told of what is doubtful in a cluster's repository. */
  onWarnings(warnings: readonly Diagnostic[]): void;
}

/** What became of one cluster. Only `pushed` has changed its repository. */
export type SyncOutcome =
  | { readonly result: 'pushed'; readonly target: string; readonly files: number; readonly commit: string }
  | { readonly result: 'unchanged' | 'dry-run' | 'stopped'; readonly target: string; readonly files: number }
  | { readonly result: 'failed'; readonly diagnostics: readonly Diagnostic[] };

/** Takes clusters to their repositories, one commit for each. */
export class Sync {
  private readonly keyring = new Keyring();
  /** Clusters on one branch share a clone. */
  private readonly checkouts = new Map<string, { readonly folder: string; readonly checkout: Promise<Checkout> }>();

  /** @param scratch a private folder for the clones, which never hold plaintext */
  constructor(
    private readonly scratch: string,
    private readonly options: SyncOptions,
  ) {}

  /** Syncs one cluster. Whatever goes wrong, the next one finds things as if this had not been tried. */
  public async cluster(synthesis: ClusterSynthesis): Promise<SyncOutcome> {
    const { git } = synthesis.definition;
    const faults = [...synthesis.diagnostics, ...missingSettings(synthesis), ...synthesis.plaintextCredentials()];
    if (hasErrors(faults) || !git) return { result: 'failed', diagnostics: faults };
    try {
      return await this.deliver(synthesis, git);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      // It may hold a commit that was refused, which the next push would carry along.
      const spoilt = this.checkouts.get(keyOf(git));
      if (spoilt) rmSync(spoilt.folder, { recursive: true, force: true });
      this.checkouts.delete(keyOf(git));
      return { result: 'failed', diagnostics: [...faults, ...error.diagnostics] };
    }
  }

  private async deliver(synthesis: ClusterSynthesis, git: GitDefinition): Promise<SyncOutcome> {
    const checkout = await this.checkoutOf(git);
    const earlier = checkout.ownedFiles(git.path);
    const earlierLayout = checkout.layout(git.path);
    const warnings = checkout.checkUnlistedManifests(git.path, synthesis.definition.waivers);
    const before = manifestsIn(earlier, git);
    const files = await this.filesOf(synthesis, before, earlier);
    const changed = await checkout.stage(git.path, files, earlier);
    this.options.onWarnings(warnings);
    const summary = { target: checkout.label, files: changed.length };
    const withoutCommit = async (result: 'unchanged' | 'dry-run' | 'stopped') => {
      if (changed.length > 0) await checkout.discard();
      return { result, ...summary };
    };
    // New readers of the digests can wait for a change that the cluster sees.
    if (changed.every((file) => file === SEALS_FILE)) return withoutCommit('unchanged');

    const catalog = synthesis.cluster?.catalog as CatalogData;
    const review = reviewChange(
      { manifests: before, catalog: catalogOf(before, earlier, catalog), ...earlierLayout },
      { manifests: manifestsIn(files, git), catalog, ...checkout.layout(git.path), reviewRules: synthesis.reviewRules },
      { accept: this.options.accept, cluster: synthesis.definition.name },
    );
    this.options.onReview(review);
    if (unacceptedRisks(review).length > 0) return withoutCommit('stopped');
    if (this.options.dryRun) return withoutCommit('dry-run');
    return { result: 'pushed', ...summary, commit: await checkout.push(commitMessage(review, changed)) };
  }

  private async filesOf(synthesis: ClusterSynthesis, committed: readonly Manifest[], earlier: Files): Promise<Files> {
    const { definition, stages: sealed, secretFiles } = synthesis;
    const replaced = { files: [...earlier.keys()], textOf: (file: string) => earlier.get(file) ?? '' };
    if (secretFiles.length === 0) return stageFiles(sealed, deliveryOf(definition), replaced);
    const { stages, seals } = await sealStages({
      sealed,
      open: await this.keyring.openStages(synthesis),
      recipients: definition.sops.recipients,
      sources: secretFiles,
      committed,
      committedSeals: earlier.get(SEALS_FILE),
    });
    return stageFiles(stages, deliveryOf(definition), replaced).set(SEALS_FILE, seals);
  }

  private checkoutOf(git: GitDefinition): Promise<Checkout> {
    const known = this.checkouts.get(keyOf(git));
    if (known) return known.checkout;
    const folder = mkdtempSync(this.scratch + path.sep);
    const checkout = Checkout.open(git.url, git.branch, folder);
    this.checkouts.set(keyOf(git), { folder, checkout });
    return checkout;
  }
}

function keyOf({ url, branch }: GitDefinition): string {
  return `${branch} ${url}`;
}

function missingSettings({ definition, secretFiles }: ClusterSynthesis): Diagnostic[] {
  const missing = (key: keyof ClusterDefinition, message: string, next: string): Diagnostic[] => [
    { code: 'missing-value', message, next, ...definition.locate([key]) },
  ];
  const lacksRecipients = secretFiles.length > 0 && !definition.sops.recipients.some(isClassicAgeRecipient);
  return [
    ...(definition.git ? [] : missing('git', 'the cluster has no Git repository to sync to', 'Set git.url.')),
    ...(lacksRecipients
      ? missing(
          'sops',
          definition.sops.recipients.length === 0
            ? 'the cluster has secrets, but sops.recipients lists no key to encrypt them for'
            : "Cozystack's Flux cannot use any key in sops.recipients: it does not support post-quantum keys or age plugin keys",
          "Add the cluster's public age key to sops.recipients. Make that key with age-keygen, without -pq.",
        )
      : []),
  ];
}

/** Both sides of the review are read from their files, so that they differ only where the files do. */
function manifestsIn(files: Files, git: GitDefinition): Manifest[] {
  const input: Input = { objects: [], diagnostics: [] };
  for (const [file, text] of files)
    if (isManifestFile(path.posix.basename(file))) parseManifests(text, path.posix.join(git.path, file), input);
  if (input.diagnostics.length === 0) return input.objects.map(({ manifest }) => manifest);
  const next =
    "This file in the cluster's Git repository cannot be read, so the change cannot be reviewed. Restore the file there.";
  throw new DiagnosticError(input.diagnostics.map((each) => ({ ...each, next })));
}

/** Where the files of an earlier sync do not hold their imported catalog, the present one stands in, under that version. */
function catalogOf(manifests: readonly Manifest[], files: Files, present: CatalogData): CatalogData {
  const [stamp, recorded] = [stampIn(manifests), files.get(RECORDED_CATALOG_FILE)];
  if (!stamp) return present;
  const candidates = [recorded === undefined ? undefined : parseCatalog(recorded, RECORDED_CATALOG_FILE), present];
  return findStampedCatalog(stamp, candidates) ?? { ...present, version: stamp.version };
}
