import { Annotations } from '../cozystack/annotations';
import { CodeDefinition, CODES } from '../core/codes';
import { Fault } from '../core/diagnostic';
import { own } from '../core/json';
import { Manifest } from '../core/manifest';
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

/** What is wrong with a waiver, if anything. */
export function waiverFault({ code, reason }: Waiver): Fault | undefined {
  const fault = (message: string, next: string): Fault => ({ code: 'invalid-waiver', message, next });
  const definition = own<CodeDefinition>(CODES, code);
  if (!definition) return fault(`a waiver names the unknown code ${code}`, didYouMean(code, Object.keys(CODES)));
  if (!definition.waivable) return fault(`${code} cannot be waived`, 'Remove the waiver and mend the cause.');
  return reason?.trim()
    ? undefined
    : fault(`the waiver of ${code} has no reason`, 'Say why the finding is acceptable.');
}
