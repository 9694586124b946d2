import { isOfPlatformChart, PLATFORM_RELEASE } from './writers';
import { PACKAGES_SOURCE, SYSTEM_NAMESPACE, VALUES_SECRET, VERSION_CONFIG_MAP } from '../../catalog/conventions';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { compact, differingPaths, formatPath, JsonMap, listAt, mapAt, valueAt } from '../../core/json';
import { isFluxSource, Kinds } from '../../core/kinds';
import { describe, identity, Identity, idOf, isType, Manifest } from '../../core/manifest';
import { counted, listed } from '../../core/wording';
import { Cluster, hasPackagesSource } from '../../cozystack/cluster';
import { CLUSTER_CA, CLUSTER_CA_KEY, SAVE_CLUSTER_CA } from '../../cozystack/platform/cluster-values';
import { LEGACY_CONFIG_MAPS, withLegacyOverrides } from '../../cozystack/platform/legacy-settings';
import { releaseOfOperator } from '../../cozystack/platform/live-operator';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { migrationsOf } from '../../cozystack/platform/versions';
import { withoutGeneratedFields } from '../../model/live-object';
import { viewCluster } from '../../model/view-cluster';
import { CLUSTER_VALUES_ID, comparable, parsedEntries } from '../../review/effective';
import { derivedItems } from '../../review/inventory';
import { PackageManifest } from '../../cozystack/packages';

const MIGRATION_RECORD = identity(Kinds.ConfigMap, VERSION_CONFIG_MAP, SYSTEM_NAMESPACE);
const MOST_LISTED = 10;

/** Objects of a cluster, by id. */
export type LiveObjects = ReadonlyMap<string, Manifest>;

/** What a switch to the input's mode involves. */
export interface SwitchPlan {
  readonly mode: 'expanded' | 'managed';
  /** The objects that change their writer. */
  readonly handed: readonly Identity[];
  /** The chart's Packages that the input lacks. They keep running, and nobody writes them any more. */
  readonly leftBehind: readonly Identity[];
  /** How the cluster's CA changes in the cluster values, and the releases that are upgraded for it. */
  readonly upgrades?: { readonly cause: string; readonly releases: readonly string[] };
}

/** The objects that `planSwitch` must know from the cluster, beside every Package and HelmRelease. */
export function switchLookups(cluster: Cluster): Identity[] {
  const fixed = [OPERATOR, PLATFORM_RELEASE, CLUSTER_CA, MIGRATION_RECORD, ...LEGACY_CONFIG_MAPS];
  return [...fixed, ...candidatesOf(cluster)];
}

/** Throws unless the cluster runs what the input describes: then a change of the writer can uninstall nothing. */
export function planSwitch(input: Cluster, live: LiveObjects): SwitchPlan {
  const mode = requireSamePlatform(input, live);
  const cluster = asChartSeesIt(input, live);
  const candidates = candidatesOf(cluster);
  const handed = candidates.filter((each) => mode === 'managed' || isOfPlatformChart(live.get(idOf(each))));
  const installed = candidates.filter((each) => isType(each, Kinds.Package) && !live.has(idOf(each)));
  const differences = [...new Set([...handed, ...installed])].flatMap((each) => differencesOf(each, cluster, live));
  if (differences.length > 0) {
    const more = differences.length > MOST_LISTED ? [`${differences.length - MOST_LISTED} more objects differ`] : [];
    const next = `Change only the mode. Deliver any other change in a commit of its own, or put the cluster's settings in the input: cozy8s adopt writes them down.`;
    throw new DiagnosticError(
      [...differences.slice(0, MOST_LISTED), ...more].map((text) => changesPlatform(text, next)),
    );
  }
  const leftBehind = [...live.values()].filter(
    (each) =>
      mode === 'expanded' && isType(each, Kinds.Package) && isOfPlatformChart(each) && !cluster.objects.has(idOf(each)),
  );
  return compact({ mode, handed, leftBehind, upgrades: upgradesOf(cluster, live) });
}

/** Throws where the switch would upgrade releases. */
export function refuseUpgrades({ mode, upgrades }: SwitchPlan): void {
  if (!upgrades) return;
  const accept = 'choose a quiet hour and give --allow-upgrades.';
  throw new DiagnosticError({
    code: 'switch-upgrades-releases',
    message: `${upgrades.cause}, so Helm upgrades ${counted(upgrades.releases.length, 'release')}: ${listed(upgrades.releases, MOST_LISTED)}`,
    next:
      mode === 'expanded'
        ? `To upgrade nothing, run ${SAVE_CLUSTER_CA}, and pass that file as --cluster-ca or clusterCa from now on. Or ${accept}`
        : `The platform chart always writes the CA, so ${accept}`,
  });
}

/** In managed mode, what the chart writes. In expanded mode, what it may have written. */
function candidatesOf(cluster: Cluster): Manifest[] {
  if (cluster.mode === 'managed')
    return derivedItems(cluster).flatMap(
      ({ writer, id }) => (writer === 'platform-chart' && cluster.objects.get(id)) || [],
    );
  return cluster.declared.filter((object) => (object.metadata.namespace ?? SYSTEM_NAMESPACE) === SYSTEM_NAMESPACE);
}

