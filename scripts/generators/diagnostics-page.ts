import { GeneratedFile } from './generated-file';
import { CODE_GROUPS, CodeDefinition } from '../../src/core/codes';

/** The reference page of the diagnostic codes. */
export function diagnosticsPage(): GeneratedFile[] {
  const row = ([code, { severity, waivable, meaning }]: [string, CodeDefinition]) =>
    `| \`${code}\` | ${severity} | ${waivable ? 'yes' : 'no'} | ${meaning} |`;
  const sections = Object.entries(CODE_GROUPS).map(
    ([title, codes]) =>
      `## ${title}\n\n| Code | Severity | Waivable | Meaning |\n|---|---|---|---|\n${Object.entries(codes).map(row).join('\n')}`,
  );
  const introduction =
    'Every error and warning has a code, such as `unknown-key`. Look the code up here to see what it means and whether you can waive it. An error stops the run; a warning does not. [Checks](checks.md) explains findings and waivers.';
  return [{ path: 'docs/diagnostics.md', text: ['# Diagnostic codes', introduction, ...sections].join('\n\n') }];
}
