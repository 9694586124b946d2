import * as path from 'node:path';
import { ClusterInput } from './cluster-input';
import { ClusterDefinition, ConstructsOutcome, FleetDefinition } from './definition';
import { readReferenced } from './layers';
import { loadFleet, selectClusters } from './load';
import { applyLock, applyMirroredPackages } from './lock/apply';
import { readLock } from './lock/lock-file';
import { SealedSynthesis } from './secrets/keyring';
import { plaintextCredentials } from './secrets/plaintext';
import { loadCatalog } from '../catalog/catalog-file';
import { CatalogStamp, findStampedCatalog } from '../catalog/recorded-catalog';
import { CatalogData } from '../catalog/types';
import { groupBy } from '../core/collections';
import { Diagnostic, DiagnosticError, formatDiagnostic, inReportOrder } from '../core/diagnostic';
import { Kinds } from '../core/kinds';
import { earlierOutputIn, writeOutputFolder } from '../core/output-folder';
import { unlistedManifestWarnings } from '../core/unlisted-manifests';
import { readText } from '../core/text-file';
import { listed } from '../core/wording';
import { build, BuildOptions } from '../manifests/build';
import { buildEncrypted } from '../manifests/encrypted';
import { loadRules } from '../manifests/rule-files';
import { isEncrypted } from '../core/ciphertext';
import { stampIn } from '../model/view-cluster';
import { Delivery, stageFiles } from '../model/stage-files';
import { Waiver } from '../model/waivers';
import { withoutCachingRenders } from '../tools/cache';

const MOST_CLUSTERS_NAMED = 5;

/** One cluster of a fleet, checked and sorted into stages. Its catalog is `cluster.catalog`. */
export interface ClusterSynthesis extends SealedSynthesis {
  readonly definition: ClusterDefinition;
  /** The credentials in it that are not encrypted, and not waived. */
  plaintextCredentials(): Diagnostic[];
}

/**
 * Synthesizes clusters of the fleet in a file or a program, offline and with no key. It throws for faults of the fleet
 * itself; those of a cluster are among that cluster's diagnostics.
 * @param names by default, all
 * @param options win over the fleet's settings
 */
export function synthesizeFleet(file: string, names?: readonly string[], options?: BuildOptions): ClusterSynthesis[] {
  const fleet = loadFleet(file);
  return selectClusters(fleet, names).map((cluster) => synthesizeCluster(fleet, cluster, options));
}

/** The same where exactly one cluster is needed. A fleet of one needs no name. */
export function synthesizeOne(file: string, names?: readonly string[], options?: BuildOptions): ClusterSynthesis {
  const fleet = loadFleet(file);
  const selected = selectClusters(fleet, names);
  if (selected.length === 1) return synthesizeCluster(fleet, selected[0], options);
  throw new DiagnosticError({
    code: 'cluster-needed',
    file,
    message: `this command works on one cluster at a time, and there are ${selected.length}`,
    next: `Pick one with --cluster, such as --cluster ${selected[0].name}.`,
  });
}

/** Synthesizes one cluster. Every fault comes back as a diagnostic. */
export function synthesizeCluster(
  fleet: FleetDefinition,
  definition: ClusterDefinition,
  options: BuildOptions = {},
): ClusterSynthesis {
  try {
    return { definition, ...sealedSynthesis(fleet, definition, options) };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const failed = { stages: [], diagnostics: error.diagnostics };
    return { definition, ...failed, secretFiles: [], rebuild: () => failed, plaintextCredentials: () => [] };
  }
}

function sealedSynthesis(
  fleet: FleetDefinition,
  declared: ClusterDefinition,
  given: BuildOptions,
): Omit<ClusterSynthesis, 'definition'> {
  const lock = readLock(fleet.lockFile);
  const pinned = applyLock(declared, lock);
  const source = new ClusterInput(pinned.cluster);
  const input = source.assemble();
  const manifests = input.objects.map(({ manifest }) => manifest);
  const catalog = chooseCatalog(declared, given.catalog, stampIn(manifests));
  const installerValues = given.installer ?? declared.installerValues;
  const mirrored = applyMirroredPackages({ ...pinned.cluster, installerValues }, lock, { catalog, manifests });
  const { cluster } = mirrored;
  const waivers = [...cluster.waivers, ...(given.waivers ?? [])];
  const isUnwaived = ({ code }: Diagnostic) => !waivers.some((waiver) => waiver.code === code);
  const faults = [...pinned.diagnostics, ...mirrored.diagnostics].filter(isUnwaived);
  const options: BuildOptions = {
    catalog,
    waivers,
    installer: cluster.installerValues,
    mode: given.mode ?? (cluster.mode as BuildOptions['mode']),
    applicationForm: given.applicationForm ?? (cluster.applicationForm as BuildOptions['applicationForm']),
    clusterCa: given.clusterCa ?? (cluster.clusterCa && readReferenced(cluster.clusterCa, readText, faults)),
    rules: [...cluster.rules.flatMap((file) => readReferenced(file, loadRules, faults) ?? []), ...(given.rules ?? [])],
    moreRules: given.moreRules,
  };
  const synthesis = buildEncrypted(input, options, source.secrets.ciphertexts);
  const found = withConstructFindings(synthesis.diagnostics, cluster.constructs, isUnwaived);
  return {
    ...synthesis,
    diagnostics: inReportOrder([...faults, ...found]),
    secretFiles: source.secrets.files,
    rebuild: (reveal) =>
      withoutCachingRenders(() => build(source.assemble(reveal), { ...options, moreRules: undefined })),
    plaintextCredentials: () =>
      (synthesis.cluster && synthesis.trace?.(plaintextCredentials(synthesis.cluster, source.secrets.ciphertexts))) ??
      [],
  };
}

