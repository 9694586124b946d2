import { CheckedEdit, EditableInput, EditOptions } from './editable-input';
import { DEFAULT_VARIANT } from '../../catalog/conventions';
import { planAddition } from '../../manifests/selection/plan-edit';
import { resolveNames } from '../../manifests/selection/selection';
import { hasPackage } from '../../cozystack/cluster';
import { Listener } from '../listener';

/** How to add packages. */
export interface AddOptions extends EditOptions {
  readonly variant?: readonly string[];
  readonly into?: string;
}

/** Edits the input so that it installs packages. It returns nothing where they are all installed already. */
export function addPackages(
  typed: readonly string[],
  paths: readonly string[],
  options: AddOptions,
  listener: Listener = {},
): CheckedEdit | undefined {
  const input = new EditableInput(paths, options);
  const { cluster } = input.selection;
  const names = resolveNames(typed, cluster);
  const variants = (options.variant ?? []).map((choice): [string, string] => {
    const at = choice.indexOf('=');
    return [at < 0 ? names[0] : resolveNames([choice.slice(0, at)], cluster)[0], choice.slice(at + 1)];
  });
  const plan = planAddition(names, new Map(variants), input.selection);
  const checked = plan.packages.length > 0 ? input.check(plan, options.into) : undefined;

  const notes = [
    ...names.filter((name) => hasPackage(cluster, name)).map((name) => `${name} is installed already.`),
    ...plan.packages.map(({ name, variant, cause }) => {
      const details = [variant === DEFAULT_VARIANT ? [] : `variant ${variant}`, cause ?? []].flat();
      return `Adding ${name}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
    }),
    ...plan.trusted.map(
      (name) =>
        `${name} is needed, and the cluster's platform is assumed to install it. To add it to this input, name it as an argument.`,
    ),
  ];
  for (const note of notes) listener.onProgress?.(note);
  if (checked) input.save(checked);
  return checked;
}
