import { builtInCatalog } from '../../src/catalog/built-in';
import { overlay } from '../../src/core/merge';
import { idOf } from '../../src/core/manifest';
import { viewCluster } from '../../src/model/view-cluster';
import { expand } from '../../src/model/expand';

/** What Helm and Flux put on the objects of a release. */
export function ownedByChart(object: any, release: string, namespace = 'cozy-system'): any {
  const labels = {
    'app.kubernetes.io/managed-by': 'Helm',
    'helm.toolkit.fluxcd.io/name': release,
    'helm.toolkit.fluxcd.io/namespace': namespace,
  };
  const annotations = { 'meta.helm.sh/release-name': release, 'meta.helm.sh/release-namespace': namespace };
  return overlay(object, { metadata: { labels, annotations } });
}

/** The release that a chart creates for the root tenant or for a module. It has no values. */
export function chartsRelease(kind: string, name: string, namespace: string): any {
  const labels = {
    'sharding.fluxcd.io/key': 'shard0',
    'apps.cozystack.io/application.group': 'apps.cozystack.io',
    'apps.cozystack.io/application.kind': kind,
    'apps.cozystack.io/application.name': name,
    ...(kind === 'Tenant'
      ? { 'platform.cozystack.io/no-delete': 'true' }
      : { 'internal.cozystack.io/tenantmodule': 'true' }),
  };
  const chart = kind.toLowerCase();
  const spec = {
    chartRef: { kind: 'ExternalArtifact', name: `cozystack-${chart}-application-default-${chart}` },
    interval: '5m',
    valuesFrom: [{ kind: 'Secret', name: 'cozystack-values' }],
  };
  const release = {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name, namespace, labels },
    spec,
  };
  return ownedByChart(release, kind === 'Tenant' ? 'cozystack-basics' : namespace, 'tenant-root');
}

/** What a cluster holds once synthesized objects are applied and its controllers and charts have done their work. */
export function settled(output: readonly any[], version?: string): any[] {
  const cluster = viewCluster(output, version ? builtInCatalog(version) : undefined);
  const live = new Map<string, any>();
  const add = (object: any) => live.set(idOf(object), overlay(live.get(idOf(object)), object));
  for (const object of expand(cluster))
    add(cluster.fromChart.has(idOf(object)) ? ownedByChart(object, 'cozystack-platform') : object);
  add(chartsRelease('Tenant', 'tenant-root', 'tenant-root'));
  for (const [namespace, { values }] of cluster.tenants.all) {
    for (const kind of ['Info', 'Etcd', 'Ingress', 'Monitoring', 'SeaweedFS', 'Gateway']) {
      const name = kind.toLowerCase();
      if (kind === 'Info' || (values as any)[name]) add(chartsRelease(kind, name, namespace));
    }
  }
  for (const object of output) add(object);
  return Array.from(live.values(), (object, index) =>
    overlay(object, {
      metadata: {
        uid: `uid-${index}`,
        resourceVersion: '7',
        managedFields: [{ manager: 'kubectl', operation: 'Apply' }],
        ...(object.kind === 'HelmRelease'
          ? { finalizers: ['finalizers.fluxcd.io'], labels: { 'sharding.fluxcd.io/key': 'shard1' } }
          : {}),
      },
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    }),
  );
}

/** Objects as `kubectl get -o yaml` wraps them. */
export function asList(items: readonly object[]) {
  return { apiVersion: 'v1', kind: 'List', items, metadata: { resourceVersion: '' } };
}
