import { Chart } from 'cdk8s';
import { lift, LiftOptions } from './lift';
import { Input } from './read';
import type { LoadedRule } from './rule-files';
import { builtInCatalog } from '../catalog/built-in';
import { CatalogData } from '../catalog/types';
import { Checks } from '../constructs/checks';
import { AppState } from '../constructs/private/app-state';
import { StagedApp } from '../constructs/staged-app';
import { Synthesis, synthesize } from '../constructs/private/synthesis';
import { Diagnostic, Finding, inReportOrder } from '../core/diagnostic';
import { catalogIn } from '../model/view-cluster';
import { Cluster } from '../cozystack/cluster';
import { Waiver } from '../model/waivers';

/** How to build an input. */
export interface BuildOptions extends Omit<LiftOptions, 'catalog'> {
  /** By default, the release that the input was synthesized for, or else the default one. */
  readonly catalog?: CatalogData;
  /** Waivers for the whole input. */
  readonly waivers?: readonly Waiver[];
  /** House rules for the whole input. */
  readonly rules?: readonly LoadedRule[];
  /** Further rules, whose findings are traced and waived like the others. */
  readonly moreRules?: (cluster: Cluster) => Iterable<Finding>;
}

/** Lifts an input into constructs, checks it, and sorts it into stages. Nothing is written. */
export function build(input: Input, options: BuildOptions = {}): Synthesis {
  const catalog =
    options.catalog ??
    catalogIn(
      input.objects.map(({ manifest }) => manifest),
      input.catalogs,
    ) ??
    builtInCatalog();
  const app = new StagedApp();
  for (const { code, reason } of options.waivers ?? []) Checks.waive(app, code, reason);
  for (const loaded of options.rules ?? []) AppState.of(app).rules.push({ ...loaded, scope: app });
  const platform = lift(new Chart(app, 'Input'), input.objects, { ...options, catalog });
  const synthesis = synthesize(app, options.moreRules);

  const diagnostics: Diagnostic[] = [...input.diagnostics, ...synthesis.diagnostics];
  if (input.objects.length === 0 && input.diagnostics.length === 0) {
    diagnostics.push({
      code: 'no-input',
      message: 'the input holds no object',
      next: 'Name files or folders with manifests.',
    });
  }
  const changesMode =
    options.mode !== undefined && synthesis.cluster?.mode !== undefined && options.mode !== synthesis.cluster.mode;
  if (!platform && changesMode) {
    const message = `the mode cannot be changed, because the input holds Cozystack's operator and so is a platform already synthesized in ${synthesis.cluster?.mode} mode`;
    diagnostics.push({
      code: 'multiple-platforms',
      message,
      next: "To change the mode, use an input that has the platform Package but not the operator's objects.",
    });
  } else if (!platform && (options.installer || options.clusterCa)) {
    const message =
      'the installer values and the cluster CA have no effect, because the input has no platform to synthesize';
    diagnostics.push({
      code: 'no-effect',
      message,
      next: "Add the platform Package, without the operator's objects, or leave out the installer values and the cluster CA.",
    });
  }
  return { ...synthesis, diagnostics: inReportOrder(diagnostics) };
}
