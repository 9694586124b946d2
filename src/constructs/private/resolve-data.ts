import {
  ApiObject,
  App,
  ImplicitTokenResolver,
  LazyResolver,
  NumberStringUnionResolver,
  ResolutionContext,
} from 'cdk8s';
import { HelmValue } from '../helm-value';
import { memoize } from '../../core/collections';
import { formatPath, isMap, JsonMap, setOwn, sortedKeys } from '../../core/json';

/**
 * Runs the app's resolvers over a value and returns plain data with sorted keys.
 *
 * cdk8s's own pass would drop every `null`, throw on a key `constructor` and lose `__proto__`. Helm values need all three.
 */
export function resolveData(root: unknown, owner: ApiObject): unknown {
  const { all, custom } = resolversOf(App.of(owner));
  const path: string[] = [];
  const resolveAt = (step: string, value: unknown) => {
    path.push(step);
    const resolved = resolve(value);
    path.pop();
    return resolved;
  };
  const resolve = (value: unknown): unknown => {
    if (value === undefined || value === null) return value;
    const isPlain = typeof value !== 'object' || Array.isArray(value) || (isMap(value) && value.resolve === undefined);
    for (const resolver of isPlain ? custom : all) {
      const context = new ResolutionContext(owner, [...path], value);
      resolver.resolve(context);
      if (context.replaced) return resolve(context.replacedValue);
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => resolveAt(String(index), item) ?? null);
    if (!isMap(value)) return scalar(value, path);
    const map: JsonMap = {};
    for (const key of sortedKeys(value)) {
      const resolved = resolveAt(key, value[key]);
      if (resolved !== undefined) setOwn(map, key, resolved);
    }
    return map;
  };
  return resolve(root);
}

/** cdk8s's own resolvers have nothing to do on plain data, which is nearly all that there is. */
const resolversOf = memoize((app: App) => {
  // This one takes any map with the keys `constructor` and `value` for a wrapper, and drops its other keys.
  const all = app.resolvers.filter((resolver) => !(resolver instanceof NumberStringUnionResolver));
  return {
    all,
    custom: all.filter((each) => !(each instanceof LazyResolver || each instanceof ImplicitTokenResolver)),
  };
});

function scalar(value: unknown, key: readonly string[]): unknown {
  if (value === HelmValue.NULL) return null;
  // cdk8s's `Quantity` and `IntOrString` hold their value in this field.
  const plain = typeof value === 'object' ? (value as { value?: unknown }).value : value;
  if (typeof plain === 'string' || typeof plain === 'boolean' || Number.isFinite(plain)) return plain;
  if (Object(value).valueFrom?.secretKeyRef || typeof Object(value).envValue === 'function')
    throw new Error(
      `${formatPath(key)} is a reference to a Secret, which only a container can read. This field takes plain data`,
    );
  const what = typeof value === 'number' ? String(value) : `a ${Object(value).constructor?.name}`;
  throw new Error(`${formatPath(key)} is ${what}, which is not JSON data`);
}
