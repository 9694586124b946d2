/** Judges whether manifests are live on a cluster, and finds the first causes of what is not. */
import { CauseFinder, causeIdOf, Chain, Link, shortestToEachCause } from './causes';
import { ClusterLinks } from './links';
import { Snapshot } from './snapshot';
import { appliedRevision, WantedRevision } from './stage-links';
import { reportsHealth, Subject } from './subjects';
import { TenantLinks } from './tenant-links';
import { ClusterStatus, FirstCause, ObjectName, State } from './types';
import { differencesOf } from '../drift/differences';
import { pathAsWritten } from '../drift/entries';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { groupBy, sortedBy, unique } from '../../core/collections';
import { Location } from '../../core/diagnostic';
import { compact, formatPath } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { Identity, idOf, isType, Manifest } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { listed } from '../../core/wording';
import { applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { creatorOfNamespace, ROOT_RELEASE } from '../../cozystack/tenants';
import { isCreateOnly } from '../../model/flux-settings';
import { asApiObject, asRelease } from '../../model/live-object';
import { isFlux } from '../../model/live-ownership';
import { LiveStages } from '../../model/live-stages';
import { Delivery } from '../../model/stage-files';
import { FLUX_FOLDER, stageOf } from '../../model/stages';

/** What should be live. */
export interface Expectation {
  readonly cluster: Cluster;
  readonly subjects: readonly Subject[];
  readonly delivery?: Delivery;
  /** Without it, the cluster must have the latest revision of its source, and the manifests' values. */
  readonly revision?: WantedRevision;
  /** Where an object of the manifests is written. */
  locate(object: Identity): Location | undefined;
}

/** What was read from a cluster. */
export interface Reading {
  readonly objects: readonly Manifest[];
  /** `tenant` where the user's role shows Cozystack's API, and not Flux's objects. */
  readonly role: 'provider' | 'tenant';
  /** With a tenant's role: the namespaces that were asked for, and whether the role may read each. */
  readonly namespaces?: ReadonlyMap<string, boolean>;
}

/** A status, with the namespaces whose pods and events could say more about its causes. */
export interface Judgement extends Pick<ClusterStatus, 'isLive' | 'subjects' | 'causes' | 'notes'> {
  readonly troubledNamespaces: readonly string[];
}

const WORST_FIRST: readonly State[] = ['failing', 'unknown', 'pending', 'ready'];

/** Judges one reading of a cluster. */
export function judgeStatus(expectation: Expectation, reading: Reading): Judgement {
  const { cluster, subjects, delivery, revision } = expectation;
  const snapshot = new Snapshot(reading.objects);
  const stages = new LiveStages(reading.objects, cluster.declared, delivery);
  const isTenant = reading.role === 'tenant';
  const links = isTenant
    ? new TenantLinks(snapshot, cluster, reading.namespaces)
    : new ClusterLinks(snapshot, stages, cluster, revision);
  const servedAs = (object: Manifest): Manifest => {
    const application = applicationOf(object);
    return isTenant && application ? asApiObject(application) : asRelease(object, cluster.catalog);
  };
  const declared = new Map(subjects.flatMap(({ objects }) => objects.map((each) => [idOf(servedAs(each)), each])));
  const appliersOf = (object: Manifest): Identity[] =>
    isTenant ? [] : [stages.expectedFor(stageOf(object)) ?? stages.applierOf(object) ?? []].flat();

  const finder = new CauseFinder((name): Link => {
    const [object, live] = [declared.get(idOf(name)), snapshot.find(name)];
    const link = links.of(name);
    if (!object) return link;
    if (!live) return { ...link, next: [...(link.next ?? []), ...appliersOf(object)] };
    // An object can be ready with the values of an earlier commit.
    const behind = revision || isCreateOnly(object) ? [] : unappliedFields(servedAs(object), live, cluster);
    if (behind.length === 0) return link;
    const message = `the cluster does not have the values of the manifests, at ${listed(behind, 3)}`;
    return { trouble: { state: 'pending', message }, next: appliersOf(object) };
  });

  const startsOf = ({ name, objects, application }: Subject): Identity[] => {
    if (isTenant)
      return application && reading.namespaces?.has(application.namespace) ? [asApiObject(application)] : [];
    const release = name.type === 'tenant' && name.tenant ? tenantRelease(name.tenant) : undefined;
    const stage = name.type === 'platform' ? FLUX_FOLDER : name.type === 'tenant' ? name.tenant : undefined;
    // The stage of a tenant that is declared elsewhere may not exist.
    const ownStage = stage && (application || name.type === 'platform' || cluster.mode) && stages.expectedFor(stage);
    const implied = name.type === 'platform' ? [...cluster.fromChart.values()] : [];
    const checked = [...objects.map(servedAs), ...implied].filter(reportsHealth);
    return [
      ...unique(objects.flatMap(appliersOf)),
      ...(ownStage ? [ownStage] : []),
      ...checked,
      ...(release ? [release] : []),
    ];
  };
  const judged = subjects.flatMap((subject) => {
    const starts = startsOf(subject);
    if (isTenant && starts.length === 0) return [];
    return { subject, chains: shortestToEachCause(starts.flatMap((each) => finder.chainsFrom(each))) };
  });

  const ends = sortedCauses(
    judged.flatMap(({ chains }) => chains),
    finder,
  );
  const positions = new Map(ends.map(({ chain }, index) => [causeIdOf(chain), index]));
  const masker =
    ends.length > 0 ? new Masker([...cluster.declared, ...reading.objects.filter(applicationOf)]) : undefined;
  const causes = ends.map(({ chain, waiting }): FirstCause => {
    const written = [...chain.objects]
      .reverse()
      .map((each) => declared.get(idOf(each)) ?? cluster.fromChart.get(idOf(each)))
      .find(Boolean);
    const names = chain.objects.map(nameOf);
    const message = (masker as Masker).sentence(chain.message.replace(/\s+/g, ' ').trim());
    const source = written && expectation.locate(written);
    return compact({ state: chain.state, object: names[names.length - 1], message, chain: names, waiting, source });
  });
  const rows = judged.map(({ subject, chains }) => {
    const states: State[] = chains.map(({ state }) => state);
    const appliers =
      subject.objects.length > 0
        ? subject.objects.flatMap(appliersOf)
        : startsOf(subject).filter((each) => isType(each, Kinds.Kustomization));
    const applied = unique(appliers).map((each) => appliedRevision(snapshot.find(each)));
    return compact({
      ...subject.name,
      // Of stages at different revisions, the one that is behind counts.
      revision: applied.includes(undefined)
        ? undefined
        : (applied.find((_, at) => finder.chainsFrom(unique(appliers)[at]).length > 0) ?? applied[0]),
      state: WORST_FIRST.find((state) => states.includes(state)) ?? 'ready',
      causes: chains.map((chain) => positions.get(causeIdOf(chain)) as number).sort((a, b) => a - b),
    });
  });
  return {
    isLive: causes.length === 0,
    subjects: rows,
    causes,
    notes: notesOn(reading, stages, delivery),
    troubledNamespaces: unique(causes.flatMap(({ object }) => object.namespace ?? [])),
  };
}

/** Whether the cluster says which revision of the manifests it has applied, or will say so. */
export function showsRevisions({ cluster, delivery }: Expectation, { role, objects }: Reading): boolean {
  return role === 'provider' && (delivery !== undefined || new LiveStages(objects, cluster.declared).own.size > 0);
}

function tenantRelease(namespace: string): Identity | undefined {
  return namespace === ROOT_NAMESPACE ? ROOT_RELEASE : creatorOfNamespace(namespace);
}

function unappliedFields(declared: Manifest, live: Manifest, { catalog }: Cluster): string[] {
  return (
    differencesOf(declared, live, catalog)
      // What someone else has added stays whatever Flux does, and is a matter for `diff --context`.
      .filter(
        ({ path, declared: value, owners }) =>
          path[0] === 'spec' && (value !== undefined || (owners?.length && owners.every(isFlux))),
      )
      .map(({ path }) => formatPath(pathAsWritten(live, path)))
  );
}

/** Each first cause once, with the way to it from the nearest subject. */
function sortedCauses(fromSubjects: readonly Chain[], finder: CauseFinder) {
  const followed = groupBy(finder.all, causeIdOf);
  const ends = Array.from(groupBy(fromSubjects, causeIdOf), ([id, chains]) => {
    const waiting = (followed.get(id) ?? []).flatMap(({ objects }) => (objects.length > 1 ? objects[0] : []));
    return { chain: shortestToEachCause(chains)[0], waiting: sortedBy(waiting, idOf).map(nameOf) };
  });
  const rank = ({ chain }: (typeof ends)[number]) => WORST_FIRST.indexOf(chain.state);
  return sortedBy(ends, ({ chain }) => causeIdOf(chain)).sort(
    (a, b) => rank(a) - rank(b) || b.waiting.length - a.waiting.length,
  );
}

function nameOf({ kind, metadata: { namespace, name } }: Identity): ObjectName {
  return compact({ kind, namespace, name });
}

function notesOn({ role }: Reading, stages: LiveStages, delivery?: Delivery): string[] {
  if (role === 'tenant')
    return [
      "A tenant's role cannot read Flux's objects. The revision is unknown, and only applications and the tenants below are shown.",
    ];
  return delivery || stages.own.size > 0
    ? []
    : ['No Flux Kustomization applies these manifests, so no revision is known.'];
}
