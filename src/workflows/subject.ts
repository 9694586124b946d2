import { IConstruct } from 'constructs';
import { AppState } from '../constructs/private/app-state';
import { diagnosticsOf, inspectApp } from '../constructs/private/inspection';
import { synthesize } from '../constructs/private/synthesis';
import { Diagnostic, DiagnosticError, hasErrors } from '../core/diagnostic';
import { Manifest } from '../core/manifest';
import { build } from '../manifests/build';
import { readInput } from '../manifests/read';
import { Cluster } from '../cozystack/cluster';

/** An app or any construct in one, or the path of a file or folder that `cozy8s synth` takes. */
export type Subject = IConstruct | string;

/** What a subject gives when it is synthesized. */
export interface Synthesized {
  /** The whole cluster that it is part of. */
  readonly cluster: Cluster;
  /** The objects of the subject itself. */
  readonly objects: readonly Manifest[];
}

/** Everything that the checks find in the app or the input that a subject is part of. */
export function diagnosticsIn(subject: Subject): readonly Diagnostic[] {
  if (typeof subject === 'string') return build(readInput([subject])).diagnostics;
  const { root } = subject.node;
  return AppState.of(root).isStaged ? synthesize(root).diagnostics : diagnosticsOf(inspectApp(root));
}

/** Synthesizes in memory. It throws where `synth` would: a test must not pass on what cannot be shipped. */
export function synthesized(subject: Subject): Synthesized {
  if (typeof subject === 'string') {
    const { cluster, stages, diagnostics } = build(readInput([subject]));
    if (hasErrors(diagnostics) || !cluster) throw new DiagnosticError(diagnostics);
    return { cluster, objects: stages.flatMap((stage) => stage.objects) };
  }
  const diagnostics = diagnosticsIn(subject);
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  const inside = new Set(subject.node.findAll());
  const clusters = inspectApp(subject.node.root).inspections.flatMap(({ cluster, entries }) => {
    const objects = entries.filter((entry) => inside.has(entry.construct)).map((entry) => entry.manifest);
    return objects.length > 0 ? { cluster, objects } : [];
  });
  if (clusters.length === 1) return clusters[0];
  const name = subject.node.path || 'the app';
  throw new DiagnosticError(
    clusters.length === 0
      ? { code: 'no-input', message: `${name} holds no object`, next: 'Test the app, or a chart with objects.' }
      : { code: 'multiple-platforms', message: `${name} holds several clusters`, next: 'Test each chart by itself.' },
  );
}
