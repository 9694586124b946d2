import { isCiphertext } from '../../../core/ciphertext';
import { JsonMap, unlessEmpty, valueAt } from '../../../core/json';

/** Whether Flux substitutes or decrypts a text, so that the chart sees a different one. */
export function isFilledInLater(text: string): boolean {
  return text.includes('${') || isCiphertext(text);
}

/** Whether a template's `if` is true for a key such as `backup.enabled`. An empty map or list is false. */
export function isSet(values: JsonMap, key: string): boolean {
  const value = valueAt(values, key.split('.'));
  return Boolean(typeof value === 'object' ? unlessEmpty(value) : value);
}
