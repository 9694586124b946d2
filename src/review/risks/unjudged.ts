import { isJudged } from './effects';
import { Difference, differsInEffect, partsOf } from './values';
import { namesField } from '../../catalog/directions';
import { KindEffects } from '../../catalog/effects';
import { effectsOf } from '../../catalog/effects-of-kind';
import { isFilledInLater } from '../../core/ciphertext';
import { unique } from '../../core/collections';
import { sameJson } from '../../core/json';
import { listed } from '../../core/wording';
import { describeKind } from '../../cozystack/describe-kind';
import { valuesOf } from '../effective';
import { Transition } from '../transition';

/** Names the changed values of applications of which nothing but the names of their fields was judged. */
export function unjudgedValues({ outcomes, after: cluster }: Transition): string[] {
  const [kinds, fields, unread] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const unverified = new Set<string>();
  for (const { before, after } of outcomes.values()) {
    const kind = after?.kind;
    if (!kind || !before?.application || sameJson(before.application.values, after.application?.values)) continue;
    const root = { path: [], before: valuesOf(before), after: valuesOf(after), schema: kind.schema };
    if (!differsInEffect(root)) continue;
    const effects = effectsOf(kind, cluster.catalog);
    if (!effects) kinds.add(kind.kind);
    else if (kind.unverified) unverified.add(kind.kind);
    const ruled = (describeKind(kind.kind).risks ?? []).flatMap(({ paths }) => paths);
    for (const field of effects ? unjudgedIn(root, [], effects, ruled) : []) fields.add(`${kind.kind}'s ${field}`);
    const risky = [...ruled, ...(effects?.changes ?? []).map(({ path }) => path)];
    for (const field of filledInLater(root, risky)) unread.add(`${kind.kind}'s ${field}`);
  }
  const onlyNames = 'In such fields, only sizes and storage classes are recognised, by their key names.';
  return [
    kinds.size > 0 &&
      `The catalog does not say what the values of ${listed([...kinds].sort(), 5)} do to the rendered objects, so a destructive change may be missed. Add --render, or run cozy8s import with Helm and the charts at hand.`,
    unverified.size > 0 &&
      `The imported charts of ${listed([...unverified].sort(), 5)} differ from those of the built-in releases. What their hooks do about a change, such as dropping a database, is judged as for the built-in charts, and is unverified.`,
    fields.size > 0 && `The effect of a change of ${listed([...fields].sort(), 5)} is not judged. ${onlyNames}`,
    unread.size > 0 &&
      `A change of ${listed([...unread].sort(), 5)} may be destructive, and cannot be judged: the value is encrypted, or holds a variable that Flux substitutes.`,
  ].filter((note) => typeof note === 'string');
}

/** Those of some fields that change, and whose real value on one side only Flux knows. */
function filledInLater(difference: Difference, patterns: readonly string[]): string[] {
  const { path, before, after } = difference;
  if (sameJson(before, after)) return [];
  if ([before, after].some((value) => typeof value === 'string' && isFilledInLater(value)))
    return patterns.filter((pattern) => namesField(pattern, path));
  return partsOf(difference).flatMap((part) => filledInLater(part, patterns));
}

/** The fields, as the schema names them. A key that a user chose is `*`, so none is shown. */
function unjudgedIn(difference: Difference, steps: string[], effects: KindEffects, ruled: readonly string[]): string[] {
  const { path, schema } = difference;
  if (!differsInEffect(difference) || ruled.some((pattern) => namesField(pattern, path))) return [];
  const parts = partsOf(difference, true);
  if (schema?.properties) {
    const stepOf = ({ path: at }: Difference) =>
      at.slice(-1).map((key) => (key in (schema.properties ?? {}) ? key : '*'));
    return unique(parts.flatMap((part) => unjudgedIn(part, [...steps, ...stepOf(part)], effects, ruled)));
  }
  const hasEntries = Boolean(schema?.items ?? schema?.entries);
  if (!isJudged(effects, path) && !(hasEntries && isJudged(effects, [...path, '*']))) return [steps.join('.')];
  const staying = parts.filter(({ before, after }) => before !== undefined && after !== undefined);
  return unique(staying.flatMap((part) => unjudgedIn(part, [...steps, '*'], effects, ruled)));
}
