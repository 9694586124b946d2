import { applicationConcerns } from './applications';
import { objectConcerns, restartsPods } from './objects';
import { valueConcerns } from './values';
import { groupBy, sortedBy, unique } from '../../core/collections';
import { compact, sameJson } from '../../core/json';
import { describe } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { counted } from '../../core/wording';
import { Concern, CONCERN_KINDS } from '../../cozystack/concern';
import { Hazard } from '../../cozystack/hazard';
import { PLATFORM_CONCERNS, watchedSettings } from '../../cozystack/platform/concerns';
import { inGuest } from '../guests';
import { isSameItem, Item, subjectOf } from '../inventory';
import { placedObjects } from '../rendered';
import { untunedModule } from '../risks/objects';
import { Outcome, Transition } from '../transition';
import { Attention, Change, RenderedSides, Side } from '../types';

/** What a review has worked out before it asks what needs attention. */
export interface ReviewedChange {
  readonly transition: Transition;
  readonly guests: ReadonlyMap<string, Transition>;
  readonly changes: readonly Change[];
  readonly hazards: readonly Hazard[];
  readonly rendered?: RenderedSides;
  readonly reviewRules?: Side['reviewRules'];
  readonly ofQuotas?: readonly Concern[];
}

/** The changes that destroy nothing and still need a reviewer's eye, most urgent first. */
export function attentionOf(change: ReviewedChange, masker: Masker): Attention[] {
  const { transition, guests, changes, hazards, rendered, reviewRules = [], ofQuotas = [] } = change;
  const hazardsByKey = groupBy(hazards, ({ changeKey }) => changeKey);
  const byOutcome = Array.from(transition.outcomes, ([id, outcome]) => ({
    outcome,
    concerns: outcomeConcerns(outcome, transition, hazardsByKey.get(id) ?? [], masker),
  }));
  const concerns = [
    ...platformConcerns(transition, masker),
    ...byOutcome.flatMap((each) => each.concerns),
    ...[...guests].flatMap(([id, guest]) => guestConcerns(id, guest, masker)),
    ...(rendered ? renderedConcerns(rendered, reportedByRelease(byOutcome), masker) : upgradedReaders(changes)),
    ...ofQuotas,
    ...reviewRules.flatMap((rule) => rule(transition)),
  ];
  const entries = concerns.map(({ kind, subject, message, names, code }) =>
    compact({ kind, subject: subject ?? 'The platform', message: masker.sentence(message), names, code }),
  );
  return sortedBy(entries, ({ kind, subject }) => `${CONCERN_KINDS.indexOf(kind)} ${subject}`);
}

function platformConcerns({ before, after }: Transition, masker: Masker): Concern[] {
  if (!before.clusterValues || !after.clusterValues) return [];
  const [old, now] = [before.clusterValues, after.clusterValues].map(watchedSettings);
  return valueConcerns({ before: old, after: now }, PLATFORM_CONCERNS, masker);
}

function outcomeConcerns(
  outcome: Outcome,
  transition: Transition,
  hazards: readonly Hazard[],
  masker: Masker,
): Concern[] {
  const { action, before, after } = outcome;
  const item = after ?? before;
  if (!item || (action === 'orphaned' && !after)) return [];
  if (before && after && isSameItem(before, after) && transition.before.catalog === transition.after.catalog) return [];
  const subject = describe(subjectOf(item));
  const { application } = item;
  if (application) {
    if (!after) return [];
    const earlier = before ?? untunedModule(after, transition);
    return applicationConcerns(earlier, { ...after, application }, hazards, masker).map((each) => ({
      ...each,
      subject,
    }));
  }
  if (action === 'removed' && outcome.cause === 'container-deleted') return [];
  const concerns = objectConcerns(before?.object, after?.object, masker);
  if (before && after && restartsPods(before.object, after.object))
    concerns.push({ kind: 'restart', message: 'Its pod template changes, so its pods restart.' });
  return concerns.map((each) => ({ ...each, subject }));
}

function guestConcerns(id: string, guest: Transition, masker: Masker): Concern[] {
  return [...guest.outcomes.values()].flatMap((outcome) => {
    const subject = describe(inGuest(id, ((outcome.after ?? outcome.before) as Item).object));
    return outcomeConcerns(outcome, guest, [], masker).map((concern) => ({ ...concern, subject }));
  });
}

/** The kinds of concern that each application has raised through its values, by `namespace/name` of its release. */
function reportedByRelease(byOutcome: readonly { outcome: Outcome; concerns: readonly Concern[] }[]): Set<string> {
  return new Set(
    byOutcome.flatMap(({ outcome: { after }, concerns }) =>
      concerns.map(({ kind }) => `${kind} ${after?.object.metadata.namespace}/${after?.object.metadata.name}`),
    ),
  );
}

/** What only the rendered objects show. A release that goes as a whole is reported as that. */
function renderedConcerns(rendered: RenderedSides, reported: ReadonlySet<string>, masker: Masker): Concern[] {
  const [before, after] = [rendered.before, rendered.after].map(placedObjects);
  const staying = new Set(rendered.after.map(({ release }) => release));
  const concerns: Concern[] = [];
  const restarted: string[] = [];
  for (const key of unique([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(key), after.get(key)];
    const placed = now ?? old;
    if (!placed || !staying.has(placed.release) || sameJson(old?.object, now?.object)) continue;
    const { object, release, guestCluster } = placed;
    const name = describe({
      ...object,
      metadata: { ...object.metadata, name: masker.objectName(object.metadata.name) },
    });
    const subject = guestCluster ? `${name} in ${guestCluster}` : name;
    for (const concern of objectConcerns(old?.object, now?.object, masker)) {
      if (!reported.has(`${concern.kind} ${release.replace(/-system$/, '')}`)) concerns.push({ ...concern, subject });
    }
    if (old && now && restartsPods(old.object, now.object)) restarted.push(subject);
  }
  if (restarted.length === 0) return concerns;
  const message = `The charts render another pod template for ${counted(restarted.length, 'workload')}, whose pods restart.`;
  return [...concerns, { kind: 'restart', message, names: restarted.sort() }];
}

/** Without Helm, all that is known is which releases read something that changes. */
function upgradedReaders(changes: readonly Change[]): Concern[] {
  const names = unique(changes.flatMap(({ readers = [] }) => readers)).sort();
  const message = `Flux upgrades ${counted(names.length, 'release')}, whose values or charts change. Pods restart where their template changes, and --render shows which.`;
  return names.length > 0 ? [{ kind: 'restart', message, names }] : [];
}
