import { Formula, Product, Ratios, WorkloadFormulas } from '../../catalog/usage';
import { memoize } from '../../core/collections';
import { isMap, JsonMap, own, Path, valueAt } from '../../core/json';
import { amountOf } from '../../core/quantity';
import { Schema, schemaAt } from '../../core/schema';
import { sizeOfPreset } from '../../cozystack/presets';
import type { Workload } from '../../object-kinds/workloads';

/** A member of a workload. It is `NaN` where it cannot be worked out. */
export type Figure = number | string | boolean | undefined;

/** What a formula reads. */
export interface Inputs {
  read(path: string): unknown;
  readonly ratios: Ratios;
}

/** Works out one figure. */
export function evaluate(formula: Formula, inputs: Inputs): Figure {
  if (formula === null || typeof formula !== 'object') return formula ?? undefined;
  if ('of' in formula) return productOf(formula, inputs);
  if ('by' in formula) {
    const found = casesOf(inputs.read(formula.by)).find((each) => own(formula.cases, each) !== undefined);
    return evaluate(found === undefined ? formula.otherwise : formula.cases[found], inputs);
  }
  return 'text' in formula ? String(inputs.read(formula.text) ?? '') || undefined : NaN;
}

/** The cases that fit a value, the closest first. A template reads what is missing as off, and as empty. */
export function casesOf(value: unknown): string[] {
  if (value === undefined || value === null || value === '') return ['unset', 'false', 'empty'];
  if (typeof value !== 'object') return [String(value)];
  return Object.keys(value).length === 0 ? ['empty'] : [];
}

function productOf({ of, preset, times = 1, per }: Product, { read, ratios }: Inputs): number | undefined {
  let product = per ? times / ratios[per] : times;
  for (const path of of) {
    const value = read(path);
    if (value === undefined || value === null || value === '') return undefined;
    product *= preset ? (sizeOfPreset(String(value))?.[preset] ?? NaN) : numberOf(value);
  }
  return product;
}

function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : (amountOf(value) ?? NaN);
}

/** The workloads of an application. `values` are those that its chart sees. */
export function workloadsFrom(
  formulas: readonly WorkloadFormulas[],
  values: JsonMap,
  schema: Schema,
  ratios: Ratios,
): Workload[] {
  return formulas.flatMap((workload) =>
    entriesOf(values, workload.each?.split('.') ?? []).flatMap((entry) => {
      const known = new Map<string, unknown>();
      const read = (path: string) => {
        if (!known.has(path)) known.set(path, valueBeside(path, entry, values, schema));
        return known.get(path);
      };
      const inputs = { ratios, read };
      const [count, maximum] = [workload.figures.count, workload.figures.maximum].map((formula = 0) =>
        Math.max(0, Number(evaluate(formula, inputs) ?? 0)),
      );
      if (count === 0 && maximum === 0) return [];
      const built: JsonMap = { name: nameOf(workload, entry, values), count, maximum: maximum || undefined };
      for (const [keys, formula] of membersOf(workload)) place(built, keys, evaluate(formula, inputs));
      return built as unknown as Workload;
    }),
  );
}

const membersOf = memoize(({ figures: { count: _, maximum: __, ...members } }: WorkloadFormulas) =>
  Object.entries(members).map(([keys, formula]) => [keys.split(' '), formula] as const),
);

function place(root: JsonMap, keys: readonly string[], figure: Figure): void {
  if (figure === undefined) return;
  let map = root;
  for (const key of keys.slice(0, -1)) map = (own(map, key) ?? (map[key] = {})) as JsonMap;
  map[keys[keys.length - 1]] = figure;
}

/** The places that a path with `*` stands for. */
function entriesOf(values: JsonMap, steps: readonly string[]): Path[] {
  return steps.reduce<Path[]>(
    (paths, step) =>
      paths.flatMap((path) => (step === '*' ? keysAt(values, path) : [step]).map((key) => [...path, key])),
    [[]],
  );
}

function keysAt(values: JsonMap, path: Path): (string | number)[] {
  const entries = valueAt(values, path);
  if (Array.isArray(entries)) return [...entries.keys()];
  return isMap(entries) ? Object.keys(entries).filter((key) => entries[key] !== null) : [];
}

/** The value at a path, within the given entry or else the first. Cozystack's API gives entries the schema's defaults. */
function valueBeside(pattern: string, entry: Path, values: JsonMap, schema: Schema): unknown {
  const steps = pattern.split('.');
  if (!steps.includes('*')) return valueAt(values, steps);
  const path: (string | number)[] = [];
  for (const step of steps) {
    const isWithin = path.length < entry.length && path.every((each, index) => each === entry[index]);
    const key = step !== '*' ? step : isWithin ? entry[path.length] : keysAt(values, path)[0];
    if (key === undefined) return undefined;
    path.push(key);
  }
  return valueAt(values, path) ?? schemaAt(schema, path)?.default;
}

function nameOf({ name, each = '' }: WorkloadFormulas, entry: Path, values: JsonMap): string {
  const names = each.split('.').flatMap((step, index) => {
    if (step !== '*') return [];
    const key = entry[index];
    return String(typeof key === 'number' ? (valueAt(values, [...entry.slice(0, index + 1), 'name']) ?? key) : key);
  });
  return name.replace(/(-?)\*\w*/g, (_, dash) => (names.length > 0 ? dash + names.shift() : ''));
}
