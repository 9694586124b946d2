import { Annotations, isDeliveryAnnotation } from '../cozystack/annotations';
import {
  Application,
  applicationObject,
  applicationOf,
  applicationRelease,
  isModule,
  isRootTenant,
  METADATA_PREFIX,
} from '../cozystack/applications';
import { withoutDeploymentDefaults } from '../cozystack/platform/live-operator';
import { OPERATOR } from '../cozystack/platform/operator-objects';
import { withRetention } from './retention';
import { withoutCrdDefaults } from '../cozystack/server-defaults';
import { isTenantNamespace } from '../cozystack/tenants';
import { HELM_KEEP, Labels } from '../catalog/conventions';
import { CatalogData } from '../catalog/types';
import { compact, listAt, mapAt, own, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { annotate, idOf, isType, manifest, Manifest, Metadata } from '../core/manifest';

const MANAGED_BY = 'app.kubernetes.io/managed-by';

/** Labels and annotations that controllers and tools put on what users declare. */
const STAMPED = new RegExp(
  [
    /^(?:kustomize|helm)\.toolkit\.fluxcd\.io\/(?:name|namespace)$/,
    /^(?:meta\.helm\.sh|kubectl\.kubernetes\.io|deployment\.kubernetes\.io)\//,
    /^reconcile\.fluxcd\.io\/\w+At$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
);

/** Whether a Helm release created an object. Through Cozystack's API the marks of that get a prefix. */
export function isChartOwned({ metadata }: Manifest): boolean {
  const { labels, annotations } = metadata;
  return ['', METADATA_PREFIX].some(
    (prefix) =>
      annotations?.[`${prefix}meta.helm.sh/release-name`] !== undefined ||
      labels?.[`${prefix}helm.toolkit.fluxcd.io/name`] !== undefined ||
      labels?.[prefix + MANAGED_BY] === 'Helm',
  );
}

/** Whether a controller derives an object from another. */
export function isDerived(object: Manifest): boolean {
  const labels = object.metadata.labels ?? {};
  // Before there were Packages, the installer marked its releases with the last two.
  const marks = [Labels.package, Labels.packageSource, 'cozystack.io/repository', 'cozystack.io/system-app'];
  return listAt(object, ['metadata', 'ownerReferences']).length > 0 || marks.some((mark) => mark in labels);
}

/** Whether an application's release belongs to a chart, so that only its values are the user's. */
export function isReleaseOwnedByChart(application: Application): boolean {
  return isRootTenant(application) || isModule(application);
}

/** An object without what servers, controllers and `synth` add to it. */
export function withoutGeneratedFields(object: Manifest, catalog: CatalogData): Manifest {
  const { name, namespace, labels, annotations } = object.metadata;
  const chosen = Object.entries(labels ?? {}).filter(([key]) => key !== Labels.shard || !isPlaced(object));
  const metadata = {
    name,
    namespace,
    labels: withoutControllerStamps(Object.fromEntries(chosen)),
    annotations: withoutControllerStamps(annotations),
  };
  const bare = manifest(object, metadata, compact({ spec: specOf(object, catalog) }));
  const prunable = annotate(bare, {
    [Annotations.fluxPrune]: undefined,
    ...(isType(object, Kinds.Package) ? { [Object.keys(HELM_KEEP)[0]]: undefined } : {}),
  });
  const prune = (each: Manifest) => each.metadata.annotations?.[Annotations.fluxPrune];
  const isImplied = prune(withRetention(prunable)) === prune(bare);
  return isImplied ? prunable : annotate(prunable, { [Annotations.fluxPrune]: prune(bare) });
}

/** An application as Cozystack's API names it. Of a release it keeps only what that API shows. */
export function asApiObject({ kind, name, namespace, values, form, manifest: object }: Application): Manifest {
  if (form === 'api-object') return object;
  const { labels, annotations } = object.metadata;
  return applicationObject(
    kind,
    { name, namespace, labels: asShownByCozystackApi(labels), annotations: asShownByCozystackApi(annotations) },
    values,
  );
}

/** An object as `synth` writes it by default, which for an application of a known kind is a HelmRelease. */
export function asRelease(object: Manifest, catalog: CatalogData): Manifest {
  const application = applicationOf(object);
  const kind = application?.form === 'api-object' && own(catalog.kinds, application.kind);
  return kind ? applicationRelease(kind, object.metadata, application.values) : object;
}

/** Whether Cozystack chooses an object's shard. On any other, the label hands it to a Flux of the user's own. */
function isPlaced(object: Manifest): boolean {
  return (
    applicationOf(object) !== undefined ||
    (isType(object, Kinds.HelmRelease) && isTenantNamespace(object.metadata.namespace))
  );
}

function specOf(object: Manifest, catalog: CatalogData): unknown {
  if (idOf(object) === idOf(OPERATOR)) return withoutDeploymentDefaults(mapAt(object, ['spec']));
  const application = applicationOf(object);
  if (application?.form === 'api-object') return application.values;
  const spec = withoutCrdDefaults(object.spec, own(catalog.schemas, `${object.apiVersion}/${object.kind}`) ?? {});
  return application ? { ...(spec as object), values: application.values } : spec;
}

function withoutControllerStamps(map: Metadata['labels'] = {}): Metadata['labels'] {
  const kept = Object.entries(map).flatMap(([key, value]) => {
    const bare = unprefixed(key) ?? key;
    if (STAMPED.test(bare) || (bare === MANAGED_BY && value === 'Helm')) return [];
    return [[isDeliveryAnnotation(bare) ? bare : key, value]];
  });
  return unlessEmpty(Object.fromEntries(kept));
}

function asShownByCozystackApi(map: Metadata['labels'] = {}): Metadata['labels'] {
  const kept = Object.entries(map).flatMap(([key, value]) => {
    const bare = isDeliveryAnnotation(key) ? key : unprefixed(key);
    return bare === undefined ? [] : [[bare, value]];
  });
  return Object.fromEntries(kept);
}

function unprefixed(key: string): string | undefined {
  return key.startsWith(METADATA_PREFIX) ? key.slice(METADATA_PREFIX.length) : undefined;
}
