import { Defaults, Difference, differencesIn, fieldsAt, isUnset, isWithin, withDefault } from './differences';
import { guessesIn } from './guesses';
import { entryOf } from './table';
import { isTriggered } from './triggers';
import { ChangeOptions, ChangeRule, Harm, KindEntry, Repair } from './types';
import { sameJson, valueAt } from '../core/json';
import { idOf, Manifest } from '../core/manifest';

/** Whether deleting an object could lose something that applying it again would not bring back. Unknown kinds could. */
export function holdsData(object: Manifest): boolean {
  const entry = entryOf(object);
  if (!entry) return true;
  const { holds, holdsOnlyWith } = entry;
  return holds !== undefined && (!holdsOnlyWith || !isUnset(valueAt(object, holdsOnlyWith.split('.'))));
}

/** The harm of deleting an object, where it holds data. */
export function harmOfDeletion(object: Manifest): Harm | undefined {
  if (!holdsData(object)) return undefined;
  const outcome = `It is deleted, with ${contentsOf(object)}.`;
  return { kind: 'delete', object, path: [], detail: [], when: 'goes', outcome, isRejected: false };
}

/** The harms of updating an object from one version to another. */
export function harmsOfChange(before: Manifest, after: Manifest, options: ChangeOptions = {}): Harm[] {
  if (sameJson(before, after)) return [];
  const entry = entryOf(after) ?? {};
  const stated = statedHarms(before, after, entry);
  const guesses =
    holdsData(before) && !entry.hasNoVolumeFields
      ? guessesIn({ path: ['spec'], before: before.spec, after: after.spec })
      : [];
  // A size or a class has one identifier, whether or not the table knows its kind. The table gives the outcome.
  const named = guesses.map((guess): Harm => {
    const known = stated.find((harm) => covers(harm, guess));
    const verdict = known && { when: known.when, condition: known.condition, outcome: known.outcome };
    return { ...guess, ...verdict, object: after, detail: guess.path.slice(1), isRejected: known?.isRejected ?? false };
  });
  const harms = [...named, ...stated.filter((harm) => !guesses.some((guess) => covers(harm, guess)))].filter(
    (harm) => !options.repairs?.some((repair) => repairs(repair, harm)),
  );
  return options.isForced && harms.some((harm) => harm.isRejected) ? replacement(before, harms) : harms;
}

/**
 * The harms of a Helm upgrade from one set of rendered objects to another.
 * Hooks are left out, because Helm neither updates nor prunes them.
 */
export function harmsOfUpgrade(
  before: readonly Manifest[],
  after: readonly Manifest[],
  options: Pick<ChangeOptions, 'repairs'> = {},
): Harm[] {
  const later = new Map(after.filter((object) => !isHelmHook(object)).map((object) => [idOf(object), object]));
  return before
    .filter((object) => !isHelmHook(object))
    .flatMap((old) => {
      const now = later.get(idOf(old));
      if (now) return harmsOfChange(old, now, options);
      return isKeptByHelm(old) ? [] : (harmOfDeletion(old) ?? []);
    });
}

/** Whether Helm runs an object as a hook, outside the release's own objects. */
export function isHelmHook({ metadata }: Manifest): boolean {
  return metadata.annotations?.['helm.sh/hook'] !== undefined;
}

/** Whether Helm leaves an object in place when its release no longer has it. */
export function isKeptByHelm({ metadata }: Manifest): boolean {
  return metadata.annotations?.['helm.sh/resource-policy'] === 'keep';
}

function contentsOf(object: Manifest): string {
  return entryOf(object)?.holds ?? 'any data that it holds';
}

function statedHarms(before: Manifest, after: Manifest, entry: KindEntry): Harm[] {
  const defaults: Defaults = (path) =>
    Object.entries(entry.defaults ?? {}).find(
      ([pattern]) => pattern.split('.').length === path.length && isWithin(path, pattern),
    )?.[1];
  const harms: Harm[] = [];
  for (const rule of entry.changes ?? []) {
    if (rule.only && !rule.only.test(before, after)) continue;
    const fields = rule.fields.flatMap((pattern) => fieldsAt({ path: [], before, after }, pattern));
    for (const field of fields.flatMap((each) => harmfulParts(each, rule, defaults))) {
      if (harms.some((harm) => covers(harm, field))) continue;
      const { kind, when, outcome, isRejected = false } = rule;
      const detail = rule.detail ?? field.path.slice(field.path[0] === 'spec' && field.path.length > 1 ? 1 : 0);
      harms.push({ ...field, object: after, detail, kind, when, condition: rule.only?.where, outcome, isRejected });
    }
  }
  return harms;
}

function harmfulParts(field: Difference, { when, asWhole }: ChangeRule, defaults: Defaults): Difference[] {
  const whole = withDefault(field, defaults);
  if (!isTriggered(when, whole.before, whole.after)) return [];
  if (when !== 'changes' && when !== 'changes-once-set') return [whole];
  const parts = differencesIn(field, defaults);
  return asWhole && parts.length > 0 ? [whole] : parts;
}

function covers(outer: Pick<Difference, 'path'>, inner: Pick<Difference, 'path'>): boolean {
  return outer.path.every((step, index) => step === inner.path[index]);
}

function repairs(repair: Repair, { object, kind, path }: Harm): boolean {
  const isNamed = repair.kind === object.kind && (repair.name?.test(object.metadata.name) ?? true);
  return isNamed && repair.harm === kind && isWithin(path, repair.field);
}

/** A replacement loses what a deletion would. Mirrors `shouldForceApply` of Flux's ssa package. */
function replacement(before: Manifest, harms: readonly Harm[]): Harm[] {
  if (!holdsData(before)) return [];
  const outcome = `The update is rejected and Flux is told to force it, so Flux deletes the object, with ${contentsOf(before)}, and creates it again.`;
  return harms.map((harm) => (harm.isRejected ? { ...harm, kind: 'replace', outcome, isRejected: false } : harm));
}
