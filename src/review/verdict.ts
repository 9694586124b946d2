import { Review, Risk } from './types';
import { unique } from '../core/collections';

/** Whether anything happens to the cluster. */
export function hasChanges({
  risks,
  attention,
  changes,
  rendered = [],
  uncompared = [],
  drift = [],
  upgrade,
}: Review): boolean {
  return (
    risks.length + attention.length + changes.length + rendered.length + uncompared.length + drift.length > 0 ||
    upgrade !== undefined
  );
}

/** The destructive changes that stop the change. */
export function unacceptedRisks({ risks }: Review): Risk[] {
  return risks.filter((risk) => !risk.accepted);
}

/** The accepted identifiers that no destructive change has: mistyped, or left over from an earlier change. */
export function unusedAcceptances(accept: readonly string[], reviews: readonly Review[]): string[] {
  const ids = new Set(reviews.flatMap((review) => review.risks.map((risk) => risk.id)));
  return unique(accept).filter((id) => !ids.has(id));
}
