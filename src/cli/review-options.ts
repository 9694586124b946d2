import { Command, Option } from 'commander';
import { repeated } from '../workflows/input';
import { Exit, Invocation } from './io';
import { printDiagnostics } from './report';
import { Diagnostic } from '../core/diagnostic';
import { show } from '../core/sensitive';
import { Review, REVIEW_FORMATS, ReviewFormat } from '../review/types';
import { unacceptedRisks, unusedAcceptances } from '../review/verdict';

/** The flags that say how reviews are reported. */
export interface ReviewFlags {
  readonly format: ReviewFormat;
  readonly accept?: string[];
  readonly color?: boolean;
}

/** Adds `--format`, `--accept` and the flags for colour. */
export function withReviewOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'how the report is printed').choices(REVIEW_FORMATS).default('text'))
    .option('--accept <id>', 'accept the destructive change with this identifier; repeats', repeated)
    .option('--color', 'colour the text (default: on a terminal, unless NO_COLOR is set)')
    .option('--no-color', 'never colour it');
}

/** Prints the reviews of one cluster or of several as one document, and sets the exit code. */
export function printReviews(
  reviews: readonly Review[],
  flags: ReviewFlags,
  invocation: Invocation,
  warnings: readonly Diagnostic[] = [],
): void {
  const { formatReview } = require('../review/format') as typeof import('../review/format');
  const color = flags.color ?? (Boolean(invocation.stdout.isTTY) && !process.env.NO_COLOR);
  printDiagnostics([...warnings, ...unusedAcceptanceWarnings(flags.accept ?? [], reviews)], invocation.stderr);
  invocation.stdout.write(formatReview(reviews, flags.format, { color }));
  if (reviews.some((review) => unacceptedRisks(review).length > 0)) invocation.exitCode = Exit.destructive;
}

/** A warning for each accepted identifier that no destructive change has. */
export function unusedAcceptanceWarnings(accept: readonly string[], reviews: readonly Review[]): Diagnostic[] {
  return unusedAcceptances(accept, reviews).map((id): Diagnostic => ({
    code: 'unused-acceptance',
    message: `no destructive change has the identifier ${show(id)}`,
    next: 'Copy it from the report, or remove it: left in place, it would accept a later change unseen.',
  }));
}
