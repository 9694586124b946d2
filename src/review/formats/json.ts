import { hasChanges, unacceptedRisks } from '../verdict';
import { ACTIONS, Review } from '../types';

/** The version of the JSON that `diff --format json` prints. */
export const REVIEW_FORMAT_VERSION = 1;

/** Reviews as one JSON document, of the same shape for one cluster and for several. */
export function reviewsAsJson(reviews: readonly Review[]): string {
  const changes = reviews.flatMap((review) => review.changes);
  const summary = {
    ...Object.fromEntries(ACTIONS.map((action) => [action, changes.filter((each) => each.action === action).length])),
    destructive: reviews.flatMap((review) => review.risks).length,
    unaccepted: reviews.flatMap(unacceptedRisks).length,
    attention: reviews.flatMap((review) => review.attention).length,
  };
  const document = {
    formatVersion: REVIEW_FORMAT_VERSION,
    hasChanges: reviews.some(hasChanges),
    summary,
    reviews,
  };
  return `${JSON.stringify(document, undefined, 2)}\n`;
}
