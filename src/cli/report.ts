import * as path from 'node:path';
import { Io, Output } from './io';
import { Diagnostic, formatDiagnostic, printable, severityOf } from '../core/diagnostic';
import { compact, formatPath, unlessEmpty } from '../core/json';
import { counted } from '../core/wording';
import type { Listener } from '../workflows/listener';
import { shortHash } from '../core/names';

/** The version of the JSON that `check --format json` prints. */
export const FINDINGS_FORMAT_VERSION = 1;

/** The version of the JSON that `list` and `why` print. */
export const EXPLORE_FORMAT_VERSION = 1;

function totals(diagnostics: readonly Diagnostic[]) {
  const errors = diagnostics.filter((each) => severityOf(each) === 'error').length;
  return { errors, warnings: diagnostics.length - errors };
}

/** Prints lines that may hold users' text. */
export function printLines(lines: readonly string[], output: Output): void {
  output.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** Prints diagnostics for people, and then how many there are. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], output: Output): void {
  if (diagnostics.length === 0) return;
  const { errors, warnings } = totals(diagnostics);
  output.write(
    `${diagnostics.map(formatDiagnostic).join('\n')}\n${counted(errors, 'error')}, ${counted(warnings, 'warning')}\n`,
  );
}

/** A listener that prints to standard error. Only a terminal can show a status line. */
export function printingListener({ stderr }: Io): Listener {
  return {
    onDiagnostics: (diagnostics) => printDiagnostics(diagnostics, stderr),
    onProgress: (line) => printLines([line], stderr),
    onStatus: stderr.isTTY ? (text) => stderr.write(`\r\x1b[K${text}`) : undefined,
  };
}

/** Diagnostics as one JSON document. */
export function diagnosticsAsJson(
  diagnostics: readonly Diagnostic[],
  scope: { isRendered: boolean; notes: readonly string[] } = { isRendered: false, notes: [] },
): string {
  const findings = diagnostics.map((each) => {
    const { code, message, next, file, line, constructPath, object } = each;
    const subject =
      object &&
      compact({
        apiVersion: object.apiVersion,
        kind: object.kind,
        namespace: object.metadata.namespace,
        name: object.metadata.name,
      });
    return compact({
      code,
      severity: severityOf(each),
      message,
      next,
      file,
      line,
      constructPath,
      object: subject,
      path: unlessEmpty(formatPath(each.path ?? [])),
    });
  });
  return `${JSON.stringify({ formatVersion: FINDINGS_FORMAT_VERSION, ...totals(diagnostics), ...scope, findings }, undefined, 2)}\n`;
}

/** Diagnostics as workflow commands, which GitHub shows beside the lines of a pull request. */
export function diagnosticsForGitHub(diagnostics: readonly Diagnostic[]): string {
  const escape = (text: string, special: RegExp) => text.replace(special, (character) => encodeURIComponent(character));
  const command = (each: Diagnostic) => {
    const properties = Object.entries(compact({ file: each.file, line: each.line, title: each.code }));
    const escaped = properties.map(([key, value]) => `${key}=${escape(String(value), /[%\r\n:,]/g)}`);
    return `::${severityOf(each)} ${escaped.join(',')}::${escape(`${each.message}\n${each.next}`, /[%\r\n]/g)}\n`;
  };
  return diagnostics.map(command).join('');
}

/**
 * Diagnostics as a Code Quality report, which GitLab shows in a merge request.
 * @param input the path for a finding that has no file, since GitLab needs one
 */
export function diagnosticsForGitLab(diagnostics: readonly Diagnostic[], input: string): string {
  const repeats = new Map<string, number>();
  const issues = diagnostics.map((each) => {
    const file = path.relative('', each.file ?? input).replaceAll(path.sep, '/');
    // GitLab keeps one finding for each fingerprint, and takes one with a new fingerprint for new. So the line is left out.
    const key = `${each.code} ${file} ${each.message}`;
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return {
      description: `${each.message}. ${each.next}`,
      check_name: each.code,
      fingerprint: shortHash(`${repeats.get(key)} ${key}`, 32),
      severity: severityOf(each) === 'error' ? 'critical' : 'minor',
      location: { path: file, lines: { begin: each.line ?? 1 } },
    };
  });
  return `${JSON.stringify(issues, undefined, 2)}\n`;
}

/** Prints an answer of `list` or `why` as JSON. */
export function printExploreJson(answer: object, output: Output): void {
  output.write(`${JSON.stringify({ formatVersion: EXPLORE_FORMAT_VERSION, ...answer }, undefined, 2)}\n`);
}
