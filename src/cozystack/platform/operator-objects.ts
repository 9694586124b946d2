import { helm } from './helm/load';
import { InstallerSettings } from './installer';
import { PlatformSettings } from './settings';
import { PackagesSource } from './source-ref';
import {
  DEFAULT_VARIANT,
  HELM_KEEP,
  Labels,
  OPERATOR_NAME,
  PLATFORM_PACKAGE,
  PLATFORM_SOURCE,
  SKIP_VALUES_ANNOTATION,
  SYSTEM_NAMESPACE,
  VERSION_CONFIG_MAP,
} from '../../catalog/conventions';
import { chartForHelm } from '../../catalog/kept-charts';
import { stampOf } from '../../catalog/recorded-catalog';
import { CatalogData } from '../../catalog/types';
import { compact, JsonMap, listAt, mapAt, unlessEmpty, valueAt } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { annotate, identity, Identity, idOf, isType, manifest, Manifest } from '../../core/manifest';
import { shortHash } from '../../core/names';
import { toYaml } from '../../core/yaml-writer';
import { isHelmHook } from '../../object-kinds';
import { Annotations } from '../annotations';
import { RELEASE_FLAGS } from '../release-settings';

const ACCOUNT = 'cozystack';

/** The operator's Deployment. */
export const OPERATOR = identity(Kinds.Deployment, OPERATOR_NAME, SYSTEM_NAMESPACE);

/** The name of the deletion guard's policy and of its binding. */
export const DELETION_GUARD = 'cozystack-no-delete-guardrail';

/** What the migration Job's name begins with. */
export const MIGRATION_JOB_PREFIX = 'cozystack-migration-';

const OPERATOR_IDS = new Set(
  [
    OPERATOR,
    identity(Kinds.ServiceAccount, ACCOUNT, SYSTEM_NAMESPACE),
    identity(Kinds.ClusterRoleBinding, ACCOUNT),
    identity(Kinds.ValidatingAdmissionPolicy, DELETION_GUARD),
    identity(Kinds.ValidatingAdmissionPolicyBinding, DELETION_GUARD),
  ].map(idOf),
);

// A new cluster's nodes carry these taints until the packages that the operator installs remove them.
const TOLERATIONS = [
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
  'node.cilium.io/agent-not-ready',
  'node.cloudprovider.kubernetes.io/uninitialized',
].map((key) => ({ key, operator: 'Exists' }));

const BOOTSTRAP_POD = { serviceAccountName: ACCOUNT, hostNetwork: true, tolerations: TOLERATIONS };

/** Whether an object is the operator's Deployment, its RBAC or the deletion guard. */
export function isOperatorObject(object: Identity): boolean {
  return OPERATOR_IDS.has(idOf(object));
}

/** The arguments of the operator's container. */
export function operatorArguments(deployment: Manifest | undefined): unknown[] {
  const containers = listAt(deployment, ['spec', 'template', 'spec', 'containers']);
  return listAt(
    containers.find((container) => valueAt(container, ['name']) === OPERATOR_NAME),
    ['args'],
  );
}

/** Whether an operator with these arguments sends no telemetry. */
export function disablesTelemetry(args: readonly unknown[]): boolean {
  return args.includes('--disable-telemetry') || args.includes('--disable-telemetry=true');
}

/** The operator with its namespace, CRDs and RBAC. Equal to what packages/core/installer renders. */
export function operatorObjects(installer: InstallerSettings, catalog: CatalogData): Manifest[] {
  const namespaceLabels = { [Labels.system]: 'true', [Labels.noDelete]: 'true', [Labels.podSecurity]: 'privileged' };
  const namespace = manifest(Kinds.Namespace, {
    name: SYSTEM_NAMESPACE,
    labels: namespaceLabels,
    annotations: HELM_KEEP,
  });
  const objects = [
    namespace,
    // The operator applies its own copy at every start, so ours only has to come first.
    ...catalog.crds.map((crd) => annotate(crd, { [Annotations.fluxApply]: 'IfNotPresent' })),
    ...(renderedOperator(installer, catalog) ?? modelledOperator(installer, catalog)),
  ];
  // Where the chart has the namespace or a CRD too, its own wins.
  const distinct = new Map(objects.map((object) => [idOf(object), object]));
  return Array.from(distinct, ([id, object]) => (id === idOf(OPERATOR) ? withStamp(object, catalog) : object));
}

