import { Hit, outcomeOf, predict } from './effects';
import { namesField } from '../../catalog/directions';
import { borrowedEffects, effectsOf } from '../../catalog/effects-of-kind';
import { ApplicationKind, CatalogData } from '../../catalog/types';
import { Hazard } from '../../cozystack/hazard';
import { unique } from '../../core/collections';
import { formatPath, JsonMap, sameJson, valueAt } from '../../core/json';
import { guessOn, hasSizeUnit, looksLikeSize } from '../../object-kinds/guesses';
import { Schema, schemaAt } from '../../core/schema';
import { itemsByName, sameMeaning, schemaUnder } from '../fields';
import { Masker } from '../../core/secrets/masker';
import { describeKind } from '../../cozystack/describe-kind';
import { RiskWording, ValueRisk } from '../../cozystack/kind-description';

/** One value that differs. An item of a list goes by its name. */
export interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
  readonly schema?: Schema;
}

/** What is known about the values that are compared. */
export interface ValuesContext {
  /** The application's kind. Without it, these are the values of any chart, or the spec of any object. */
  readonly kind?: string;
  /** What the catalog knows of that kind, after the change and before it. */
  readonly facts?: ApplicationKind;
  readonly earlierFacts?: ApplicationKind;
  readonly catalog?: CatalogData;
  readonly masker: Masker;
}

type Verdict = Pick<ValueRisk, 'kind' | 'outcome'>;

/**
 * The destructive changes between two sets of effective values. For each field, the first of these decides: a rule of
 * the kind, the field's name and schema, and the effects that `import` derived from the chart.
 */
export function valueHazards(before: JsonMap, after: JsonMap, context: ValuesContext): Hazard[] {
  if (sameJson(before, after)) return [];
  const { risks = [], riskWordings = [], normalizeForRisks } = describeKind(context.kind ?? '');
  const { hits, isHarmless } = predictionOf(before, after, context);
  const [old, now] = [before, after].map((values) => normalizeForRisks?.(values) ?? values);
  const rules = risks.filter((rule) => !rule.while || [old, now].every(rule.while));
  const hazards: Hazard[] = [];
  const report = (difference: Difference, { kind, outcome }: Verdict) =>
    hazards.push({
      kind,
      detail: difference.path,
      message: `${describeDifference(difference, context.masker)}. ${outcome}`,
    });
  const judge = (difference: Difference): void => {
    if (sameJson(difference.before, difference.after)) return;
    const hit = hits.find(({ path }) => sameJson(path, difference.path));
    const derived = hit && verdictOfHit(hit, riskWordings);
    const guess = guessFor(difference, context, isHarmless);
    const verdict = ruleFor(difference, rules) ?? (guess && guess.kind !== derived?.kind ? guess : derived);
    if (verdict) report(verdict === derived && hit ? hit : difference, verdict);
    else partsOf(difference).forEach((part) => judge(part));
  };
  judge({ path: [], before: old, after: now, schema: context.facts?.schema });
  // These are in fields that inherit their value, or in a map that is new.
  for (const hit of hits) {
    const isReported = hazards.some(({ detail = [] }) => detail.every((step, index) => step === hit.path[index]));
    if (!isReported) report(hit, verdictOfHit(hit, riskWordings));
  }
  return hazards;
}

function predictionOf(before: JsonMap, after: JsonMap, { kind, facts, earlierFacts, catalog }: ValuesContext) {
  const exact = facts && catalog && effectsOf(facts, catalog);
  const effects = exact ?? (kind === undefined ? undefined : borrowedEffects(kind, catalog));
  if (!effects) return { hits: [], isHarmless: () => false };
  const { hits, isHarmless } = predict(before, after, effects);
  // Of a field that the earlier release did not have, we do not know what its chart used instead.
  const isComparable = ({ effect }: Hit) =>
    !earlierFacts || schemaAt(earlierFacts.schema, effect.path.split('.*')[0].split('.')) !== undefined;
  return { hits: hits.filter(isComparable), isHarmless: exact ? isHarmless : () => false };
}

function verdictOfHit(hit: Hit, wordings: readonly RiskWording[]): Verdict {
  const wording = wordings.find(
    ({ paths, derived }) => derived === hit.effect.kind && paths.some((pattern) => namesField(pattern, hit.path)),
  );
  return { kind: wording?.kind ?? hit.effect.kind, outcome: wording?.outcome ?? outcomeOf(hit) };
}

function ruleFor(difference: Difference, rules: readonly ValueRisk[]): Verdict | undefined {
  const { path, before, after } = difference;
  return rules.find(
    ({ paths, when }) =>
      paths.some((pattern) => namesField(pattern, path)) && (when ? when(before, after) : differsInEffect(difference)),
  );
}

function guessFor(
  difference: Difference,
  context: ValuesContext,
  isHarmless: (path: readonly string[]) => boolean,
): Verdict | undefined {
  const guess = guessOn(difference, () => isSize(difference, context));
  if (difference.schema?.immutable && (!guess || guess.kind === 'shrink') && differsInEffect(difference)) {
    return { kind: 'immutable', outcome: 'The field cannot change once the application exists.' };
  }
  return guess && (difference.schema?.immutable || !isHarmless(difference.path)) ? guess : undefined;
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
export function partsOf({ path, before, after, schema }: Difference, entersNew = false): Difference[] {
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
export function differsInEffect(difference: Difference): boolean {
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