function requireSamePlatform(cluster: Cluster, live: LiveObjects): SwitchPlan['mode'] {
  const refusal = (message: string, next: string) => new DiagnosticError(changesPlatform(message, next));
  if (!cluster.mode || !cluster.complete)
    throw refusal(
      'the input does not say which objects its platform has',
      "Give the input that declares the cluster's platform.",
    );
  if (!hasPackagesSource(live))
    throw refusal(
      `the cluster lacks the input's Flux source ${PACKAGES_SOURCE}`,
      'Check the kubectl context. To install Cozystack on a new cluster, run cozy8s bootstrap.',
    );
  const [running, wanted] = [live, cluster.objects].map((objects) => releaseOfOperator(objects.get(idOf(OPERATOR))));
  if (running !== undefined && running !== wanted)
    throw refusal(
      `the cluster runs Cozystack ${running}, and the input is for ${wanted}`,
      'Check the kubectl context and --cozystack. Upgrade before the switch or after it.',
    );
  const recorded = Number(valueAt(live.get(idOf(MIGRATION_RECORD)), ['data', 'version']));
  const migrations = migrationsOf(cluster);
  if (migrations?.run && recorded < migrations.target)
    throw refusal(
      `the cluster has recorded the migration version ${recorded}, so the switch would run the migrations up to ${migrations.target}`,
      'Finish the upgrade in the present mode first.',
    );
  return cluster.mode;
}

/** The chart prefers some keys of the legacy ConfigMap to its own values. */
function asChartSeesIt(cluster: Cluster, live: LiveObjects): Cluster {
  if (!cluster.settings) return cluster;
  const declared = cluster.objects.get(idOf(PLATFORM)) as PackageManifest;
  const { platform, findings } = withLegacyOverrides(declared, cluster.settings, (wanted) => live.get(idOf(wanted)));
  if (!platform || findings.length === 0) return cluster;
  return viewCluster([...cluster.declared.filter((each) => idOf(each) !== idOf(PLATFORM)), platform], cluster.catalog);
}

/** Names paths and no values, since those can be credentials. */
function differencesOf(wanted: Manifest, cluster: Cluster, live: LiveObjects): string[] {
  const found = live.get(idOf(wanted));
  const steersReleases = isType(wanted, Kinds.Package) || isType(wanted, Kinds.PackageSource) || isFluxSource(wanted);
  if (!steersReleases && idOf(wanted) !== CLUSTER_VALUES_ID) return [];
  if (!found) return [`the input has ${describe(wanted)}, and the cluster does not`];
  const [old, now] = [found, wanted].map((object) => {
    if (!steersReleases) return { _cluster: { ...clusterValuesIn(object), [CLUSTER_CA_KEY]: undefined } };
    const bare = withoutGeneratedFields(object, cluster.catalog);
    return { spec: comparable({ id: idOf(bare), object: bare, writer: 'manifests' }, cluster, []).spec };
  });
  const paths = differingPaths(old, now).map(formatPath);
  return paths.length > 0 ? [`${describe(wanted)} differs from the cluster's in ${listed(paths, MOST_LISTED)}`] : [];
}

function upgradesOf(cluster: Cluster, live: LiveObjects): SwitchPlan['upgrades'] {
  const certificate = valueAt(live.get(idOf(CLUSTER_CA)), ['data', 'ca.crt']);
  const lookedUp = certificate && Buffer.from(String(certificate)).toString('base64');
  const old = clusterValuesIn(live.get(CLUSTER_VALUES_ID))[CLUSTER_CA_KEY];
  const now = cluster.mode === 'managed' ? lookedUp : cluster.clusterValues?.[CLUSTER_CA_KEY];
  if (old === now) return undefined;
  if (now !== undefined && now !== lookedUp) {
    const next = `Check the kubectl context. To get the CA byte for byte, run ${SAVE_CLUSTER_CA}`;
    throw new DiagnosticError(changesPlatform(`the input's cluster CA is not that of ${describe(CLUSTER_CA)}`, next));
  }
  const readsValues = (release: Manifest) =>
    listAt(release, ['spec', 'valuesFrom']).some((each) => valueAt(each, ['name']) === VALUES_SECRET);
  const readers = [...live.values()].filter((each) => isType(each, Kinds.HelmRelease) && readsValues(each));
  const change = now === undefined ? 'leaves' : old === undefined ? 'enters' : 'changes in';
  return {
    cause: `${CLUSTER_CA_KEY} ${change} the cluster values`,
    releases: readers.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`).sort(),
  };
}

function clusterValuesIn(secret: Manifest | undefined): JsonMap {
  return mapAt(secret && parsedEntries(secret), ['values.yaml', '_cluster']);
}

function changesPlatform(message: string, next: string): Diagnostic {
  return { code: 'switch-changes-platform', message, next };
}
