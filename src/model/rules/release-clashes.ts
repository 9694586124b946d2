import { Labels } from '../../catalog/conventions';
import { ApplicationKind } from '../../catalog/types';
import { groupBy, unique } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest } from '../../core/manifest';
import {
  Application,
  applicationOf,
  describeApplication,
  isModule,
  MODULE_KINDS,
  releaseNameOf,
} from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { isTenantNamespace, tenantName } from '../../cozystack/tenants';
import { describeKind } from '../../cozystack/describe-kind';

/** A writer's claim to the HelmRelease `namespace/name`. */
interface Claim {
  readonly release: string;
  readonly writer: string;
  readonly object: Manifest;
}

/** No two writers in a tenant's namespace want the same HelmRelease, those that charts create included. */
export function* releaseClashes(cluster: Cluster): Iterable<Finding> {
  const declared = [
    ...cluster.applications.flatMap((each) => claimsOf(each, cluster.kinds.get(each.kind))),
    ...plainClaims(cluster),
  ];
  const newModules = importedModules(cluster);
  for (const [release, claims] of groupBy(declared, (claim) => claim.release)) {
    const [namespace, name] = release.split('/');
    const isChartsOwn =
      name === 'info' ||
      ((Object.hasOwn(MODULE_KINDS, name) || name === 'gateway' || newModules.includes(name)) &&
        cluster.tenants.runs(namespace, name));
    if (claims.length === 1 && !isChartsOwn) continue;
    const tunesModule = claims.some(({ object }) => isModuleObject(object));
    const ofTenant = isChartsOwn && !tunesModule ? [`the module ${name} of tenant ${tenantName(namespace)}`] : [];
    // The same object twice is a duplicate, and is reported as that.
    const rivals = unique(claims.map(({ writer, object }) => `${writer} ${object.kind}`));
    if (rivals.length + ofTenant.length === 1) continue;
    const message = `${[...claims.map(({ writer }) => writer).sort(), ...ofTenant].join(' and ')} would both write the HelmRelease ${release}`;
    const next = newModules.includes(name)
      ? `Remove ${name}: true from the tenant, and keep the application, which installs the same chart.`
      : 'Rename one.';
    for (const { object } of claims)
      yield { code: 'release-collision', object, path: ['metadata', 'name'], message, next };
  }
}

/** The modules that only an imported release has. A tenant's switch and its release are named after the kind. */
function importedModules({ kinds }: Cluster): string[] {
  return [...kinds.values()]
    .filter(({ labels }) => labels?.[Labels.tenantModule] === 'true')
    .map(({ kind }) => kind.toLowerCase())
    .filter((name) => !Object.hasOwn(MODULE_KINDS, name));
}

function isModuleObject(object: Manifest): boolean {
  const application = applicationOf(object);
  return application !== undefined && isModule(application);
}

function claimsOf(application: Application, kind: ApplicationKind | undefined): Claim[] {
  if (!kind) return [];
  const release = `${application.namespace}/${releaseNameOf(application, kind)}`;
  const writer = describeApplication(application);
  const releases = [release, ...nestedSuffixes(application).map((suffix) => `${release}-${suffix}`)];
  return releases.map((each) => ({ release: each, writer, object: application.manifest }));
}

function nestedSuffixes({ kind, values }: Application): readonly string[] {
  return describeKind(kind).nestedReleases?.(values) ?? [];
}

function plainClaims({ declared, applications }: Cluster): Claim[] {
  const ofApplications = new Set(applications.map(({ manifest }) => manifest));
  return declared
    .filter(
      (object) =>
        !ofApplications.has(object) &&
        isType(object, Kinds.HelmRelease) &&
        isTenantNamespace(object.metadata.namespace),
    )
    .map((object) => ({
      release: `${object.metadata.namespace}/${object.metadata.name}`,
      writer: describe(object),
      object,
    }));
}
