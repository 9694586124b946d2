import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';
import { cozy8s } from './cli';
import { tempFolder } from './files';
import * as library from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { toYaml, toYamlStream } from '../../src/core/yaml-writer';

const { installer, platform, kinds, sources } = builtInCatalog();
const object = (properties: object, more: object = {}) => ({ type: 'object', properties, ...more });

/** Text that would end a comment or a docstring, or form an escape. */
export const AWKWARD_TEXT = 'A wiki. """ */ \\N{x} \\';

const WIKI = object(
  {
    theme: { type: 'string', enum: ['light', 'dark'], default: 'light', description: AWKWARD_TEXT },
    'page-size': { type: 'integer', description: 'DEPRECATED. Pages have no end.' },
    global: { type: 'boolean' },
    name: { type: 'string' },
    spaces: {
      type: 'object',
      additionalProperties: object(
        { ownerID: { type: 'string' }, from: { type: 'string' } },
        { required: ['ownerID'] },
      ),
    },
  },
  { description: AWKWARD_TEXT },
);

const REDIS = object({
  replicas: { type: 'integer', default: 2 },
  authEnabled: { type: 'boolean', default: true },
  external: { type: 'boolean', default: false },
  tier: { type: 'string', default: 'hot' },
});

const MACHINE = object({
  disks: { type: 'array', items: object({ name: { type: 'string' } }) },
  tpm: { type: 'boolean' },
});

/** This chart has renamed the sentinels' Service and the password's key, and has no Service for standbys. */
const REDIS_TEMPLATE = `
{{- range $prefix := list "rfrm" "sentinel" }}
apiVersion: v1
kind: Service
metadata: { name: {{ $prefix }}-{{ $.Release.Name }} }
spec: { ports: [{ port: 6379 }] }
---
{{- end }}
{{- if .Values.authEnabled }}
apiVersion: v1
kind: Secret
metadata: { name: {{ .Release.Name }}-auth }
stringData: { token: secret }
{{- end }}
`;

function definition(kind: string, schema: object) {
  const singular = kind.toLowerCase();
  const { prefix = `${singular}-`, chartRef = { kind: 'HelmChart', name: singular, namespace: 'cozy-public' } } =
    kinds[kind] ?? {};
  const application = { kind, singular, plural: `${singular}s`, openAPISchema: JSON.stringify(schema) };
  const spec = { application, release: { prefix, chartRef } };
  return { apiVersion: 'cozystack.io/v1alpha1', kind: 'ApplicationDefinition', metadata: { name: singular }, spec };
}

/** A checkout of a release with a new platform value, a new installer value, the new kind Wiki, and its own Redis. */
export function nextRelease(): string {
  const source = (name: string) => ({
    apiVersion: 'cozystack.io/v1alpha1',
    kind: 'PackageSource',
    metadata: { name },
    spec: sources[name].spec,
  });
  const definitions = [definition('Wiki', WIKI), definition('Redis', REDIS), definition('VMInstance', MACHINE)];
  return tempFolder({
    'packages/core/installer/values.yaml': `# How many operators may run at once.\nsurge: 1\n${toYaml(installer.defaults)}`,
    'packages/core/platform/values.yaml': `${toYaml(platform.defaults)}tracing:\n  # Whether requests are traced.\n  enabled: false\n  sampleRate: 1\n`,
    'packages/core/platform/values-isp-full.yaml': toYaml(platform.variants['isp-full']),
    'packages/core/platform/sources/redis.yaml': toYamlStream([source('cozystack.redis-application')]),
    'packages/system/all-rd/cozyrds/kinds.yaml': toYamlStream(definitions),
    'packages/apps/redis/Chart.yaml': 'apiVersion: v2\nname: redis\nversion: 0.0.0\n',
    'packages/apps/redis/templates/redis.yaml': REDIS_TEMPLATE,
  });
}

/** Runs `cozy8s import`, which must succeed, and loads the TypeScript module that it wrote. */
export async function imported(source: string, ...flags: string[]) {
  const folder = path.join(tempFolder(), 'imports');
  const { exitCode, stderr } = await cozy8s('import', source, '-o', folder, ...flags);
  if (exitCode !== 0) throw new Error(stderr);
  const text = readFileSync(path.join(folder, 'index.ts'), 'utf8');
  const module: any = {};
  const code = ts.transpile(text, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  new Function('exports', 'require', code)(module, () => library);
  return { folder, stderr, text, module, catalog: path.join(folder, 'catalog.json') };
}
