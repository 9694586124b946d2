import { realpathSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { repositoryKey } from './addresses';
import { ClusterDefinition, FleetDefinition, Located } from './definition';
import { FLEET_TYPE, isFleetProgram } from './fleet-file';
import { Layer, Layers } from './layers';
import { ProgramOutput, runFleetProgram } from './program';
import { readCluster } from './read-cluster';
import { FLEET_SCHEMA } from './schema';
import { SettingReader } from './setting-reader';
import { groupBy } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';
import { formatChain } from '../core/graph';
import { formatPath, own, Path } from '../core/json';
import { checkSchema } from '../core/schema-check';
import { didYouMean } from '../core/suggest';
import { readYamlMap } from '../core/text-file';

/** Reads a fleet file with its imports, or runs a fleet program. Throws a `DiagnosticError` that lists every fault. */
export function loadFleet(file: string): FleetDefinition {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    const next = `Give a fleet file. To deliver this folder, write a fleet file with inputs: [${file}], git.url and a cluster.`;
    throw new DiagnosticError({ code: 'fleet-usage', file, message: 'this is a folder, not a fleet', next });
  }
  return isFleetProgram(file) ? fleetOfProgram(runFleetProgram(file), file) : defineFleet(readYamlMap(file), file);
}

/** The fleet that a program has declared. Its findings point at props and constructs. */
export function fleetOfProgram({ document, clusters }: ProgramOutput, file: string): FleetDefinition {
  const locate = (at: Path) => {
    const [top, name, key, index] = at;
    const ofObject = top === 'clusters' && key === 'inputs' && own(clusters, String(name))?.constructPaths[index];
    return { constructPath: ofObject || `Fleet${at.length > 0 ? '.' : ''}${formatPath(at)}` };
  };
  const fleet = defineFleet({ value: document, locate }, file);
  return { ...fleet, clusters: fleet.clusters.map((each) => ({ ...each, constructs: own(clusters, each.name) })) };
}

/**
 * The fleet that a document describes.
 * @param file where the document counts as written: its paths start from that folder
 */
function defineFleet(document: Located, file: string): FleetDefinition {
  if (document.value.kind !== FLEET_TYPE.kind || document.value.apiVersion === undefined) {
    const next = `A fleet file begins with apiVersion: ${FLEET_TYPE.apiVersion} and kind: ${FLEET_TYPE.kind}.`;
    throw new DiagnosticError({ code: 'fleet-usage', file, message: 'this file is not a fleet file', next });
  }
  const reader = new SettingReader();
  const layers = withImports(document, file, reader);
  const shared = new Layers(layers);
  // What a faulty file would have declared is missing, and would be reported again as unknown.
  if (reader.faults.length > 0) throw new DiagnosticError(reader.faults);

  const declared = shared.at('clusters');
  const clusters = declared
    .keys()
    .map((name) => readCluster(name, new Layers([...layers, ...declared.at(name).layers]), reader));
  if (clusters.length === 0)
    reader.refuse(declared, 'missing-value', 'the fleet has no cluster', 'Declare a cluster under clusters.');
  refuseSharedFolders(clusters, reader);
  if (reader.faults.length > 0) throw new DiagnosticError(reader.faults);

  const lock = shared.at('lockFile');
  const { dir, name } = path.parse(file);
  return { file, lockFile: lock.isSet ? lock.reference().path : path.join(dir, `${name}.lock`), clusters };
}

/** The clusters with these names, in the fleet's order. Without names, all of them. */
export function selectClusters(fleet: FleetDefinition, names: readonly string[] = []): ClusterDefinition[] {
  const known = fleet.clusters.map((cluster) => cluster.name);
  const unknown = names.filter((name) => !known.includes(name));
  if (unknown.length === 0) return fleet.clusters.filter(({ name }) => names.length === 0 || names.includes(name));
  throw new DiagnosticError(
    unknown.map((name) => ({
      code: 'unknown-name' as const,
      file: fleet.file,
      message: `the fleet has no cluster ${name}`,
      next: didYouMean(name, known, 'Use a name that the fleet file has under clusters.'),
    })),
  );
}

/** Every file once, each after those that it imports. */
function withImports(root: Located, rootFile: string, reader: SettingReader): Layer[] {
  const layers: Layer[] = [];
  const finished = new Set<string>();
  const add = (document: Located, file: string, chain: readonly { file: string; identity: string }[]) => {
    const { faults, sound } = checkSchema(document.value, FLEET_SCHEMA, { subject: 'the fleet' });
    for (const fault of faults) reader.faults.push({ ...fault, ...document.locate(fault.path ?? []) });
    const layer = { value: sound, folder: path.dirname(file), locate: document.locate };
    for (const item of new Layers([layer]).at('imports').items()) {
      const imported = reader.mapFile(item);
      if (!imported) continue;
      const link = { file: item.reference().path, identity: realpathSync(item.reference().path) };
      const start = chain.findIndex((each) => each.identity === link.identity);
      if (start >= 0) {
        const cycle = formatChain([...chain.slice(start), link].map((each) => each.file));
        reader.refuse(item, 'import-cycle', `files import each other: ${cycle}`, 'Remove one of these imports.');
      } else if (!finished.has(link.identity)) {
        add(imported, link.file, [...chain, link]);
        finished.add(link.identity);
      }
    }
    layers.push(layer);
  };
  const identity = path.join(realpathSync(path.dirname(rootFile)), path.basename(rootFile));
  add(root, rootFile, [{ file: rootFile, identity }]);
  return layers;
}

/** A sync of one cluster would take the other's files for its own stale ones, and Flux would apply them. */
function refuseSharedFolders(clusters: readonly ClusterDefinition[], reader: SettingReader): void {
  const written = sharedFolders(clusters, 'url');
  for (const { cluster, folder, other } of written) {
    reader.faults.push({
      code: 'shared-folder',
      message: `the cluster ${cluster.name} is written to ${folder}, in the folder of the cluster ${other.name}`,
      next: 'Give each cluster its own git.path, branch or repository.',
      ...cluster.locate(['git', 'path']),
    });
  }
  for (const { cluster, folder, other } of written.length > 0 ? [] : sharedFolders(clusters, 'fluxUrl')) {
    // Where each states the address itself, it can be a mirror that every site has under one name.
    if (!cluster.git?.inheritsFluxUrl && !other.git?.inheritsFluxUrl) continue;
    reader.faults.push({
      code: 'shared-folder',
      message: `the cluster ${cluster.name} would fetch ${folder} from the folder of the cluster ${other.name}`,
      next: 'Set git.fluxUrl on each cluster that sets its own git.url.',
      ...cluster.locate(['git', 'fluxUrl']),
    });
  }
}

/** The clusters whose folder is another's, or inside another's, in the repositories that one of their addresses names. */
function sharedFolders(clusters: readonly ClusterDefinition[], address: 'url' | 'fluxUrl') {
  const targets = clusters.flatMap((cluster) => (cluster.git ? { cluster, ...cluster.git } : []));
  const branches = groupBy(targets, (target) => `${repositoryKey(target[address])} ${target.branch}`);
  return [...branches.values()].flatMap((neighbours) => {
    const byFolder = groupBy(neighbours, (target) => target.path.toLowerCase());
    return neighbours.flatMap((target) => {
      const parts = target.path.toLowerCase().split('/');
      const around = ['', ...parts.map((_, index) => parts.slice(0, index + 1).join('/'))];
      const other = around.map((folder) => byFolder.get(folder)?.[0]).find((each) => each && each !== target);
      return other ? { cluster: target.cluster, folder: target.path || '.', other: other.cluster } : [];
    });
  });
}
