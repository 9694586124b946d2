import { subjectOf } from './inventory';
import { hazardOf } from './risks/harms';
import { describeDifference } from './risks/values';
import { Transition } from './transition';
import { HarmCause, RenderedRelease } from './types';
import { groupBy, unique } from '../core/collections';
import { Kinds } from '../core/kinds';
import { describe, groupOf, idOf, isType } from '../core/manifest';
import { Masker } from '../core/secrets/masker';
import { describeKind } from '../cozystack/describe-kind';
import { Hazard, RISK_KINDS } from '../cozystack/hazard';
import { Harm, harmsOfUpgrade } from '../object-kinds';

/** A harm to a rendered object, with what is known of its origin. */
export interface RenderedHarm {
  readonly harm: Harm;
  /** The harm as a risk of the rendered object itself. */
  readonly hazard: Hazard;
  readonly cause?: HarmCause;
  /** What the manifests alone show for the release, or for one that creates it. */
  readonly known: readonly Hazard[];
}

/** A risk, with the keys of the rendered objects that it befalls. */
export interface RenderedHazard {
  readonly hazard: Hazard;
  readonly changeKeys: readonly string[];
}

const MOST_HARMS_TOLD = 3;

/** What the table of object kinds says of a release's upgrade, less what a hook of its chart repairs. */
export function harmsOfRelease(before: RenderedRelease, after: RenderedRelease): Harm[] {
  const { repairs } = describeKind(after.applicationKind ?? '');
  return harmsOfUpgrade(before.objects, after.objects, { repairs });
}

/** The key of a rendered object's change. */
export function changeKeyOf(
  { release, guestCluster }: Omit<RenderedRelease, 'objects'>,
  object: Harm['object'],
): string {
  return `${release} ${guestCluster ?? ''} ${idOf(object)}`;
}

/** Tells a harm from all others of a change. */
export function harmKey(release: RenderedRelease, { kind, object, path }: Harm): string {
  return JSON.stringify([changeKeyOf(release, object), kind, path]);
}

/** A harm as a risk of the rendered object, which is how it is reported where no value is known to cause it. */
export function hazardOfObject(release: RenderedRelease, harm: Harm, masker: Masker): Hazard {
  const { object, path, detail, outcome } = harm;
  const { kind, message } =
    path.length > 0
      ? hazardOf(harm, masker)
      : { kind: harm.kind, message: `The chart of ${release.release} no longer renders it. ${outcome}` };
  const subject = { ...object, metadata: { ...object.metadata, name: masker.objectName(object.metadata.name) } };
  const place = release.guestCluster ?? release.release;
  return { kind, message, subject, changeKey: changeKeyOf(release, object), detail: [place, ...detail] };
}

/**
 * One risk for each value that does harm. Where the manifests alone show a risk of that value, the result has that very
 * hazard and no other, so that one change needs one acceptance with and without Helm.
 * @param isAccepted a risk that is accepted under the rendered object's name keeps that name
 */
export function hazardsByCause(
  harms: readonly RenderedHarm[],
  context: { transition: Transition; masker: Masker; known: readonly Hazard[]; isAccepted(hazard: Hazard): boolean },
): RenderedHazard[] {
  const { transition, masker, known, isAccepted } = context;
  const causes = harms.flatMap(({ cause }) => cause ?? []);
  const groups = groupBy(harms, (each) => {
    const { cause, hazard } = each;
    return knownHazardOf(each, known, causes) ?? (cause ? JSON.stringify([cause.holder, cause.path]) : hazard);
  });
  return [...groups].flatMap(([key, group]): RenderedHazard[] => {
    const changeKeys = unique(group.map(({ hazard }) => String(hazard.changeKey)));
    if (typeof key !== 'string') return [{ hazard: key, changeKeys }];
    const cause = group[0].cause as HarmCause;
    const item = transition.outcomes.get(cause.holder)?.after;
    if (!item || group.every(({ hazard }) => isAccepted(hazard)))
      return group.map(({ hazard }) => ({ hazard, changeKeys: [String(hazard.changeKey)] }));
    const worstFirst = group
      .map(({ hazard }) => hazard)
      .sort((a, b) => RISK_KINDS.indexOf(a.kind) - RISK_KINDS.indexOf(b.kind));
    const message = `${describeDifference(cause, masker)}. ${harmsInWords(worstFirst)}`;
    const hazard = {
      kind: worstFirst[0].kind,
      subject: subjectOf(item),
      changeKey: cause.holder,
      detail: cause.path,
      message,
    };
    return [{ hazard, changeKeys }];
  });
}

function knownHazardOf(
  { harm, cause, known: ofRelease }: RenderedHarm,
  known: readonly Hazard[],
  causes: readonly HarmCause[],
): Hazard | undefined {
  const ofValue = cause && known.find((hazard) => isAbout(hazard, cause));
  if (ofValue || isReportedApart(harm)) return ofValue;
  // A reinstall, a changed default or a change to the tenant is a risk of the release that none of its own values explains.
  const isOwnValue = (hazard: Hazard) => hazard.changeKey === cause?.holder && hazard.detail?.length;
  return ofRelease.find((hazard) => !isOwnValue(hazard) && !causes.some((each) => isAbout(hazard, each)));
}

/** Whether a hazard is about a value, a part of it, or the map around it. */
function isAbout({ changeKey, detail = [] }: Hazard, { holder, path }: HarmCause): boolean {
  const shared = Math.min(detail.length, path.length);
  return changeKey === holder && shared > 0 && detail.slice(0, shared).every((step, index) => step === path[index]);
}

/** A risk of a whole application stands for its operator's objects, and never for a volume, a namespace or a CRD that goes. */
function isReportedApart({ object, path }: Harm): boolean {
  return path.length === 0 && (groupOf(object) === '' || isType(object, Kinds.CustomResourceDefinition));
}

function harmsInWords(hazards: readonly Hazard[]): string {
  const told = hazards
    .slice(0, MOST_HARMS_TOLD)
    .map(({ subject, message }) => `${subject && describe(subject)}: ${message}`);
  const untold = hazards.length - told.length;
  return [...told, ...(untold > 0 ? [`Further destructive changes in the rendered objects: ${untold}.`] : [])].join(
    ' ',
  );
}