/** The operator's Deployment with the annotations that name its catalog. */
export function withStamp(operator: Manifest, catalog: CatalogData): Manifest {
  const { version, digest } = stampOf(catalog);
  return annotate(operator, { [Annotations.cozystackVersion]: version, [Annotations.catalogDigest]: digest });
}

/** Absent where the model serves, and where the chart refuses its values, which a rule reports. */
function renderedOperator(installer: InstallerSettings, catalog: CatalogData): Manifest[] | undefined {
  const rendered = chartForHelm(catalog.installer) && helm().renderInstaller(installer, catalog);
  if (!rendered || rendered.refusal !== undefined) return undefined;
  // The operator may need whatever else the chart has, so all of it goes into the operator's stage.
  const comesFirst = (object: Manifest) =>
    isOperatorObject(object) || isType(object, Kinds.Namespace) || isType(object, Kinds.CustomResourceDefinition);
  return rendered.objects
    .filter((object) => !isHelmHook(object))
    .map((object) => (comesFirst(object) ? object : annotate(object, { [Annotations.stage]: 'operator' })));
}

function modelledOperator(installer: InstallerSettings, catalog: CatalogData): Manifest[] {
  return [
    manifest(Kinds.ServiceAccount, { name: ACCOUNT, namespace: SYSTEM_NAMESPACE }),
    manifest(
      Kinds.ClusterRoleBinding,
      { name: ACCOUNT },
      {
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
        subjects: [{ kind: 'ServiceAccount', name: ACCOUNT, namespace: SYSTEM_NAMESPACE }],
      },
    ),
    operatorDeployment(installer, catalog),
  ];
}

function operatorDeployment(installer: InstallerSettings, catalog: CatalogData): Manifest {
  const { operator } = installer;
  const unlessBlank = (flag: string, value: unknown) =>
    value === undefined || value === '' ? [] : [`${flag}=${value}`];
  const args = [
    '--leader-elect=true',
    '--install-flux=true',
    '--install-crds=true',
    '--metrics-bind-address=0',
    '--health-probe-bind-address=0',
    ...(operator.disableTelemetry ? ['--disable-telemetry'] : []),
    ...RELEASE_FLAGS.flatMap(({ flag, value }) => unlessBlank(flag, operator[value])),
    `--platform-source-name=${PLATFORM_SOURCE}`,
    `--platform-source-url=${operator.platformSourceUrl}`,
    ...unlessBlank('--platform-source-ref', operator.platformSourceRef),
    ...unlessBlank('--platform-source-secret', operator.platformSourceSecret),
  ];
  const version = operator.platformVersion ? [{ name: 'COZYSTACK_VERSION', value: operator.platformVersion }] : [];
  const env = [...version, ...apiServerEnv(installer)];
  const container = compact({
    name: OPERATOR_NAME,
    image: operator.image,
    args,
    env: catalog.installer.writesEmptyEnv ? env : unlessEmpty(env),
  });
  const labels = { app: OPERATOR_NAME };
  return manifest(OPERATOR, OPERATOR.metadata, {
    spec: {
      replicas: 1,
      selector: { matchLabels: labels },
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
      template: { metadata: { labels }, spec: { ...BOOTSTRAP_POD, containers: [container] } },
    },
  });
}

function apiServerEnv({ apiServer }: InstallerSettings) {
  if (!apiServer) return [];
  return [
    { name: 'KUBERNETES_SERVICE_HOST', value: apiServer.host },
    { name: 'KUBERNETES_SERVICE_PORT', value: apiServer.port },
  ];
}

/**
 * The Job that stands in for the platform chart's migration hook. The hook is told the cluster's version by a lookup;
 * this Job reads it when its pod starts. On a new cluster there is none, and the Job only records the target.
 */
