import { Input } from './read';
import { Diagnostic } from '../core/diagnostic';
import { describe, guestClusterOf } from '../core/manifest';
import { definedResources, namespacer } from '../core/api-resources';

/**
 * An input as `kubectl apply --namespace` reads it. Objects without a namespace get this one, unless their kind is
 * cluster-scoped. An object in another namespace is an error.
 */
export function withNamespace<T extends Input>(input: T, namespace: string): T {
  const place = namespacer(definedResources(input.objects.map(({ manifest }) => manifest)));
  const conflicts: Diagnostic[] = [];
  const objects = input.objects.map((source) => {
    // The namespace is one of the host.
    if (guestClusterOf(source.manifest) !== undefined) return source;
    const manifest = place(source.manifest, namespace);
    const own = manifest.metadata.namespace;
    if (own === undefined) return source;
    if (own !== namespace) {
      conflicts.push({
        code: 'namespace-conflict',
        object: manifest,
        message: `the namespace of ${describe(manifest)} does not match --namespace ${namespace}`,
        next: 'Correct or remove its metadata.namespace. For objects in several namespaces, leave --namespace out.',
        ...source.locate(['metadata', 'namespace']),
      });
    }
    return { ...source, manifest };
  });
  return { ...input, objects, diagnostics: [...input.diagnostics, ...conflicts] };
}
