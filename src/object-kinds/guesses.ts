import { Difference, differencesIn, isUnset, partsOf } from './differences';
import { isTriggered } from './triggers';
import { ChangeRule } from './types';
import { isMap, sameJson } from '../core/json';
import { parseQuantity } from '../core/quantity';

/** What a guess says of a field. */
export type Guess = Pick<ChangeRule, 'kind' | 'when' | 'outcome'>;

const VOLUME_KEY = /^(?:size|storage)$|(?:Storage|Server|[dD]isk|[vV]olume)Size$/;
const NEAR_VOLUME = /persist|volume|storage|pvc|disk/i;
const PERSISTENCE_SWITCH = /(?:^|\.)persisten(?:ce|tVolume)\.enabled$/;
const CLASS_KEY = /^storageClass(?:Name)?$/;

/** The changes inside a spec that look harmful by their names. What is new as a whole has no volumes yet. */
export function guessesIn(field: Difference): (Difference & Guess)[] {
  if (sameJson(field.before, field.after)) return [];
  const guess = guessOn({ ...field, path: field.path.slice(1) });
  if (guess) return [{ ...field, ...guess }];
  return isUnset(field.before) ? [] : partsOf(field).flatMap(guessesIn);
}

/**
 * Judges one field of a spec, or of a chart's values, by its name alone.
 * @param isSize whether a field with a volume's name holds a size. By default, its value and the keys above it decide.
 */
export function guessOn(field: Difference, isSize = looksLikeSize): Guess | undefined {
  const { path, before, after } = field;
  const key = path.at(-1) ?? '';
  if (isTriggered('turns-off', before, after) && PERSISTENCE_SWITCH.test(path.join('.'))) {
    const outcome = 'The volume is given up, and what it holds is lost to the application.';
    return { kind: 'drop', when: 'turns-off', outcome };
  }
  if (CLASS_KEY.test(key) && differencesIn(field).length > 0) {
    return {
      kind: 'immutable',
      when: 'changes',
      outcome: 'The volumes that exist stay in their class: no data moves.',
    };
  }
  // A quota or a default for other people's claims is no volume.
  const isLimit = path.some((step) => /^(?:resourceQuotas|hard|limits)$/.test(step));
  if (!VOLUME_KEY.test(key) || isLimit || [before, after].some(isMap) || !isSize(field)) return undefined;
  const [old, now] = [before, after].map(parseQuantity);
  if (old !== undefined && now !== undefined) {
    const outcome = 'A volume cannot shrink: the change fails, or is ignored.';
    return now < old ? { kind: 'shrink', when: 'size-falls', outcome } : undefined;
  }
  const outcome = 'The two sizes cannot be compared, and a volume cannot shrink.';
  return { kind: 'shrink', when: isUnset(before) ? 'comes-or-goes' : 'size-falls', outcome };
}

/** Whether a field's values and the keys above it suggest the size of a volume that exists. */
export function looksLikeSize({ path, before, after }: Difference): boolean {
  const isNearVolume = path.length === 1 || path.some((step) => NEAR_VOLUME.test(step));
  return before !== undefined && isNearVolume && [before, after].some(hasSizeUnit);
}

/** Whether a value is written as volumes' sizes are, such as `10Gi`. */
export function hasSizeUnit(value: unknown): boolean {
  return /^[\d.]+[MGTP]i?$/.test(String(value));
}
