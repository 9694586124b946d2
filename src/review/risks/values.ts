import { Hazard } from '../../cozystack/hazard';
import { unique } from '../../core/collections';
import { formatPath, JsonMap, sameJson, valueAt } from '../../core/json';
import { guessOn, hasSizeUnit, looksLikeSize } from '../../object-kinds/guesses';
import { Schema } from '../../core/schema';
import { itemsByName, sameMeaning, schemaUnder } from '../fields';
import { Masker } from '../../core/secrets/masker';
import { describeKind } from '../../cozystack/describe-kind';
import { ValueRisk } from '../../cozystack/kind-description';

/** One value that differs. An item of a list goes by its name. */
interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
  readonly schema?: Schema;
}

/** What is known about the values that are compared. */
export interface ValuesContext {
  /** The application's kind. Without it, these are the values of any chart, or the spec of any object. */
  readonly kind?: string;
  readonly schema?: Schema;
  readonly masker: Masker;
}

/** The destructive changes between two sets of effective values. */
export function valueHazards(before: JsonMap, after: JsonMap, context: ValuesContext): Hazard[] {
  const { risks = [], normalizeForRisks } = describeKind(context.kind ?? '');
  const [old, now] = [before, after].map((values) => normalizeForRisks?.(values) ?? values);
  const rules = risks.filter((rule) => !rule.while || [old, now].every(rule.while));
  const hazards: Hazard[] = [];
  const judge = (difference: Difference): void => {
    if (sameJson(difference.before, difference.after)) return;
    const verdict = verdictOn(difference, rules, context);
    if (!verdict) return partsOf(difference).forEach((part) => judge(part));
    const message = `${describeDifference(difference, context.masker)}. ${verdict.outcome}`;
    hazards.push({ kind: verdict.kind, detail: difference.path, message });
  };
  judge({ path: [], before: old, after: now, schema: context.schema });
  return hazards;
}

function verdictOn(difference: Difference, rules: readonly ValueRisk[], context: ValuesContext) {
  const { path, before, after, schema } = difference;
  const fits = (pattern: string) => {
    const steps = pattern.split('.');
    return steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]);
  };
  const rule = rules.find(
    (each) => each.paths.some(fits) && (each.when ? each.when(before, after) : differsInEffect(difference)),
  );
  if (rule) return rule;
  const guess = guessOn(difference, () => isSize(difference, context));
  if (schema?.immutable && (!guess || guess.kind === 'shrink') && differsInEffect(difference)) {
    return { kind: 'immutable' as const, outcome: 'The field cannot change once the application exists.' };
  }
  return guess;
}

/** A kind's schema knows better than the look of a value. A size that a chart did not have belongs to a new volume. */
function isSize(difference: Difference, { kind }: ValuesContext): boolean {
  const { before, after, schema } = difference;
  if (kind === undefined) return looksLikeSize(difference);
  const hasUnit = [before, after].some(hasSizeUnit);
  if (schema?.type === undefined) return hasUnit;
  return before !== undefined && (hasUnit || schema.type === 'quantity' || schema.type === 'string');
}

/** The differences one level down. What is new as a whole has no volumes or machines yet, and so has none. */
function partsOf({ path, before, after, schema }: Difference, entersNew = false): Difference[] {
  const isNew = before === undefined || before === null;
  if (isNew && !entersNew) return [];
  const [old, now] = entriesOf(before, after);
  const isList = [before, after].some(Array.isArray);
  return unique([...old.keys(), ...now.keys()]).map((key) => ({
    path: [...path, key],
    before: old.get(key),
    after: now.get(key),
    schema: isList ? schema?.items : schemaUnder(schema, key),
  }));
}

/** Two maps by key, or two lists by name where they have names and otherwise by position. */
function entriesOf(...values: unknown[]): Map<string, unknown>[] {
  const named = values.map((value) => itemsByName(Array.isArray(value) ? value : []));
  if (values.some(Array.isArray) && named.every(Boolean)) return named as Map<string, unknown>[];
  return values.map((value) => new Map(typeof value === 'object' ? Object.entries(value ?? {}) : []));
}

/** Templates treat what is empty as they treat what is missing. */
function differsInEffect(difference: Difference): boolean {
  const { path, before, after, schema } = difference;
  if ([before, after].some((value) => typeof value === 'object' && value !== null)) {
    return partsOf(difference, true).some(differsInEffect);
  }
  return !sameMeaning(before || undefined, after || undefined, path.at(-1) ?? '', schema);
}

/** `size changes from "1Gi" to "2Gi"`, with secrets hidden. */
export function describeDifference({ path, before, after }: Difference, masker: Masker): string {
  const name = formatPath(path);
  const isPlain = (value: unknown) => typeof value !== 'object' || value === null;
  if ((after === undefined || after === null) && !isPlain(before)) return `${name} is removed`;
  if (!isPlain(before) || !isPlain(after)) return `${name} changes`;
  const shown = (value: unknown) =>
    value === undefined ? 'unset' : JSON.stringify(valueAt(masker.value({ [name]: value }), [masker.name(name)]));
  return `${name} changes from ${shown(before)} to ${shown(after)}`;
}
