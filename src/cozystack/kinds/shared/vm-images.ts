import { referenceFault } from './references';
import { PUBLIC_NAMESPACE } from '../../../catalog/conventions';
import { memoize } from '../../../core/collections';
import { isFilledInLater } from '../../../core/ciphertext';
import { Fault } from '../../../core/diagnostic';
import { Path, valueAt } from '../../../core/json';
import { didYouMean, slipOf } from '../../../core/suggest';
import { Cluster } from '../../cluster';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';

/** The package that downloads the images that every tenant can copy. */
export const IMAGES_PACKAGE = 'cozystack.vm-default-images';

const CLAIM_PREFIX = 'vm-default-images-';

/** The image at a path is one that the package downloads, or a claim that is declared beside those. */
export function* vmImage(from: CheckedApplication, path: Path, { cluster }: DeclaredApplications): Iterable<Fault> {
  const name = valueAt(from.values, path);
  if (typeof name !== 'string' || name === '' || isFilledInLater(name)) return;
  const images = imagesOf(cluster);
  if (!images || images.includes(name)) return;
  // Without the package, it is unknown which images the platform's owner has chosen.
  if (!cluster.packages.has(IMAGES_PACKAGE) && !slipOf(name, images)) return;
  const next = didYouMean(name, images, `Add it to the images of that package, or use source.http.`);
  yield referenceFault('doubtful-reference', from, path, `is ${name}, which is no image of ${IMAGES_PACKAGE}`, next);
}

/** Mirrors packages/system/vm-default-images. A list of `images` replaces the chart's own. */
const imagesOf = memoize(({ packages, catalog, declared }: Cluster) => {
  const chosen = valueAt(packages.get(IMAGES_PACKAGE), ['spec', 'components', 'vm-default-images', 'values', 'images']);
  const ofPackage = Array.isArray(chosen)
    ? chosen.map((each) => String(valueAt(each, ['name'])))
    : catalog.stock?.vmImages;
  const claims = declared.flatMap(({ kind, metadata: { name, namespace } }) => {
    const isClaim = ['DataVolume', 'PersistentVolumeClaim'].includes(kind) && namespace === PUBLIC_NAMESPACE;
    return isClaim && name.startsWith(CLAIM_PREFIX) ? name.slice(CLAIM_PREFIX.length) : [];
  });
  return ofPackage && [...ofPackage, ...claims];
});
