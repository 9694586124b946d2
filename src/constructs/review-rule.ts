import { HouseRule } from './house-rule';
import { RuleContext } from './rule-context';

/** Properties of a `ReviewRule`. */
export interface ReviewRuleProps {
  /** The rule's code, such as `acme.production-changed`: a prefix of your own, a dot and a name. */
  readonly code: string;

  /** What the reviewer should do about an entry of this rule, in whole sentences. Printed with each entry. */
  readonly next: string;
}

/**
 * A house rule that adds entries to the section "Needs attention" of `cozy8s diff`, such as "a production database
 * changes". Add it with `Checks.add`, or export it from a file for `--rules`.
 */
export abstract class ReviewRule extends HouseRule {
  constructor(props: ReviewRuleProps) {
    super({ ...props, severity: 'warning' });
  }

  /** Does nothing. Override it to also check each cluster by itself, with warnings. */
  public check(_context: RuleContext): void {}

  /**
   * Compares the cluster before a change with the cluster after it. Each call of `report` on an application, a tenant
   * or an object of either side adds one entry.
   */
  public abstract review(before: RuleContext, after: RuleContext): void;
}
