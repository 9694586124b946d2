/** Turns the arguments of the public classes into those of the workflows. */
import { ApiObject } from 'cdk8s';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { FleetCluster } from '../../fleet/fleet';
import type { DiffSide, SideOptions } from '../../workflows/diff/sides';
import type { HelmOptions } from '../../workflows/render/helm';
import { fullKubeVersion, isApiVersion } from '../../workflows/render/versions';
import { Subject, Synthesized, synthesizeSubject, synthesizedSide } from '../../workflows/subject';
import { ReviewOptions, ReviewRenderOptions, YamlInputOptions } from '../options';

/** The options under the names of the command line's flags. */
export function sideOptions(options: ReviewOptions): SideOptions {
  const { installerValuesFile, clusterCaFile, clusters, ruleFiles, waive = {}, ...sameName } = options;
  return {
    ...sameName,
    installerValues: installerValuesFile,
    clusterCa: clusterCaFile,
    cluster: clusters,
    rules: ruleFiles,
    waive: Object.entries(waive).map(([code, reason]) => ({ code, reason })),
  };
}

/** The same for the options of rendering. */
export function helmOptions(options: ReviewRenderOptions): HelmOptions {
  const { sources = {}, sourcesBefore = {}, kubeVersion, apiVersions, jobs } = options;
  const refuse = (option: keyof ReviewRenderOptions, next: string): never => {
    throw new DiagnosticError({ code: 'invalid-value', message: `${option} is ${options[option]}`, next });
  };
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs >= 1)) refuse('jobs', 'Give a whole number from 1.');
  if (apiVersions?.every(isApiVersion) === false)
    refuse('apiVersions', 'Write each as GROUP/VERSION or GROUP/VERSION/Kind.');
  return {
    source: new Map(Object.entries(sources)),
    sourceBefore: new Map(Object.entries(sourcesBefore)),
    kubeVersion:
      kubeVersion === undefined
        ? undefined
        : (fullKubeVersion(kubeVersion) ?? refuse('kubeVersion', 'Write it as 1.33.12.')),
    apiVersions,
    jobs,
  };
}

/** The whole cluster that a subject is part of. */
export function clusterOf(subject: Subject, options: YamlInputOptions): Synthesized {
  refuseFleetCluster(subject);
  return synthesizeSubject(subject, sideOptions(options));
}

/** A subject as one side of a diff. */
export function diffSide(
  subject: Subject,
  { allowEmpty }: ReviewOptions,
  isIgnored?: (each: Diagnostic) => boolean,
): DiffSide {
  if (typeof subject === 'string') return subject;
  refuseFleetCluster(subject);
  const isEmpty = allowEmpty && !subject.node.root.node.findAll().some(ApiObject.isApiObject);
  return isEmpty ? { objects: [], diagnostics: [] } : synthesizedSide(subject, isIgnored);
}

/** The constructs are only a part of such a cluster, so a result would leave out its inputs and releases unseen. */
function refuseFleetCluster(subject: Subject): void {
  // cdk8s makes `instanceof` true for every chart.
  const isFleetCluster = (each: object) => Object.prototype.isPrototypeOf.call(FleetCluster.prototype, each);
  if (typeof subject === 'string' || !subject.node.root.node.children.some(isFleetCluster)) return;
  throw new DiagnosticError({
    code: 'fleet-usage',
    constructPath: subject.node.path,
    message: "this construct belongs to a fleet's cluster, and lacks the objects that the fleet's settings add",
    next: "Give the path of the fleet's file or program, and pick the cluster with the option clusters.",
  });
}
