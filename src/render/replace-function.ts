import { ChartFiles, packChart, PACKED_SUBCHART, unpackChart } from '../tools/chart-archive';

/** In place of `now`: more than a year later, and off in every unit, so that any way of printing the time shows it. */
export const ANOTHER_TIME = '(dateModify "9601h1m1s" now)';

const TEXT = /"(?:\\.|[^"\\\n])*"|`[^`]*`/.source;
const ACTION = new RegExp(`\\{\\{-?\\s*/\\*[^]*?\\*/|(\\{\\{(?:${TEXT}|[^"\`}]|\\}(?!\\}))*\\}\\})`, 'g');

/**
 * A copy of a chart whose templates, and those of its subcharts, use something else in place of one function.
 * Rendering it shows what that function contributes. Undefined where no template names the function.
 */
export function withFunctionReplaced(files: ChartFiles, name: string, replacement: string): ChartFiles | undefined {
  const word = new RegExp(`${TEXT}|(?<![.$\\w])(${name})\\b`, 'g');
  const inAction = (action: string) => action.replace(word, (token, call) => (call ? replacement : token));
  const changed = [...files].flatMap(([file, content]): [string, Buffer][] => {
    if (PACKED_SUBCHART.test(file)) {
      const subchart = withFunctionReplaced(unpackChart(content, file), name, replacement);
      return subchart ? [[file, packChart(subchart)]] : [];
    }
    if (!/^(?:charts\/[^/]+\/)*templates\//.test(file) || file.endsWith('NOTES.txt') || !content.includes(name))
      return [];
    // Latin-1 carries every byte through unchanged.
    const before = content.toString('latin1');
    const after = before.replace(ACTION, (comment, action) => (action ? inAction(action) : comment));
    return after === before ? [] : [[file, Buffer.from(after, 'latin1')]];
  });
  return changed.length > 0 ? new Map([...files, ...changed]) : undefined;
}
