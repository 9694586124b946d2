import { RuleContext } from './rule-context';

/** Properties of a `HouseRule`. */
export interface HouseRuleProps {
  /**
   * The code of the rule's findings, such as `acme.backups-required`: a prefix of your own, a dot and a name.
   * The library's codes have no dot, so an update never takes yours.
   */
  readonly code: string;

  /** An error stops the synthesis; a warning does not. */
  readonly severity: 'error' | 'warning';

  /** What the reader of a finding should do about it, in whole sentences. */
  readonly next: string;
}

/**
 * A check of your own, such as "every database has backups". Add it with `Checks.add`.
 *
 * In TypeScript and JavaScript, any object with these four members is a rule. In Python, write a subclass.
 */
export abstract class HouseRule {
  /** The code of the rule's findings, such as `acme.backups-required`. Waivers name it. */
  public readonly code: string;
  /** An error stops the synthesis; a warning does not. */
  public readonly severity: 'error' | 'warning';
  /** What the reader of a finding should do about it. */
  public readonly next: string;

  constructor(props: HouseRuleProps) {
    this.code = props.code;
    this.severity = props.severity;
    this.next = props.next;
  }

  /** Looks at a cluster, and calls `report` on each application, tenant or object that breaks the rule. */
  public abstract check(context: RuleContext): void;
}
