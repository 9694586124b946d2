import { readFileSync } from 'node:fs';
import { kubectl } from './cluster';
import { builtInCatalog } from '../../../src/catalog/built-in';
import { unique } from '../../../src/core/collections';
import { tempFile } from '../../support/files';
import { pkg, platformPackage } from '../../support/objects';

const INSTALLED = [
  ...['networking', 'gateway-api-crds', 'prometheus-operator-crds', 'cert-manager', 'redis-operator'],
  ...['cozystack-engine', 'cozystack-basics'],
  ...['tenant', 'info', 'nats', 'qdrant', 'redis'].map((kind) => `${kind}-application`),
].map((name) => `cozystack.${name}`);

/** Kinds that the installed charts and controllers use, and whose own packages are left out. */
const BORROWED_KINDS = [
  ['cilium.io/v2', 'CiliumNetworkPolicy', 'ciliumnetworkpolicies'],
  ['cilium.io/v2', 'CiliumClusterwideNetworkPolicy', 'ciliumclusterwidenetworkpolicies'],
  ['operator.victoriametrics.com/v1beta1', 'VMServiceScrape', 'vmservicescrapes'],
  ['operator.victoriametrics.com/v1beta1', 'VMPodScrape', 'vmpodscrapes'],
  ['objectstorage.k8s.io/v1alpha1', 'BucketClaim', 'bucketclaims'],
];

/** The least platform on which tenants with a NATS, a Qdrant and a Redis run. */
export function tenantPlatform(): object[] {
  const bundled = unique((builtInCatalog().platform.bundles ?? []).map((each) => each.package));
  const modules = ['etcd', 'gateway', 'ingress', 'monitoring', 'seaweedfs'];
  return [
    platformPackage(
      { bundles: { disabledPackages: bundled.filter((name) => !INSTALLED.includes(name)) } },
      'isp-hosted',
    ),
    pkg('cozystack.tenant-application', { ignoreDependencies: modules.map((name) => `cozystack.${name}-application`) }),
    pkg('cozystack.cozystack-engine', { components: { dashboard: { enabled: false } } }),
    // The chart of cozystack-basics writes to this namespace.
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'cozy-monitoring' } },
    // Cozystack's controller crashes on a volume claim without a class, and then counts no pods.
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'local', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
      provisioner: 'example.com/disks',
    },
    ...BORROWED_KINDS.map(([apiVersion, kind, plural]) => definition(apiVersion, kind, plural)),
  ];
}

/** A kubeconfig for a service account of the cluster, whose context names the account's namespace. */
export async function kubeconfigOf(namespace: string, account: string): Promise<string> {
  const config = JSON.parse(readFileSync(process.env.KUBECONFIG ?? '', 'utf8'));
  config.users[0].user.token = (await kubectl(['create', 'token', '-n', namespace, account])).trim();
  config.contexts[0].context.namespace = namespace;
  return tempFile(JSON.stringify(config));
}

function definition(apiVersion: string, kind: string, plural: string) {
  const [group, name] = apiVersion.split('/');
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for a test' } },
    spec: {
      group,
      names: { kind, plural },
      scope: kind.includes('Clusterwide') ? 'Cluster' : 'Namespaced',
      versions: [{ name, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
