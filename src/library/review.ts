import { IConstruct } from 'constructs';
import { ReviewOptions, ReviewRenderOptions } from './options';
import { lazy } from './private/lazy';
import { Attention, Change, ReportFormat, Risk, Upgrade } from './review-types';
import { UsageChange } from './usage-types';
import { CheckFinding } from '../constructs/checks';
import { DiagnosticError, hasErrors, isAboutHouseRule, plainFinding } from '../core/diagnostic';
import type { DiffOutcome } from '../workflows/diff/diff';

/** What a change does to a cluster, or to the clusters of a fleet: `cozy8s diff` as data. Secret values are hidden. */
export class Review {
  /**
   * Reviews the change from `before` to `after`. Needs no cluster and no Helm. Throws if either side has errors.
   *
   * Each side is an app, any construct in an app, or the path of a file, a folder or a fleet. A construct stands for
   * its whole cluster.
   */
  public static between(before: IConstruct | string, after: IConstruct | string, options: ReviewOptions = {}): Review {
    if (options.base !== undefined && typeof before !== 'string') {
      const message = 'the option base reads the argument before from Git, so before must be a path, not an app';
      throw new DiagnosticError({
        code: 'invalid-value',
        message,
        next: "Give the path of the app's committed output.",
      });
    }
    const { diffSide, helmOptions, sideOptions } = lazy.arguments();
    const { readComparison, renderComparison, reviewComparison } = lazy.diff();
    // House rules judge the later side alone, so that the change which obeys a new rule can be reviewed.
    const [earlier, later] = [diffSide(before, options, isAboutHouseRule), diffSide(after, options)];
    const comparison = readComparison(earlier, later, sideOptions(options));
    const accept = [...(options.accept ?? [])];
    return new Review(reviewComparison(comparison, accept), async (helm) =>
      reviewComparison(comparison, accept, await renderComparison(comparison, helmOptions(helm))),
    );
  }

  /** What happens to each object. Within each cluster, destructive changes come first. */
  public readonly changes: Change[];

  /** What happens to the objects that Helm renders. Empty unless the review comes from `withRendering`. */
  public readonly renderedChanges: Change[];

  /** The destructive changes, accepted or not. Within each cluster, the worst come first. */
  public readonly risks: Risk[];

  /** The destructive changes that are not accepted. If there is any, `cozy8s diff` would exit with 3. */
  public readonly unacceptedRisks: Risk[];

  /** The changes that destroy nothing and still need a reviewer's eye. Within each cluster, the most urgent come first. */
  public readonly attention: Attention[];

  /** One entry for each cluster whose Cozystack release or migration target changes. */
  public readonly upgrades: Upgrade[];

  /** One entry for each tenant whose use or quota changes. */
  public readonly usageChanges: UsageChange[];

  /** Whether anything happens to any cluster. */
  public readonly hasChanges: boolean;

  /** What the review could not judge, in whole sentences. In a fleet, each note begins with the cluster's name. */
  public readonly notes: string[];

  /** Warnings about the review itself, such as an accepted identifier that no risk has, or a release that was not rendered. */
  public readonly findings: CheckFinding[];

  private constructor(
    private readonly outcome: DiffOutcome,
    // A function, so that printing a review does not reach the sides, which hold their secrets in the clear.
    private readonly render: (options: ReviewRenderOptions) => Promise<DiffOutcome>,
  ) {
    const { publicAttention, publicChange, publicRisk, publicUpgrade, publicUsageChange } = lazy.reviewData();
    const { reviews, diagnostics } = outcome;
    this.changes = reviews.flatMap(({ changes, cluster }) => changes.map((each) => publicChange(each, cluster)));
    this.renderedChanges = reviews.flatMap(({ rendered = [], cluster }) =>
      rendered.map((each) => publicChange(each, cluster)),
    );
    this.risks = reviews.flatMap(({ risks, cluster }) => risks.map((each) => publicRisk(each, cluster)));
    this.unacceptedRisks = this.risks.filter((risk) => !risk.accepted);
    this.attention = reviews.flatMap(({ attention, cluster }) =>
      attention.map((each) => publicAttention(each, cluster)),
    );
    this.upgrades = reviews.flatMap(({ upgrade, cluster }) => (upgrade ? publicUpgrade(upgrade, cluster) : []));
    this.usageChanges = reviews.flatMap(({ usage = [], cluster }) =>
      usage.map((each) => publicUsageChange(each, cluster)),
    );
    this.hasChanges = reviews.some(lazy.review().hasChanges);
    this.notes = reviews.flatMap(({ notes, cluster }) => notes.map((note) => (cluster ? `${cluster}: ${note}` : note)));
    this.findings = diagnostics.map(plainFinding);
  }

  /**
   * The report, as `cozy8s diff --format` prints it.
   * @param format by default, text
   */
  public report(format: ReportFormat = ReportFormat.TEXT): string {
    return lazy.review().formatReview(this.outcome.reviews, format);
  }

  /**
   * Reviews the same change again, and also runs Helm on both sides, as `cozy8s diff --render` does. This can find more
   * risks. Needs `helm` on the `PATH`. Throws if a release fails to render after the change.
   */
  public async withRendering(options: ReviewRenderOptions = {}): Promise<Review> {
    const outcome = await this.render(options);
    // Otherwise a release that was never compared would read as one without risks.
    if (hasErrors(outcome.diagnostics)) throw new DiagnosticError(outcome.diagnostics);
    return new Review(outcome, this.render);
  }
}
