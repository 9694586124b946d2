import { actionsOf, templatesOf } from './chart-files';
import { Fault } from '../core/diagnostic';
import { FileMap } from '../core/file-tree';
import { formatPath, isMap, JsonMap, listAt, mapAt, own, Path, sameJson, valueAt } from '../core/json';
import { overlay } from '../core/merge';
import { nearest } from '../core/suggest';
import { CHART_FILE, chartMetadata, subchartsOf, yamlFileOf } from '../tools/chart-archive';

/** What one chart, apart from its subcharts, says about its values. */
interface ValueUsage {
  readonly defaults: JsonMap;
  /** Every word of its schema, its metadata and its template actions, and the keys that its values file has in comments. */
  readonly words: ReadonlySet<string>;
  /** The keys whose whole map a template takes, as in `toYaml .Values.resources`. */
  readonly takenWhole: ReadonlySet<string>;
  /** By the key that holds their values. */
  readonly subcharts: ReadonlyMap<string, FileMap>;
}

const ROOT_KEY = 'Values';

/**
 * The values that neither a chart's defaults, its schema nor its templates mention. It errs on the quiet side: anything
 * goes inside a map that a template takes whole.
 * @param owner what messages call the component
 */
export function unusedValues(values: JsonMap, files: FileMap, owner: string): Fault[] {
  const faults: Fault[] = [];
  const walk = (given: JsonMap, defaults: JsonMap, usage: ValueUsage, path: Path, isRoot: boolean): void => {
    for (const [key, value] of Object.entries(given)) {
      const subchart = isRoot ? usage.subcharts.get(key) : undefined;
      if (subchart && isMap(value)) {
        // A parent's templates can read the values of its subchart.
        const inner = valueUsageOf(subchart, usage);
        walk(value, overlay(inner.defaults, mapAt(defaults, [key])), inner, [...path, key], true);
      } else if (own(defaults, key) !== undefined || usage.words.has(key)) {
        const isOpen = usage.takenWhole.has(key) || sameJson(own(defaults, key), {}) || (isRoot && key === 'global');
        if (isMap(value) && !isOpen) walk(value, mapAt(defaults, [key]), usage, [...path, key], false);
      } else if (!subchart && !(isRoot && (key === 'global' || usage.takenWhole.has(ROOT_KEY)))) {
        const message = `the chart of the component ${owner} never mentions ${formatPath([...path, key])}`;
        faults.push({
          code: 'unmentioned-value',
          path: [...path, key],
          message,
          next: advice(key, defaults, usage, path, isRoot),
        });
      }
    }
  };
  if (Object.keys(values).length === 0) return faults;
  const usage = valueUsageOf(files);
  walk(values, usage.defaults, usage, [], true);
  return faults;
}

function advice(key: string, defaults: JsonMap, { subcharts }: ValueUsage, path: Path, isRoot: boolean): string {
  const inner = isRoot ? [...subcharts] : [];
  const holder = inner.find(([, files]) => own(yamlFileOf(files, 'values.yaml'), key) !== undefined)?.[0];
  if (holder) return `Its subchart has such a value: write ${formatPath([...path, holder, key])}.`;
  const guess = nearest(key, [...Object.keys(defaults), ...inner.map(([name]) => name)]);
  return guess
    ? `Did you mean ${formatPath([...path, guess])}?`
    : 'Helm would ignore this value. Check its name and its nesting.';
}

function valueUsageOf(files: FileMap, parent?: ValueUsage): ValueUsage {
  const inside = subchartsOf(files).map((chart) => ({ chart, metadata: chartMetadata(chart) }));
  const dependencies = listAt(chartMetadata(files), ['dependencies']);
  const keysOf = (name: unknown) => {
    const entries = dependencies.filter((each) => valueAt(each, ['name']) === name);
    return entries.length > 0 ? entries.map((each) => valueAt(each, ['alias']) ?? name) : [name];
  };
  // A library's templates run with the values of the chart that calls them.
  const libraries = inside.filter(({ metadata }) => metadata.type === 'library').map(({ chart }) => chart);
  const actions = [files, ...libraries].flatMap(templatesOf).flatMap(actionsOf).join('\n');
  const [values, ...texts] = ['values.yaml', 'values.schema.json', CHART_FILE].map((name) =>
    String(files.get(name) ?? ''),
  );
  // A default counts only in its own place: a subchart's value that is given at the top is the commonest mistake.
  const text = [actions, ...(values.match(/#\s*[\w-]+:|\{\{.*/g) ?? []), ...texts].join('\n');
  const words = [
    ...(text.match(/[\w-]+/g) ?? []),
    ...Array.from(text.matchAll(/"([^"\s]+)"/g), ([, quoted]) => quoted),
  ];
  // A test for a map's presence takes nothing from it.
  const uses = actions.replace(/\{\{-?\s*(?:else\s+)?if\s[^]*?\}\}/g, '');
  const takenWhole = Array.from(
    uses.matchAll(/\.(\w+)(?![\w.]|\)\.)|"([^"\s]+)"/g),
    ([, field, quoted]) => field ?? quoted,
  );
  const takesAll =
    /to(?:Yaml|Json)\s+\$?\.Values(?![\w.])|\.Values\s*\|\s*to(?:Yaml|Json)|(?:omit|:=)\s+\$?\.Values(?![\w.])/.test(
      uses,
    );
  return {
    defaults: yamlFileOf(files, 'values.yaml'),
    words: new Set([...words, ...(parent?.words ?? [])]),
    takenWhole: new Set([
      ...[...takenWhole, ...(parent?.takenWhole ?? [])].filter((key) => key !== ROOT_KEY),
      ...(takesAll ? [ROOT_KEY] : []),
    ]),
    subcharts: new Map(
      inside.flatMap(({ chart, metadata }) => keysOf(metadata.name).map((key) => [String(key), chart] as const)),
    ),
  };
}
