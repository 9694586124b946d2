import { load } from 'js-yaml';
import { isExcepted, namesField } from '../../catalog/directions';
import { Placement } from '../../catalog/effects';
import { effectsOf } from '../../catalog/effects-of-kind';
import { ApplicationKind, CatalogData } from '../../catalog/types';
import { isFilledInLater } from '../../core/ciphertext';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, Path, sameJson, visit } from '../../core/json';
import { GO_SCHEMA, readPlainScalar } from '../../core/yaml-scalars';
import { Application, describeApplication } from '../../cozystack/applications';

interface PlacementRule {
  /** Continues "its chart prints it". */
  readonly how: string;
  readonly next: string;
  survives(text: string): boolean;
}

const BARE = 'Leave out ": ", " #" and line breaks';
const BARE_START = `${BARE}, and begin with a letter or a digit`;

const PLACEMENTS: Readonly<Record<Placement, PlacementRule>> = {
  bare: {
    how: 'without quotes',
    next: `${BARE_START}. Avoid what YAML reads as another value, such as yes, null or 007.`,
    survives: (text) => survivesBare(text, ['string', 'number', 'boolean']),
  },
  'bare-text': {
    how: 'without quotes',
    next: `${BARE_START}. Avoid what YAML reads as a number, a boolean or null.`,
    survives: (text) => survivesBare(text, ['string']),
  },
  'bare-start': { how: 'without quotes', next: `${BARE_START}.`, survives: (text) => readsAs(`${text}x`, `${text}x`) },
  'bare-inside': { how: 'without quotes', next: `${BARE}.`, survives: (text) => readsAs(`x${text}x`, `x${text}x`) },
  'double-quotes': {
    how: 'between double quotes without escaping it',
    next: 'Leave out double quotes, backslashes and line breaks.',
    survives: (text) => readsAs(`"${text}"`, text),
  },
  'single-quotes': {
    how: 'between single quotes without escaping it',
    next: 'Leave out single quotes and line breaks.',
    survives: (text) => readsAs(`'${text}'`, text),
  },
  'one-line': {
    how: 'without indenting the lines after the first',
    next: 'Write it on one line.',
    survives: (text) => !/\n\S/.test(text),
  },
  yaml: { how: 'as YAML', next: 'Write valid YAML.', survives: (text) => parse(text) !== undefined },
};

/** The texts and keys that a chart prints without escaping them, and that then break its YAML or change their meaning. */
export function unescapedValues(
  application: Application,
  kind: ApplicationKind,
  values: JsonMap,
  catalog: CatalogData,
) {
  const faults: Fault[] = [];
  const judge = (text: unknown, path: Path, isKey: boolean) => {
    // Nearly every text is safe anywhere, and so most runs never read the effects.
    if (typeof text !== 'string' || isSafeAnywhere(text) || isFilledInLater(text)) return;
    const broken = effectsOf(kind, catalog)?.unescaped.find(
      (each) =>
        Boolean(each.isKey) === isKey &&
        namesField(each.path, path) &&
        !isExcepted(each.unless, values, path) &&
        !PLACEMENTS[each.placement].survives(text),
    );
    if (!broken) return;
    const { how, next } = PLACEMENTS[broken.placement];
    // The text itself is never shown: it is often a password.
    const what = isKey ? `a key of ${formatPath(path.slice(0, -1))}` : formatPath(path);
    const message = `${describeApplication(application)}: ${what} breaks the YAML of its chart or is read as something else, because the chart prints it ${how}`;
    faults.push({ code: 'unescaped-value', path: [...path], message, next });
  };
  visit(application.values, (value, path) => {
    judge(path.at(-1), path, true);
    judge(value, path, false);
  });
  return faults;
}

function isSafeAnywhere(text: string): boolean {
  return text === '' || (/^\w(?:[\w./@=+-]|:(?=\S))*$/.test(text) && readPlainScalar(text) === text);
}

function survivesBare(text: string, types: readonly string[]): boolean {
  const read = valueOf(text);
  // Users who know the chart write the quotes themselves.
  if (/^(["']).*\1$/.test(text)) return typeof read === 'string';
  return types.includes(typeof read) && String(read) === text.trim();
}

function readsAs(printed: string, meant: string): boolean {
  return sameJson(valueOf(printed), meant);
}

/** What Helm reads after a key, if the line is still one entry of its map. */
function valueOf(printed: string): unknown {
  const [value, ...others] = Object.values((parse(`outer:\n  key: ${printed}\n  next: 1`) as JsonMap)?.outer ?? {});
  return others.length === 1 ? value : undefined;
}

function parse(yaml: string): unknown {
  try {
    return load(yaml, { schema: GO_SCHEMA }) ?? null;
  } catch {
    return undefined;
  }
}
