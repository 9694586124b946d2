import { ApiObject, App, NumberStringUnionResolver, ResolutionContext } from 'cdk8s';
import { HelmValue } from './helm-value';
import { formatPath, isMap, JsonMap, setOwn } from '../core/json';

/**
 * Runs the app's resolvers over a value and returns plain data with sorted keys.
 *
 * cdk8s's own pass would drop every `null`, throw on a key `constructor` and lose `__proto__`. Helm values need all three.
 */
export function resolveData(root: unknown, owner: ApiObject): unknown {
  // That resolver takes any map with the keys `constructor` and `value` for a wrapper, and drops its other keys.
  const resolvers = App.of(owner).resolvers.filter((resolver) => !(resolver instanceof NumberStringUnionResolver));
  const resolve = (value: unknown, key: string[]): unknown => {
    if (value === undefined || value === null) return value;
    const context = new ResolutionContext(owner, key, value);
    for (const resolver of resolvers) {
      resolver.resolve(context);
      if (context.replaced) return resolve(context.replacedValue, key);
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => resolve(item, [...key, String(index)]) ?? null);
    if (!isMap(value)) return scalar(value, key);
    const map: JsonMap = {};
    for (const name of Object.keys(value).sort()) {
      const resolved = resolve(value[name], [...key, name]);
      if (resolved !== undefined) setOwn(map, name, resolved);
    }
    return map;
  };
  return resolve(root, []);
}

function scalar(value: unknown, key: readonly string[]): unknown {
  if (value === HelmValue.NULL) return null;
  // cdk8s's `Quantity` and `IntOrString` hold their value in this field.
  const plain = typeof value === 'object' ? (value as { value?: unknown }).value : value;
  if (typeof plain === 'string' || typeof plain === 'boolean' || Number.isFinite(plain)) return plain;
  const what = typeof value === 'number' ? String(value) : `a ${Object(value).constructor?.name}`;
  throw new Error(`${formatPath(key)} is ${what}, which is not JSON data`);
}
