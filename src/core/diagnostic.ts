import { Code, CodeDefinition, CODES, HouseCode, isHouseCode, Severity } from './codes';
import { compareText } from './collections';
import { Path } from './json';
import { Identity } from './manifest';

/** Something wrong with a value. */
export interface Fault {
  readonly code: Code | HouseCode;
  /** Set by a house rule. The library's own codes have theirs in `CODES`. */
  readonly severity?: Severity;
  /** Where in the value. */
  readonly path?: Path;
  /** What is wrong, with the offending value. No full stop. */
  readonly message: string;
  /** What to do about it, in whole sentences. */
  readonly next: string;
}

/** A fault of an object, as a rule finds it: rules know manifests, and not where they came from. */
export interface Finding extends Fault {
  readonly object?: Identity;
  /** A package that the finding is about, beside its object. It helps to find the line to mend. */
  readonly about?: string;
}

/** Where something was declared. */
export interface Location {
  readonly file?: string;
  readonly line?: number;
  readonly constructPath?: string;
}

/** A finding, traced to where the user can mend it. */
export interface Diagnostic extends Finding, Location {}

/** Turns faults of a value into findings of the object that holds the value at `base`. */
export function findingsOf(object: Identity, faults: Iterable<Fault>, base: Path = []): Finding[] {
  return [...faults].map((fault) => ({ ...fault, object, path: [...base, ...(fault.path ?? [])] }));
}

/** What a finding's code stands for. */
export function definitionOf({ code, severity = 'error' }: Pick<Fault, 'code' | 'severity'>): CodeDefinition {
  return CODES[code as Code] ?? { severity, waivable: true, meaning: 'A house rule reported this finding.' };
}

/** Whether a finding stops the synthesis. */
export function severityOf(fault: Fault): Severity {
  return definitionOf(fault).severity;
}

/** Whether a finding comes from a house rule, or says that one could not run. */
export function isAboutHouseRule({ code }: Fault): boolean {
  return isHouseCode(code) || code === 'invalid-rule' || code === 'rule-failed';
}

/** Whether any of the findings stops the synthesis. */
export function hasErrors(faults: readonly Fault[]): boolean {
  return faults.some((fault) => severityOf(fault) === 'error');
}

/** `file:line`, or the construct path. */
export function formatLocation({ file, line, constructPath }: Location): string {
  return file === undefined ? (constructPath ?? '') : line === undefined ? file : `${file}:${line}`;
}

/** A diagnostic as the library hands it to a program. */
export function plainFinding(diagnostic: Diagnostic) {
  const { code, message, next } = diagnostic;
  return { code, severity: severityOf(diagnostic), location: formatLocation(diagnostic), message, next };
}

/** Control characters in a name or a value could rewrite the terminal, or start a line that CI reads as a command. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** A diagnostic as two lines of text. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const place = formatLocation(diagnostic);
  const headline = `${place && `${place}: `}${severityOf(diagnostic)} [${diagnostic.code}] ${diagnostic.message}`;
  return `${printable(headline)}\n  ${printable(diagnostic.next)}`;
}

/** Diagnostics without repeats: warnings, then errors, so that what stops the run is nearest the prompt. */
export function inReportOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const distinct = new Map(diagnostics.map((diagnostic) => [formatDiagnostic(diagnostic), diagnostic]));
  return [...distinct.values()].sort(
    (a, b) =>
      compareText(severityOf(b), severityOf(a)) ||
      compareText(a.file ?? a.constructPath ?? '', b.file ?? b.constructPath ?? '') ||
      (a.line ?? 0) - (b.line ?? 0) ||
      compareText(a.message, b.message),
  );
}

/** The input is wrong. The message lists every diagnostic, and no stack trace follows it. */
export class DiagnosticError extends Error {
  public readonly diagnostics: readonly Diagnostic[];

  constructor(...diagnostics: readonly (Diagnostic | readonly Diagnostic[])[]) {
    const ordered = inReportOrder(diagnostics.flat());
    super(ordered.map(formatDiagnostic).join('\n'));
    this.name = 'DiagnosticError';
    this.stack = this.message;
    // Node prints the enumerable properties of an uncaught error, which would repeat the whole message.
    Object.defineProperties(this, { name: { enumerable: false }, diagnostics: { enumerable: false } });
    this.diagnostics = ordered;
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}

/** The first line of that message. */
export function headlineOf(error: unknown): string {
  return String(messageOf(error)).split('\n')[0];
}

/** The line of a user's file at which an error arose, if its stack tells. */
export function lineOfError(error: unknown, absoluteFile: string): number | undefined {
  const [, rest] = String((error as Error | undefined)?.stack).split(`${absoluteFile}:`);
  return Number.parseInt(rest) || undefined;
}
