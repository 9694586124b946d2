import { followsSecretFlag, holdsSecret } from '../core/secrets/places';
import { MASK } from '../core/secrets/text';
import { Masker } from '../core/secrets/masker';
import { FieldChange } from './types';
import { unique } from '../core/collections';
import { parseDuration } from '../core/duration';
import { compact, formatPath, isMap, JsonMap, own, sameJson, valueAt } from '../core/json';
import { parseQuantity } from '../core/quantity';
import { Schema } from '../core/schema';

const QUANTITY_KEY = /(?:^|[.-])(?:cpu|memory|storage|size)$|[a-z](?:Size|Memory|Cpu)$|^sizeLimit$/;
const DURATION_KEY = /^(?:interval|retryInterval|timeout)$/;
// Past this many edits, the work of finding the shortest list of them grows out of proportion.
const MOST_LINE_EDITS = 2000;

interface Place {
  readonly path: string;
  readonly key: string;
  readonly isSecret: boolean;
  readonly schema?: Schema;
}

/** Whether two values of a field mean the same, as `1Gi` and `1024Mi` do. */
export function sameMeaning(before: unknown, after: unknown, key: string, schema?: Schema): boolean {
  if (sameJson(before, after)) return true;
  const agree = <T>(read: (value: unknown) => T) => read(before) !== undefined && read(before) === read(after);
  if (schema?.type === 'quantity' || QUANTITY_KEY.test(key)) return agree(parseQuantity);
  return DURATION_KEY.test(key) && agree((value) => parseDuration(String(value)));
}

/** The items of a list by name, where each is a map with a name of its own. */
export function itemsByName(list: readonly unknown[]): Map<string, unknown> | undefined {
  const names = list.map((item) => valueAt(item, ['name']));
  const named = new Map(
    names.flatMap((name, index) => (typeof name === 'string' ? [[name, list[index]] as const] : [])),
  );
  return named.size === list.length ? named : undefined;
}

/** The part of a schema under a key of a map. */
export function schemaUnder(schema: Schema | undefined, key: string): Schema | undefined {
  return own(schema?.properties, key) ?? schema?.entries;
}

/** The fields in which two objects differ, with secrets hidden. */
export function changedFields(before: JsonMap, after: JsonMap, masker: Masker, schema?: Schema): FieldChange[] {
  const changes: FieldChange[] = [];
  const report = ({ path, key, isSecret }: Place, old: unknown, now: unknown) => {
    const [shownOld, shownNow] = [old, now].map((value) => masker.value(value, isSecret, key));
    const lines = changedLines(shownOld, shownNow);
    changes.push(lines ? { path, lines } : compact({ path, before: shownOld, after: shownNow }));
  };

  const compare = (old: unknown, now: unknown, place: Place): void => {
    if (sameMeaning(old, now, place.key, place.schema)) return;
    if (isMap(old) && isMap(now)) compareMaps(old, now, place);
    else if (Array.isArray(old) && Array.isArray(now)) compareLists(old, now, place);
    else report(place, old, now);
  };

  const compareMaps = (old: JsonMap, now: JsonMap, place: Place): void => {
    for (const key of unique([...Object.keys(old), ...Object.keys(now)]).sort()) {
      if (own(old, key) === own(now, key)) continue;
      const step = formatPath([masker.name(key)]);
      compare(own(old, key), own(now, key), {
        path: place.path && !step.startsWith('[') ? `${place.path}.${step}` : place.path + step,
        key,
        isSecret: place.isSecret || holdsSecret(old, key) || holdsSecret(now, key),
        schema: schemaUnder(place.schema, key),
      });
    }
  };

  const compareLists = (old: unknown[], now: unknown[], place: Place): void => {
    const item = (label: string | number): Place => ({
      ...place,
      path: `${place.path}[${label}]`,
      schema: place.schema?.items,
    });
    const [oldNamed, nowNamed] = place.isSecret ? [] : [old, now].map(itemsByName);
    if (oldNamed && nowNamed) {
      for (const name of unique([...oldNamed.keys(), ...nowNamed.keys()])) {
        compare(oldNamed.get(name), nowNamed.get(name), item(`name=${masker.text(name)}`));
      }
      const oldOrder = [...oldNamed.keys()].filter((name) => nowNamed.has(name));
      const nowOrder = [...nowNamed.keys()].filter((name) => oldNamed.has(name));
      if (!sameJson(oldOrder, nowOrder)) report(item('order'), oldOrder, nowOrder);
    } else if (old.length === now.length && old.every(isMap) && now.every(isMap)) {
      old.forEach((each, index) => compare(each, now[index], item(index)));
    } else {
      const at = (list: unknown[], index: number) => ({
        ...item(''),
        isSecret: place.isSecret || followsSecretFlag(list, index),
      });
      const [gone, come] = [indexesMissing(old, now), indexesMissing(now, old)];
      if (gone.length + come.length === 0) report(place, old, now);
      const replaced = new Set(gone.filter((index) => index < now.length));
      const inPlace = new Set(come.filter((index) => replaced.has(index)));
      for (const index of gone.filter((each) => !inPlace.has(each))) report(at(old, index), old[index], undefined);
      for (const index of come) {
        const isSecret = at(old, index).isSecret || at(now, index).isSecret;
        if (inPlace.has(index)) report({ ...item(index), isSecret }, old[index], now[index]);
        else report(at(now, index), undefined, now[index]);
      }
    }
  };

  compareMaps(before, after, { path: '', key: '', isSecret: false, schema });
  return changes;
}

/** Where a list has items that another lacks. */
function indexesMissing(list: readonly unknown[], other: readonly unknown[]): number[] {
  const present = new Set(other.map((item) => JSON.stringify(item)));
  return [...list.keys()].filter((index) => !present.has(JSON.stringify(list[index])));
}

function changedLines(before: unknown, after: unknown): string[] | undefined {
  if (typeof before !== 'string' || typeof after !== 'string' || before === after) return undefined;
  if (before === MASK || after === MASK || !(before + after).includes('\n')) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few reviews need it
  const { diffArrays } = require('diff') as typeof import('diff');
  const parts = diffArrays(before.split('\n'), after.split('\n'), { maxEditLength: MOST_LINE_EDITS });
  return parts?.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
}
