import { differencesIn, isUnset } from './differences';
import { Trigger } from './types';
import { coversRange } from '../core/address-range';
import { parseQuantity } from '../core/quantity';

type Test = (before: unknown, after: unknown) => boolean;

/** A bare number is months to VictoriaMetrics, and so is `m` to Barman. */
const HOURS: Record<string, number> = { h: 1, d: 24, w: 7 * 24, m: 31 * 24, '': 31 * 24, y: 365 * 24 };

const differs: Test = (before, after) => differencesIn({ path: [], before, after }).length > 0;

/** Each trigger's test, and its words in the manual. */
export const TRIGGERS: Readonly<Record<Trigger, { readonly words: string; readonly test: Test }>> = {
  changes: { words: 'changes', test: differs },
  'changes-once-set': { words: 'changes once it is set', test: (old, now) => !isUnset(old) && differs(old, now) },
  'comes-or-goes': { words: 'is added or removed', test: (old, now) => isUnset(old) !== isUnset(now) },
  goes: { words: 'is removed', test: (old, now) => !isUnset(old) && isUnset(now) },
  'turns-off': { words: 'is switched off', test: (old, now) => old === true && now === false },
  'size-falls': { words: 'falls', test: falls(parseQuantity) },
  'count-falls': { words: 'falls', test: (old, now) => !isUnset(now) && falls(parseQuantity)(old, now) },
  'count-reaches-zero': { words: 'falls to 0', test: (old, now) => Number(old) > 0 && String(now) === '0' },
  // Where no default says otherwise, what has no retention, or keeps 0 backups, is kept for ever.
  'retention-falls': {
    words: 'gets shorter',
    test: falls((value) => (isUnset(value) || value === 0 ? Infinity : hoursOf(value)), true),
  },
  'range-narrows': { words: 'loses addresses', test: (old, now) => lostRanges(old, now).length > 0 },
  'major-falls': { words: 'goes to an older major version', test: versions((old, now) => isOlder(now, old, 1)) },
  'minor-falls': { words: 'goes to an older minor version', test: versions((old, now) => isOlder(now, old, 2)) },
  'patch-falls': { words: 'goes to any older version', test: versions((old, now) => isOlder(now, old, 3)) },
  'skips-major': { words: 'skips a major version', test: versions((old, now) => now[0] > old[0] + 1) },
  'skips-minor': {
    words: 'skips a minor version',
    test: versions((old, now) => now[0] === old[0] && now[1] > old[1] + 1),
  },
  'major-rises': { words: 'goes to a newer major version', test: versions((old, now) => now[0] > old[0]) },
};

/** Whether the change from one value to another is the harmful one. */
export function isTriggered(when: Trigger, before: unknown, after: unknown): boolean {
  return TRIGGERS[when].test(before, after);
}

/** A sentence that follows from the two values, such as the version to upgrade to first. Most triggers have none. */
export function adviceOn(when: Trigger, before: unknown, after: unknown): string | undefined {
  if (when === 'range-narrows') return `It no longer holds all of ${lostRanges(before, after).join(', ')}.`;
  const [major, minor] = versionOf(before) ?? [];
  const prefix = String(before).startsWith('v') ? 'v' : '';
  if (when === 'skips-minor') return `Upgrade to ${prefix}${major}.${minor + 1} first.`;
  return when === 'skips-major' ? `Upgrade to ${prefix}${major + 1} first.` : undefined;
}

/** The numbers of a version such as `v1.33.2`, or of an image's tag. */
export function versionOf(value: unknown): number[] | undefined {
  const tag = String(value).split('@')[0].split(':').at(-1) ?? '';
  return tag.includes('/') ? undefined : /^v?(\d+(?:\.\d+){0,2})/.exec(tag)?.[1].split('.').map(Number);
}

/** An amount that cannot be read may have fallen. */
function falls(amountOf: (value: unknown) => number | bigint | undefined, countsUnset = false): Test {
  return (before, after) => {
    if ((isUnset(before) && !countsUnset) || !differs(before, after)) return false;
    const [old, now] = [before, after].map(amountOf);
    return old === undefined || now === undefined || now < old;
  };
}

function hoursOf(value: unknown): number | undefined {
  const match = /^(\d+(?:\.\d+)?)([hdwmy]?)$/.exec(String(value));
  return match ? Number(match[1]) * HOURS[match[2]] : undefined;
}

function versions(test: (before: number[], after: number[]) => boolean): Test {
  return (before, after) => {
    const [old, now] = [before, after].map(versionOf);
    return old !== undefined && now !== undefined && test(old, now);
  };
}

/** A tag such as `8` follows its newest release, so only the numbers that both versions give are compared. */
function isOlder(version: number[], than: number[], places: number): boolean {
  const index = version.slice(0, Math.min(places, than.length)).findIndex((part, at) => part !== than[at]);
  return index >= 0 && version[index] < than[index];
}

function lostRanges(before: unknown, after: unknown): unknown[] {
  const [old, now] = [before, after].map((value) => (isUnset(value) ? [] : [value].flat()));
  return old.filter((range) => !now.some((other) => coversRange(other, range)));
}
