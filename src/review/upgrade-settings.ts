import { schemaUnder } from './fields';
import { SettingChange } from './types';
import { compact, isMap, JsonMap, own, sameJson, unlessEmpty, valueAt } from '../core/json';
import { overlay } from '../core/merge';
import { defaultsOf, Schema, schemaFromDefaults } from '../core/schema';
import { Masker } from '../core/secrets/masker';
import { Cluster } from '../cozystack/cluster';

const EVERY = '*';

/** Where a release keeps the versions of its own programs. The report lists those as images and migrations. */
const VERSION_KEYS = new Set([
  'migrations.image',
  'migrations.targetVersion',
  'cozystackOperator.image',
  'cozystackOperator.platformVersion',
  'cozystackOperator.platformSourceRef',
]);

/** A setting in one release. */
interface Setting {
  readonly schema: Schema;
  readonly fallback: unknown;
}

interface Difference extends Pick<SettingChange, 'change' | 'before' | 'after'> {
  readonly path: readonly string[];
}

/**
 * How the settings of the platform, the installer and each kind differ between two releases. A kind's settings count
 * even where no such application is declared, since tenants also create them in the dashboard.
 */
export function settingChanges(before: Cluster, after: Cluster, masker: Masker): SettingChange[] {
  if (before.catalog === after.catalog) return [];
  const reported = (
    of: string,
    { change, path, ...values }: Difference,
    applications: string[] = [],
  ): SettingChange => {
    const [old, now] = [values.before, values.after].map((value) => masker.value(value, false, path.at(-1)));
    return compact({ change, of, path: path.join('.'), before: old, after: now, applications });
  };
  const ofChart = (of: string, defaultsIn: (cluster: Cluster) => JsonMap, given?: JsonMap) => {
    const [old, now] = [before, after]
      .map(defaultsIn)
      .map((each) => ({ schema: schemaFromDefaults(each), fallback: each }));
    return [...differences(old, now)]
      .filter(({ path }) => !VERSION_KEYS.has(path.join('.')))
      .filter(({ change, path }) => change !== 'default' || valueAt(given, path) === undefined)
      .map((each) => reported(of, each));
  };
  const ofKinds = [...after.kinds.keys()].sort().flatMap((kind) => {
    const [old, now] = [before, after].map((cluster) => cluster.kinds.get(kind)?.schema);
    if (!old || !now) return [];
    const found = differences({ schema: old, fallback: defaultsOf(old) }, { schema: now, fallback: defaultsOf(now) });
    const declared = after.applications.filter((each) => each.kind === kind);
    return Array.from(found, (difference) => {
      const affected = declared.filter(({ values }) => affects(difference, values));
      return reported(kind, difference, affected.map(({ namespace, name }) => `${namespace}/${name}`).sort());
    });
  });
  return [
    ...ofChart('platform', ({ catalog }) => presetOf(catalog.platform, after), after.settings?.given),
    ...ofChart('installer', ({ catalog }) => catalog.installer.defaults),
    ...ofKinds,
  ];
}

/** Expanded manifests do not name the platform's variant, but the cluster values name the system's. */
function presetOf(
  { defaults, variants }: Cluster['catalog']['platform'],
  { settings, clusterValues }: Cluster,
): JsonMap {
  return overlay(defaults, own(variants, settings?.variant ?? String(clusterValues?.['bundle-name'])));
}

function* differences(old: Setting, now: Setting, path: readonly string[] = []): Iterable<Difference> {
  const hasKeys = old.schema.properties && now.schema.properties;
  if (!hasKeys && !sameJson(old.fallback, now.fallback))
    yield { change: 'default', path, before: old.fallback, after: now.fallback };
  const refused = now.schema.enum && unlessEmpty(old.schema.enum?.filter((each) => !now.schema.enum?.includes(each)));
  if (refused) yield { change: 'retired-values', path, before: refused };

  for (const key of Object.keys({ ...old.schema.properties, ...now.schema.properties }).sort()) {
    const [earlier, later] = [old, now].map((each) => settingUnder(each, key));
    if (earlier && later) yield* hasKeys ? differences(earlier, later, [...path, key]) : [];
    else if (later) yield { change: 'added', path: [...path, key], after: later.fallback };
    else if (now.schema.type) yield { change: 'retired', path: [...path, key] };
  }
  const [earlier, later] = [old, now].map(({ schema }) => schema.items ?? schema.entries);
  if (earlier && later)
    yield* differences({ schema: earlier, fallback: undefined }, { schema: later, fallback: undefined }, [
      ...path,
      EVERY,
    ]);
}

function settingUnder({ schema, fallback }: Setting, key: string): Setting | undefined {
  const inner = schemaUnder(schema, key);
  return inner && { schema: inner, fallback: valueAt(fallback, [key]) ?? inner.default };
}

function affects({ change, path, before }: Difference, values: unknown): boolean {
  const given = valuesAt(values, path);
  if (change === 'default') return given.includes(undefined);
  if (change === 'retired-values') return given.some((value) => (before as unknown[]).includes(value));
  return change === 'retired' && given.some((value) => value !== undefined);
}

function valuesAt(value: unknown, [step, ...rest]: readonly string[]): unknown[] {
  if (step === undefined) return [value];
  if (step !== EVERY) return valuesAt(valueAt(value, [step]), rest);
  return isMap(value) || Array.isArray(value) ? Object.values(value).flatMap((each) => valuesAt(each, rest)) : [];
}
