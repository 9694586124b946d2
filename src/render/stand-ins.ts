import { PLATFORM_PACKAGE, Labels, ROOT_NAMESPACE } from '../catalog/conventions';
import { crdKind, crdSchema } from '../catalog/crds';
import { groupBy, memoize, unique } from '../core/collections';
import { mapAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { manifest, Manifest } from '../core/manifest';
import { listed } from '../core/wording';
import type { CatalogData } from '../catalog/types';
import { applicationRelease, isModule, TENANT_KIND } from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';
import { canBeTenants, lineage, parentNamespace, tenantName } from '../cozystack/tenants';
import { expand } from '../model/expand';
import { viewCluster } from '../model/view-cluster';

/** What is taken for the parts of a cluster that an input leaves to others. They are rendered on demand, and never reported. */
export interface StandIns {
  readonly objects: readonly Manifest[];
  /** The default platform, where the input has none. */
  readonly platform?: Cluster;
  /** The namespaces whose tenants the input does not declare. */
  readonly tenants: ReadonlySet<string>;
}

/** For a render of the input alone. */
export const NO_STAND_INS: StandIns = { objects: [], tenants: new Set() };

const VARIANT = 'isp-full';

const defaultPlatform = memoize((catalog: CatalogData) => {
  const platform = viewCluster(
    [manifest(Kinds.Package, { name: PLATFORM_PACKAGE }, { spec: { variant: VARIANT } })],
    catalog,
  );
  // The view already holds what the platform chart renders.
  const objects = expand(platform).filter(({ metadata }) => metadata.labels?.[Labels.package] !== PLATFORM_PACKAGE);
  return { platform, objects };
});

/**
 * The platform and the tenants that an input needs and lacks.
 * @param other the other side of a change. A tenant that only it declares keeps its values.
 */
export function standInsFor(cluster: Cluster, other?: Cluster): StandIns {
  const inUse = unique(cluster.declared.flatMap(({ metadata }) => metadata.namespace ?? [])).filter(canBeTenants);
  const needsCrdOfChart = (object: Manifest) =>
    crdKind(cluster.catalog, object)?.components.length && !crdSchema(cluster.catalog, object);
  if (inUse.length === 0 && cluster.packages.size === 0 && !cluster.declared.some(needsCrdOfChart)) return NO_STAND_INS;
  const { platform, objects = [] } = cluster.mode ? { platform: undefined } : defaultPlatform(cluster.catalog);
  const kind = cluster.kinds.get(TENANT_KIND);
  const modules = groupBy(cluster.applications.filter(isModule), ({ namespace }) => namespace);
  const missing = unique(inUse.flatMap(lineage)).filter(
    (namespace) => !cluster.tenants.all.has(namespace) && (platform || namespace !== ROOT_NAMESPACE),
  );
  const tenants = missing.flatMap((namespace) => {
    // The input tunes these modules, so their tenant must have switched them on. `info` has no switch.
    const switches = (modules.get(namespace) ?? [])
      .filter(({ name }) => name !== 'info')
      .map(({ name }) => [name, true]);
    const values = { ...mapAt(other?.tenants.all.get(namespace)?.values, []), ...Object.fromEntries(switches) };
    const metadata = { name: tenantName(namespace), namespace: parentNamespace(namespace) ?? ROOT_NAMESPACE };
    return kind ? [applicationRelease(kind, metadata, values)] : [];
  });
  return { objects: [...objects, ...tenants], platform, tenants: new Set(missing) };
}

/** What was assumed for releases in these namespaces, in whole sentences. */
export function assumptions({ platform, tenants }: StandIns, namespaces: Iterable<string>): string[] {
  const used = unique(namespaces);
  const absent = unique(used.flatMap(lineage)).filter((each) => tenants.has(each) && each !== ROOT_NAMESPACE);
  return [
    platform &&
      used.length > 0 &&
      `The input has no platform, so charts are given the default values of Cozystack ${platform.catalog.version} (${VARIANT}, host ${platform.clusterValues?.['root-host']}).`,
    absent.length > 0 &&
      `The input has no Tenant for ${listed(absent.sort(), 5)}, so charts are given the values of a default tenant.`,
  ].filter((note) => typeof note === 'string');
}
