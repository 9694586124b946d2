import { Diagnostic } from '../core/diagnostic';
import { show } from '../core/sensitive';
import { Review } from '../review/types';
import { unusedAcceptances } from '../review/verdict';

/** A warning for each accepted identifier that no destructive change has. */
export function unusedAcceptanceWarnings(accept: readonly string[], reviews: readonly Review[]): Diagnostic[] {
  return unusedAcceptances(accept, reviews).map((id): Diagnostic => ({
    code: 'unused-acceptance',
    message: `no destructive change has the identifier ${show(id)}`,
    next: 'Copy the identifier from the report, or remove it. Left in place, it would accept a later change without review.',
  }));
}
