import { App, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AppState } from './app-state';
import { diagnosticsOf, printWarningsAndReturnErrors, inspectApp } from './inspection';
import { formatDiagnostic } from '../../core/diagnostic';

/** Makes cdk8s's validation of the app run the rules, once, however many of our constructs it has. */
export function validateWithApp(construct: IConstruct): void {
  const state = AppState.of(construct);
  if (state.hasValidation) return;
  state.hasValidation = true;
  const { root } = construct.node;
  let errors: string[] | undefined;
  const validate = () => {
    if (!state.validates) return [];
    if (!errors || !isRepeatForChart())
      errors = printWarningsAndReturnErrors(root, diagnosticsOf(inspectApp(root))).map(formatDiagnostic);
    return errors;
  };
  root.node.addValidation({ validate });
}

/**
 * A plain App validates the whole tree, and then again for each chart that it writes, which would make the checks
 * quadratic. Only the call stack tells such a repeat from a new synthesis. Where it does not tell, the checks run again.
 */
function isRepeatForChart(): boolean {
  const { synth, synthYaml } = App.prototype;
  const neverCalled = () => undefined;
  return isRunning(Chart.prototype.toJson) && (isRunning(synth) || isRunning(synthYaml)) && !isRunning(neverCalled);
}

/** V8 captures the frames below a function, and none if that function is not running. */
function isRunning(method: () => unknown): boolean {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, method);
  return /\n\s+at /.test(String(trace.stack));
}
