/** A guest cluster is reviewed as a cluster of its own, so that nothing of the host is taken for a part of it. */
import { PlainChange } from './changes';
import { Outcome, Transition, transitionOf } from './transition';
import { OutputLayout } from './types';
import { unique } from '../core/collections';
import { compact } from '../core/json';
import { Kinds } from '../core/kinds';
import { annotate, describe, identity, Identity, idOf, Manifest } from '../core/manifest';
import { shellWord } from '../core/shell-word';
import { listed } from '../core/wording';
import { Annotations } from '../cozystack/annotations';
import { Cluster } from '../cozystack/cluster';
import { parseGuest } from '../cozystack/guests';
import { Hazard } from '../cozystack/hazard';
import { stageOf } from '../model/stages';
import { viewCluster } from '../model/view-cluster';
import { subjectOf } from './inventory';

/** The changes to a cluster's objects by key, and the hazards, which name those keys. */
export interface ObjectChanges {
  readonly changes: ReadonlyMap<string, PlainChange>;
  readonly hazards: readonly Hazard[];
}

/** The transition of each guest cluster, by its id. The objects in it no longer name their cluster. */
export function guestTransitions(host: Transition, layouts: readonly OutputLayout[]): Map<string, Transition> {
  const ids = unique([...host.before.guests.keys(), ...host.after.guests.keys()]);
  return new Map(ids.map((id) => [id, guestTransition(id, host, layouts)]));
}

/**
 * The changes of the host together with those of each guest cluster.
 * @param changesOf judges one cluster
 */
export function withGuestChanges(
  host: Transition,
  guests: ReadonlyMap<string, Transition>,
  changesOf: (transition: Transition) => ObjectChanges,
): ObjectChanges {
  if (guests.size === 0) return changesOf(host);
  const all = [changesOf(host), ...Array.from(guests, ([id, guest]) => labelled(id, changesOf(guest), guest))];
  return {
    changes: new Map(all.flatMap(({ changes }) => [...changes])),
    hazards: all.flatMap(({ hazards }) => hazards),
  };
}

/** An object of a guest's transition as the rest of a review knows it. */
export function inGuest(id: string, object: Identity): Manifest {
  return annotate({ ...object }, { [Annotations.guestCluster]: id });
}

/** What a review with Helm leaves out. */
export function unrenderedGuestReleases(changes: readonly PlainChange[]): string[] {
  const releases = changes.filter(({ guestCluster, kind }) => guestCluster && kind === Kinds.HelmRelease.kind);
  const names = releases.map(({ namespace, name }) => `${namespace}/${name}`);
  if (names.length === 0) return [];
  return [`The HelmReleases that are declared in guest clusters are not rendered: ${listed(names, 5)}.`];
}

function guestTransition(id: string, host: Transition, layouts: readonly OutputLayout[]): Transition {
  const asOwn = (object: Manifest) =>
    annotate(object, { [Annotations.guestCluster]: undefined, [Annotations.stage]: stageOf(object) });
  const view = ({ guests, catalog }: Cluster) => viewCluster((guests.get(id) ?? []).map(asOwn), catalog);
  const transition: Transition = {
    ...transitionOf(view(host.before), view(host.after), layouts),
    unguardedMove: (before, after) => host.unguardedMove(inGuest(id, before), inGuest(id, after)),
    // The output folder's own kustomization never lists a guest's stages, so they are not handed over from it.
    gainsStageKustomizations: false,
  };

  const { namespace, releaseName } = parseGuest(id);
  const cluster = host.outcomes.get(idOf(identity(Kinds.HelmRelease, releaseName, namespace)));
  if (cluster?.action !== 'removed') return transition;
  const container = describe(subjectOf(cluster.before));
  const outcomes = Array.from(transition.outcomes, ([key, outcome]): [string, Outcome] => [
    key,
    outcome.before ? { action: 'removed', before: outcome.before, cause: 'container-deleted', container } : outcome,
  ]);
  return { ...transition, outcomes: new Map(outcomes) };
}

function labelled(id: string, { changes, hazards }: ObjectChanges, { outcomes }: Transition): ObjectChanges {
  const keyOf = (key?: string) => `${id} ${key}`;
  // Run against the host, a bare command could delete an object of the same name there.
  const kubectl = `kubectl --kubeconfig ${shellWord(`${parseGuest(id).releaseName}.kubeconfig`)} `;
  const isCopy = (key = '') => outcomes.get(key)?.before?.object.metadata.annotations?.[Annotations.copiedKeys];
  return {
    changes: new Map(
      Array.from(changes, ([key, change]) => [
        keyOf(key),
        compact({ ...change, guestCluster: id, command: change.command?.replace(/(?<=^|&& )kubectl /g, kubectl) }),
      ]),
    ),
    // A copy of a host's Secret holds nothing that is not on the host too.
    hazards: hazards
      .filter(({ kind, changeKey }) => kind !== 'delete' || !isCopy(changeKey))
      .map(({ subject, changeKey, detail = [], ...hazard }) => ({
        ...hazard,
        subject: subject && inGuest(id, subject),
        changeKey: keyOf(changeKey),
        detail: [id, ...detail],
      })),
  };
}
