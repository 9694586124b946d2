import { ENTRY_NAME } from './knobs';
import { isMap } from '../../core/json';
import { Figure } from '../../model/usage/formulas';
import { Workload } from '../../object-kinds/workloads';
import { SAMPLE_WORD } from '../samples';

/** The members of a workload, by their keys joined by spaces. */
export type Figures = Readonly<Record<string, Figure>>;

/** The figures that add up where workloads are merged, and are 0 where a workload is absent. */
export const COUNTS = ['count', 'maximum'];

/**
 * Rendered workloads under names that stay the same whatever the values are. Those that differ only in a number at the
 * end of their names, or in their entry, become one.
 * @param ownNames the release's name and its tenant's, which are left out
 */
export function figuresByName(workloads: readonly Workload[], ownNames: readonly string[]): Map<string, Figures> {
  const byName = new Map<string, Figures>();
  for (const { name, count, maximum = 0, ...members } of workloads) {
    const figures = Object.fromEntries(flatten(members));
    const stable = stableName(name, ownNames);
    for (let nth = 1; ; nth++) {
      const key = nth === 1 ? stable : `${stable} (${nth})`;
      const { count: earlier = 0, maximum: earlierMaximum = 0, ...others } = byName.get(key) ?? figures;
      // As text, because a figure may be `NaN`, which equals nothing.
      if (JSON.stringify(others) !== JSON.stringify(figures)) continue;
      byName.set(key, { count: Number(earlier) + count, maximum: Number(earlierMaximum) + maximum, ...figures });
      break;
    }
  }
  return byName;
}

function stableName(name: string, ownNames: readonly string[]): string {
  const [kind, object, ...part] = name.replace(ENTRY_NAME, '*$1').split(' ');
  const words = ownNames
    .reduce((rest, own) => rest.replace(own, ''), object.replace(/-(?:\d+|[0-9a-f]{6})$/, ''))
    .split('-')
    .filter((word) => word !== '' && !word.startsWith(SAMPLE_WORD));
  return [kind, words.join('-'), ...part].filter(Boolean).join(' ');
}

function flatten(value: unknown, keys: readonly string[] = []): [string, Figure][] {
  if (value === undefined) return [];
  if (!isMap(value)) return [[keys.join(' '), value as Figure]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...keys, key]));
}
