import { Ratios } from '../../catalog/usage';
import { isMap, JsonMap, Path, valueAt } from '../../core/json';
import { isQuantity } from '../../core/quantity';
import { Schema } from '../../core/schema';
import { PRESET_SIZES, sizeOfPreset } from '../../cozystack/presets';
import { Field, Subject, unsetValue, withField } from '../fields';
import { isChoice, isCount, SAMPLE_WORD } from '../samples';

/**
 * Each render is made twice, with other numbers in all fields. No two fields change by the same factor, so the two
 * results of a figure tell which field it comes from.
 */
export type Marked<T> = readonly [T, T];

/** The allocation ratios of the two renders. */
export const MARKED_RATIOS: Marked<Ratios> = [
  { cpu: 10, memory: 1, 'ephemeral-storage': 40 },
  { cpu: 8, memory: 4, 'ephemeral-storage': 16 },
];

/** A field that may decide what a chart runs. */
export interface Knob {
  readonly pattern: string;
  readonly path: Path;
  readonly role: 'count' | 'amount' | 'preset' | 'name' | 'choice' | 'entries' | 'map' | 'text';
  /** Its value in the first position. Without it, the sample values stay as they are. */
  readonly marks?: Marked<unknown>;
  /** The values of its further positions. The last one is unset, where it can be. */
  readonly others: readonly unknown[];
  readonly mayBeUnset: boolean;
}

/** The knobs that are not in their first position, each with the value that it has instead. */
export type Setting = ReadonlyMap<Knob, unknown>;

/** A marked name or the key of a sample entry, as it appears in the name of an object. It captures the key of the map. */
export const ENTRY_NAME = new RegExp(`${SAMPLE_WORD}(?:n\\d+|([a-z]*))[ab]`, 'g');

/** The values with each sample entry named after its map, so that the objects of two maps do not look alike. */
export function withNamedEntries(values: JsonMap, mapKey = ''): JsonMap {
  const word = SAMPLE_WORD + mapKey.toLowerCase().replace(/[^a-z]/g, '');
  return Object.fromEntries(
    Object.entries(values).map(([key, inner]) => [
      key.replace(SAMPLE_WORD, word),
      isMap(inner) ? withNamedEntries(inner, key) : inner,
    ]),
  );
}

/** The knobs of a kind, outer ones first. */
export function knobsOf(schema: Schema, subject: Subject): Knob[] {
  // The ratios change by multiples of 2 and 5, and the first marks are 2 and 3.
  const primes = primesFrom(7);
  let presets = 0;
  // Charts loop over counts, so those get the smallest numbers.
  const fields = [...subject.fields].sort((a, b) => Number(isCount(b.schema)) - Number(isCount(a.schema)));
  const knobs = fields.map((field, index): Knob => {
    const { pattern, path, schema: inner, mayBeUnset } = field;
    const unset = mayBeUnset ? [unsetValue(field)] : [];
    const knob = { pattern, path, mayBeUnset, others: unset };
    if (field.role === 'entries') return { ...knob, role: 'entries', others: [field.samples[0]] };
    if (field.role === 'name' || path.at(-1) === 'instanceType') {
      const marks = [`${SAMPLE_WORD}n${index}a`, `${SAMPLE_WORD}n${index}b`] as const;
      return { ...knob, role: 'name', marks, others: field.role === 'name' ? [] : [''] };
    }
    if (inner.enum?.some((each) => sizeOfPreset(String(each))))
      return { ...knob, role: 'preset', marks: presetMarks(presets++) };
    if (isChoice(inner)) {
      const others = field.samples.filter((each) => each !== valueAt(subject.full, path));
      return { ...knob, role: 'choice', others: [...others, ...unset] };
    }
    if (inner.type === 'integer' && !inner.enum) {
      const few = isCount(inner) ? [1, 0].filter((each) => each >= (inner.minimum ?? 0)) : [];
      return { ...knob, role: 'count', marks: [3, primes.next().value], others: [...few, ...unset] };
    }
    const unit = unitOf(field);
    if (unit === undefined) return { ...knob, role: 'text' };
    return { ...knob, role: 'amount', marks: [`2${unit}`, `${primes.next().value}${unit}`] };
  });
  return [...optionalMaps(schema, [], subject), ...knobs].sort((a, b) => a.path.length - b.path.length);
}

/** The sample values under a setting. */
export function valuesOf(subject: Subject, knobs: readonly Knob[], setting: Setting, render: 0 | 1): JsonMap {
  // Inner knobs go first, so that an outer one can take them away.
  return knobs.reduceRight((values, knob) => {
    if (setting.has(knob)) return withField(values, knob.path, setting.get(knob));
    return knob.marks ? withField(values, knob.path, knob.marks[render]) : values;
  }, subject.full);
}

/** The maps of fields that a chart's defaults lack, such as each source of a disk. A chart may ask whether they are there. */
function optionalMaps(schema: Schema, path: string[], subject: Subject): Knob[] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, inner]): Knob[] => {
    const at = [...path, key];
    if (inner.type !== 'object' || /[.*]|^_/.test(key) || inner.entries?.type) return [];
    const nested = optionalMaps(inner, at, subject);
    if (valueAt(subject.defaults, at) !== undefined || nested.length > 0) return nested;
    const marks = valueAt(subject.full, at) === undefined ? ([{}, {}] as const) : undefined;
    return [{ pattern: at.join('.'), path: at, role: 'map', marks, others: [undefined], mayBeUnset: true }];
  });
}

/** The unit in which to mark a quantity. */
function unitOf(field: Field): string | undefined {
  const { pattern, schema } = field;
  // A text without a default is of the same sort as the one that it may inherit from.
  const { samples } = field.namesakes[0] ?? field;
  const isBytes = /(?:size|storage|memory)$/i.test(pattern) || /i$/.test(String(samples[0]));
  const isAmount = schema.type === 'quantity' || isBytes || /cpu$/i.test(pattern);
  if (!isAmount || schema.enum || !isQuantity(String(samples[0]))) return undefined;
  return isBytes ? 'Gi' : '';
}

/** Presets have too few sizes for each field to get its own, so each gets its own pair. */
function presetMarks(index: number): Marked<string> {
  const preset = (size: number) => `u1.${PRESET_SIZES[size % PRESET_SIZES.length]}`;
  return [preset(index + 1 + Math.floor(index / PRESET_SIZES.length)), preset(index)];
}

function* primesFrom(first: number): Generator<number, never> {
  for (let number = first; ; number += 2) {
    let divisor = 3;
    while (number % divisor !== 0) divisor += 2;
    if (divisor === number) yield number;
  }
}
