/**
 * Flux applies none of a stage while one object's kind or namespace is missing, and the package that brings those may
 * wait for another object of the stage: Keycloak's CRDs wait for its database, which waits for a storage pool. So the
 * objects outside the tenants are split by what they wait for.
 */
import { builtInCatalog } from '../catalog/built-in';
import { PUBLIC_NAMESPACE } from '../catalog/conventions';
import { crdKind, packageOfKind } from '../catalog/crds';
import { groupOf, Manifest } from '../core/manifest';
import { MAX_LABEL_LENGTH, shorten } from '../core/names';
import { isKubernetesKind } from '../object-kinds';

/** The stage of the objects outside the tenants that wait for no package. */
export const EXTRAS = 'extras';

/** The operator creates every other namespace of the platform at once, whatever its Package waits for. */
const PACKAGE_OF_NAMESPACE = new Map([[PUBLIC_NAMESPACE, 'cozystack.cozystack-basics']]);

/** The stage of an object outside the tenants that is no part of the platform. */
export function extrasStageOf(object: Manifest): string {
  const awaited = PACKAGE_OF_NAMESPACE.get(object.metadata.namespace ?? '');
  const provider = providerOf(object);
  const names = [provider, awaited].flatMap((each) => each?.replace(/^cozystack\.(?!io$)/, '') ?? []);
  const words =
    [EXTRAS, ...names]
      .join('-')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return shorten(words.join('-'), MAX_LABEL_LENGTH);
}

/** Whether a name is `extras`, or has the form of a stage that is split from it. */
export function isExtrasStage(name: string): boolean {
  return name === EXTRAS || name.startsWith(`${EXTRAS}-`);
}

/** The package that installs a kind, or else its API group. Kubernetes' and the operator's own kinds have neither. */
function providerOf(object: Manifest): string | undefined {
  if (isKubernetesKind(object) || groupOf(object).endsWith('.fluxcd.io')) return undefined;
  // Always the default release, so that an upgrade of Cozystack moves no object.
  const kind = crdKind(builtInCatalog(), object);
  return kind ? packageOfKind(kind) : groupOf(object);
}
