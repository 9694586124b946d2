import { toYamlStream } from '../../../src/core/yaml-writer';
import { cozy8s, inputFile, objectsIn } from '../../support/cli';
import { tempFolder } from '../../support/files';
import { pkg, platformPackage } from '../../support/objects';

type Files = Record<string, string | Buffer>;

/** A platform that installs nothing, and so brings only the cluster values. */
export const BARE_PLATFORM = platformPackage({}, 'default');

/** The files of a chart in a folder of a source. */
export function chartAt(folder: string, files: Files, metadata = ''): Files {
  const all = {
    'Chart.yaml': `apiVersion: v2\nname: ${folder.split('/').at(-1)}\nversion: 1.0.0\n${metadata}`,
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([name, content]) => [`${folder}/${name}`, content]));
}

/** The template of a ConfigMap. Each entry is a template expression. */
export function configMap(name: string, entries: Record<string, string> = {}): string {
  const data = Object.entries(entries).map(([key, expression]) => `  ${key}: {{ ${expression} | toJson | quote }}\n`);
  return `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${data.join('')}`;
}

/** What the expressions of such a ConfigMap gave. */
export function dataOf(object: any): Record<string, unknown> {
  return Object.fromEntries(Object.entries<string>(object.data).map(([key, text]) => [key, JSON.parse(text)]));
}

/** A Flux source in `cozy-system`. */
export function source(kind: string, name: string, spec: object) {
  const metadata = { name, namespace: 'cozy-system' };
  return { apiVersion: 'source.toolkit.fluxcd.io/v1', kind, metadata, spec: { interval: '5m', ...spec } };
}

/** A HelmRelease. */
export function helmRelease(name: string, spec: object, namespace = 'cozy-system') {
  const metadata = { name, namespace };
  return { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata, spec: { interval: '5m', ...spec } };
}

/** The chart of a component of the package `acme.suite`. */
export function suiteChart(component: string) {
  return { chartRef: { kind: 'ExternalArtifact', name: `acme-suite-default-${component}`, namespace: 'cozy-system' } };
}

/** The package `acme.suite` on the source `acme`. A component given by name alone is installed into `acme`. */
export function suite(components: (string | object)[], values: Record<string, object> = {}, variant: object = {}) {
  const declared = components.map((each) =>
    typeof each === 'string' ? { name: each, path: each, install: { namespace: 'acme' } } : each,
  );
  const settings = Object.fromEntries(Object.entries(values).map(([name, each]) => [name, { values: each }]));
  return [
    {
      ...pkg('acme.suite', {
        sourceRef: { kind: 'OCIRepository', name: 'acme', namespace: 'cozy-system' },
        variants: [{ name: 'default', components: declared, ...variant }],
      }),
      kind: 'PackageSource',
    },
    pkg('acme.suite', { components: settings }),
  ];
}

/** The source `acme`, for tests that give its folder. Nothing is ever fetched from it. */
export const ACME = source('OCIRepository', 'acme', { url: 'oci://registry.invalid/acme', ref: { tag: 'v1' } });

/** Renders the bare platform with these objects. */
export async function render(objects: object[], ...flags: string[]) {
  const result = await cozy8s('render', '--stdout', '-f', inputFile(BARE_PLATFORM, ...objects), ...flags);
  return { ...result, objects: objectsIn(result.stdout) };
}

/** The same, with these files as the source `acme`. */
export function renderWith(files: Files, objects: object[], ...flags: string[]) {
  return render([ACME, ...objects], '--source', `acme=${tempFolder(files)}`, ...flags);
}

/** A CRD in `example.com`, as a template. */
export const crd = (kind: string, scope = 'Namespaced') =>
  toYamlStream([
    {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${kind.toLowerCase()}s.example.com` },
      spec: {
        group: 'example.com',
        scope,
        names: { kind, plural: `${kind.toLowerCase()}s` },
        versions: [{ name: 'v1', served: true }],
      },
    },
  ]);

/** An object of such a CRD, as a template. */
export const custom = (kind: string, name: string, spec = {}) =>
  toYamlStream([{ apiVersion: 'example.com/v1', kind, metadata: { name }, spec }]);

/** A Secret. */
export const secret = (name: string, stringData: object, namespace?: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace },
  stringData,
});

/** A chart that prints its values and the Kubernetes version. */
export const echo = (folder: string) =>
  chartAt(folder, {
    'templates/all.yaml': configMap('{{ .Release.Name }}', {
      values: 'omit .Values "_cluster"',
      kube: '.Capabilities.KubeVersion.Version',
    }),
  });
