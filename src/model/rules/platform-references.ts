/** The references to storage classes, storage pools, address pools, issuers and groups. */
import { foreignChartsMention } from './foreign-charts';
import { isFilledInLater } from '../../core/ciphertext';
import { groupBy, memoize } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { formatPath, listAt, mapAt, own, Path, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, groupOf, isType, Manifest, ObjectType } from '../../core/manifest';
import { didYouMean, shortlist, slipOf } from '../../core/suggest';
import { applicationOf, describeApplication } from '../../cozystack/applications';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import {
  ADDRESS_POOL,
  BFD_PROFILE,
  BGP_PEER,
  CLUSTER_ISSUER,
  ISSUER,
  LINSTOR_DRIVER,
  REALM_GROUP,
  SATELLITE_CONFIGURATION,
  STORAGE_CLASS,
} from '../../cozystack/platform-kinds';
import { PLATFORM, VALUES_PATH } from '../../cozystack/platform/settings';
import { KEYCLOAK_REALM, ROOT_NAMESPACE } from '../../catalog/conventions';

/** The names that a reference can have. */
interface Targets {
  readonly noun: string;
  readonly names: ReadonlySet<string>;
  /** Whether the manifests seem to hold them all. Otherwise only a near miss is reported. */
  readonly isWhole: boolean;
}

type TargetName = keyof ReturnType<typeof targetsIn>;
type Reference = readonly [target: TargetName, path: Path];

const CLASS_KEY = /^storageClass(?:Name)?$/;
/** Below these keys are the classes of an object store, and those of a guest cluster for its addons. */
const OTHER_CLASSES = /^(?:s3\w*|gcs|objectStorage|valuesOverride)$/;
const POOL_ANNOTATIONS = ['metallb.io/address-pool', 'metallb.universe.tf/address-pool'];
const POOL_PARAMETERS = [`${LINSTOR_DRIVER}/storagePool`, 'storagePool'];

/** Mirrors packages/system/cert-manager-issuers. */
const SHIPPED_ISSUERS = ['letsencrypt-prod', 'letsencrypt-stage', 'selfsigned-cluster-issuer'];
/** Mirrors packages/system/keycloak-configure. */
const ADMIN_GROUP = 'cozystack-cluster-admin';
/** Mirrors packages/apps/tenant/templates/keycloakgroups.yaml. */
const TENANT_GROUP = /^tenant-(.+)-(?:view|use|admin)$/;
const TENANT_ROLES = ['view', 'use', 'admin', 'super-admin'];

