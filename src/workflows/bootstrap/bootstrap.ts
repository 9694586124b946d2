import { Command } from 'commander';
import { BootstrapInputFlags, readBootstrapInput } from './input';
import { agrees } from '../../cli/confirm';
import { Exit, Invocation } from '../../cli/io';
import { openCluster } from '../open-cluster';
import { printable } from '../../core/diagnostic';
import { describe, idOf } from '../../core/manifest';
import { counted } from '../../core/wording';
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
import { completely, KubeTarget } from '../../tools/kubectl';

/** The flags of `cozy8s bootstrap`. */
export interface BootstrapFlags extends BootstrapInputFlags, KubeTarget {
  /** In milliseconds. */
  readonly timeout: number;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

/** The work of `cozy8s bootstrap`. Whatever can be refused is refused before the first write. */
export async function runBootstrap(flags: BootstrapFlags, command: Command, invocation: Invocation): Promise<void> {
  const report = (line: string) => invocation.stderr.write(`${printable(line)}\n`);
  const input = readBootstrapInput(flags, command, invocation);
  if (flags.dryRun) {
    invocation.stdout.write(
      planBootstrap(input, () => undefined)
        .flatMap(describeStep)
        .join(''),
    );
    return;
  }

  const kubectl = await openCluster(flags, invocation);
  const live = new Map(completely(await kubectl.get(bootstrapLookups(input))).map((each) => [idOf(each), each]));
  if (!flags.force) {
    refuseOtherRelease(input, live);
    refuseOtherMode(input, live);
  }
  const planned = planBootstrap(input, (wanted) => live.has(idOf(wanted)));
  if (!flags.force && input.handover) refuseOtherFolder(input.handover, planned, live);
  const steps = await readyToApply(planned, input);
  const asks = !flags.yes && flags.context === undefined && invocation.stdin?.isTTY;
  if (asks && !(await agrees(invocation))) {
    report('Nothing was written');
    invocation.exitCode = Exit.wrongInput;
    return;
  }
  await runSteps(steps, kubectl, { timeout: flags.timeout, force: Boolean(flags.force), report });
  report(outcome(input));
}

function describeStep({ name, objects, awaited }: Step): string[] {
  const lines = [
    `${name}:`,
    ...objects.map((object) => `  apply ${describe(object)}`),
    ...awaited.map((object) => `  wait for ${describe(object)}`),
  ];
  return lines.map((line) => `${printable(line)}\n`);
}

function outcome({ stages, handover }: BootstrapInput): string {
  return handover
    ? `Flux now applies the ${counted(stages.length, 'stage')}. To follow it: kubectl get kustomizations --all-namespaces --watch`
    : `Applied ${counted(stages.length, 'stage')}. To follow the releases: kubectl get helmreleases --all-namespaces --watch`;
}
