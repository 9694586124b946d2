import { unique } from '../core/collections';
import { formatQuantity, parseQuantity } from '../core/quantity';
import { Schema } from '../core/schema';

/** A choice among more values than this, such as a preset, is tried with two of them. */
const LONGEST_CHOICE = 16;

/** The last three numbers of a version, or of an image's tag. */
const VERSION = /(?<=^v?|:v?)(\d+)\.(\d+)(?:\.(\d+))?$/;

/** A likely value for a text that has no default, by the end of its key. The table reads some texts as amounts. */
const BY_KEY: readonly (readonly [RegExp, string])[] = [
  [/(?:size|storage|memory)$/i, '2Gi'],
  [/cpu$/i, '200m'],
  [/retention\w*$/i, '30d'],
  [/(?:interval|timeout)$/i, '10m'],
  [/version$/i, '1.2.3'],
  [/(?:^images\.\w+|image)$/i, 'registry.example/image:1.2.3'],
  [/cidr$/i, '10.1.0.0/24'],
];

/** The word that stands for any text. No chart holds it, so it can be found in what a chart prints. */
export const SAMPLE_WORD = 'qzx';

/** Whether all of a field's values can be tried. */
export function isChoice(schema: Schema): boolean {
  return schema.type === 'boolean' || (schema.enum !== undefined && schema.enum.length <= LONGEST_CHOICE);
}

/** Whether a field holds a small whole number, on which a chart may branch or loop. */
export function isCount({ type, default: usual, enum: choices }: Schema): boolean {
  return type === 'integer' && !choices && Number(usual ?? 0) <= 10;
}

/**
 * The values with which a field is tried. None of them is empty.
 * @param usual the value that it has by default
 */
export function samplesOf(path: string, schema: Schema, usual: unknown): unknown[] {
  if (schema.type === 'boolean') return [false, true];
  if (schema.enum)
    return isChoice(schema) ? [...schema.enum] : unique([usual || schema.enum[0], ...schema.enum]).slice(0, 2);
  if (schema.type === 'integer' || schema.type === 'number') {
    const { minimum = -Infinity, maximum = Infinity } = schema;
    const first = Math.max(Number(usual ?? 0), minimum);
    const numbers = isCount(schema) ? [0, 1, 2, 3, 5] : [first - 1, first, first + 1];
    const allowed = numbers.filter((each) => each >= minimum && each <= maximum);
    return allowed.length > 1 ? allowed : [first, first + 1];
  }
  const byKey = BY_KEY.find(([key]) => key.test(path))?.[1];
  const first = String(usual || (byKey ?? (schema.type === 'quantity' ? 2 : `${SAMPLE_WORD}1`)));
  return [first, ...variationsOf(first)];
}

/** The same amount in a smaller unit, such as `2048Mi` for `2Gi`. */
export function respelled(value: unknown): string | undefined {
  const [, amount, unit] = /^(\d+)([GT])i$/.exec(String(value)) ?? [];
  return amount && `${Number(amount) * 1024}${unit === 'G' ? 'Mi' : 'Gi'}`;
}

function variationsOf(text: string): string[] {
  const version = VERSION.exec(text);
  if (version) {
    const numbers = version.slice(1).filter(Boolean).map(Number);
    const raised = (place: number, by: number) =>
      text.replace(VERSION, numbers.map((number, index) => number + (index === place ? by : 0)).join('.'));
    return unique([raised(2, 1), raised(1, 1), raised(1, 2), raised(0, 1), raised(0, 2)]).filter(
      (each) => each !== text,
    );
  }
  const size = text.endsWith('i') ? parseQuantity(text) : undefined;
  if (size) return [formatQuantity(size * 2n, true)];
  // A range moves, and one of the two holds the other.
  if (/^[\d.]+\/\d+$/.test(text)) return ['10.2.0.0/24', '10.2.0.0/23'];
  return [/^\d/.test(text) ? text.replace(/\d+/, (number) => String(Number(number) + 1)) : `${text}2`];
}