/** A name that is not declared may have been created by hand, so each of these findings is a warning. */
export function* platformReferenceRules(cluster: Cluster): Iterable<Finding> {
  const targets = targetsIn(cluster);
  yield* issuerOfPlatform(cluster);
  for (const object of cluster.declared) {
    for (const [target, path] of referencesOf(object, targets.storageClass().names.size > 0)) {
      const value = valueAt(object, path);
      if (typeof value !== 'string' || isFilledInLater(value)) continue;
      const names =
        target === 'storagePool' ? value.split(' ') : [target === 'group' ? value.replace(/^\//, '') : value];
      for (const name of names.filter(Boolean)) {
        const known = targets[target](object);
        const next = known.names.has(name) ? undefined : adviceOn(name, target, known, cluster);
        if (!next) continue;
        const application = applicationOf(object);
        const subject = application ? describeApplication(application) : describe(object);
        const place = formatPath(path[0] === 'spec' ? path.slice(application?.valuesPath.length ?? 0) : path);
        const message = `${subject}: ${place} is ${name}, and no such ${known.noun} is declared`;
        yield { code: 'doubtful-reference', object, path, message, next };
      }
    }
  }
}

function* issuerOfPlatform(cluster: Cluster): Iterable<Finding> {
  const name = cluster.clusterValues?.['issuer-name'];
  const { names } = targetsIn(cluster).clusterIssuer();
  const guess = typeof name === 'string' && !names.has(name) ? slipOf(name, names) : undefined;
  if (!guess) return;
  const path = ['publishing', 'certificates', 'issuerName'];
  const message = `${formatPath(path)} is ${name}, and no such ClusterIssuer is declared`;
  yield {
    code: 'doubtful-reference',
    object: PLATFORM,
    path: [...VALUES_PATH, ...path],
    message,
    next: `Did you mean ${guess}?`,
  };
}

function adviceOn(name: string, target: TargetName, known: Targets, cluster: Cluster): string | undefined {
  if (foreignChartsMention(`"${name}"`, cluster)) return undefined;
  if (target === 'issuer' && targetsIn(cluster).clusterIssuer().names.has(name))
    return 'A ClusterIssuer has that name. Use the kind ClusterIssuer, or the annotation cert-manager.io/cluster-issuer.';
  // A path names a subgroup, which is not listed.
  if (target === 'group' && name.includes('/')) return undefined;
  const candidates = shortlist(name, known.names);
  const guess = slipOf(name, candidates);
  const [tenant, meant] = [name, guess].map((each) => TENANT_GROUP.exec(each ?? '')?.[1]);
  // Tenants are also made in the dashboard, and by other apps.
  if (target === 'group' && tenant && !(meant && slipOf(tenant, [meant]))) return undefined;
  if (!known.isWhole && !guess) return undefined;
  return `${didYouMean(name, candidates, 'Declare it.')} If it is created in another way, waive this finding.`;
}

const tenantsOf = memoize(({ tenants }: Cluster) => new Set([ROOT_NAMESPACE, ...tenants.all.keys()]));

const targetsIn = memoize((cluster: Cluster) => {
  const byKind = groupBy(cluster.declared, ({ kind }) => kind);
  const ofType = (type: ObjectType) => (byKind.get(type.kind) ?? []).filter((each) => isType(each, type));
  const namesOf = (type: ObjectType) => ofType(type).map(({ metadata }) => metadata.name);
  const targets = (
    noun: string,
    declared: readonly unknown[],
    others: () => readonly unknown[] = () => [],
    isWhole = declared.length > 0,
  ) => {
    let made: Targets | undefined;
    return (_from?: Manifest): Targets =>
      (made ??= {
        noun,
        names: new Set(
          [...declared, ...(declared.length > 0 || isWhole ? others() : [])].filter((each) => typeof each === 'string'),
        ),
        isWhole: isWhole && cluster.complete,
      });
  };
  const issuers = groupBy(ofType(ISSUER), ({ metadata }) => metadata.namespace);
  const pools = ofType(SATELLITE_CONFIGURATION).flatMap(({ spec }) => listAt(spec, ['storagePools']));
  const groups = ofType(REALM_GROUP).map(({ spec }) => valueAt(spec, ['name']));
  const groupsOfTenants = () =>
    [...tenantsOf(cluster)].flatMap((each) => TENANT_ROLES.map((role) => `${each}-${role}`));
  return {
    storageClass: targets('StorageClass', namesOf(STORAGE_CLASS), () => [
      // A class that only pairs claims with volumes needs no object.
      ...(byKind.get('PersistentVolume') ?? []).map(({ spec }) => valueAt(spec, ['storageClassName'])),
      ...classesOfNfsDriver(cluster),
    ]),
    storagePool: targets(
      'storage pool',
      pools.map((pool) => valueAt(pool, ['name'])),
    ),
    addressPool: targets(ADDRESS_POOL.kind, namesOf(ADDRESS_POOL)),
    peer: targets(BGP_PEER.kind, namesOf(BGP_PEER)),
    bfdProfile: targets(BFD_PROFILE.kind, namesOf(BFD_PROFILE)),
    clusterIssuer: targets(
      CLUSTER_ISSUER.kind,
      namesOf(CLUSTER_ISSUER),
      () => SHIPPED_ISSUERS,
      hasPackage(cluster, 'cozystack.cert-manager') || !cluster.complete,
    ),
    // Many charts create an Issuer in their namespace.
    issuer: (from?: Manifest): Targets => ({
      noun: ISSUER.kind,
      names: new Set(issuers.get(from?.metadata.namespace)?.map(({ metadata }) => metadata.name)),
      isWhole: false,
    }),
    group: targets('group', groups, () => [ADMIN_GROUP, ...groupsOfTenants()], true),
  };
});

function classesOfNfsDriver({ packages }: Cluster): unknown[] {
  const values = mapAt(packages.get('cozystack.nfs-driver'), [
    'spec',
    'components',
    'nfs-driver',
    'values',
    'csi-driver-nfs',
  ]);
  const first = valueAt(values, ['storageClass', 'create'])
    ? [valueAt(values, ['storageClass', 'name']) ?? 'nfs-csi']
    : [];
  return [...first, ...listAt(values, ['storageClasses']).map((each) => valueAt(each, ['name']))];
}

/** @param withClasses whether to search for storage classes, which can be at any depth */
function* referencesOf(object: Manifest, withClasses: boolean): Iterable<Reference> {
  const each = (target: TargetName, path: Path) =>
    listAt(object, path).map((_, index): Reference => [target, [...path, index]]);
  const annotation = (key: string) => ['metadata', 'annotations', key];
  if (withClasses) yield* classPaths(object).map((path): Reference => ['storageClass', path]);
  if (object.metadata.annotations) {
    yield* POOL_ANNOTATIONS.map((key): Reference => ['addressPool', annotation(key)]);
    yield ['clusterIssuer', annotation('cert-manager.io/cluster-issuer')];
    const isExternal = ['kind', 'group'].some((key) =>
      own(object.metadata.annotations, `cert-manager.io/issuer-${key}`),
    );
    if (!isExternal) yield ['issuer', annotation('cert-manager.io/issuer')];
  }
  switch (`${groupOf(object)}/${object.kind}`) {
    case 'storage.k8s.io/StorageClass':
      if (object.provisioner === LINSTOR_DRIVER)
        yield* POOL_PARAMETERS.map((key): Reference => ['storagePool', ['parameters', key]]);
      return;
    case 'metallb.io/L2Advertisement':
    case 'metallb.io/BGPAdvertisement':
      return yield* [...each('addressPool', ['spec', 'ipAddressPools']), ...each('peer', ['spec', 'peers'])];
    case 'metallb.io/BGPPeer':
      return yield ['bfdProfile', ['spec', 'bfdProfile']];
    case 'cert-manager.io/Certificate': {
      const { group, kind } = mapAt(object, ['spec', 'issuerRef']);
      if (!group || group === groupOf(ISSUER))
        yield [kind === CLUSTER_ISSUER.kind ? 'clusterIssuer' : 'issuer', ['spec', 'issuerRef', 'name']];
      return;
    }
    case 'v1.edp.epam.com/KeycloakRealmUser':
      if (valueAt(object, ['spec', 'realmRef', 'name']) === KEYCLOAK_REALM) yield* each('group', ['spec', 'groups']);
      return;
  }
}

/** Where an object names a StorageClass of this cluster. */
function classPaths(object: Manifest): Path[] {
  // What a chart of the user's own does with a value is unknown, and a CRD or a definition only describes values.
  const isOpaque = [Kinds.HelmRelease, Kinds.CustomResourceDefinition, Kinds.ApplicationDefinition].some((type) =>
    isType(object, type),
  );
  if ((isOpaque && !applicationOf(object)) || object.kind === 'PersistentVolume') return [];
  const paths: Path[] = [];
  visit(object.spec, (value, path) => {
    // In many charts, a dash asks for no class.
    if (typeof value !== 'string' || value === '-' || !CLASS_KEY.test(String(path.at(-1)))) return;
    if (!path.some((step) => OTHER_CLASSES.test(String(step)))) paths.push(['spec', ...path]);
  });
  return paths;
}
