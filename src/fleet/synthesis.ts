import * as path from 'node:path';
import { ClusterInput } from './cluster-input';
import { ClusterDefinition, FleetDefinition } from './definition';
import { readReferenced } from './layers';
import { loadFleet, selectClusters } from './load';
import { SealedSynthesis } from './secrets/keyring';
import { loadCatalog } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import { groupBy } from '../core/collections';
import { Diagnostic, DiagnosticError, formatDiagnostic, inReportOrder } from '../core/diagnostic';
import { compact } from '../core/json';
import { Kinds } from '../core/kinds';
import { writeOutputFolder } from '../core/output-folder';
import { readText } from '../core/text-file';
import { build, BuildOptions } from '../manifests/build';
import { buildEncrypted } from '../manifests/encrypted';
import { isEncrypted } from '../model/ciphertext';
import { versionOf } from '../model/cluster';
import { Delivery, stageFiles } from '../model/stage-files';

const MOST_CLUSTERS_NAMED = 5;

/** One cluster of a fleet, checked and sorted into stages. Its catalog is `cluster.catalog`. */
export interface ClusterSynthesis extends SealedSynthesis {
  readonly definition: ClusterDefinition;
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
    message: `this works on one cluster, and there are ${selected.length}`,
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
    return { definition, ...failed, secretFiles: [], rebuild: () => failed };
  }
}

function sealedSynthesis(_fleet: FleetDefinition, cluster: ClusterDefinition, given: BuildOptions): SealedSynthesis {
  const faults: Diagnostic[] = [];
  const source = new ClusterInput(cluster);
  const input = source.assemble();
  const options: BuildOptions = {
    mode: cluster.mode as BuildOptions['mode'],
    applicationForm: cluster.applicationForm as BuildOptions['applicationForm'],
    installer: cluster.installerValues,
    clusterCa: cluster.clusterCa && readReferenced(cluster.clusterCa, readText, faults),
    ...compact(given),
    catalog: chooseCatalog(cluster, given.catalog, versionOf(input.objects.map(({ manifest }) => manifest))),
    waivers: [...cluster.waivers, ...(given.waivers ?? [])],
  };
  const synthesis = buildEncrypted(input, options, source.secrets.ciphertexts);
  // The rules see the objects of constructs a second time here, and know less about where they are from.
  const ofConstructs = cluster.constructs?.diagnostics ?? [];
  const known = new Set(ofConstructs.map(({ message }) => message));
  const others = synthesis.diagnostics.filter(({ message }) => !known.has(message));
  return {
    ...synthesis,
    diagnostics: inReportOrder([...faults, ...ofConstructs, ...others]),
    secretFiles: source.secrets.files,
    rebuild: (reveal) => build(source.assemble(reveal), { ...options, moreRules: undefined }),
  };
}

/** @param synthesizedFor the release of a finished platform among the inputs, which nothing here can change */
function chooseCatalog(cluster: ClusterDefinition, given?: CatalogData, synthesizedFor?: string): CatalogData {
  const refuse = (faults: readonly Diagnostic[]) =>
    new DiagnosticError(faults.map((fault) => (fault.file ? fault : { ...fault, ...cluster.locate(['cozystack']) })));
  let catalog: CatalogData;
  try {
    catalog = given ?? cluster.constructs?.catalog ?? loadCatalog(cluster.cozystack ?? synthesizedFor);
  } catch (error) {
    throw error instanceof DiagnosticError ? refuse(error.diagnostics) : error;
  }
  if (synthesizedFor === undefined || synthesizedFor === catalog.version) return catalog;
  const message = `the cluster is to run Cozystack ${catalog.version}, but its platform was made for ${synthesizedFor}`;
  throw refuse([{ code: 'invalid-catalog', message, next: "Choose the release with the cluster's cozystack alone." }]);
}

/** Where a cluster's Flux finds its stages, if the fleet says. */
export function deliveryOf({ git, sops }: ClusterDefinition): Delivery | undefined {
  const source = git && { kind: Kinds.GitRepository.kind, name: git.sourceName };
  return source && { source, path: git.path, decryptionSecret: sops.secretName };
}

/** The findings of several clusters. Each is given once, with the clusters that have it. */
export function fleetDiagnostics(
  clusters: readonly Pick<ClusterSynthesis, 'definition' | 'diagnostics'>[],
): Diagnostic[] {
  const all = clusters.flatMap(({ definition, diagnostics }) => diagnostics.map((each) => ({ each, definition })));
  const merged = Array.from(groupBy(all, ({ each }) => formatDiagnostic(each)).values(), (twins) => {
    const names = twins.slice(0, MOST_CLUSTERS_NAMED).map(({ definition }) => definition.name);
    const more = twins.length > names.length ? ` and ${twins.length - names.length} more` : '';
    const [{ each }] = twins;
    return { ...each, message: `${each.message} (cluster${twins.length > 1 ? 's' : ''} ${names.join(', ')}${more})` };
  });
  return inReportOrder(merged);
}

/** A cluster with the warning that its secrets are not yet encrypted for it, where it has any. */
export function withSyncReminder(cluster: ClusterSynthesis): ClusterSynthesis {
  const isWaived = cluster.definition.waivers.some(({ code }) => code === 'needs-sync');
  if (isWaived || !cluster.stages.some((stage) => stage.objects.some(isEncrypted))) return cluster;
  const reminder: Diagnostic = {
    code: 'needs-sync',
    message: 'the output holds the ciphertext of the source files, which Flux may be unable to decrypt',
    next: 'Deliver it with cozy8s sync, which encrypts for the cluster.',
  };
  return { ...cluster, diagnostics: [...cluster.diagnostics, reminder] };
}

/** Writes each cluster's stages to a folder of its name. */
export function writeClusters(folder: string, clusters: readonly ClusterSynthesis[]): void {
  for (const { definition, stages } of clusters)
    writeOutputFolder(path.join(folder, definition.name), stageFiles(stages, deliveryOf(definition)));
}
