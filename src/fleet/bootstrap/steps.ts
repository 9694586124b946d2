import { FLUX_NAMESPACE } from '../../catalog/conventions';
import { Kinds } from '../../core/kinds';
import { identity, Identity, idOf, Manifest } from '../../core/manifest';
import { applicationOf, isModule, isValuesOnly } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { isIgnoredByFlux } from '../../model/flux-settings';
import { Stage } from '../../model/stages';

/** Objects to apply, and what must then be ready before the steps that follow can begin. */
export interface Step {
  readonly name: string;
  readonly after: readonly string[];
  /** Applied in this order. */
  readonly objects: readonly Manifest[];
  /** The ids of those objects that only add fields to a chart's object. Creating one would collide with the chart. */
  readonly additions: ReadonlySet<string>;
  readonly awaited: readonly Identity[];
}

/** What the operator installs when it starts. Mirrors internal/fluxinstall. */
export const FLUX_PARTS: readonly Identity[] = [
  identity(Kinds.Deployment, 'flux', FLUX_NAMESPACE),
  ...[
    'gitrepositories.source.toolkit.fluxcd.io',
    'ocirepositories.source.toolkit.fluxcd.io',
    'helmreleases.helm.toolkit.fluxcd.io',
    'kustomizations.kustomize.toolkit.fluxcd.io',
  ].map((name) => identity(Kinds.CustomResourceDefinition, name)),
];

/** The step that applies a stage as Flux would. */
export function stageStep(stage: Stage, cluster: Cluster): Step {
  const applied = stage.objects.filter((object) => !isIgnoredByFlux(object));
  const isAddition = (object: Manifest) => {
    const application = applicationOf(object);
    return isValuesOnly(object) || cluster.fromChart.has(idOf(object)) || (application && isModule(application));
  };
  const bringsFlux = applied.some((object) => idOf(object) === idOf(OPERATOR));
  return {
    name: stage.name,
    after: stage.after,
    objects: applied,
    additions: new Set(applied.filter(isAddition).map(idOf)),
    awaited: [...(stage.wait ? applied : []), ...(bringsFlux ? FLUX_PARTS : [])],
  };
}
