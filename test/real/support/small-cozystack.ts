/** Charts of our own in the places of Cozystack's, with the same ways of handing values down and of looking things up. */
import { chartAt } from './rendering';
import { toYamlStream } from '../../../src/core/yaml-writer';
import { tempFolder } from '../../support/files';

const tenantNamespace = (name: string, host: string) => `---
apiVersion: v1
kind: Namespace
metadata: { name: "${name}", labels: { host: "${host}" } }
---
apiVersion: v1
kind: Secret
metadata: { name: cozystack-values, namespace: "${name}" }
stringData:
  values.yaml: '{ _namespace: { host: "${host}" } }'
`;

const POLICY = toYamlStream([
  {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicy',
    metadata: { name: 'hosts' },
    spec: {
      matchConstraints: {
        resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE'], resources: ['ingresses'] }],
      },
      variables: [{ name: 'apex', expression: 'namespaceObject.metadata.labels["host"]' }],
      validations: [
        {
          expression: 'object.spec.rules.all(r, r.host.endsWith("." + variables.apex))',
          messageExpression: '"hosts must end with " + variables.apex',
        },
      ],
    },
  },
  {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata: { name: 'hosts' },
    spec: { policyName: 'hosts', validationActions: ['Deny'] },
  },
]);

const CACHE_CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: caches.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Cache, plural: caches }
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{ rule: self.replicas <= self.most, message: too many replicas }]
              properties: { replicas: { type: integer }, most: { type: integer, default: 5 } }
`;

const statefulSet = (size: string, service = 'fixed') => `---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: "{{ .Release.Name }}" }
spec:
  serviceName: "${service}"
  selector: { matchLabels: { app: db } }
  template: { metadata: { labels: { app: db } }, spec: { containers: [{ name: db, image: db }] } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: "${size}" } } }
`;

const template = (folder: string, text: string, values = '') =>
  chartAt(folder, { 'templates/all.yaml': text, 'values.yaml': values });

/** The flags that render from those charts. */
export function smallCozystack(): ['--source', string] {
  const folder = tempFolder({
    ...chartAt('library/cozy-lib', {}, 'type: library\n'),
    ...template(
      'system/cozystack-basics',
      POLICY + tenantNamespace('tenant-root', '{{ index .Values._cluster `root-host` }}'),
    ),
    ...template('system/redis-operator', CACHE_CRD),
    ...template(
      'system/kubevirt-instancetypes',
      'apiVersion: instancetype.kubevirt.io/v1beta1\nkind: VirtualMachineClusterInstancetype\nmetadata: { name: u1.medium }',
    ),
    ...template(
      'apps/tenant',
      tenantNamespace(
        '{{ .Release.Name }}',
        '{{ .Values.host | default (printf `%s.%s` (trimPrefix `tenant-` .Release.Name) .Values._namespace.host) }}',
      ),
    ),
    // The size of its volume is set in a nested release.
    ...template(
      'apps/qdrant',
      `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: "{{ .Release.Name }}-system" }
spec:
  interval: 5m
  chartRef: { kind: ExternalArtifact, name: cozystack-qdrant-application-default-qdrant-system, namespace: cozy-system }
  values: { size: "{{ .Values.size }}", replicas: {{ .Values.replicas }}, external: {{ .Values.external }} }`,
      'size: 10Gi\nreplicas: 1\nexternal: false',
    ),
    ...template(
      'system/qdrant',
      `{{ if eq (int .Values.replicas) 13 }}{{ fail "that count is unlucky" }}{{ end }}
${statefulSet('{{ .Values.size }}', '{{ if .Values.external }}public{{ else }}private{{ end }}')}`,
    ),
    ...template(
      'apps/redis',
      `apiVersion: example.com/v1
kind: Cache
metadata: { name: "{{ .Release.Name }}" }
spec: { replicas: {{ .Values.replicas | default 1 }} }
---
apiVersion: v1
kind: Secret
metadata: { name: "{{ .Release.Name }}" }
stringData: { password: {{ randAlphaNum 16 | quote }} }
${statefulSet('1Gi', '{{ .Values._namespace.host | replace `.` `-` }}')}`,
    ),
    ...template(
      'apps/harbor',
      `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: "{{ .Release.Name }}" }
spec: { rules: [{ host: "{{ .Values.host | default (printf \`harbor.%s\` .Values._namespace.host) }}" }] }`,
    ),
    ...template(
      'apps/vm-disk',
      `apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata: { name: "{{ .Release.Name }}", annotations: { optical: "{{ .Values.optical }}" } }
spec: { source: { blank: {} }, storage: { resources: { requests: { storage: {{ .Values.storage | default "5Gi" }} } } } }`,
    ),
    ...template(
      'apps/vm-instance',
      `{{ if not (lookup "instancetype.kubevirt.io/v1beta1" "VirtualMachineClusterInstancetype" "" .Values.instanceType) }}
{{ fail "no such instance type" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: { name: "{{ .Release.Name }}" }
data:
  {{- range .Values.disks }}
  {{- $disk := lookup "cdi.kubevirt.io/v1beta1" "DataVolume" $.Release.Namespace (printf "vm-disk-%s" .name) }}
  {{ .name }}: "optical {{ $disk.metadata.annotations.optical }}"
  {{- end }}`,
      'instanceType: u1.medium',
    ),
  });
  return ['--source', `cozystack-packages=${folder}`];
}
