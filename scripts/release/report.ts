/** What differs between two releases, as a maintainer must review it. */
import { CrdKinds } from '../../src/catalog/crds/types';
import { KindEffects } from '../../src/catalog/effects';
import { isMirrored } from '../../src/catalog/kept-charts';
import { ApplicationKind, CatalogData } from '../../src/catalog/types';
import { isMap, JsonMap, mapValues, own, sameJson } from '../../src/core/json';
import { Schema } from '../../src/core/schema';
import { describeKind } from '../../src/cozystack/describe-kind';

/** The lines of a report, by heading. */
export type Report = Record<string, string[]>;

type Facts = Readonly<Record<string, unknown>>;

/** The heading of what the maintainer must change by hand. */
export const TO_DO = 'To do';

/** The platform and installer charts of a release that the model does not mirror. */
export function unmirroredCharts(catalog: CatalogData): ('platform' | 'installer')[] {
  return (['platform', 'installer'] as const).filter((chart) => !isMirrored(catalog[chart].templatesDigest));
}

/** Compares the facts that need no Helm. The kinds of `after` must say whether their charts are unverified. */
export function factsReport(before: CatalogData, after: CatalogData): Report {
  const compared = (read: (catalog: CatalogData) => Facts) => differences(read(before), read(after));
  const shared = Object.keys(after.kinds).filter((kind) => own(before.kinds, kind));
  const changedCharts = Object.values(after.kinds).flatMap(({ kind, unverified }) => (unverified ? [kind] : []));
  return {
    Packages: compared(({ sources }) => sources),
    'Platform values': compared(({ platform }) => leavesOf(platform.defaults)),
    Variants: compared(({ platform }) => leavesOf(platform.variants)),
    'Installer values': compared(({ installer }) => leavesOf(installer.defaults)),
    "The operator's CRDs": compared(({ crds }) => Object.fromEntries(crds.map((crd) => [crd.metadata.name, crd]))),
    Kinds: compared(({ kinds }) => mapValues(kinds, ({ schema: _s, effects: _e, unverified: _u, ...facts }) => facts)),
    'Keys of kinds': shared.flatMap((kind) => compared(({ kinds }) => keysOf(kinds[kind].schema, kind))),
    [TO_DO]: [
      ...unmirroredCharts(after).map((chart) => `Mirror packages/core/${chart}/templates in src/cozystack/platform.`),
      ...Object.keys(after.kinds)
        .filter((kind) => !describeKind(kind).kind)
        .map((kind) => `Describe the kind ${kind} in src/cozystack/kinds.`),
      ...Object.keys(before.kinds)
        .filter((kind) => !own(after.kinds, kind) && !describeKind(kind).replacement)
        .map((kind) => `Give ${kind} a replacement once no built-in release has it.`),
      ...shared.flatMap((kind) => keysWithoutAdvice(before.kinds[kind], after.kinds[kind])),
      ...(changedCharts.length > 0
        ? [`Compare the descriptions of these kinds with their changed charts: ${changedCharts.join(', ')}.`]
        : []),
    ],
  };
}

/** What Helm found in a release's charts. */
export interface Derived {
  readonly effects: Readonly<Record<string, KindEffects>>;
  readonly crdKinds: CrdKinds;
}

/** Compares what Helm found. */
export function derivedReport(before: Derived, after: Derived, kinds: CatalogData['kinds']): Report {
  const harmsOf = ({ effects }: Derived) =>
    Object.fromEntries(
      Object.entries(effects).flatMap(([kind, { changes }]) =>
        changes.map((effect) => [`${kind}.${effect.path} ${effect.when}: ${effect.kind} of ${effect.object}`, effect]),
      ),
    );
  return {
    'Destructive changes of values': differences(harmsOf(before), harmsOf(after)),
    'Kinds that packages install': differences(before.crdKinds, after.crdKinds),
    'Outputs that no changed chart shows': Object.values(kinds).flatMap(
      ({ kind, unverified }) => unverified?.outputs.map((output) => `${kind}.${output}`) ?? [],
    ),
  };
}

/** A report as text, with what is to do last. */
export function formatReport({ [TO_DO]: toDo = [], ...rest }: Report): string {
  return Object.entries({ ...rest, [TO_DO]: toDo })
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => `${heading}\n${lines.map((line) => `  ${line}\n`).join('')}`)
    .join('\n');
}

/** `+` is new, `-` is gone, and `~` has changed. */
function differences(before: Facts, after: Facts): string[] {
  return Object.keys({ ...before, ...after })
    .sort()
    .flatMap((key) => {
      if (!(key in before)) return `+ ${key}`;
      if (!(key in after)) return `- ${key}`;
      return sameJson(before[key], after[key]) ? [] : `~ ${key}: ${changeOf(before[key], after[key])}`;
    });
}

function changeOf(before: unknown, after: unknown): string {
  if (!isMap(before) || !isMap(after)) return `${JSON.stringify(before)} to ${JSON.stringify(after)}`;
  const [old, now] = [leavesOf(before), leavesOf(after)];
  return Object.keys({ ...old, ...now })
    .filter((key) => !sameJson(old[key], now[key]))
    .map((key) =>
      [old[key], now[key]].every((each) => typeof each !== 'object') ? `${key} ${changeOf(old[key], now[key])}` : key,
    )
    .join(', ')
    .replaceAll('undefined', 'nothing');
}

function leavesOf(map: JsonMap, prefix = ''): Facts {
  return Object.fromEntries(
    Object.entries(map).flatMap(([key, value]) =>
      isMap(value) && Object.keys(value).length > 0
        ? Object.entries(leavesOf(value, `${prefix}${key}.`))
        : [[prefix + key, value]],
    ),
  );
}

/** Every key of a schema with its own type, default and limits. */
function keysOf({ properties, items, entries, ...facts }: Schema, name: string): Facts {
  const inner = items ?? entries;
  return Object.assign(
    { [name]: properties ? { ...facts, default: undefined } : facts },
    ...Object.entries(properties ?? {}).map(([key, schema]) => keysOf(schema, `${name}.${key}`)),
    inner?.type && keysOf(inner, `${name}.*`),
  );
}

function keysWithoutAdvice(before: ApplicationKind, { kind, schema }: ApplicationKind): string[] {
  const now = keysOf(schema, kind);
  const gone = Object.keys(keysOf(before.schema, kind)).filter((key) => !(key in now));
  const { retiredKeys = [] } = describeKind(kind);
  return gone
    .filter((key) => !gone.some((outer) => key.startsWith(`${outer}.`)))
    .filter((key) => !retiredKeys.some(({ path }) => path.test(key.slice(kind.length + 1))))
    .map((key) => `Add advice on ${key} to its kind's retiredKeys.`);
}
