import { IConstruct } from 'constructs';
import type { SideInput } from './diff/sides';
import { buildInput, InputOptions, requireSound } from './input';
import { findInScopes } from '../constructs/private/app-state';
import { inspectApp } from '../constructs/private/inspection';
import { Synthesis, synthesize, tracerOf } from '../constructs/private/synthesis';
import { StagedApp } from '../constructs/staged-app';
import { Diagnostic, DiagnosticError, hasErrors } from '../core/diagnostic';
import { Manifest } from '../core/manifest';
import { Cluster, guestObjects } from '../cozystack/cluster';
import { stageNamesOf } from '../model/stages';

/** An app or any construct in one, or the path of a file or folder that `cozy8s synth` takes. */
export type Subject = IConstruct | string;

/** What a subject gives when it is synthesized. */
export interface Synthesized extends Pick<Synthesis, 'diagnostics' | 'trace' | 'reviewRules'> {
  /** The whole cluster that it is part of. */
  readonly cluster: Cluster;
  /** The objects of the subject itself. */
  readonly objects: readonly Manifest[];
}

/** Everything that the checks find in the app or the input that a subject is part of. */
export function diagnosticsIn(subject: Subject): readonly Diagnostic[] {
  return (typeof subject === 'string' ? buildInput([subject], {}) : synthesize(subject.node.root)).diagnostics;
}

/**
 * Synthesizes in memory. It throws where `synth` would: a test must not pass on what cannot be shipped.
 * @param options how a path is read
 * @param isIgnored picks the findings of an app that do not count
 */
export function synthesizeSubject(
  subject: Subject,
  options: InputOptions = {},
  isIgnored = (_: Diagnostic) => false,
): Synthesized {
  if (typeof subject === 'string') {
    const { stages, ...synthesis } = requireSound(buildInput([subject], options), {});
    return { ...synthesis, objects: stages.flatMap((stage) => stage.objects) };
  }
  const diagnostics = diagnosticsIn(subject).filter((each) => !isIgnored(each));
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  // An inspection declares a guest's prerequisites anew, so the constructs cannot be listed before it.
  const isInside = (construct: IConstruct) => findInScopes(construct, (each) => each === subject || undefined);
  const clusters = inspectApp(subject.node.root).inspections.flatMap((inspection) => {
    const objects = inspection.entries.filter((entry) => isInside(entry.construct)).map((entry) => entry.manifest);
    const { cluster, reviewRules } = inspection;
    return objects.length > 0 ? { cluster, objects, diagnostics, trace: tracerOf(inspection), reviewRules } : [];
  });
  if (clusters.length === 1) return clusters[0];
  const name = subject.node.path || 'the app';
  throw new DiagnosticError(
    clusters.length === 0
      ? { code: 'no-input', message: `${name} holds no object`, next: 'Give the app, or a chart with objects.' }
      : { code: 'multiple-platforms', message: `${name} holds several clusters`, next: 'Give each chart by itself.' },
  );
}

/** The whole cluster that a subject is part of, synthesized, as one side of a diff. */
export function synthesizedSide(subject: Subject, isIgnored?: (diagnostic: Diagnostic) => boolean): SideInput {
  const { cluster, reviewRules } = synthesizeSubject(subject, {}, isIgnored);
  const declared = [...cluster.declared, ...guestObjects(cluster)];
  const root = typeof subject === 'string' ? undefined : subject.node.root;
  return {
    objects: declared.map((manifest) => ({ manifest, locate: () => ({}) })),
    diagnostics: [],
    synthesizedWith: cluster.catalog,
    reviewRules,
    ...(root instanceof StagedApp && {
      isDeliveredInStages: root._hasRepository,
      stageFolders: [...stageNamesOf(declared)],
    }),
  };
}
