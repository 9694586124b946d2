import { IConstruct } from 'constructs';
import { HouseRule } from './house-rule';
import { AppState } from './private/app-state';
import { synthesize } from './private/synthesis';
import { validateWithApp } from './private/validation';
import { append } from '../core/collections';
import { DiagnosticError, plainFinding } from '../core/diagnostic';
import { houseRuleFault } from '../model/house-rules';
import { waiverFault } from '../model/waivers';

/** One thing that the checks found. */
export interface CheckFinding {
  /** The stable code. */
  readonly code: string;
  /** An error stops the synthesis; a warning does not. */
  readonly severity: 'error' | 'warning';
  /** The construct's path, or `file:line`. */
  readonly location: string;
  /** What is wrong, with the offending value. */
  readonly message: string;
  /** What to do about it. */
  readonly next: string;
}

/** The checks that run whenever an app with any of these constructs is synthesized. */
export class Checks {
  /** Adds a house rule: a check of your own, for a construct and everything inside it. */
  public static add(scope: IConstruct, rule: HouseRule): void {
    const fault = houseRuleFault(rule);
    if (fault) throw new DiagnosticError({ ...fault, constructPath: scope.node.path });
    AppState.of(scope).rules.push({ scope, rule });
    validateWithApp(scope);
  }

  /**
   * Everything that the checks find in the app around a construct, without writing anything.
   * A plain cdk8s `App` gets the findings of a `StagedApp`, including those about stages.
   */
  public static run(scope: IConstruct): CheckFinding[] {
    return synthesize(scope.node.root).diagnostics.map(plainFinding);
  }

  /** Accepts the findings with one code, for a construct and everything inside it. */
  public static waive(scope: IConstruct, code: string, reason: string): void {
    const fault = waiverFault({ code, reason });
    if (fault) throw new DiagnosticError({ ...fault, constructPath: scope.node.path });
    append(AppState.of(scope).waivers, scope, { code, reason });
  }

  private constructor() {}
}
