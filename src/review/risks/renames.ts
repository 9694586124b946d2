import { Hazard } from '../../cozystack/hazard';
import { holdsData } from '../../object-kinds';
import { groupBy } from '../../core/collections';
import { formatPath, mapAt, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, groupOf, isType } from '../../core/manifest';
import { isTuningOnly, Item, hasDerivedObjects, subjectOf } from '../inventory';
import { Transition } from '../transition';

interface Candidate {
  readonly item: Item;
  /** Only things of one sort can be each other's successor. */
  readonly sort: string;
  readonly namespace: string;
  readonly name: string;
  /** What the user set, as `path=value`. */
  readonly settings: ReadonlySet<string>;
}

// Keeps the search linear where thousands of applications come and go at once.
const MOST_COMPARED = 50;

/** For each object that leaves, the new one that seems to take its place. */
export function likelyRenames({ outcomes }: Transition): Map<Item, Item> {
  const all = [...outcomes.values()];
  const gone = new Set(all.flatMap((each) => ('cause' in each ? candidate(each.before) : [])));
  const come = new Set(
    gone.size > 0 ? all.flatMap((each) => (each.action === 'added' ? candidate(each.after) : [])) : [],
  );
  const renames = new Map<Item, Item>();
  const pair = (keyOf: (each: Candidate) => string, fits: (old: Candidate, now: Candidate) => boolean) => {
    const groups = groupBy([...come].reverse(), (each) => `${each.sort} ${keyOf(each)}`);
    for (const old of gone) {
      const group = groups.get(`${old.sort} ${keyOf(old)}`) ?? [];
      const successor = group
        .slice(-MOST_COMPARED)
        .reverse()
        .find((now) => fits(old, now));
      if (!successor) continue;
      group.splice(group.lastIndexOf(successor), 1);
      renames.set(old.item, successor.item);
      gone.delete(old);
      come.delete(successor);
    }
  };
  const settingsOf = (each: Candidate) => [...each.settings].sort().join('\n');
  pair(
    (each) => each.namespace,
    (old, now) => old.name.includes(now.name) || now.name.includes(old.name),
  );
  pair(
    (each) => `${each.name} ${settingsOf(each)}`,
    () => true,
  );
  pair(
    (each) => `${each.namespace} ${settingsOf(each)}`,
    () => true,
  );
  pair(
    (each) => each.name,
    () => true,
  );
  pair(
    (each) => each.namespace,
    (old, now) => resemble(old.settings, now.settings) || resemble(wordsOf(old), wordsOf(now)),
  );
  pair(settingsOf, (old) => old.settings.size > 0);
  return renames;
}

/** A rename that leaves the old object running. One that deletes it is destructive anyway. */
export function renameHazard(successor: Item): Hazard {
  const message = `It looks renamed or moved to ${describe(subjectOf(successor))}. The new object starts empty. The data stays with the old object, which keeps running.`;
  return { kind: 'rename', message };
}

function candidate(item: Item): Candidate[] {
  const { object, application, declared } = item;
  const isContainer = isType(object, Kinds.Namespace) || isType(object, Kinds.CustomResourceDefinition);
  if (!declared || isTuningOnly(item) || !holdsData(object) || hasDerivedObjects(object) || isContainer) return [];
  if (isType(object, Kinds.Kustomization)) return [];
  const subject = subjectOf(item);
  const isRelease = !application && isType(object, Kinds.HelmRelease);
  const chart = isRelease ? valueAt(object, ['spec', 'chart', 'spec', 'chart']) : undefined;
  const settings = new Set<string>();
  visit(application?.values ?? mapAt(object, isRelease ? ['spec', 'values'] : ['spec']), (value, path) => {
    const isLeaf = typeof value !== 'object' || Object.keys(value ?? {}).length === 0;
    if (isLeaf && path.length > 0) settings.add(`${formatPath(path)}=${JSON.stringify(value)}`);
  });
  const { name, namespace = '' } = subject.metadata;
  return [{ item, sort: `${subject.kind}.${groupOf(subject)} ${chart}`, namespace, name, settings }];
}

function wordsOf({ name }: Candidate): Set<string> {
  return new Set(name.split(/[^a-z]+/).filter(Boolean));
}

/** Whether at least half of the smaller set is in the other. */
function resemble(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return [...a].filter((each) => b.has(each)).length * 2 >= Math.min(a.size, b.size);
}
