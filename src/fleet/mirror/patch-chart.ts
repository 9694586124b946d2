import { DiagnosticError, Location, messageOf } from '../../core/diagnostic';
import { show } from '../../core/sensitive';
import { didYouMean } from '../../core/suggest';
import {
  CHART_FILE,
  ChartFiles,
  chartMetadata,
  withChartVersion,
  withSubchartsUnpacked,
} from '../../tools/chart-archive';
import { ChartPatch, ReleaseDefinition } from '../definition';

/** A chart with a release's patches and extra templates, under another version. Throws where one does not apply. */
export function patchChart(
  original: ChartFiles,
  changes: Pick<ReleaseDefinition, 'patches' | 'extraTemplates'>,
  version: string,
): ChartFiles {
  const { name, version: originalVersion } = chartMetadata(original);
  const reachesSubchart = changes.patches.some(({ file }) => file.startsWith('charts/') && !original.has(file));
  const files = new Map(reachesSubchart ? withSubchartsUnpacked(original) : original);
  const subject = `${name} ${originalVersion}`;
  for (const patch of changes.patches) {
    const content = files.get(patch.file);
    if (!content)
      throw refusal(
        patch,
        `${subject} has no file ${patch.file}`,
        didYouMean(patch.file, files.keys(), 'Check the path.'),
      );
    // A pattern is written for Unix line ends, whatever the chart was packaged on.
    const text = new TextDecoder().decode(content).replaceAll('\r\n', '\n');
    files.set(patch.file, Buffer.from(patched(text, patch, `${patch.file} of ${subject}`)));
  }
  for (const template of changes.extraTemplates) {
    const file = `templates/${template.name}`;
    if (files.has(file))
      throw refusal(
        template,
        `${subject} has a ${file} already`,
        "Rename your extra template, or change the chart's template with a patch.",
      );
    files.set(file, Buffer.from(template.content));
  }
  if (chartMetadata(files).name === name) return withChartVersion(files, version);
  const [first] = [...changes.patches, ...changes.extraTemplates];
  throw refusal(
    first,
    `the patched ${CHART_FILE} of ${subject} no longer has the chart's name`,
    'Change the patch so that it keeps the name field.',
  );
}

function patched(text: string, patch: ChartPatch, subject: string): string {
  if (patch.type === 'append') return [text, patch.append].map((part) => part.replace(/(?<=[^\n])$/, '\n')).join('');
  const pattern = compile(patch.regex, patch);
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0)
    throw refusal(
      patch,
      `the pattern ${show(patch.regex)} matches nothing in ${subject}`,
      'Adapt the pattern to this version of the chart, or remove the patch.',
    );
  let index = 0;
  return text.replace(pattern, () => expand(patch.replace, matches[index++], patch));
}

function compile(regex: string, patch: ChartPatch): RegExp {
  try {
    return new RegExp(regex, 'gm');
  } catch (error) {
    throw refusal(patch, messageOf(error), 'Write the pattern as a JavaScript regular expression.');
  }
}

/** Templates are full of dollars, so only `$1` to `$9`, `$0` and `$$` are special. JavaScript would expand `$'` too. */
function expand(replacement: string, match: RegExpMatchArray, patch: ChartPatch): string {
  return replacement.replace(/\$([$\d])/g, (_, group: string) => {
    if (group === '$') return '$';
    if (Number(group) < match.length) return match[Number(group)] ?? '';
    throw refusal(
      patch,
      `the replacement has $${group}, and the pattern has no such group`,
      'Write $$ for a dollar sign.',
    );
  });
}

function refusal({ location }: { readonly location: Location }, message: string, next: string): DiagnosticError {
  return new DiagnosticError({ code: 'invalid-chart-patch', message, next, ...location });
}
