import { RuleRun } from './rule-run';
import { Identity } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { RunningApplication } from '../../model/house-rules';
import type { HouseRule } from '../house-rule';
import { RuleContext } from '../rule-context';
import { ApplicationView, TenantView } from '../rule-views';
import { Concern } from '../../cozystack/concern';
import { ClusterChange } from '../../cozystack/hazard';
import type { ReviewRule } from '../review-rule';

/** Calls a house rule with the public views of a cluster. */
export class HouseRuleRun extends RuleRun<ApplicationView, TenantView> {
  constructor(
    private readonly houseRule: HouseRule,
    cluster: Cluster,
    isInScope: (object: Identity) => boolean,
  ) {
    super(houseRule, cluster, isInScope);
  }

  /** Runs the rule. Throws what the rule throws, and where its reports would have been missed. */
  public check(): void {
    // A plain object that judges only changes has no check.
    requireNoResult('check', this.houseRule.check?.(RuleContext._of(this)));
  }

  protected newApplicationView(source: RunningApplication): ApplicationView {
    return ApplicationView._of(this, source);
  }

  protected newTenantView(namespace: string): TenantView {
    return TenantView._of(this, namespace);
  }
}

/** Whether a rule also judges changes. A rule from a file may come from another copy of this library. */
export function isReviewRule(rule: HouseRule): rule is ReviewRule {
  return typeof (rule as ReviewRule).review === 'function';
}

/** Runs a rule on both sides of a change. Throws as `HouseRuleRun.check` does. */
export function reviewWith(
  rule: ReviewRule,
  change: ClusterChange,
  isInScope: (object: Identity) => boolean,
): Concern[] {
  const runs = [change.before, change.after].map((cluster) => new HouseRuleRun(rule, cluster, isInScope));
  requireNoResult('review', rule.review(RuleContext._of(runs[0]), RuleContext._of(runs[1])));
  return runs
    .flatMap((run) => run.reports)
    .map(({ subject, message, next }) => ({
      kind: 'house-rule',
      code: rule.code,
      subject,
      message: `${message.replace(/\.?$/, '.')} ${next}`,
    }));
}

function requireNoResult(method: string, result: unknown): void {
  if (result === undefined || result === null) return;
  // An async rule that fails later would end the process with a second, less clear error.
  Promise.resolve(result).catch(() => undefined);
  throw new Error(`its ${method} returned a value, but must call report() and return nothing. It cannot be async`);
}
