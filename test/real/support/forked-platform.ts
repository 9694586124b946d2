import { builtInCatalog } from '../../../src/catalog/built-in';
import { overlay } from '../../../src/core/merge';
import { toYaml, toYamlStream } from '../../../src/core/yaml-writer';
import { tempFolder } from '../../support/files';

const { installer, platform } = builtInCatalog();

function source(name: string, dependsOn: string[] = []) {
  const components = [{ name, path: `system/${name}`, install: { namespace: `cozy-${name}` } }];
  return {
    apiVersion: 'cozystack.io/v1alpha1',
    kind: 'PackageSource',
    metadata: { name: `fork.${name}` },
    spec: {
      sourceRef: { kind: 'OCIRepository', name: 'cozystack-packages', namespace: 'cozy-system', path: '/' },
      variants: [{ name: 'default', dependsOn: dependsOn.map((each) => `fork.${each}`), components }],
    },
  };
}

const PACKAGES = `
{{- define "fork.package" }}
---
apiVersion: cozystack.io/v1alpha1
kind: Package
metadata: { name: fork.{{ first . }}, labels: { fork: "true" }, annotations: { helm.sh/resource-policy: keep } }
spec: { variant: default, components: { {{ first . }}: { values: {{ last . | toJson }} } } }
{{- end }}
{{- if gt (int .Values.mesh.lanes) 8 }}{{ fail "mesh.lanes is at most 8" }}{{ end }}
{{- if .Values.bundles.system.enabled }}
{{ include "fork.package" (list "mesh" (dict "lanes" .Values.mesh.lanes "mtu" (dig "mtu" 1500 .Values.mesh))) }}
{{- if has "fork.meter" .Values.bundles.enabledPackages }}
{{ include "fork.package" (list "meter" (dict "host" .Values.publishing.host)) }}
{{- end }}
{{- if .Values.mesh.tracing }}
{{ include "fork.package" (list "tracer" (dict "rate" 1)) }}
{{- end }}
{{- end }}
{{- if .Values.bundles.paas.enabled }}
{{ include "fork.package" (list "store" (dict "domain" .Values.networking.clusterDomain)) }}
{{- end }}
`;

const SOURCES = `
{{- $apiVersion := "source.toolkit.fluxcd.io/v1" }}
{{- $kind := .Values.sourceRef.kind }}{{ $namespace := .Values.sourceRef.namespace }}{{ $name := .Values.sourceRef.name }}
apiVersion: {{ $apiVersion }}
kind: {{ $kind }}
metadata: { name: cozystack-packages }
spec: {{ (lookup $apiVersion $kind $namespace $name).spec | required "there is no source" | toJson }}
---
{{ .Files.Get "sources/all.yaml" }}
---
apiVersion: v1
kind: Secret
metadata: { name: cozystack-values }
stringData:
  values.yaml: {{ dict "_cluster" (dict "root-host" .Values.publishing.host "issuer-name" "letsencrypt-prod") | toJson | quote }}
`;

const MIGRATIONS = `
apiVersion: v1
kind: ConfigMap
metadata: { name: cozystack-version }
data: { version: "{{ .Values.migrations.targetVersion }}" }
{{- with lookup "v1" "ConfigMap" .Release.Namespace "cozystack-version" -}}
{{- if and $.Values.migrations.enabled (lt (int .data.version) (int $.Values.migrations.targetVersion)) }}
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate, annotations: { helm.sh/hook: pre-upgrade } }
spec:
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migration
          image: {{ $.Values.migrations.image }}
          env:
            - { name: CURRENT_VERSION, value: "{{ .data.version }}" }
            - { name: TARGET_VERSION, value: "{{ $.Values.migrations.targetVersion }}" }
            - { name: LANES, value: "{{ $.Values.mesh.lanes }}" }
{{- end }}
{{- end }}
`;

const OPERATOR = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: cozystack-operator, namespace: cozy-system }
spec:
  selector: { matchLabels: { app: operator } }
  strategy: { rollingUpdate: { maxSurge: {{ .Values.cozystackOperator.surge }} } }
  template:
    metadata: { labels: { app: operator } }
    spec:
      containers:
        - { name: cozystack-operator, image: "{{ .Values.cozystackOperator.image }}" }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: operator-settings }
data: { variant: {{ .Values.cozystackOperator.variant }} }
`;

/**
 * A checkout with small platform and installer charts that no model mirrors. Its images say that it is v1.6.2.
 * @param more further files, by their path below `packages/core`
 */
export function forkedCheckout(more: Record<string, string> = {}): string {
  const chart = (name: string) => toYaml({ apiVersion: 'v2', name, version: '0.0.0' });
  const sources = [source('mesh'), source('meter', ['store']), source('store', ['mesh']), source('tracer')];
  const files = {
    'installer/Chart.yaml': chart('installer'),
    'installer/values.yaml': toYaml(overlay(installer.defaults, { cozystackOperator: { surge: 1 } })),
    'installer/templates/operator.yaml': OPERATOR,
    'platform/Chart.yaml': chart('platform'),
    'platform/values.yaml': toYaml({ ...platform.defaults, mesh: { lanes: 2, tracing: false } }),
    'platform/values-isp-full.yaml': toYaml(platform.variants['isp-full']),
    'platform/sources/all.yaml': toYamlStream(sources),
    'platform/templates/packages.yaml': PACKAGES,
    'platform/templates/sources.yaml': SOURCES,
    'platform/templates/migrations.yaml': MIGRATIONS,
    ...more,
  };
  return tempFolder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`packages/core/${name}`, text])));
}
