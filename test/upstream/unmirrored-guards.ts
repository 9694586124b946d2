/** Guards that `check` does not mirror, for one reason. */
interface UnmirroredGuards {
  readonly reason: string;
  /** By file under `packages`: the guards' digests, with spaces between them, as `guards.test.ts` prints them. */
  readonly guards: Readonly<Record<string, string>>;
}

/** Add a guard here only if no values of an application, judged offline, can show that it fails. */
export const UNMIRRORED_GUARDS: readonly UnmirroredGuards[] = [
  {
    reason:
      'It looks up an instance type, a profile or a disk. A cluster may have more than the manifests declare, so `check` only warns.',
    guards: {
      'apps/kubernetes-nodes/templates/nodegroup.yaml': '0da819',
      'apps/kubernetes/templates/cluster.yaml': '0da819',
      'apps/vm-instance/templates/vm.yaml': '12fe86 124e89 7c1cae',
    },
  },
  {
    reason: 'It compares the values with objects that are already on the cluster, which `check` does not see.',
    guards: {
      'apps/kubernetes-nodes/templates/_helpers.tpl': '607dbb',
      'extra/ingress/templates/nginx-ingress.yaml': '7be47c',
      'extra/seaweedfs/templates/seaweedfs.yaml': '0b6776 f8f694 39f0a7 e662a1',
      'system/seaweedfs/templates/naming-guard.yaml': 'b2a5f4 c6b7ff a26770',
    },
  },
  {
    reason:
      "It waits for Keycloak's CustomResourceDefinitions, which come with OIDC. `check` refuses a platform without OIDC.",
    guards: {
      'system/monitoring/templates/_helpers.tpl': 'bb78ba',
    },
  },
  {
    reason:
      "It tests a value that the platform or the tenant's chart derives, and that is never empty on a platform with a host.",
    guards: {
      'apps/nats/templates/certmanager.yaml': 'a333e5',
      'extra/gateway/templates/tenantgateway.yaml': 'b1848e',
      'extra/ingress/templates/wildcard-certificate.yaml': '303076 6a24a8',
    },
  },
  {
    reason:
      'Every version that the schema offers is in the range that it allows, and an earlier guard stops any other.',
    guards: {
      'apps/kubernetes-nodes/templates/nodegroup.yaml': '78f402',
      'apps/kubernetes/templates/cluster.yaml': '8c8af3',
    },
  },
  {
    reason: 'It is in a helper that no template of an application calls.',
    guards: {
      'apps/clickhouse/templates/_resources.tpl': 'cb5482',
      'apps/http-cache/templates/_resources.tpl': 'cb5482',
      'apps/kafka/templates/_resources.tpl': 'cb5482',
      'apps/kubernetes/templates/_resources.tpl': 'cb5482',
      'apps/mariadb/templates/_resources.tpl': 'cb5482',
      'apps/nats/templates/_resources.tpl': 'cb5482',
      'apps/openbao/templates/_resources.tpl': 'cb5482',
      'apps/postgres/templates/_resources.tpl': 'cb5482',
      'apps/rabbitmq/templates/_resources.tpl': 'cb5482',
      'apps/redis/templates/_resources.tpl': 'cb5482',
      'apps/tcp-balancer/templates/_resources.tpl': 'cb5482',
      'apps/vpn/templates/_resources.tpl': 'cb5482',
      'library/cozy-lib/templates/_tls.tpl': '1fc815 fbe5c8 7e79c6 2f9ca8 18d76f',
    },
  },
  {
    reason: 'It checks how a template calls a helper, and no value of an application reaches it.',
    guards: {
      'apps/http-cache/templates/haproxy/configmap.yaml': 'd52d28',
      'library/cozy-lib/templates/_checkinput.tpl': '1b27ce',
      'library/cozy-lib/templates/_rbac.tpl': 'b92889',
    },
  },
  {
    reason: "The application's chart fixes the settings of this inner chart that the guard tests.",
    guards: {
      'system/harbor/charts/harbor/templates/core/core-tls.yaml': 'd75857 bb2d7d 7733e8',
      'system/harbor/charts/harbor/templates/jobservice/jobservice-tls.yaml': 'd75857 ee43bb 071747',
      'system/harbor/charts/harbor/templates/nginx/secret.yaml': '5c340b',
      'system/harbor/charts/harbor/templates/portal/tls.yaml': 'd75857 4556d0 965899',
      'system/harbor/charts/harbor/templates/registry/registry-tls.yaml': 'd75857 c3c9f2 75675b',
      'system/harbor/charts/harbor/templates/trivy/trivy-tls.yaml': 'd75857 fffcaf 89671e',
      'system/seaweedfs/charts/seaweedfs/templates/admin/admin-statefulset.yaml': '98be35 3601c2 14e516 402cb7',
      'system/seaweedfs/charts/seaweedfs/templates/shared/post-install-bucket-hook.yaml': '97caed',
      'system/seaweedfs/charts/seaweedfs/templates/worker/worker-deployment.yaml': '9be41b',
      'system/seaweedfs/templates/cluster-scoped-rbac-guard.yaml': 'f4ed7a',
      'system/seaweedfs/templates/naming-guard.yaml': '5874d9',
      'system/external-dns/charts/external-dns/templates/_helpers.tpl': 'e61adf',
      'system/external-dns/charts/external-dns/templates/deployment.yaml': '30013c',
      'system/ingress-nginx/charts/ingress-nginx/templates/clusterrole.yaml': '0257ca',
    },
  },
  {
    reason:
      "It checks the inner chart's own language of patches. Only such a directive inside `config.merge` or `config.resolver` could reach it, and `check` does not read those.",
    guards: {
      'system/nats/charts/nats/templates/_helpers.tpl': 'c77193',
      'system/nats/charts/nats/templates/_jsonpatch.tpl':
        '7c76e3 9801fb 4c6606 13819f 431d2d 013017 b1121e 15a96f dc0aac 7bee2a 29165b f1267c c44676 49a640 7bee2a-2 29165b-2 f1267c-2 c44676-2 49a640-2 29165b-3 f1267c-3 dbccbb 49a640-3 171788',
      'system/nats/charts/nats/templates/_tplYaml.tpl': '8dbcf8 59c924',
    },
  },
];
