import { DiffOptions, DiffOutcome, readComparison, reviewComparison } from './diff';
import { SideInput, sidesOf } from './sides';
import { Listener } from '../listener';
import { openCluster } from '../open-cluster';
import { Kinds } from '../../core/kinds';
import { groupOf, Identity, idOf, Manifest, ObjectType } from '../../core/manifest';
import { LEGACY_CONFIG_MAPS } from '../../cozystack/platform/legacy-settings';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { readOutputDelivery } from '../../fleet/bootstrap/output-delivery';
import { parseManifests } from '../../manifests/read';
import { isLiveKind, LIVE_KINDS } from '../../model/live';
import { APPLIED_BY, inventoryOf, LiveStages, refuseOtherDelivery } from '../../model/live-stages';
import { Delivery } from '../../model/stage-files';
import { isForbidden, Kubectl, KubeTarget, requireAllObjects, resourceOf } from '../../tools/kubectl';

/** Kinds that may keep running, or keep data, after they have left Git and Flux's inventory. */
const KINDS_OF_ORPHANS: readonly ObjectType[] = [
  Kinds.Namespace,
  Kinds.CustomResourceDefinition,
  Kinds.ConfigMap,
  Kinds.Secret,
  Kinds.Deployment,
  { ...Kinds.Deployment, kind: 'StatefulSet' },
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
];

/** Compares a cluster with an output, or with one cluster of a fleet. It only reads. */
export async function diffWithCluster(
  output: string,
  options: DiffOptions & KubeTarget,
  listener: Listener = {},
): Promise<DiffOutcome> {
  const [[name, { after, warnings }]] = readComparison({ objects: [], diagnostics: [] }, output, options).clusters;
  const later: SideInput = {
    ...after,
    objects: after.manifests.map((manifest) => ({ manifest, locate: () => ({}) })),
    diagnostics: [],
    synthesizedWith: after.catalog,
  };
  const live = await readForDrift(await openCluster(options, listener), after.manifests);
  const delivery = deliveryOfSide(output, name);
  if (delivery) refuseOtherDelivery(live.asServed ?? [], delivery);
  const clusters = new Map([[name, sidesOf(live, later, {})]]);
  const { reviews, diagnostics } = reviewComparison({ clusters, warnings }, options.accept);
  // The drift names every difference already. What the review adds is the harm that Flux's next run would do.
  return {
    reviews: reviews.map(({ isRendered: _isRendered, ...review }) => ({ ...review, changes: [] })),
    diagnostics,
  };
}

function deliveryOfSide(side: string, cluster?: string): Delivery | undefined {
  if (cluster === undefined) return readOutputDelivery(side, [])?.delivery;
  const { loadFleet } = require('../../fleet/load') as typeof import('../../fleet/load');
  const { deliveryOf } = require('../../fleet/synthesis') as typeof import('../../fleet/synthesis');
  return deliveryOf(loadFleet(side).clusters.find(({ name }) => name === cluster) ?? {});
}

/** One list for each kind. Of kinds that are not Cozystack's or Flux's, only what Flux has labelled or the manifests name. */
async function readForDrift(kubectl: Kubectl, declared: readonly Manifest[]): Promise<SideInput> {
  const lists = await Promise.all(LIVE_KINDS.map((type) => kubectl.listDirectly(resourceOf(type))));
  const objects = lists.flatMap(requireAllObjects);
  const inventories = [...new LiveStages(objects, declared).own].flatMap(inventoryOf);
  const typeKey = (type: ObjectType) => `${type.kind}.${groupOf(type)}`;
  const types = new Map(
    [...KINDS_OF_ORPHANS, ...inventories, ...declared]
      .filter((each) => !isLiveKind(each))
      .map((each) => [typeKey(each), each]),
  );
  const forbidden = new Set<string>();
  for (const [key, type] of types) {
    const result = await kubectl.list(type, { labels: { [APPLIED_BY.name]: undefined } }, { withOwnership: true });
    if (isForbidden(result)) forbidden.add(key);
    else for (const object of requireAllObjects(result)) objects.push(object);
  }
  const seen = new Set(objects.map(idOf));
  const isUnread = (object: Identity) => forbidden.has(typeKey(object));
  const rest = new Map([OPERATOR, ...LEGACY_CONFIG_MAPS, ...declared].map((each) => [idOf(each), each]));
  const unlabelled = [...rest.values()].filter((each) => !isLiveKind(each) && !seen.has(idOf(each)) && !isUnread(each));
  const items = [
    ...objects,
    ...requireAllObjects(await kubectl.get(unlabelled, { withOwnership: true })).filter(
      (each) => !seen.has(idOf(each)),
    ),
  ];
  return {
    ...parseManifests(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }), `context ${kubectl.context}`),
    reading: { context: kubectl.context, unread: new Set(declared.filter(isUnread).map(idOf)) },
  };
}
