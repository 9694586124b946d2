/** Who writes an object on a cluster, as its marks and Flux's inventories tell. */
import { PLATFORM_SOURCE, SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { compact, JsonMap, listAt, unlessEmpty, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { identity, Identity, idOf, Manifest } from '../../core/manifest';
import { inventoryOf } from '../../model/live-stages';

/** The release of the platform chart. */
export const PLATFORM_RELEASE = identity(Kinds.HelmRelease, PLATFORM_SOURCE, SYSTEM_NAMESPACE);

/** The field managers that take part in a switch. Flux takes over the fields of no manager that is named here. */
export const Managers = {
  helm: 'helm-controller',
  flux: 'kustomize-controller',
  switch: 'cozy8s-switch-mode',
} as const;

/** Whether the platform chart has put its mark on an object. */
export function isOfPlatformChart(object: Manifest | undefined): boolean {
  const { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace } =
    object?.metadata.annotations ?? {};
  return name === PLATFORM_SOURCE && namespace === SYSTEM_NAMESPACE;
}

/** Whether a manager holds more of an object than its metadata, so that the content stays when another lets go. */
export function holdsContent(manager: string, object: Manifest | undefined): boolean {
  return entriesOf(object).some(
    (entry) => entry.manager === manager && Object.keys(entry.fieldsV1 ?? {}).some((key) => key !== 'f:metadata'),
  );
}

/** Tells whether any of these Kustomizations applies an object. */
export function appliedBy(kustomizations: readonly Manifest[]): (object: Identity) => boolean {
  const ids = new Set(kustomizations.flatMap((each) => inventoryOf(each).map(idOf)));
  return (object) => ids.has(idOf(object));
}

/**
 * An object without some of its managers, and without the labels and annotations that only they have set. Undefined
 * where it has none of them. While a former writer shares a field, the field stays when the new writer drops it.
 * The content is left as it is: Helm holds a Secret's `stringData` and not its `data`, which would go with Flux.
 */
export function withoutManagers(object: Manifest, managers: readonly string[]): Manifest | undefined {
  const entries = entriesOf(object);
  const staying = entries.filter((entry) => entry.subresource || !managers.includes(entry.manager));
  if (staying.length === entries.length) return undefined;
  const kept = (map: 'labels' | 'annotations') => {
    const isHeld = (key: string, by: readonly ManagedFields[]) =>
      by.some((entry) => valueAt(entry.fieldsV1, ['f:metadata', `f:${map}`, `f:${key}`]));
    const pairs = Object.entries(object.metadata[map] ?? {});
    return unlessEmpty(Object.fromEntries(pairs.filter(([key]) => isHeld(key, staying) || !isHeld(key, entries))));
  };
  const metadata = {
    ...object.metadata,
    labels: kept('labels'),
    annotations: kept('annotations'),
    managedFields: staying,
  };
  return { ...object, metadata: compact(metadata) };
}

interface ManagedFields {
  readonly manager: string;
  readonly subresource?: string;
  readonly fieldsV1?: JsonMap;
}

function entriesOf(object: Manifest | undefined): ManagedFields[] {
  return listAt(object, ['metadata', 'managedFields']) as ManagedFields[];
}
