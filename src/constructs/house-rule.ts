import { RuleContext } from './rule-context';

/** Properties of a `HouseRule`. */
export interface HouseRuleProps {
  /**
   * The code of the rule's findings, such as `acme.backups-required`: a prefix of your own, a dot and a name. Built-in
   * codes have no dot, so they never clash with yours.
   */
  readonly code: string;

  /** An error stops the synthesis; a warning does not. */
  readonly severity: 'error' | 'warning';

  /** How to fix a finding of this rule, in whole sentences. Printed with each finding. */
  readonly next: string;
}

/**
 * A check of your own, such as "every database has backups". Add it with `Checks.add`.
 *
 * In TypeScript and JavaScript, any object with `code`, `severity`, `next` and `check` is a rule. In Python, write a
 * subclass.
 */
export abstract class HouseRule {
  /** The code of the rule's findings, such as `acme.backups-required`. Use this code to waive a finding. */
  public readonly code: string;
  /** An error stops the synthesis; a warning does not. */
  public readonly severity: 'error' | 'warning';
  /** How to fix a finding of this rule. Printed with each finding. */
  public readonly next: string;

  constructor(props: HouseRuleProps) {
    this.code = props.code;
    this.severity = props.severity;
    this.next = props.next;
  }

  /** Checks one cluster. Call `report` on each application, tenant or object that breaks the rule. */
  public abstract check(context: RuleContext): void;
}
