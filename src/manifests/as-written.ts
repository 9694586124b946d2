import { Input } from './read';
import { DiagnosticError } from '../core/diagnostic';
import { Manifest } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';
import { withRetention } from '../model/retention';

/**
 * The objects of files, for one side of a review. Nothing tells whether the files go through `synth`, which retains by
 * default, or straight to Flux, which does not. So an object counts as retained only where it says so.
 */
export function asWritten({ objects, diagnostics }: Input): Manifest[] {
  if (diagnostics.length > 0) throw new DiagnosticError(diagnostics);
  return objects.map(({ manifest }) =>
    manifest.metadata.annotations?.[Annotations.removalPolicy] === undefined ? manifest : withRetention(manifest),
  );
}

/** The error for a side that holds nothing, which is more often a wrong path than an empty cluster. */
export function emptySide(file: string, next: string): DiagnosticError {
  return new DiagnosticError({
    code: 'no-input',
    file,
    message: 'this side of the comparison holds no Kubernetes object',
    next,
  });
}
