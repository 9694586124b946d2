import { existsSync } from 'node:fs';
import { DiffSide, readSide, SideOptions, SideInput, Sides, sidesOf } from './sides';
import { buildOptionsOf, refuseNamespaceForFleet } from '../input';
import { sortedBy } from '../../core/collections';
import { Diagnostic, DiagnosticError, isAboutHouseRule, severityOf } from '../../core/diagnostic';
import { FleetDefinition } from '../../fleet/definition';
import { isFleet } from '../../fleet/fleet-file';
import { loadFleet, selectClusters } from '../../fleet/load';
import { ClusterSynthesis, deliveryOf, fleetDiagnostics, synthesizeCluster } from '../../fleet/synthesis';
import { emptySide } from '../../manifests/as-written';
import { atRevision } from '../../manifests/read-revision';
import { Side } from '../../review/types';
import { withRevision } from '../../tools/git-revision';

/** The sides of each cluster, by its name in the fleet. */
export interface FleetSides {
  readonly clusters: ReadonlyMap<string, Sides>;
  readonly warnings: readonly Diagnostic[];
}

/** A fleet, and those of its clusters that were asked for, synthesized. */
interface FleetSide {
  readonly fleet?: FleetDefinition;
  readonly chosen: ReadonlyMap<string, ClusterSynthesis>;
}

const NO_CLUSTERS: FleetSide = { chosen: new Map() };

/** Reads two sides of which at least one is a fleet. The other may be one cluster's manifests, or its dump. */
export function loadFleetSides(before: DiffSide, after: DiffSide, options: SideOptions): FleetSides {
  refuseNamespaceForFleet(options);
  const older =
    typeof before === 'string'
      ? earlierFleet(before, { ...options, cozystack: options.baseCozystack ?? options.cozystack })
      : undefined;
  const newer = typeof after === 'string' && isFleet(after) ? readFleet(after, options) : undefined;
  refuseUnknownClusters(
    [newer, older].flatMap((side) => side?.fleet ?? []),
    options.cluster,
  );
  if (older && newer) return pairedByName(older, newer);

  const [[name, only] = [], second] = (older ?? newer ?? NO_CLUSTERS).chosen;
  if (!name || !only || second) {
    const message = 'one side is a fleet and the other is not, so only one cluster can be compared';
    throw new DiagnosticError({ code: 'cluster-needed', message, next: 'Pick the cluster with --cluster.' });
  }
  if (newer) refuseErrors([only]);
  const inputs = [
    older ? asInput(only) : readSide(before, options, options.base),
    newer ? asInput(only) : readSide(after, options),
  ];
  return { clusters: new Map([[name, sidesOf(inputs[0], inputs[1], options)]]), warnings: [] };
}

/** A cluster that either side has is known. */
function refuseUnknownClusters(fleets: readonly FleetDefinition[], names?: readonly string[]): void {
  const byName = new Map(fleets.flatMap(({ clusters }) => clusters.map((each) => [each.name, each] as const)));
  selectClusters({ ...fleets[0], clusters: [...byName.values()] }, names);
}

function readFleet(file: string, options: SideOptions): FleetSide {
  const fleet = loadFleet(file);
  const buildOptions = buildOptionsOf(options);
  const wanted = fleet.clusters.filter(({ name }) => options.cluster?.includes(name) ?? true);
  return {
    fleet,
    chosen: new Map(wanted.map((cluster) => [cluster.name, synthesizeCluster(fleet, cluster, buildOptions)])),
  };
}

function earlierFleet(file: string, options: SideOptions): FleetSide | undefined {
  const { base } = options;
  const read = (location: string) => {
    if (!isFleet(location)) return undefined;
    const { fleet, chosen } = readFleet(location, options);
    const clusters = [...chosen.values()].map(withoutHouseFindings);
    refuseErrors(clusters);
    return { fleet, chosen: new Map(clusters.map((each) => [each.definition.name, each])) };
  };
  if (base === undefined) return read(file);
  return withRevision(base, file, (revision) => {
    const { copy } = revision;
    if (!existsSync(copy) && options.allowEmpty) return NO_CLUSTERS;
    if (!existsSync(copy))
      throw emptySide(`${base}:${file}`, 'Check the path. If the fleet is new, add --allow-empty.');
    try {
      return read(copy);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      throw new DiagnosticError(error.diagnostics.map((each) => atRevision(each, base, revision)));
    }
  });
}

/** House rules judge the later side alone, so that the change which obeys a new rule can be reviewed. */
function withoutHouseFindings(cluster: ClusterSynthesis): ClusterSynthesis {
  return { ...cluster, diagnostics: cluster.diagnostics.filter((each) => !isAboutHouseRule(each)) };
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
  return {
    manifests,
    catalog: synthesis.cluster?.catalog,
    findings: errorsOf(synthesis),
    reviewRules: synthesis.reviewRules,
    isDeliveredInStages: deliveryOf(synthesis.definition) !== undefined,
  };
}

function asInput(synthesis: ClusterSynthesis): SideInput {
  const { manifests, catalog, isDeliveredInStages, reviewRules } = sideOf(synthesis);
  return {
    objects: manifests.map((manifest) => ({ manifest, locate: () => ({}) })),
    diagnostics: [],
    catalogs: catalog && [catalog],
    isDeliveredInStages,
    reviewRules,
  };
}

function pairedByName(older: FleetSide, newer: FleetSide): FleetSides {
  // What a new release refuses belongs in the report, which lists the findings that are about an object.
  const isUpgradeOnly = (later: ClusterSynthesis) => {
    const versions = [older.chosen.get(later.definition.name), later].map((each) => each?.cluster?.catalog.version);
    return (
      !versions.includes(undefined) &&
      versions[0] !== versions[1] &&
      errorsOf(later).every((each) => each.object && !isAboutHouseRule(each))
    );
  };
  refuseErrors([...newer.chosen.values()].filter((each) => !isUpgradeOnly(each)));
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
