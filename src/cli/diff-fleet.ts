import { existsSync } from 'node:fs';
import { readSide, SideFlags, Sides, sidesOf } from './diff-sides';
import { buildOptionsOf } from './input-options';
import { sortedBy, unique } from '../core/collections';
import { Diagnostic, DiagnosticError, severityOf } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';
import { isFleet } from '../fleet/fleet-file';
import { loadFleet } from '../fleet/load';
import { ClusterSynthesis, fleetDiagnostics, synthesizeCluster } from '../fleet/synthesis';
import { emptySide } from '../manifests/as-written';
import { Input } from '../manifests/read';
import { Side } from '../review/types';
import { withCheckout } from '../tools/git-checkout';

/** The sides of each cluster, by its name in the fleet. */
export interface FleetSides {
  readonly clusters: ReadonlyMap<string, Sides>;
  readonly warnings: readonly Diagnostic[];
}

/** The names of a fleet's clusters, and those of them that were asked for, synthesized. */
interface FleetSide {
  readonly names: readonly string[];
  readonly chosen: ReadonlyMap<string, ClusterSynthesis>;
}

const NO_CLUSTERS: FleetSide = { names: [], chosen: new Map() };

/** Reads two sides of which at least one is a fleet. The other may be one cluster's manifests, or its dump. */
export function loadFleetSides(pathBefore: string, pathAfter: string, flags: SideFlags): FleetSides {
  const older = earlierFleet(pathBefore, { ...flags, cozystack: flags.baseCozystack ?? flags.cozystack });
  const newer = isFleet(pathAfter) ? readFleet(pathAfter, flags) : undefined;
  const known = unique([older, newer].flatMap((side) => side?.names ?? []));
  const unknown = (flags.cluster ?? []).filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    throw new DiagnosticError(
      unknown.map((name): Diagnostic => ({
        code: 'unknown-name',
        message: `the fleet has no cluster ${name}`,
        next: didYouMean(name, known),
      })),
    );
  }
  if (older && newer) return pairedByName(older, newer);

  const [[name, only] = [], second] = (older ?? newer ?? NO_CLUSTERS).chosen;
  if (!name || !only || second) {
    const message = 'one side is a fleet and the other is not, so only one cluster can be compared';
    throw new DiagnosticError({ code: 'cluster-needed', message, next: 'Pick one with --cluster.' });
  }
  const inputs = [
    older ? asInput(only) : readSide(pathBefore, flags, flags.base),
    newer ? asInput(only) : readSide(pathAfter, flags),
  ];
  return { clusters: new Map([[name, sidesOf(inputs[0], inputs[1], flags)]]), warnings: [] };
}

function readFleet(file: string, flags: SideFlags): FleetSide {
  const fleet = loadFleet(file);
  const options = buildOptionsOf(flags);
  const wanted = fleet.clusters.filter(({ name }) => flags.cluster?.includes(name) ?? true);
  return {
    names: fleet.clusters.map(({ name }) => name),
    chosen: new Map(wanted.map((cluster) => [cluster.name, synthesizeCluster(fleet, cluster, options)])),
  };
}

function earlierFleet(file: string, flags: SideFlags): FleetSide | undefined {
  const { base } = flags;
  if (base === undefined) return isFleet(file) ? readFleet(file, flags) : undefined;
  return withCheckout(base, file, (copy, root) => {
    if (!existsSync(copy) && flags.allowEmpty) return NO_CLUSTERS;
    if (!existsSync(copy))
      throw emptySide(`${base}:${file}`, 'Check the path. If the fleet is new, add --allow-empty.');
    try {
      const side = isFleet(copy) ? readFleet(copy, flags) : undefined;
      refuseErrors([...(side?.chosen.values() ?? [])]);
      return side;
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      // The copy is gone by the time anyone reads the message.
      throw new DiagnosticError(
        error.diagnostics.map((each) => ({ ...each, file: each.file?.replace(root, `${base}:`) })),
      );
    }
  });
}

function errorsOf(cluster: ClusterSynthesis): Diagnostic[] {
  return cluster.diagnostics.filter((each) => severityOf(each) === 'error');
}

function refuseErrors(clusters: readonly ClusterSynthesis[]): void {
  const errors = fleetDiagnostics(
    clusters.map((each) => ({ definition: each.definition, diagnostics: errorsOf(each) })),
  );
  if (errors.length > 0) throw new DiagnosticError(errors);
}

function sideOf(synthesis: ClusterSynthesis): Side {
  const manifests = synthesis.stages.flatMap((stage) => stage.objects);
  return { manifests, catalog: synthesis.cluster?.catalog, findings: errorsOf(synthesis) };
}

function asInput(synthesis: ClusterSynthesis): Input {
  refuseErrors([synthesis]);
  return {
    objects: sideOf(synthesis).manifests.map((manifest) => ({ manifest, locate: () => ({}) })),
    diagnostics: [],
  };
}

function pairedByName(older: FleetSide, newer: FleetSide): FleetSides {
  // What a new release refuses belongs in the report, which lists the findings that are about an object.
  const isUpgradeOnly = (later: ClusterSynthesis) => {
    const versions = [older.chosen.get(later.definition.name), later].map((each) => each?.cluster?.catalog.version);
    return (
      !versions.includes(undefined) && versions[0] !== versions[1] && errorsOf(later).every(({ object }) => object)
    );
  };
  refuseErrors([...older.chosen.values(), ...[...newer.chosen.values()].filter((each) => !isUpgradeOnly(each))]);
  const pairs = sortedBy(newer.chosen, ([name]) => name).map(([name, later]): [string, Sides] => {
    const earlier = older.chosen.get(name);
    return [name, { before: earlier ? sideOf(earlier) : { manifests: [] }, after: sideOf(later), warnings: [] }];
  });
  const warnings = [...older.chosen.keys()]
    .filter((name) => !newer.chosen.has(name))
    .map((name): Diagnostic => ({
      code: 'not-compared',
      message: `the cluster ${name} leaves the fleet`,
      next: 'Its repository and the cluster itself stay as they are.',
    }));
  return { clusters: new Map(pairs), warnings };
}
