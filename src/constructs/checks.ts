import { IConstruct } from 'constructs';
import { HouseRule } from './house-rule';
import { AppState } from './private/app-state';
import { synthesize } from './private/synthesis';
import { validateWithApp } from './private/validation';
import { append } from '../core/collections';
import { DiagnosticError, plainFinding } from '../core/diagnostic';
import { houseRuleFault } from '../model/house-rules';
import { waiverFault } from '../model/waivers';

/** One error or warning from the checks. */
export interface CheckFinding {
  /** The diagnostic code, such as `unknown-key`. Codes stay the same across versions of this library. */
  readonly code: string;
  /** An error stops the synthesis; a warning does not. */
  readonly severity: 'error' | 'warning';
  /** Where the problem is: a construct's path, or `file:line` for YAML input. */
  readonly location: string;
  /** What is wrong, with the offending value. */
  readonly message: string;
  /** The next step: how to fix the problem. */
  readonly next: string;
}

/** Runs the checks, adds house rules and waives findings. The checks also run whenever the app is synthesized. */
export class Checks {
  /** Adds a house rule, which is a check of your own. The rule applies to `scope` and every construct inside it. */
  public static add(scope: IConstruct, rule: HouseRule): void {
    const fault = houseRuleFault(rule);
    if (fault) throw new DiagnosticError({ ...fault, constructPath: scope.node.path });
    AppState.of(scope).rules.push({ scope, rule });
    validateWithApp(scope);
  }

  /**
   * Returns every error and warning for the app that contains `scope`, and writes nothing. A plain cdk8s `App` gets the
   * same findings as a `StagedApp`, including those about stages.
   */
  public static run(scope: IConstruct): CheckFinding[] {
    return synthesize(scope.node.root).diagnostics.map(plainFinding);
  }

  /** Suppresses the findings with one code, such as `inline-password`, for `scope` and every construct inside it. */
  public static waive(scope: IConstruct, code: string, reason: string): void {
    const fault = waiverFault({ code, reason });
    if (fault) throw new DiagnosticError({ ...fault, constructPath: scope.node.path });
    append(AppState.of(scope).waivers, scope, { code, reason });
  }

  private constructor() {}
}
