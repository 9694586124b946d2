import { EditFlags } from './edit-options';
import { EditableInput } from './editable-input';
import { Kinds } from '../../core/kinds';
import { identity, idOf } from '../../core/manifest';
import { isDnsSubdomain } from '../../core/names';
import { planRemoval } from '../../manifests/selection/plan-edit';
import { resolveNames } from '../../manifests/selection/selection';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { isRetained } from '../../model/retention';
import { agrees } from '../../cli/confirm';
import { Exit, Invocation } from '../../cli/io';
import { printLines } from '../../cli/report';

/** The flags of `del`. */
export interface DelFlags extends EditFlags {
  readonly yes?: boolean;
}

/** Edits the input so that it no longer installs packages. It asks where more follows than the user named. */
export async function removePackages(
  typed: readonly string[],
  paths: readonly string[],
  flags: DelFlags,
  invocation: Invocation,
): Promise<void> {
  const { stderr } = invocation;
  const input = new EditableInput(paths, flags);
  const { cluster } = input.selection;
  const names = resolveNames(typed, cluster);
  const absent = names.filter((name) => !hasPackage(cluster, name));
  printLines(
    absent.map((name) => `${name} is not installed by this input.`),
    stderr,
  );
  const installed = names.filter((name) => hasPackage(cluster, name));
  if (installed.length === 0) return;

  const plan = planRemoval(installed, input.selection);
  const checked = input.check(plan);
  const leaving = plan.packages.map(({ name }) => name);
  const pruned = new Set(leaving.filter((name) => isPruned(name, cluster)));
  printLines(
    [
      ...plan.packages.map(({ name, cause }) => `Removing ${name}${cause ? ` (${cause})` : ''}`),
      ...Array.from(pruned, (name) => `${name} is not retained: Flux will delete it, and uninstall its releases.`),
    ],
    stderr,
  );
  const goesFurther = pruned.size > 0 || plan.packages.some(({ cause }) => cause);
  if (goesFurther && !flags.yes && !flags.dryRun && !(await agrees(invocation))) {
    printLines(['Nothing was changed. Answer yes, or pass --yes.'], stderr);
    invocation.exitCode = Exit.destructive;
    return;
  }
  input.save(checked, invocation);

  // A name that Kubernetes refuses never ran, and every other one is safe in a shell.
  const retained = leaving.filter((name) => !pruned.has(name) && isDnsSubdomain(name));
  if (retained.length === 0) return;
  const advice = [
    'A removed Package keeps running on a cluster that has it. Once this change is applied, uninstall with:',
    `  kubectl delete packages.cozystack.io ${retained.join(' ')}`,
    'That also deletes any CRDs that its charts hold, with their objects.',
  ];
  printLines(advice, stderr);
}

/** What only the platform chart writes is kept by Helm. */
function isPruned(name: string, { packages, fromChart, declared }: Cluster): boolean {
  const id = idOf(identity(Kinds.Package, name));
  const object = fromChart.has(id) ? declared.find((each) => idOf(each) === id) : packages.get(name);
  return object !== undefined && !isRetained(object);
}
