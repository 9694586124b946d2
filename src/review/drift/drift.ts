/** Compares a cluster with its manifests, and says what becomes of each difference. It needs no dry run. */
import { Difference, differencesOf } from './differences';
import { EntryWriter } from './entries';
import { Fate, fateOfField, fateOfUndeclared, obstacleToApplying, wasApplied } from './fates';
import { DRIFT_VERDICTS, DriftEntry } from './types';
import { CatalogData } from '../../catalog/types';
import { ciphertextsIn, isEncrypted } from '../../core/ciphertext';
import { groupBy, sortedBy } from '../../core/collections';
import { compact, sameJson, valueAt } from '../../core/json';
import { APPLICATION_GROUP, Kinds } from '../../core/kinds';
import { isLocalConfig } from '../../core/kustomize';
import { describe, groupOf, identity, Identity, idOf, isType, Manifest } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { counted, listed } from '../../core/wording';
import { applicationOf } from '../../cozystack/applications';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { isIgnoredByFlux } from '../../model/flux-settings';
import { comesWithCozystack, isLiveKind, liveState } from '../../model/live';
import { asApiObject, asRelease, isChartOwned, isDerived, isReleaseOwnedByChart } from '../../model/live-object';
import { APPLIED_BY, appliedStage, LiveStages, sourceOfKustomization } from '../../model/live-stages';
import { stageNamesOf } from '../../model/stages';
import { TenantTree } from '../../cozystack/tenants';

/** The objects of a cluster, as its API server returned them. */
export interface Observation {
  readonly objects: readonly Manifest[];
  /** The kubeconfig context, where the cluster itself was read. A dump has none. */
  readonly context?: string;
  /** Whether a declared object would be among `objects` if the cluster had it. */
  wouldShow(declared: Manifest): boolean;
}

/** A difference with its fate if Flux applies the manifest. */
export interface JudgedDifference extends Difference {
  readonly fate: Fate;
}

/** How a cluster has drifted. */
export interface Drift {
  /** They hold no secret. */
  readonly entries: readonly DriftEntry[];
  /** What was not compared, in whole sentences. */
  readonly notes: readonly string[];
  /** For each declared object that the cluster has: that object, and how the two differ. */
  readonly found: ReadonlyMap<Manifest, { readonly live: Manifest; readonly differences: readonly JudgedDifference[] }>;
  /** The fate of each object that is a matter of these manifests, and that they lack. */
  readonly undeclared: ReadonlyMap<Manifest, Fate>;
}

/** @param stageFolders the stages of an output folder, which may have empty ones */
export function driftOf(
  observation: Observation,
  manifests: readonly Manifest[],
  catalog: CatalogData,
  stageFolders?: readonly string[],
): Drift {
  const { context } = observation;
  const objects = observation.objects.filter((each) => !valueAt(each, ['metadata', 'deletionTimestamp']));
  const declared = manifests.filter((each) => !isLocalConfig(each));
  const stages = new LiveStages(
    objects,
    declared.flatMap((each) => [each, asRelease(each, catalog)]),
  );
  const showsFlux = context !== undefined || objects.some((each) => isType(each, Kinds.Kustomization));
  const writer = new EntryWriter(new Masker([...declared, ...objects.map(withoutBookkeeping)]), catalog, context);
  const byId = new Map(objects.map((each) => [idOf(each), each]));
  const find = (object: Manifest) =>
    formsOf(object, catalog)
      .map((each) => byId.get(idOf(each)))
      .find(Boolean);
  const state = liveState(
    objects.filter((each) => !appliedStage(each)),
    catalog,
  );
  const chosen = new Map([...state.declared, ...state.untouched].map((each) => [idOf(each), each]));

  const entries: DriftEntry[] = [];
  const found = new Map<Manifest, { live: Manifest; differences: JudgedDifference[] }>();
  for (const manifest of declared) {
    const live = find(manifest);
    const applier = stages.applierOf(manifest) ?? (live ? undefined : stages.root);
    const obstacle = obstacleToApplying(manifest, live, applier, showsFlux);
    if (!live) {
      const fate = obstacle ?? { verdict: stages.holderOf(manifest) ? 'reverted' : 'pending' };
      if (observation.wouldShow(manifest) && !isIgnoredByFlux(manifest))
        entries.push(writer.missing(fate, manifest, applier));
      continue;
    }
    const isTakenOver = applier !== undefined || wasApplied(live);
    const inEffect = chosen.get(idOf(live));
    const differences = differencesOf(inFormOf(live, manifest, catalog), live, catalog, inEffect)
      .filter((each) => isWrittenByFlux(each, manifest, live) && (isTakenOver || changesEffect(each, inEffect)))
      .map((each) => ({ ...each, fate: fateOfField(each, manifest, live) }));
    found.set(manifest, { live, differences });
    const fateOf = ({ fate }: JudgedDifference) =>
      fate.verdict === 'stays' || fate.verdict === 'unknown' ? fate : (obstacle ?? fate);
    for (const group of groupBy(differences, (each) => JSON.stringify(fateOf(each))).values())
      entries.push(writer.fields(fateOf(group[0]), group, manifest, live, applier));
  }

  const taken = new Set(
    [
      ...declared.flatMap((each) => formsOf(each, catalog)),
      ...stages.own,
      ...[...stages.own].map(sourceOfKustomization),
    ].map(idOf),
  );
  const isInScope = scopeOf(declared);
  const stageNames = new Set(stageFolders ?? stageNamesOf(declared));
  const undeclared = new Map<Manifest, Fate>();
  const ofOthers: Manifest[] = [];
  for (const live of objects) {
    const releaseId = idOf(asRelease(live, catalog));
    if (taken.has(idOf(live)) || appliedStage(live) || (releaseId !== idOf(live) && byId.has(releaseId))) continue;
    const holder = formsOf(live, catalog)
      .map((each) => stages.holderOf(each))
      .find(Boolean);
    const own = chosen.get(releaseId);
    const isCandidate = isLiveKind(live) ? own !== undefined : holder !== undefined || isLeftByFlux(live, catalog);
    const isOwnHolder = holder !== undefined && stages.own.has(holder);
    if (!isCandidate || !(isOwnHolder || isInScope(live))) continue;
    const application = applicationOf(live);
    const belongsToChart =
      state.fromChart.has(idOf(live)) || (application !== undefined && isReleaseOwnedByChart(application));
    const additions = belongsToChart
      ? differencesOf(bare(live), live, catalog, own).filter(({ path }) => path[0] === 'spec')
      : undefined;
    if (additions?.length === 0) continue;
    if (holder && !isOwnHolder) {
      ofOthers.push(live);
      continue;
    }
    const isLeftByChart = !belongsToChart && isChartOwned(live) && !holder;
    const fate: Fate = isLeftByChart
      ? { verdict: 'orphaned', note: 'The platform chart no longer lists it, and it keeps running.' }
      : fateOfUndeclared(live, holder, stageNames, showsFlux);
    undeclared.set(live, fate);
    entries.push(writer.undeclared(fate, live, additions));
  }

  const order = ({ verdict, kind, namespace, name }: DriftEntry) =>
    [DRIFT_VERDICTS.indexOf(verdict), kind, namespace, name].join(' ');
  const encrypted = [...found.keys()]
    .filter(isEncrypted)
    .flatMap(ciphertextsIn)
    .filter(({ path }) => path[0] !== 'sops');
  const notes = [
    encrypted.length > 0 &&
      `The cluster was not compared with ${counted(encrypted.length, 'encrypted value')} of the manifests.`,
    !showsFlux &&
      entries.some(({ verdict }) => verdict === 'reverted') &&
      'The dump holds no Flux Kustomization, so it does not show whether a stage is suspended and reverts nothing.',
    ofOthers.length > 0 &&
      `Other Flux Kustomizations apply ${counted(ofOthers.length, 'object')} beside these manifests: ${listed(ofOthers.map(describe), 3)}.`,
  ].filter((note) => typeof note === 'string');
  return { entries: sortedBy(entries, order), notes, found, undeclared };
}

