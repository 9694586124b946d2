import { RuleRun } from './rule-run';
import { Identity } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { RunningApplication } from '../../model/house-rules';
import type { HouseRule } from '../house-rule';
import { RuleContext } from '../rule-context';
import { ApplicationView, TenantView } from '../rule-views';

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
    const result: unknown = this.houseRule.check(RuleContext._of(this));
    if (result === undefined || result === null) return;
    // An async rule that fails later would end the process with a second, less clear error.
    Promise.resolve(result).catch(() => undefined);
    throw new Error('its check returned a value, but must call report() and return nothing. It cannot be async');
  }

  protected newApplicationView(source: RunningApplication): ApplicationView {
    return ApplicationView._of(this, source);
  }

  protected newTenantView(namespace: string): TenantView {
    return TenantView._of(this, namespace);
  }
}
