import { IConstruct } from 'constructs';
import { ReviewOptions, ReviewRenderOptions } from './options';
import { lazy } from './private/lazy';
import { Change, ReportFormat, Risk, Upgrade } from './review-types';
import { CheckFinding } from '../constructs/checks';
import { DiagnosticError, hasErrors, isAboutHouseRule, plainFinding } from '../core/diagnostic';
import type { DiffOutcome } from '../workflows/diff/diff';

/** What a change does to a cluster, or to the clusters of a fleet: `cozy8s diff` as data. Secrets are hidden in it. */
export class Review {
  /**
   * Reviews the change from one side to the other. It needs no cluster and no Helm, and throws where a side has errors.
   *
   * A side is an app, or any construct in one, which stands for its whole cluster. Or it is a path as `cozy8s diff`
   * takes it: a file, a folder or a fleet.
   */
  public static between(before: IConstruct | string, after: IConstruct | string, options: ReviewOptions = {}): Review {
    if (options.base !== undefined && typeof before !== 'string') {
      const message = 'the option base reads the earlier side from Git, and that side is an app';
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

  /** What happens to each object, with the destructive changes of a cluster first. */
  public readonly changes: Change[];

  /** What happens to the objects that Helm renders. Empty unless the review comes from `withRendering`. */
  public readonly renderedChanges: Change[];

  /** The destructive changes, accepted or not, with the worst of a cluster first. */
  public readonly risks: Risk[];

  /** The destructive changes that are not accepted. `cozy8s diff` exits with 3 where there is one. */
  public readonly unacceptedRisks: Risk[];

  /** One entry for each cluster whose Cozystack release or migration target changes. */
  public readonly upgrades: Upgrade[];

  /** Whether anything happens to any cluster. */
  public readonly hasChanges: boolean;

  /** What the review could not judge, in whole sentences. In a fleet, each begins with the cluster's name. */
  public readonly notes: string[];

  /** Warnings about the review itself, such as an accepted identifier that no risk has, or a release that was not rendered. */
  public readonly findings: CheckFinding[];

  private constructor(
    private readonly outcome: DiffOutcome,
    // A function, so that printing a review does not reach the sides, which hold their secrets in the clear.
    private readonly render: (options: ReviewRenderOptions) => Promise<DiffOutcome>,
  ) {
    const { publicChange, publicRisk, publicUpgrade } = lazy.reviewData();
    const { reviews, diagnostics } = outcome;
    this.changes = reviews.flatMap(({ changes, cluster }) => changes.map((each) => publicChange(each, cluster)));
    this.renderedChanges = reviews.flatMap(({ rendered = [], cluster }) =>
      rendered.map((each) => publicChange(each, cluster)),
    );
    this.risks = reviews.flatMap(({ risks, cluster }) => risks.map((each) => publicRisk(each, cluster)));
    this.unacceptedRisks = this.risks.filter((risk) => !risk.accepted);
    this.upgrades = reviews.flatMap(({ upgrade, cluster }) => (upgrade ? publicUpgrade(upgrade, cluster) : []));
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
   * A review of the same change that also runs Helm on both sides, as `cozy8s diff --render` does. It can find more risks.
   * It needs `helm` on the `PATH`, and fails where a release does not render after the change.
   */
  public async withRendering(options: ReviewRenderOptions = {}): Promise<Review> {
    const outcome = await this.render(options);
    // Otherwise a release that was never compared would read as one without risks.
    if (hasErrors(outcome.diagnostics)) throw new DiagnosticError(outcome.diagnostics);
    return new Review(outcome, this.render);
  }
}
