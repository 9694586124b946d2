import { compact, isMap, JsonMap, mapValues, own, sameJson } from '../core/json';
import { defaultsOf, Schema } from '../core/schema';

/** A value as Cozystack's API shows it on a read. Mirrors pkg/registry/apps/application/rest_defaulting.go. */
export function withApiDefaults(value: unknown, schema: Schema): unknown {
  const given = value ?? schema.default ?? value;
  if (schema.type === 'array')
    return (Array.isArray(given) ? given : []).map((item) => withApiDefaults(item, schema.items ?? {}));
  if (schema.type !== 'object') return given;
  const defaults = compact(mapValues(schema.properties ?? {}, (property) => property.default));
  return mapValues({ ...defaults, ...(isMap(given) ? given : {}) }, (inner, key) =>
    withApiDefaults(inner, own(schema.properties, key) ?? schema.entries ?? {}),
  );
}

/**
 * An application's values without those that its chart supplies anyway. Defaults inside a list, or inside an entry
 * that the user named, stay: the API fills those in, but Helm does not.
 */
export function withoutChartDefaults(values: JsonMap, schema: Schema): JsonMap {
  const strip = (map: JsonMap, defaults: unknown, { properties }: Schema): JsonMap => {
    const remainder = (value: unknown, key: string) => {
      const [property, fallback] = [own(properties, key), isMap(defaults) ? own(defaults, key) : undefined];
      if (!property || fallback === undefined) return value;
      if (sameJson(value, withApiDefaults(fallback, property))) return undefined;
      return isMap(value) && property.properties ? strip(value, fallback, property) : value;
    };
    return compact(mapValues(map, remainder));
  };
  return strip(values, defaultsOf(schema), schema);
}

/** A custom resource's value without the fields that the API server would fill in again. */
export function withoutCrdDefaults(value: unknown, schema: Schema): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutCrdDefaults(item, schema.items ?? {}));
  if (!isMap(value) || !schema.properties) return value;
  const remainder = (inner: unknown, key: string) => {
    const property = own(schema.properties, key) ?? {};
    const isDefault = sameJson(inner, property.default) && !schema.required?.includes(key);
    return isDefault ? undefined : withoutCrdDefaults(inner, property);
  };
  return compact(mapValues(value, remainder));
}

/** A value without the fields that equal those of a sample. In the sample, a list's one item stands for every item. */
export function withoutSample(value: unknown, sample: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(sample)) return value.map((item) => withoutSample(item, sample[0]));
  if (!isMap(value) || !isMap(sample)) return value;
  const remainder = (inner: unknown, key: string) =>
    sameJson(inner, own(sample, key)) ? undefined : withoutSample(inner, own(sample, key));
  return compact(mapValues(value, remainder));
}
