import { IConstruct } from 'constructs';
import { YamlInputOptions } from './options';
import { lazy } from './private/lazy';
import { CheckFinding } from '../constructs/checks';
import { Diagnostic, plainFinding } from '../core/diagnostic';
import { Manifest } from '../core/manifest';
import { toYamlStream } from '../core/yaml-writer';

/**
 * The Namespaces, HelmReleases and other objects that Cozystack's controllers will create from your manifests:
 * `cozy8s expand` as data. Use it for review, and never apply it.
 */
export class Expansion {
  /**
   * Predicts the objects for a whole cluster. `subject` is an app, any construct in an app, or a path that
   * `cozy8s expand -f` accepts. Needs no cluster and no Helm. Throws if the checks find an error.
   */
  public static of(subject: IConstruct | string, options: YamlInputOptions = {}): Expansion {
    const warnings: Diagnostic[] = [];
    const objects = lazy.expand().expandSynthesis(lazy.arguments().clusterOf(subject, options), {
      onDiagnostics: (diagnostics) => warnings.push(...diagnostics),
    });
    return new Expansion(objects, warnings);
  }

  /** The predicted objects as plain manifests, such as the Namespaces and HelmReleases of the packages. */
  public readonly objects: any[];

  /** The warnings of the checks. */
  public readonly findings: CheckFinding[];

  private constructor(objects: Manifest[], warnings: readonly Diagnostic[]) {
    this.objects = objects;
    this.findings = warnings.map(plainFinding);
  }

  /** The objects as one YAML stream, as `cozy8s expand` prints it. */
  public toYaml(): string {
    return toYamlStream(this.objects);
  }
}
