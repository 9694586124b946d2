import { ChartFiles, packChart, PACKED_SUBCHART, unpackChart } from './chart-archive';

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
  return withActionsChanged(files, name, inAction);
}

/** The same, where the replacement must enclose the arguments. */
export function withCallsReplaced(
  files: ChartFiles,
  name: string,
  replace: (args: string) => string,
): ChartFiles | undefined {
  const inAction = (action: string): string => {
    const call = callsIn(action, name).at(0);
    if (!call) return action;
    return action.slice(0, call.start) + replace(inAction(call.args)) + inAction(action.slice(call.end));
  };
  return withActionsChanged(files, name, inAction);
}

/** The arguments, as they are written, of each call of a function in a chart's templates. */
export function argumentsOfCalls(files: ChartFiles, name: string): string[] {
  const found: string[] = [];
  withActionsChanged(files, name, (action) => {
    found.push(...callsIn(action, name).map(({ args }) => args.trim()));
    return action;
  });
  return found;
}

/** A call reaches to the pipe, the closing parenthesis or the end of the action that follows it. */
function callsIn(action: string, name: string): { start: number; end: number; args: string }[] {
  const tokens = [...action.matchAll(new RegExp(`${TEXT}|(?<![.$\\w])${name}\\b|[()|]|(?:\\s-)?\\}\\}`, 'g'))];
  return tokens.flatMap(({ 0: word, index: start }, position) => {
    if (word !== name) return [];
    let depth = 0;
    const last = tokens.slice(position + 1).find(([token]) => {
      depth += token === '(' ? 1 : token === ')' ? -1 : 0;
      return depth < 0 || (depth === 0 && /^(?:\||(?:\s-)?\}\})$/.test(token));
    });
    const end = last?.index ?? action.length;
    return [{ start, end, args: action.slice(start + name.length, end) }];
  });
}

function withActionsChanged(
  files: ChartFiles,
  name: string,
  inAction: (action: string) => string,
): ChartFiles | undefined {
  const changed = [...files].flatMap(([file, content]): [string, Buffer][] => {
    if (PACKED_SUBCHART.test(file)) {
      const subchart = withActionsChanged(unpackChart(content, file), name, inAction);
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
