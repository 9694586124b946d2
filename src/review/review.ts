import { attentionOf } from './attention';
import { changeOf, identityFields, PlainChange } from './changes';
import { joinGraphs, packageGraph } from './graph/package-graph';
import { guestTransitions, unrenderedGuestReleases, withGuestChanges } from './guests';
import { Item, subjectOf } from './inventory';
import { renderedChanges, renderingNotes } from './rendered';
import { RenderedHazard } from './rendered-harms';
import { asRisks } from './risks/hazard';
import { Hazard } from '../cozystack/hazard';
import { changeHazards } from './risks/objects';
import { refusalHazards } from './risks/refusals';
import { platformHazards } from '../cozystack/platform/risks';
import { removalHazards } from './risks/removals';
import { likelyRenames, renameHazard } from './risks/renames';
import { unjudgedValues } from './risks/unjudged';
import { Masker } from '../core/secrets/masker';
import { Transition, transitionOf } from './transition';
import { ACTIONS, Change, Review, ReviewOptions, Risk, Side } from './types';
import { upgradeOf } from './upgrade';
import { usageChangesOf } from './usage/changes';
import { groupBy, sortedBy, unique } from '../core/collections';
import { compact, unlessEmpty } from '../core/json';
import { isLocalConfig } from '../core/kustomize';
import { Manifest } from '../core/manifest';
import { listed } from '../core/wording';
import { catalogIn, viewCluster } from '../model/view-cluster';

export * from './format';
export * from './types';
export * from './verdict';

/**
 * What applying one set of manifests after another does to a cluster.
 * Throws a `DiagnosticError` where a side is too broken to judge.
 */
export function reviewChange(before: Side, after: Side, options: ReviewOptions = {}): Review {
  const [older, newer] = [before, after].map(({ catalog, manifests }) => catalog ?? catalogIn(manifests));
  const transition = transitionOf(
    viewCluster(appliedByFlux(before), older ?? newer),
    viewCluster(appliedByFlux(after), newer ?? older),
    [before, after],
  );
  const renderedObjects = [options.rendered?.before ?? [], options.rendered?.after ?? []]
    .flat()
    .flatMap((each) => each.objects);
  const masker = new Masker(new Set([...before.manifests, ...after.manifests, ...renderedObjects]));

  const guests = guestTransitions(transition, [before, after]);
  const own = withGuestChanges(transition, guests, (each) => objectChanges(each, masker));
  const isAccepted = (hazard: Hazard) => asRisks([hazard], masker, options).get(hazard)?.accepted === true;
  const rendered =
    options.rendered && renderedChanges(options.rendered, { transition, masker, known: own.hazards, isAccepted });
  const hazards = [
    ...own.hazards,
    ...platformHazards(transition),
    ...refusalHazards(transition, after.findings),
    ...(rendered?.hazards ?? []).map(({ hazard }) => hazard),
  ];
  const risks = asRisks(unique(hazards), masker, options);
  const placed = hazards.map((hazard) => ({ hazard, changeKeys: [String(hazard.changeKey)] }));
  const changes = inReportOrder(own.changes, risks, placed);
  const usage = changes.length > 0 ? usageChangesOf(transition) : undefined;
  return compact({
    cluster: options.cluster,
    risks: [...risks.values()],
    attention: attentionOf(
      {
        transition,
        guests,
        changes,
        hazards,
        rendered: options.rendered,
        reviewRules: after.reviewRules,
        ofQuotas: usage?.concerns,
      },
      masker,
    ),
    changes,
    rendered: rendered && inReportOrder(rendered.changes, risks, rendered.hazards),
    uncompared: unlessEmpty(options.rendered?.uncompared),
    upgrade: upgradeOf(transition, changes, masker, options.rendered, rendered?.changes),
    usage: unlessEmpty(usage?.changes),
    notes: [
      ...blindSpots(transition, changes),
      ...renderingNotes(options.rendered),
      ...(rendered ? unrenderedGuestReleases(changes) : unjudgedValues(transition)),
    ],
    graph: () =>
      joinGraphs(packageGraph(transition.future), packageGraph(transition.before), packageGraph(transition.after)),
  });
}

function appliedByFlux({ manifests }: Side): Manifest[] {
  return manifests.filter((object) => !isLocalConfig(object));
}

function objectChanges(transition: Transition, masker: Masker) {
  const renames = likelyRenames(transition);
  const changes = new Map<string, PlainChange>();
  const hazards: Hazard[] = [];
  for (const [id, outcome] of transition.outcomes) {
    const item = (outcome.after ?? outcome.before) as Item;
    const successor = outcome.before && renames.get(outcome.before);
    const found = [
      ...removalHazards(outcome, transition),
      ...changeHazards(outcome, transition, masker),
      ...(successor && outcome.action === 'orphaned' ? [renameHazard(successor)] : []),
    ];
    for (const hazard of found) hazards.push({ ...hazard, subject: subjectOf(item), changeKey: id });
    const change = changeOf(outcome, transition, masker, outcome.action === 'removed' ? successor : undefined);
    if (change) changes.set(id, change);
    else if (found.length > 0) {
      changes.set(
        id,
        compact({ action: 'changed', ...identityFields(subjectOf(item)), writer: item.writer, fields: [], notes: [] }),
      );
    }
  }
  return { changes, hazards };
}

/** The destructive ones first, then by action, then what was edited before what follows from it. */
function inReportOrder(
  changes: ReadonlyMap<string, PlainChange>,
  risks: ReadonlyMap<Hazard, Risk>,
  places: readonly RenderedHazard[],
): Change[] {
  const keysOf = new Map(places.map(({ hazard, changeKeys }) => [hazard, changeKeys]));
  const links = [...risks].flatMap(([hazard, { id }]) => (keysOf.get(hazard) ?? []).map((key) => ({ key, id })));
  const byKey = groupBy(links, ({ key }) => key);
  const marked = Array.from(changes, ([key, change]) => ({
    ...change,
    risks: (byKey.get(key) ?? []).map(({ id }) => id),
  }));
  return sortedBy(marked, (each) =>
    [
      each.risks.length > 0 ? 0 : 1,
      ACTIONS.indexOf(each.action),
      each.writer === 'manifests' ? 0 : 1,
      each.release,
      each.guestCluster,
      each.kind,
      each.namespace,
      each.name,
      each.apiVersion,
    ].join(' '),
  );
}

function blindSpots({ before, after }: Transition, changes: readonly Change[]): string[] {
  const knows = (name: string) => [before, after].some((cluster) => cluster.installations.has(name));
  const packages = changes.filter((each) => each.kind === 'Package' && each.package && !knows(each.name));
  const isUnknownKind = ({ apiVersion, kind }: Change) =>
    apiVersion.startsWith('apps.cozystack.io/') && !before.kinds.has(kind) && !after.kinds.has(kind);
  const kinds = unique(changes.filter(isUnknownKind).map((each) => each.kind));
  return [
    packages.length > 0 &&
      `The releases of ${listed(
        packages.map((each) => each.name),
        5,
      )} are not shown: no PackageSource in the compared manifests has the chosen variant.`,
    kinds.length > 0 &&
      `The defaults and the immutable fields of ${listed(kinds, 5)} are not known. Add the ApplicationDefinition to both sides.`,
    changes.length > 0 &&
      [before, after].some(({ mode, complete }) => mode === 'managed' && !complete) &&
      "cozy8s does not know which Packages this catalog's platform chart creates, so those Packages are not compared.",
  ].filter((note) => typeof note === 'string');
}
