import { IConstruct } from 'constructs';
import { RenderOptions, YamlInputOptions } from './options';
import { lazy } from './private/lazy';
import { CheckFinding } from '../constructs/checks';
import { Diagnostic, hasErrors, plainFinding } from '../core/diagnostic';
import { compact } from '../core/json';
import type { Rendering as ClusterRendering } from '../render/types';

/** The outcome of running Helm on one release. */
export enum RenderStatus {
  /** Helm rendered the release. */
  RENDERED = 'rendered',
  /** The release cannot be rendered offline, for example because its values come from a Secret that only the cluster has. */
  BLOCKED = 'blocked',
  /** Helm refused the release, or its chart could not be fetched. */
  FAILED = 'failed',
}

/** One HelmRelease, with the objects that Helm rendered for it. */
export interface RenderedRelease {
  /** The HelmRelease, as `namespace/name`. */
  readonly release: string;
  /** The release's chart. */
  readonly chart: string;
  /** The tenant's Kubernetes cluster that the release installs into. Absent for the host cluster. */
  readonly guestCluster?: string;
  /** Whether the release was rendered. */
  readonly status: RenderStatus;
  /** Why the release is blocked or failed. Absent if the release was rendered. */
  readonly reason?: string;
  /** The rendered objects as plain manifests. Secrets are not hidden in them. */
  readonly objects: any[];
}

/**
 * The objects that Helm renders for every release of a cluster: `cozy8s render` as data. Use it for review, and never
 * apply it.
 */
export class Rendering {
  /** @internal */
  public static _of(rendering: ClusterRendering, diagnostics: readonly Diagnostic[]): Rendering {
    return new Rendering(rendering, diagnostics);
  }

  /** Every release, including those that other releases create. */
  public readonly releases: RenderedRelease[];

  /** An error for each release that failed, and the warnings of the checks and of rendering. */
  public readonly findings: CheckFinding[];

  /** Whether any finding is an error. In that case, `cozy8s render` would exit with 1. */
  public readonly hasErrors: boolean;

  private constructor(
    private readonly rendering: ClusterRendering,
    diagnostics: readonly Diagnostic[],
  ) {
    this.releases = rendering.releases.map(({ release, chart, guestCluster, status, reason, objects }) =>
      compact({ release, chart, guestCluster, status: status as RenderStatus, reason, objects: [...objects] }),
    );
    this.findings = diagnostics.map(plainFinding);
    this.hasErrors = hasErrors(diagnostics);
  }

  /** The objects of every release as one YAML stream, as `cozy8s render --stdout` prints it. */
  public toYaml(): string {
    return this.rendering.releases.map((release) => lazy.renderOutput().releaseYaml(release)).join('');
  }
}

/** What `Renderer.check` found. */
export interface RenderCheck {
  /** What Helm fails on, what the cluster would refuse in the rendered objects, and the warnings of the other checks. */
  readonly findings: CheckFinding[];
  /** Whether any finding is an error. `cozy8s check --render` exits with 1 where there is one. */
  readonly hasErrors: boolean;
  /** What was assumed, and what could not be judged, in whole sentences. */
  readonly notes: string[];
}

/** Runs Helm on every release of a cluster. It needs `helm` on the `PATH`. */
export class Renderer {
  constructor(private readonly options: RenderOptions = {}) {}

  /**
   * Renders a whole cluster. `subject` is an app, any construct in an app, or a path that `cozy8s render -f` accepts.
   *
   * Throws if the checks find an error. A release that fails to render does not throw: check `Rendering.hasErrors`.
   */
  public async render(subject: IConstruct | string, options: YamlInputOptions = {}): Promise<Rendering> {
    const { clusterOf, helmOptions } = lazy.arguments();
    const input = clusterOf(subject, options);
    const { rendering, diagnostics } = await lazy.helm().renderSynthesis(input, helmOptions(this.options));
    return Rendering._of(rendering, [...input.diagnostics, ...diagnostics]);
  }

  /**
   * Checks what Helm renders for the same subjects, as `cozy8s check --render` does. A finding names the construct or the
   * line whose value causes it. It throws where the checks without Helm find an error.
   */
  public async check(subject: IConstruct | string, options: YamlInputOptions = {}): Promise<RenderCheck> {
    const { clusterOf, helmOptions } = lazy.arguments();
    const { diagnostics, notes } = await lazy
      .helm()
      .checkWithHelm(clusterOf(subject, options), helmOptions(this.options));
    return { findings: diagnostics.map(plainFinding), hasErrors: hasErrors(diagnostics), notes: [...notes] };
  }
}
