import { isDeliveryAnnotation } from './annotations';
import { baseReleaseSpec, DEFAULT_RELEASE_SETTINGS } from './release-settings';
import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { Labels, ROOT_NAMESPACE, VALUES_SECRET } from '../catalog/conventions';
import { ApplicationKind } from '../catalog/types';
import { memoize } from '../core/collections';
import { JsonMap, own, Path, valueAt } from '../core/json';
import { APPLICATION_API_VERSION, APPLICATION_GROUP, Kinds } from '../core/kinds';
import { groupOf, isType, manifest, Manifest, Metadata } from '../core/manifest';
import { coalesce } from '../core/merge';
import { defaultsOf } from '../core/schema';

/** The kind of a tenant. */
export const TENANT_KIND = 'Tenant';

/** The name of the root tenant. */
export const ROOT_TENANT = 'root';

/** The kinds of the releases that a tenant's chart creates, by their fixed names. */
export const MODULE_KINDS: Readonly<Record<string, string>> = {
  etcd: 'Etcd',
  info: 'Info',
  ingress: 'Ingress',
  monitoring: 'Monitoring',
  seaweedfs: 'SeaweedFS',
};

/** What Cozystack's API puts before the keys of an application's labels and annotations. */
export const METADATA_PREFIX = `${APPLICATION_GROUP}-`;

const RELEASE_VALUES = ['spec', 'values'];

/** A tenant or an application, whichever way it is written. */
export interface Application {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  /** What the user set. It may be of any type: the rules report that. */
  readonly values: unknown;
  /** `values-only` is a HelmRelease that holds nothing but values, for a release that a chart owns. */
  readonly form: 'helm-release' | 'api-object' | 'values-only';
  readonly manifest: Manifest;
  /** Where the manifest holds the values. */
  readonly valuesPath: Path;
}

/** Enough of an application to tell which one it is. */
export type ApplicationIdentity = Pick<Application, 'kind' | 'name' | 'namespace'>;

/** Whether this is the root tenant. */
export function isRootTenant({ kind, name, namespace }: ApplicationIdentity): boolean {
  return kind === TENANT_KIND && name === ROOT_TENANT && namespace === ROOT_NAMESPACE;
}

/** Whether this is a release that its tenant's chart creates. */
export function isModule({ kind, name }: ApplicationIdentity): boolean {
  return own(MODULE_KINDS, name) === kind;
}

/** An application's name for people: `Postgres tenant-shop/orders`. */
export function describeApplication({ kind, name, namespace }: ApplicationIdentity): string {
  return `${kind} ${namespace && `${namespace}/`}${name}`;
}

/** Whether a manifest is a HelmRelease with no chart, which server-side apply merges into its owner's. */
export function isValuesOnly(object: Manifest): boolean {
  return isType(object, Kinds.HelmRelease) && Object.keys(object.spec ?? {}).every((key) => key === 'values');
}

/** The tenant or application that a manifest stands for, if any. */
export function applicationOf(object: Manifest): Application | undefined {
  const { name, namespace = '', labels } = object.metadata;
  if (groupOf(object) === APPLICATION_GROUP) {
    const values = object.spec ?? {};
    return { kind: object.kind, name, namespace, values, form: 'api-object', manifest: object, valuesPath: ['spec'] };
  }
  if (!isType(object, Kinds.HelmRelease)) return undefined;
  const form = isValuesOnly(object) ? 'values-only' : 'helm-release';
  const release = (kind: string, applicationName: string): Application => {
    const values = valueAt(object, RELEASE_VALUES) ?? {};
    return { kind, name: applicationName, namespace, values, form, manifest: object, valuesPath: RELEASE_VALUES };
  };
  if (name === ROOT_NAMESPACE && namespace === ROOT_NAMESPACE) return release(TENANT_KIND, ROOT_TENANT);
  if (form === 'values-only') return own(MODULE_KINDS, name) ? release(MODULE_KINDS[name], name) : undefined;
  if (labels?.[Labels.applicationGroup] !== APPLICATION_GROUP || !labels[Labels.applicationKind]) return undefined;
  return release(String(labels[Labels.applicationKind]), String(labels[Labels.applicationName] ?? name));
}

/** The name of an application's HelmRelease. */
export function releaseNameOf(application: ApplicationIdentity, kind: ApplicationKind): string {
  return kind.prefix + application.name;
}

/** The values that the chart sees: its defaults, with the user's laid over them as Helm does. */
export function effectiveValues(values: JsonMap, kind: ApplicationKind): JsonMap {
  return coalesce(chartDefaults(kind), values);
}

const chartDefaults = memoize((kind: ApplicationKind) => defaultsOf(kind.schema));

/** An application as an object of Cozystack's API. */
export function applicationObject(kind: string, metadata: Metadata, values: unknown): Manifest {
  return manifest({ apiVersion: APPLICATION_API_VERSION, kind }, metadata, { spec: values });
}

/**
 * The HelmRelease that Cozystack's API writes for an application, less the shard label. For the root tenant and the
 * modules, whose releases belong to a chart, it holds the values alone.
 * Mirrors pkg/registry/apps/application/rest.go.
 */
export function applicationRelease(
  kind: ApplicationKind,
  metadata: Metadata,
  values: unknown,
): Manifest<HelmReleaseSpec> {
  const { name, namespace = '' } = metadata;
  const application = { kind: kind.kind, name, namespace };
  const labels = prefixed(metadata.labels);
  const common = {
    name: releaseNameOf(application, kind),
    namespace: metadata.namespace,
    annotations: prefixed(metadata.annotations),
  };
  if (isRootTenant(application) || isModule(application)) {
    return manifest(Kinds.HelmRelease, { ...common, labels }, { spec: { values } as HelmReleaseSpec });
  }
  const identifying = {
    [Labels.applicationKind]: kind.kind,
    [Labels.applicationGroup]: APPLICATION_GROUP,
    [Labels.applicationName]: name,
  };
  const spec: HelmReleaseSpec = Object.assign({ values }, specOfKind(kind));
  return manifest(
    Kinds.HelmRelease,
    { ...common, labels: Object.assign({}, kind.labels, labels, identifying) },
    { spec },
  );
}

/** What every release of a kind has in common. */
const specOfKind = memoize((kind: ApplicationKind) => {
  const settings = {
    ...DEFAULT_RELEASE_SETTINGS,
    installTimeout: kind.installTimeout ?? DEFAULT_RELEASE_SETTINGS.installTimeout,
    upgradeTimeout: kind.upgradeTimeout ?? DEFAULT_RELEASE_SETTINGS.upgradeTimeout,
  };
  const valuesFrom = [{ kind: 'Secret', name: VALUES_SECRET }];
  return { ...baseReleaseSpec(settings, kind), chartRef: kind.chartRef, valuesFrom } as HelmReleaseSpec;
});

function prefixed(map: Record<string, string> = {}): Record<string, string> {
  const entries = Object.entries(map);
  return Object.fromEntries(
    entries.map(([key, value]) => [isDeliveryAnnotation(key) ? key : METADATA_PREFIX + key, value]),
  );
}
