import { IConstruct } from 'constructs';
import { AppState } from './app-state';
import { orderConstructs } from './dependencies';
import { diagnosticsOf, inspectApp, Inspection } from './inspection';
import { Diagnostic, Finding, inReportOrder } from '../../core/diagnostic';
import { formatChain } from '../../core/graph';
import { Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { inApplyOrder } from '../../model/apply-order';
import { planStages, Stage, stageOf } from '../../model/stages';
import { versionOf } from '../../model/view-cluster';
import { ChangeRule } from '../../cozystack/concern';

/** A staged app, checked and sorted, with nothing written yet. */
export interface Synthesis {
  /** Absent where the app is not one cluster. The diagnostics then say so. */
  readonly cluster?: Cluster;
  /** The stages, and the objects in each, are in an order in which kubectl can apply them. */
  readonly stages: readonly Stage[];
  readonly diagnostics: readonly Diagnostic[];
  /** Traces and waives findings that were made later, such as by running a program. Absent without a cluster. */
  readonly trace?: (findings: Iterable<Finding>) => Diagnostic[];
  /** The house rules that judge a change which leads to this cluster. */
  readonly reviewRules?: readonly ChangeRule[];
}

/**
 * Runs every check on an app and sorts its objects into stages.
 * @param moreRules further rules, whose findings are traced and waived like the others
 */
export function synthesize(root: IConstruct, moreRules?: (cluster: Cluster) => Iterable<Finding>): Synthesis {
  const result = inspectApp(root, true);
  const [inspection] = result.inspections;
  if (inspection && moreRules) inspection.report(moreRules(inspection.cluster));
  // A plain App can hold several clusters, and gets the findings of each.
  const [stages = []] = result.inspections.map((each) => sortIntoStages(each, result.constructs));
  const diagnostics = inReportOrder([...diagnosticsOf(result), ...otherValidations(root, result.constructs)]);
  if (!inspection) return { stages, diagnostics };
  return {
    cluster: inspection.cluster,
    stages,
    diagnostics,
    trace: tracerOf(inspection),
    reviewRules: inspection.reviewRules,
  };
}

/** Traces and waives the findings that are made after an inspection. */
export function tracerOf(inspection: Inspection): NonNullable<Synthesis['trace']> {
  return (findings) => {
    const known = inspection.diagnostics.length;
    inspection.report(findings);
    return inspection.diagnostics.slice(known);
  };
}

function sortIntoStages(inspection: Inspection, constructs: readonly IConstruct[]): Stage[] {
  const manifestOf = new Map<IConstruct, Manifest>(
    inspection.entries.map((entry) => [entry.construct, entry.manifest]),
  );
  const order = orderConstructs(constructs, (construct) => {
    const manifest = manifestOf.get(construct);
    return manifest && stageOf(manifest);
  });
  for (const cycle of order.cycles) {
    const message = `constructs depend on each other: ${formatChain(cycle.map((construct) => construct.node.path))}`;
    inspection.report([{ code: 'stage-cycle', message, next: 'Remove one of these dependencies.' }], cycle[0]);
  }
  const { stages, findings } = planStages([...manifestOf.values()], order.stagesAfter);
  inspection.report(findings);
  const depths = new Map(Array.from(manifestOf, ([construct, manifest]) => [manifest, order.depthOf(construct)]));
  return stages.map((stage) => ({
    ...stage,
    objects: inApplyOrder(stage.objects, (each) => depths.get(each) ?? 0),
    ...(versionOf(stage.objects) !== undefined && { catalog: inspection.cluster.catalog }),
  }));
}

/** The validations of the user and of other libraries. */
function otherValidations(root: IConstruct, constructs: readonly IConstruct[]): Diagnostic[] {
  const state = AppState.of(root);
  state.validates = false;
  try {
    return constructs.flatMap((construct) =>
      construct.node.validate().map((message): Diagnostic => ({
        code: 'validation-failed',
        constructPath: construct.node.path,
        message,
        next: 'Correct the construct.',
      })),
    );
  } finally {
    state.validates = true;
  }
}
