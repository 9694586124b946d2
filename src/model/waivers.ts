import { Annotations } from '../cozystack/annotations';
import { CodeDefinition, CODES, isHouseCode } from '../core/codes';
import { Fault } from '../core/diagnostic';
import { own } from '../core/json';
import { annotate, Manifest } from '../core/manifest';
import { didYouMean } from '../core/suggest';

/** The decision to live with one kind of finding. */
export interface Waiver {
  readonly code: string;
  readonly reason: string;
}

/** The waivers in an object's annotations. */
export function waiversOf(object: Manifest): Waiver[] {
  return Object.entries(object.metadata.annotations ?? {})
    .filter(([key]) => key.startsWith(Annotations.waiverPrefix))
    .map(([key, reason]) => ({ code: key.slice(Annotations.waiverPrefix.length), reason: String(reason ?? '') }));
}

/** A copy of an object with a waiver in its annotations. */
export function withWaiver(object: Manifest, { code, reason }: Waiver): Manifest {
  return annotate(object, { [Annotations.waiverPrefix + code]: reason });
}

/** What is wrong with a waiver, if anything. */
export function waiverFault({ code, reason }: Waiver): Fault | undefined {
  const fault = (message: string, next: string): Fault => ({ code: 'invalid-waiver', message, next });
  const definition = own<CodeDefinition>(CODES, code);
  // A house rule's code is taken on trust: output that waives it is also checked by runs that do not load the rule.
  if (!definition && !isHouseCode(code))
    return fault(`a waiver names the unknown code ${code}`, didYouMean(code, Object.keys(CODES)));
  if (definition?.waivable === false)
    return fault(`${code} cannot be waived`, 'Remove the waiver, and fix the error itself.');
  return reason?.trim()
    ? undefined
    : fault(`the waiver of ${code} has no reason`, 'Say why the finding is acceptable.');
}