/** The rules see the objects of constructs a second time, now in the whole cluster, but know less of their origin. */
function withConstructFindings(
  found: readonly Diagnostic[],
  constructs: ConstructsOutcome | undefined,
  isUnwaived: (diagnostic: Diagnostic) => boolean,
): readonly Diagnostic[] {
  if (!constructs) return found;
  const messagesOf = (diagnostics: readonly Diagnostic[]) => new Set(diagnostics.map(({ message }) => message));
  const confirmed = messagesOf(found);
  const standing = [
    ...constructs.diagnostics.filter(isUnwaived),
    ...constructs.provisional.filter(({ message }) => confirmed.has(message)),
  ];
  const known = messagesOf(standing);
  return [...standing, ...found.filter(({ message }) => !known.has(message))];
}

/**
 * The catalog that a cluster is built with. Throws a `DiagnosticError` where there is none.
 * @param synthesizedFor the release of a finished platform among the inputs, which nothing here can change
 */
export function chooseCatalog(
  cluster: ClusterDefinition,
  given?: CatalogData,
  synthesizedFor?: CatalogStamp,
): CatalogData {
  const refuse = (faults: readonly Diagnostic[]) =>
    new DiagnosticError(faults.map((fault) => (fault.file ? fault : { ...fault, ...cluster.locate(['cozystack']) })));
  let catalog: CatalogData;
  try {
    catalog = given ?? cluster.constructs?.catalog ?? loadCatalog(cluster.cozystack ?? synthesizedFor?.version);
  } catch (error) {
    throw error instanceof DiagnosticError ? refuse(error.diagnostics) : error;
  }
  if (synthesizedFor === undefined || findStampedCatalog(synthesizedFor, [catalog]) === catalog) return catalog;
  const { version } = synthesizedFor;
  const other = version === catalog.version ? 'another catalog of that version' : version;
  const message = `the fleet sets the cluster to Cozystack ${catalog.version}, but its platform was made for ${other}`;
  throw refuse([
    {
      code: 'invalid-catalog',
      message,
      next: "Choose the release in one place only: the cluster's cozystack setting.",
    },
  ]);
}

/** Where a cluster's Flux finds its stages, if the fleet says. */
export function deliveryOf({ git, sops }: Partial<Pick<ClusterDefinition, 'git' | 'sops'>>): Delivery | undefined {
  const source = git && { kind: Kinds.GitRepository.kind, name: git.sourceName };
  return source && { source, path: git.path, decryptionSecret: sops?.secretName };
}

/** The findings of several clusters. Each is given once, with the clusters that have it. */
export function fleetDiagnostics(
  clusters: readonly Pick<ClusterSynthesis, 'definition' | 'diagnostics'>[],
): Diagnostic[] {
  const all = clusters.flatMap(({ definition, diagnostics }) => diagnostics.map((each) => ({ each, definition })));
  const merged = Array.from(groupBy(all, ({ each }) => formatDiagnostic(each)).values(), (twins) => {
    const names = listed(
      twins.map(({ definition }) => definition.name),
      MOST_CLUSTERS_NAMED,
    );
    const [{ each }] = twins;
    return { ...each, message: `${each.message} (cluster${twins.length > 1 ? 's' : ''} ${names})` };
  });
  return inReportOrder(merged);
}

/** A cluster with the warning that its secrets are not yet encrypted for it, where it has any. */
export function withSyncReminder(cluster: ClusterSynthesis, waivers: readonly Waiver[] = []): ClusterSynthesis {
  const isWaived = [...cluster.definition.waivers, ...waivers].some(({ code }) => code === 'needs-sync');
  if (isWaived || !cluster.stages.some((stage) => stage.objects.some(isEncrypted))) return cluster;
  const reminder: Diagnostic = {
    code: 'needs-sync',
    message: 'the output holds the ciphertext of the source files, which Flux may be unable to decrypt',
    next: 'Deliver it with cozy8s sync, which encrypts for the cluster.',
  };
  return { ...cluster, diagnostics: [...cluster.diagnostics, reminder] };
}

/** Writes each cluster's stages to a folder of its name, and returns the warnings about those folders. */
export function writeClusters(
  folder: string,
  clusters: readonly ClusterSynthesis[],
  waivers: readonly Waiver[] = [],
): Diagnostic[] {
  return clusters.flatMap(({ definition, stages }) => {
    const output = path.join(folder, definition.name);
    writeOutputFolder(output, stageFiles(stages, deliveryOf(definition), earlierOutputIn(output)));
    return unlistedManifestWarnings(output, [...definition.waivers, ...waivers]);
  });
}
