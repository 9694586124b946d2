import { CheckedEdit, EditableInput, EditOptions } from './editable-input';
import { Kinds } from '../../core/kinds';
import { identity, idOf } from '../../core/manifest';
import { isDnsSubdomain } from '../../core/names';
import { planRemoval } from '../../manifests/selection/plan-edit';
import { resolveNames } from '../../manifests/selection/selection';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { isRetained } from '../../model/retention';
import { ConfirmingListener } from '../listener';

/** What came of a removal. `retained` names the Packages that keep running until they are deleted by hand. */
export type RemovalOutcome =
  | { readonly result: 'not-installed' | 'declined' }
  | { readonly result: 'removed'; readonly edit: CheckedEdit; readonly retained: readonly string[] };

/** Edits the input so that it no longer installs packages. It asks where more follows than the user named. */
export async function removePackages(
  typed: readonly string[],
  paths: readonly string[],
  options: EditOptions,
  { onProgress, confirm }: ConfirmingListener = {},
): Promise<RemovalOutcome> {
  const input = new EditableInput(paths, options);
  const { cluster } = input.selection;
  const names = resolveNames(typed, cluster);
  for (const name of names) if (!hasPackage(cluster, name)) onProgress?.(`${name} is not installed by this input.`);
  const installed = names.filter((name) => hasPackage(cluster, name));
  if (installed.length === 0) return { result: 'not-installed' };

  const plan = planRemoval(installed, input.selection);
  const edit = input.check(plan);
  const leaving = plan.packages.map(({ name }) => name);
  const pruned = new Set(leaving.filter((name) => isPruned(name, cluster)));
  for (const { name, cause } of plan.packages) onProgress?.(`Removing ${name}${cause ? ` (${cause})` : ''}`);
  for (const name of pruned) onProgress?.(`${name} is not retained: Flux will delete it, and uninstall its releases.`);
  const goesFurther = pruned.size > 0 || plan.packages.some(({ cause }) => cause);
  if (goesFurther && !options.dryRun && confirm && !(await confirm())) return { result: 'declined' };
  input.save(edit);
  // A name that Kubernetes refuses never ran, and every other one is safe in a shell.
  return { result: 'removed', edit, retained: leaving.filter((name) => !pruned.has(name) && isDnsSubdomain(name)) };
}

/** What only the platform chart writes is kept by Helm. */
function isPruned(name: string, { packages, fromChart, declared }: Cluster): boolean {
  const id = idOf(identity(Kinds.Package, name));
  const object = fromChart.has(id) ? declared.find((each) => idOf(each) === id) : packages.get(name);
  return object !== undefined && !isRetained(object);
}
