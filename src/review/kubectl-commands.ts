/** Commands that reports give users to paste into a shell. */
import { Labels } from '../catalog/conventions';
import { Path } from '../core/json';
import { groupOf, Identity, idOf, Manifest } from '../core/manifest';
import { shellWord } from '../core/shell-word';
import { PLATFORM } from '../cozystack/platform/settings';

/**
 * Deletes an object, past Cozystack's deletion guard where that protects it. There is no command for the platform
 * Package, since Helm would uninstall the platform chart.
 */
export function deleteCommand(object: Manifest, context?: string): string | undefined {
  if (idOf(object) === idOf(PLATFORM)) return undefined;
  const [kubectl, target] = [programFor('kubectl', context), targetOf(object)];
  const isGuarded = object.metadata.labels?.[Labels.noDelete] === 'true';
  return `${isGuarded ? `${kubectl} label ${target} ${Labels.noDelete}- && ` : ''}${kubectl} delete ${target}`;
}

/** Removes fields from an object. */
export function removeFieldsCommand(object: Identity, paths: readonly Path[], context?: string): string {
  const pointer = (path: Path) => path.map((step) => `/${String(step).replace(/~/g, '~0').replace(/\//g, '~1')}`);
  // The last goes first, so that the positions of a list's earlier items stay right.
  const patch = [...paths].reverse().map((path) => ({ op: 'remove', path: pointer(path).join('') }));
  return `${programFor('kubectl', context)} patch --type=json -p ${shellWord(JSON.stringify(patch))} ${targetOf(object)}`;
}

/** Makes Flux apply a Kustomization now, or resume one that is suspended. */
export function fluxCommand(verb: 'reconcile' | 'resume', { metadata }: Identity, context?: string): string {
  const target = ['-n', metadata.namespace ?? '', metadata.name].map(shellWord).join(' ');
  return `${programFor('flux', context)} ${verb} kustomization ${target}`;
}

/** A program with the flag that holds it to a kubeconfig context. */
export function programFor(program: string, context?: string): string {
  return context === undefined ? program : `${program} --context=${shellWord(context)}`;
}

function targetOf(object: Identity): string {
  const { name, namespace } = object.metadata;
  const resource = [object.kind.toLowerCase(), groupOf(object)].filter(Boolean).join('.');
  return [...(namespace ? ['-n', namespace] : []), ...(resource.startsWith('-') ? ['--'] : []), `${resource}/${name}`]
    .map(shellWord)
    .join(' ');
}
