import { memoize } from '../../core/collections';
import { own } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { isType } from '../../core/manifest';
import { PLATFORM_PACKAGE } from '../../catalog/conventions';
import { applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';

const textOfForeignCharts = memoize(({ declared, catalog }: Cluster) => {
  const foreign = declared.filter((object) => {
    const { name } = object.metadata;
    if (isType(object, Kinds.Package) || isType(object, Kinds.PackageSource))
      return name !== PLATFORM_PACKAGE && !own(catalog.sources, name);
    return isType(object, Kinds.Kustomization) || (isType(object, Kinds.HelmRelease) && !applicationOf(object));
  });
  return JSON.stringify(foreign.map(({ metadata, spec }) => [metadata.name, spec]));
});

/**
 * Whether a HelmRelease, a Kustomization or a package of the user's own has a word in its name or spec. What those
 * install is not known without rendering, and this is the only sign of it.
 */
export function foreignChartsMention(word: string, cluster: Cluster): boolean {
  return textOfForeignCharts(cluster).includes(word);
}
