import { CatalogData } from '../../catalog/types';
import { own, Path, withoutValueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { applicationOf } from '../../cozystack/applications';
import { hasDerivedObjects } from '../inventory';
import { contentHazards } from '../risks/objects';

const NOT_JUDGED =
  'That changes the releases which follow from this object, and may uninstall some. It is not judged here.';

/**
 * What is lost if someone removes fields from an object on the cluster, in whole sentences. The report prints the command
 * for that, and no review stands between such a command and the data.
 * @param paths in the order of the object
 */
export function removalLosses(live: Manifest, paths: readonly Path[], catalog: CatalogData, masker: Masker): string[] {
  if (hasDerivedObjects(live)) return paths.some(([first]) => first === 'spec') ? [NOT_JUDGED] : [];
  const [before, after] = [live, paths.reduceRight<unknown>(withoutValueAt, live) as Manifest].map((object) => {
    const application = applicationOf(object);
    return { object, application, kind: application && own(catalog.kinds, application.kind) };
  });
  const messages = contentHazards(before, after, catalog, masker).map(({ message }) => masker.name(message));
  return messages.length > 0 ? ['That is destructive:', ...messages] : [];
}
