import { schemaUnder } from './fields';
import { Item } from './inventory';
import { secretEntries } from '../core/secrets/masker';
import { DEFAULT_VARIANT, PLATFORM_PACKAGE, SYSTEM_NAMESPACE, VALUES_SECRET } from '../catalog/conventions';
import { compact, isMap, JsonMap, listAt, mapAt, mapValues, nest, unlessEmpty, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, idOf, isType, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { defaultsOf, Schema } from '../core/schema';
import { parseYaml } from '../core/yaml-reader';
import { effectiveValues } from '../cozystack/applications';
import { isEncrypted } from '../core/ciphertext';
import { Cluster } from '../cozystack/cluster';
import { PLATFORM } from '../cozystack/platform/settings';
import { describeKind } from '../cozystack/describe-kind';

/** The id of the Secret with the cluster values. */
export const CLUSTER_VALUES_ID = idOf(identity(Kinds.Secret, VALUES_SECRET, SYSTEM_NAMESPACE));

/** The values that an application's chart works with: a key that is left out counts as its default. */
export function valuesOf({ application, kind }: Pick<Item, 'application' | 'kind'>): JsonMap {
  const given = (application?.values ?? {}) as JsonMap;
  if (!kind) return given;
  const values = effectiveValues(given, kind);
  return withEntryDefaults(
    describeKind(kind.kind).withTemplateDefaults?.(values) ?? values,
    kind.schema,
    false,
  ) as JsonMap;
}

/** A chart's values file cannot reach into the entries of a map or a list, but its schema has defaults for them. */
function withEntryDefaults(value: unknown, schema: Schema | undefined, inEntry: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => withEntryDefaults(item, schema?.items, true));
  if (!isMap(value) || !schema) return value;
  return mapValues(inEntry ? { ...defaultsOf(schema), ...value } : value, (inner, key) =>
    withEntryDefaults(inner, schemaUnder(schema, key), inEntry || !schema.properties),
  );
}

/** An item as it is compared: without its identity, and with one spelling for things that mean the same. */
export function comparable(item: Item, cluster: Cluster, valuesPath: readonly string[]): JsonMap {
  const fields = comparableObject(item.object);
  if (item.application) {
    const { values: _values, ...settings } = item.object.kind === Kinds.HelmRelease.kind ? mapAt(fields, ['spec']) : {};
    return overlay({ ...fields, spec: settings }, nest(valuesPath, valuesOf(item)));
  }
  if (isType(item.object, Kinds.Package)) {
    const preset = item.id === idOf(PLATFORM) ? cluster.settings?.preset : undefined;
    return { ...fields, spec: packageSpec(mapAt(fields, ['spec']), preset) };
  }
  if (item.origin) return { ...fields, spec: packageReleaseSpec(mapAt(fields, ['spec']), item.origin.package) };
  return item.id === CLUSTER_VALUES_ID ? { ...fields, ...withOpenClusterValues(item.object) } : fields;
}

/** `_cluster` holds the platform's settings, so it is taken out of the Secret's data, all of which a report hides. */
function withOpenClusterValues(secret: Manifest): JsonMap {
  const entries = parsedEntries(secret);
  const values = entries['values.yaml'];
  if (!isMap(values)) return { data: entries };
  const { _cluster, ...rest } = values;
  return { _cluster, data: { ...entries, 'values.yaml': rest } };
}

/** The same for an object of which nothing else is known. */
export function comparableObject(object: Manifest): JsonMap {
  const { name: _name, namespace: _namespace, labels = {}, annotations = {}, ...rest } = object.metadata;
  const fields = { ...object, metadata: { ...rest, labels, annotations } };
  if (!isType(object, Kinds.Secret)) return fields;
  // SOPS writes a new date and checksum whenever it runs. Who can decrypt is the part that matters.
  const sops = isEncrypted(object)
    ? { ...mapAt(object, ['sops']), lastmodified: undefined, mac: undefined }
    : undefined;
  const entries = { data: secretEntries(object), stringData: undefined, sops: sops && compact(sops) };
  return compact({ ...fields, type: object.type ?? 'Opaque', ...entries });
}

/** The entries of the cluster values, opened so that a change can be named by key. */
export function parsedEntries(secret: Manifest): JsonMap {
  return mapValues(secretEntries(secret), (text) => {
    const [document] = parseYaml(String(text), VALUES_SECRET).documents;
    return isMap(document?.value) ? document.value : text;
  });
}

function packageReleaseSpec(spec: JsonMap, owner: string): JsonMap {
  const dependsOn = listAt(spec, ['dependsOn']).map((each) =>
    ['namespace', 'name'].map((key) => valueAt(each, [key])).join('/'),
  );
  // The platform's values are compared in its Package, where they have their defaults.
  return { ...spec, dependsOn, values: owner === PLATFORM_PACKAGE ? undefined : (spec.values ?? {}) };
}

function packageSpec(spec: JsonMap, preset: JsonMap | undefined): JsonMap {
  const given = mapAt(spec, ['components']);
  const components = mapValues(preset ? { platform: {}, ...given } : given, (component) => {
    const { enabled, values, ...rest } = mapAt(component, []);
    const effective = unlessEmpty(overlay(preset, mapAt(values, [])));
    return unlessEmpty(compact({ ...rest, enabled: enabled === false ? false : undefined, values: effective }));
  });
  return {
    ...spec,
    variant: spec.variant || DEFAULT_VARIANT,
    ignoreDependencies: spec.ignoreDependencies ?? [],
    components: compact(components),
  };
}