/** The ways in which a cluster may show an object, the one that holds most first. */
function formsOf(object: Manifest, catalog: CatalogData): Identity[] {
  const application = applicationOf(object);
  if (application) return [asRelease(object, catalog), asApiObject(application)];
  // The server drops the namespace of a cluster-scoped object.
  return [object, identity(object, object.metadata.name)];
}

function inFormOf(live: Manifest, manifest: Manifest, catalog: CatalogData): Manifest {
  const application = applicationOf(manifest);
  return application && groupOf(live) === APPLICATION_GROUP ? asApiObject(application) : asRelease(manifest, catalog);
}

/** Where Flux applies an application through Cozystack's API, that API writes the release's other fields itself. */
function isWrittenByFlux({ path }: Difference, manifest: Manifest, live: Manifest): boolean {
  return (
    groupOf(manifest) !== APPLICATION_GROUP ||
    groupOf(live) === APPLICATION_GROUP ||
    (path[0] === 'spec' && path[1] === 'values')
  );
}

/**
 * Until Flux has taken an adopted object over, it lacks the labels and annotations that `synth` adds, and may store a
 * setting in an older place. Neither is drift.
 */
function changesEffect({ path, declared }: Difference, inEffect?: Manifest): boolean {
  return declared === undefined || (path[0] !== 'metadata' && !sameJson(declared, valueAt(inEffect, path)));
}

/** Manifests without a platform answer only for their own namespaces, and for those of their tenants. */
function scopeOf(declared: readonly Manifest[]): (object: Manifest) => boolean {
  const ids = new Set(declared.map(idOf));
  if (ids.has(idOf(OPERATOR)) || ids.has(idOf(PLATFORM))) return () => true;
  const tenants = new TenantTree(declared.flatMap((each) => applicationOf(each) ?? []));
  const namespaces = new Set([...declared.flatMap((each) => each.metadata.namespace ?? []), ...tenants.all.keys()]);
  return ({ metadata: { namespace } }) => namespace !== undefined && namespaces.has(namespace);
}

/** The label is needed because `bootstrap` also applies Flux's credentials, which were never meant to be in Git. */
function isLeftByFlux(live: Manifest, catalog: CatalogData): boolean {
  const hasLabel = live.metadata.labels?.[APPLIED_BY.name] !== undefined;
  return hasLabel && wasApplied(live) && !isDerived(live) && !comesWithCozystack(live, catalog);
}

/** A manifest that claims nothing of an object but its name. */
function bare({ apiVersion, kind, metadata: { name, namespace, labels } }: Manifest): Manifest {
  return { apiVersion, kind, metadata: compact({ name, namespace, labels }), spec: {} };
}

/** The larger part of a served object holds no value of the user's. */
function withoutBookkeeping({ status: _status, metadata: { name, annotations }, ...rest }: Manifest): Manifest {
  return { ...rest, metadata: { name, annotations } } as Manifest;
}
