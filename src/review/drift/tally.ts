import { DRIFT_VERDICTS, DriftEntry, DriftVerdict } from './types';
import { Review } from '../types';

/** The words for each verdict, above its entries and after their count. */
export const VERDICT_WORDS: Readonly<Record<DriftVerdict, { heading: string; tally: string }>> = {
  stays: { heading: 'Drift that stays', tally: 'staying' },
  reverted: { heading: 'Drift that Flux will revert', tally: 'to be reverted' },
  pending: { heading: 'Not applied yet', tally: 'not applied yet' },
  orphaned: { heading: 'Orphaned on the cluster', tally: 'orphaned' },
  'never-in-git': { heading: 'Never in Git', tally: 'never in Git' },
  unknown: { heading: 'Drift that cannot be judged', tally: 'not judged' },
};

/** `Drift: 1 staying, 2 orphaned.`, or nothing where no cluster was compared. */
export function driftVerdict(reviews: readonly Review[]): string | undefined {
  if (reviews.every(({ drift }) => !drift)) return undefined;
  const groups = byVerdict(reviews.flatMap(({ drift = [] }) => drift));
  const counts = groups.map(([verdict, entries]) => `${entries.length} ${VERDICT_WORDS[verdict].tally}`);
  return counts.length > 0 ? `Drift: ${counts.join(', ')}.` : 'No drift.';
}

/** The entries of each verdict that has any. */
export function byVerdict(entries: readonly DriftEntry[]): [DriftVerdict, DriftEntry[]][] {
  const groups = DRIFT_VERDICTS.map((verdict): [DriftVerdict, DriftEntry[]] => [
    verdict,
    entries.filter((each) => each.verdict === verdict),
  ]);
  return groups.filter(([, members]) => members.length > 0);
}
