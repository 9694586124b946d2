import { Command, InvalidArgumentError, Option } from 'commander';
import { repeated } from './input-options';
import { Exit, Invocation } from './io';
import { Review, REVIEW_FORMATS, ReviewFormat } from '../review/types';
import { unacceptedRisks } from '../review/verdict';
import { CONCERN_KINDS } from '../cozystack/concern';

/** The flags that say how reviews are reported. */
export interface ReviewFlags {
  readonly format: ReviewFormat;
  readonly accept?: string[];
  readonly failOn?: string[];
  readonly color?: boolean;
}

const FAIL_ON = ['attention', ...CONCERN_KINDS, 'drift'];

function failOn(kind: string, earlier: string[] = []): string[] {
  if (!FAIL_ON.includes(kind)) throw new InvalidArgumentError(`Allowed choices are ${FAIL_ON.join(', ')}.`);
  return [...earlier, kind];
}

/** Adds `--format`, `--accept`, `--fail-on` and the flags for colour. */
export function withReviewOptions(command: Command): Command {
  command
    .addOption(new Option('--format <format>', 'how the report is printed').choices(REVIEW_FORMATS).default('text'))
    .option('--accept <id>', 'accept the destructive change with this identifier; repeats', repeated)
    .option(
      '--fail-on <kind>',
      `exit 4 if anything needs attention, or only one kind of change; repeats (choices: ${FAIL_ON.join(', ')})`,
      failOn,
    );
  return withColorOptions(command);
}

/** Adds `--color` and `--no-color`. */
export function withColorOptions(command: Command): Command {
  return command
    .option('--color', 'colour the text (default: on a terminal, unless NO_COLOR is set)')
    .option('--no-color', 'never colour it');
}

/** Whether standard output gets colour. */
export function usesColor({ color }: Pick<ReviewFlags, 'color'>, { stdout }: Invocation): boolean {
  return color ?? (Boolean(stdout.isTTY) && !process.env.NO_COLOR);
}

/** Prints the reviews of one cluster or of several as one document, and sets the exit code. */
export function printReviews(reviews: readonly Review[], flags: ReviewFlags, invocation: Invocation): void {
  const { formatReview } = require('../review/format') as typeof import('../review/format');
  const color = usesColor(flags, invocation);
  invocation.stdout.write(formatReview(reviews, flags.format, { color }));
  const isFailedOn = (kind: string) => flags.failOn?.some((each) => each === 'attention' || each === kind);
  if (reviews.some(({ attention }) => attention.some(({ kind }) => isFailedOn(kind))))
    invocation.exitCode = Exit.needsAttention;
  if (flags.failOn?.includes('drift') && reviews.some(({ drift }) => drift?.length))
    invocation.exitCode = Exit.needsAttention;
  if (reviews.some((review) => unacceptedRisks(review).length > 0)) invocation.exitCode = Exit.destructive;
}
