import { BootstrapInputOptions, readBootstrapInput } from './input';
import { ConfirmingListener, Listener } from '../listener';
import { openCluster } from '../open-cluster';
import { idOf } from '../../core/manifest';
import { refuseOtherFolder } from '../../fleet/bootstrap/handover';
import {
  BootstrapInput,
  bootstrapLookups,
  planBootstrap,
  readyToApply,
  refuseOtherMode,
  refuseOtherRelease,
} from '../../fleet/bootstrap/plan';
import { runSteps } from '../../fleet/bootstrap/run-steps';
import { Step } from '../../fleet/bootstrap/steps';
import { requireAllObjects, KubeTarget } from '../../tools/kubectl';

/** What to bootstrap, and on which cluster. */
export interface BootstrapOptions extends BootstrapInputOptions, KubeTarget {
  /** In milliseconds. */
  readonly timeout: number;
  readonly force?: boolean;
}

/** The steps that a bootstrap of a new cluster would take. No cluster is contacted. */
export function bootstrapSteps(
  paths: readonly string[],
  options: BootstrapInputOptions,
  listener: Listener = {},
): readonly Step[] {
  return planBootstrap(readBootstrapInput(paths, options, listener), () => undefined);
}

/**
 * Takes a new cluster's first steps with kubectl. Whatever can be refused is refused before the first write.
 * @returns what was applied, or nothing where the listener declined
 */
export async function bootstrap(
  paths: readonly string[],
  options: BootstrapOptions,
  listener: ConfirmingListener = {},
): Promise<BootstrapInput | undefined> {
  const input = readBootstrapInput(paths, options, listener);
  const kubectl = await openCluster(options, listener);
  const live = new Map(requireAllObjects(await kubectl.get(bootstrapLookups(input))).map((each) => [idOf(each), each]));
  if (!options.force) {
    refuseOtherRelease(input, live);
    refuseOtherMode(input, live);
  }
  const planned = planBootstrap(input, (wanted) => live.has(idOf(wanted)));
  if (!options.force && input.handover) refuseOtherFolder(input.handover, planned, live);
  const steps = await readyToApply(planned, input);
  if (listener.confirm && !(await listener.confirm())) return undefined;
  const report = (line: string) => listener.onProgress?.(line);
  await runSteps(steps, kubectl, { timeout: options.timeout, force: Boolean(options.force), report });
  return input;
}
