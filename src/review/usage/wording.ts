import { roundedToThousandths } from '../../model/usage/amounts';
import { formatAmount, labelOf } from '../../model/usage/wording';
import { ResourceChange, Review, UsageChange } from '../types';

/** The heading of a review's section on use. */
export const USAGE_HEADING = 'Use';

/** Each tenant's change in a line: `tenant-shop: CPU 1 -> 3 (+2), quota 64`. */
export function usageLines({ usage = [] }: Review): string[] {
  return usage.map((change) => `${change.namespace}: ${usagePhrases(change)}`);
}

/**
 * The same without the tenant.
 * @param escape makes text of a resource's name, which users choose
 */
export function usagePhrases({ resources, isComplete }: UsageChange, escape = (label: string) => label): string {
  const phrases = resources.map((each) => `${escape(labelOf(each.resource))} ${figuresPhrase(each)}`);
  return [...phrases, ...(isComplete ? [] : ['some use is not counted'])].join('; ');
}

function figuresPhrase({ resource, before, after }: ResourceChange): string {
  const shown = (amount?: number) => (amount === undefined ? 'none' : formatAmount(resource, amount));
  const step = (key: keyof typeof before) =>
    before[key] === after[key] ? shown(after[key]) : `${shown(before[key])} -> ${shown(after[key])}`;
  const growth = roundedToThousandths(after.use - before.use);
  const scales = roundedToThousandths(after.maximum - before.maximum) !== growth;
  return [
    step('use'),
    growth === 0 ? '' : ` (${growth > 0 ? '+' : '-'}${shown(Math.abs(growth))})`,
    scales ? `, max ${step('maximum')}` : '',
    (before.quota ?? after.quota) === undefined ? '' : `, quota ${step('quota')}`,
  ].join('');
}