export function migrationJob(settings: PlatformSettings, installer: InstallerSettings): Manifest | undefined {
  const hook = chartForHelm(settings.catalog.platform) ? helm().migrationHook(settings)?.spec : modelledHook(settings);
  if (!hook) return undefined;
  const { enabled = false, targetVersion = 0 } = settings.values.migrations;
  const target = String(targetVersion);
  const recorded = { valueFrom: { configMapKeyRef: { name: VERSION_CONFIG_MAP, key: 'version', optional: true } } };
  // A chart without the switch always migrates.
  const migrates = enabled || valueAt(settings.preset, ['migrations', 'enabled']) === undefined;
  const current = { name: 'CURRENT_VERSION', ...(migrates ? recorded : { value: target }) };
  const withOwnEnv = (container: unknown) => {
    const env = listAt(container, ['env']).map((each) => (valueAt(each, ['name']) === current.name ? current : each));
    return { ...(container as JsonMap), env: [...env, ...apiServerEnv(installer)] };
  };
  const pod = mapAt(hook, ['template', 'spec']);
  const started = compact({
    ...pod,
    ...BOOTSTRAP_POD,
    tolerations: [...TOLERATIONS, ...listAt(pod, ['tolerations'])],
    initContainers: unlessEmpty(listAt(pod, ['initContainers']).map(withOwnEnv)),
    containers: listAt(pod, ['containers']).map(withOwnEnv),
  });
  // Flux would create a Job again each time that it expires.
  const { ttlSecondsAfterFinished: _expiry, ...lasting } = hook as JsonMap;
  const spec = { ...lasting, template: { ...mapAt(hook, ['template']), spec: started } };
  return withMigrationName(
    manifest(Kinds.Job, { name: MIGRATION_JOB_PREFIX + target, namespace: SYSTEM_NAMESPACE }, { spec }),
  );
}

/** The spec of the hook's Job. Mirrors packages/core/platform/templates/migration-hook.yaml. */
function modelledHook({ values, catalog }: PlatformSettings): JsonMap {
  const { image, targetVersion, etcdAdoptSkipBackup } = values.migrations;
  const canSkipBackup = valueAt(catalog.platform.defaults, ['migrations', 'etcdAdoptSkipBackup']) !== undefined;
  const skipBackup = /^(?:1|true|yes)$/i.test(String(etcdAdoptSkipBackup));
  const env = [
    { name: 'NAMESPACE', value: SYSTEM_NAMESPACE },
    { name: 'CURRENT_VERSION' },
    { name: 'TARGET_VERSION', value: String(targetVersion) },
    ...(canSkipBackup ? [{ name: 'ETCD_ADOPT_SKIP_BACKUP', value: skipBackup ? '1' : '0' }] : []),
  ];
  return {
    backoffLimit: 3,
    template: {
      metadata: { labels: { 'policy.cozystack.io/allow-to-apiserver': 'true' } },
      spec: { restartPolicy: 'Never', containers: [{ name: 'migration', image, env }] },
    },
  };
}

/** Whether an object is the migration Job. */
export function isMigrationJob(object: Identity): boolean {
  return isType(object, Kinds.Job) && object.metadata.name.startsWith(MIGRATION_JOB_PREFIX);
}

/** A Job cannot be changed, so its name ends in a hash of its spec. */
export function withMigrationName(job: Manifest): Manifest {
  const stem = /^cozystack-migration-\d+/.exec(job.metadata.name)?.[0];
  return stem ? { ...job, metadata: { ...job.metadata, name: `${stem}-${shortHash(toYaml(job.spec))}` } } : job;
}

/** The source and the PackageSource that the operator creates at each start. Mirrors cmd/cozystack-operator/main.go. */
export function operatorSourceObjects({ kind, spec }: PackagesSource, catalog: CatalogData): Manifest[] {
  const variants = Object.keys(catalog.platform.variants).map((name) => ({
    name,
    components: [
      {
        name: 'platform',
        path: 'core/platform',
        install: { namespace: SYSTEM_NAMESPACE, releaseName: PLATFORM_SOURCE },
        valuesFiles: name === DEFAULT_VARIANT ? ['values.yaml'] : ['values.yaml', `values-${name}.yaml`],
      },
    ],
  }));
  const source = { name: PLATFORM_SOURCE, namespace: SYSTEM_NAMESPACE };
  return [
    manifest(fluxSourceType(kind), source, { spec }),
    manifest(
      Kinds.PackageSource,
      { name: PLATFORM_PACKAGE, annotations: { [SKIP_VALUES_ANNOTATION]: 'true' } },
      {
        spec: { sourceRef: { kind, ...source, path: '/' }, variants },
      },
    ),
  ];
}
