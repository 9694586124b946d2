import { Subject, synthesizeSubject } from './subject';
import { CatalogData } from '../catalog/types';
import { own, sameJson } from '../core/json';
import { Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';
import { toYamlStream } from '../core/yaml-writer';
import { planStages } from '../model/stages';
import { CLUSTER_VALUES_ID, parsedEntries } from '../review/effective';
import { Masker } from '../core/secrets/masker';
import { guestObjects } from '../cozystack/cluster';

/**
 * The objects of a platform, a chart or a whole app as YAML, by stage, with secrets hidden. The text does not depend on
 * the order of declaration, the machine or the time.
 */
export function snapshot(
  subject: Subject,
  options: { readonly includeCatalog?: boolean } = {},
): Record<string, string> {
  const { cluster, objects } = synthesizeSubject(subject);
  const masker = new Masker([...cluster.declared, ...guestObjects(cluster)]);
  const masked = (object: Manifest) => {
    if (idOf(object) !== CLUSTER_VALUES_ID) return masker.value(object);
    // These are the platform's settings, which a snapshot is there to watch. Only the credentials among them are hidden.
    return {
      ...(masker.value({ ...object, data: undefined }) as Manifest),
      stringData: masker.value(parsedEntries(object)),
    };
  };
  const shown = objects.filter((object) => options.includeCatalog || !isAsShipped(object, cluster.catalog));
  const stages = planStages(shown).stages.filter((stage) => stage.objects.length > 0);
  return Object.fromEntries(stages.map((stage) => [stage.name, toYamlStream(stage.objects.map(masked))]));
}

function isAsShipped(object: Manifest, catalog: CatalogData): boolean {
  if (isType(object, Kinds.PackageSource))
    return sameJson(object.spec, own(catalog.sources, object.metadata.name)?.spec);
  return catalog.crds.some((crd) => idOf(crd) === idOf(object) && sameJson(crd.spec, object.spec));
}
