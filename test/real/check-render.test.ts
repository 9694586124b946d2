import { readFileSync } from 'node:fs';
import { App, Chart } from 'cdk8s';
import { useEmptyHome } from './support/chart-repository';
import { ACME, BARE_PLATFORM, chartAt, helmRelease, secret, suite } from './support/rendering';
import { smallCozystack } from './support/small-cozystack';
import { apps, Renderer, Tenant } from '../../src';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder } from '../support/files';
import { application, pkg, platformPackage, tenant } from '../support/objects';

useEmptyHome();
const SOURCE = smallCozystack();

const inShop = (kind: string, name: string, values: object) => application(kind, name, values, 'tenant-shop');

/** The report, with the text of each finding's line. */
async function check(objects: object[], ...flags: string[]) {
  const file = inputFile(...objects);
  const { stdout, exitCode } = await cozy8s('check', '--render', '-f', file, '--format', 'json', ...flags);
  const report = JSON.parse(stdout);
  const lines = readFileSync(file, 'utf8').split('\n');
  const findings = report.findings.map((each: any) => ({ ...each, text: lines[each.line - 1]?.trim() }));
  return { ...report, findings, exitCode, stdout };
}

describe('a team with no platform in its input', () => {
  test('gets each fault at its value, in one run, and is told what was assumed', async () => {
    const { findings, notes, isRendered, exitCode } = await check(
      [
        inShop('Qdrant', 'nested', { external: true, replicas: 13, size: '20Gi' }),
        inShop('Redis', 'rule', { authEnabled: false, replicas: 6, size: '2Gi' }),
        inShop('Redis', 'sound', { replicas: 5 }),
        inShop('Redis', 'typo', { replicas: 7, sise: '2Gi' }),
        inShop('VMDisk', 'boot', {}),
        inShop('VMInstance', 'sound', { disks: [{ name: 'boot' }] }),
        inShop('VMInstance', 'type', { disks: [{ name: 'boot' }], instanceType: 'u1.large' }),
        inShop('Harbor', 'host', { host: 'harbor.other.example.org' }),
      ],
      ...SOURCE,
    );
    const ofRendering = findings.filter(({ code }: any) => /^(?:render|object)-/.test(code));
    expect(ofRendering.map(({ code, text, message }: any) => [code, text, message])).toEqual([
      ['object-doubtful', 'host: harbor.other.example.org', expect.stringMatching(/must end with shop.example.org/)],
      ['render-failed', 'replicas: 13', expect.stringMatching(/qdrant-nested-system .*unlucky/)],
      [
        'object-refused',
        'replicas: 6',
        expect.stringMatching(/Cache tenant-shop\/redis-rule: spec .*too many replicas/),
      ],
      ['render-failed', 'instanceType: u1.large', expect.stringMatching(/no such instance type/)],
    ]);
    expect(findings).toContainEqual(expect.objectContaining({ code: 'unknown-key', path: 'spec.values.sise' }));
    expect([exitCode, isRendered]).toEqual([1, true]);
    expect(notes).toEqual([
      expect.stringMatching(/no platform.*isp-full, host example.org/),
      expect.stringMatching(/no Tenant for tenant-shop/),
      expect.stringMatching(/CRD of DataVolume,/),
    ]);
  });

  test('can waive a finding, and gets it as an annotation for GitHub', async () => {
    const objects = [inShop('Qdrant', 'nested', { replicas: 13 })];
    expect(await check(objects, ...SOURCE, '--waive', 'render-failed=our fork allows it')).toMatchObject({
      findings: [],
      exitCode: 0,
    });
    const { stdout } = await cozy8s('check', '--render', '-f', inputFile(...objects), '--format', 'github', ...SOURCE);
    expect(stdout).toMatch(/^::error file=.*,line=\d+,title=render-failed::.*The cause is the value replicas/m);
  });

  test('gets a finding at its construct', async () => {
    const app = new App();
    const shop = Tenant.fromNamespace(new Chart(app, 'Team'), 'Shop', 'tenant-shop');
    new apps.Qdrant(shop, 'Search', { name: 'search', replicas: 13 });
    const [name, folder] = SOURCE[1].split('=');
    const { findings } = await new Renderer({ sources: { [name]: folder } }).check(app);
    expect(findings).toContainEqual(expect.objectContaining({ code: 'render-failed', location: 'Team/Shop/Search' }));
  });
});

test("with the platform and the tenant known, a policy's denial is an error, for the user's own objects too", async () => {
  const ingress = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'own', namespace: 'tenant-shop' },
    spec: { rules: [{ host: 'www.example.com' }] },
  };
  const { findings } = await check(
    [
      platformPackage({ publishing: { host: 'cloud.test' } }, 'default'),
      pkg('cozystack.cozystack-basics'),
      tenant('shop'),
      inShop('Harbor', 'sound', {}),
      inShop('Harbor', 'host', { host: 'harbor.other.cloud.test' }),
      ingress,
    ],
    ...SOURCE,
    ...['missing-dependency', 'kind-not-installed', 'missing-service', 'host-denied'].flatMap((code) => [
      '--waive',
      `${code}=a small platform`,
    ]),
  );
  expect(findings.filter(({ severity }: any) => severity === 'error')).toMatchObject([
    { code: 'object-refused', text: 'host: harbor.other.cloud.test' },
    { code: 'object-refused', message: expect.stringMatching(/^Ingress tenant-shop\/own: .*end with shop.cloud.test/) },
  ]);
});

test("a component's failure is found by Helm's message or by halves, a refusal by the table, and no secret is shown", async () => {
  const folder = tempFolder({
    ...chartAt('schema', { 'values.schema.json': '{"properties":{"a":{"properties":{"b":{"type":"string"}}}}}' }),
    ...chartAt('pools', {
      'templates/t.yaml':
        '{{ range .Values.pools }}{{ $_ := required "name it" .name }}{{ if eq .mode "bad" }}{{ fail "bad mode" }}{{ end }}{{ end }}',
    }),
    ...chartAt('port', {
      'templates/t.yaml':
        'apiVersion: v1\nkind: Service\nmetadata: { name: "{{ .Values.name | default `web` }}" }\nspec: { ports: [{ port: {{ .Values.port | default 80 }} }] }',
    }),
    ...chartAt('quoting', { 'templates/t.yaml': '{{ fail (printf "cannot use %s" .Values.seed) }}' }),
  });
  const values = {
    schema: { a: { b: 17 } },
    pools: {
      pools: [
        { name: 'x', mode: 'good' },
        { name: 'y', mode: 'bad' },
      ],
    },
    port: { name: 'Web_1', port: 443 },
  };
  const quoting = helmRelease('quoting', {
    chart: { spec: { chart: 'quoting', sourceRef: { kind: 'GitRepository', name: 'acme' } } },
    valuesFrom: [{ kind: 'Secret', name: 'seed' }],
  });
  const { findings, stdout } = await check(
    [
      BARE_PLATFORM,
      ACME,
      ...suite(Object.keys(values), values),
      quoting,
      secret('seed', { 'values.yaml': 'seed: correct-horse-battery' }, 'cozy-system'),
    ],
    '--source',
    `acme=${folder}`,
  );
  expect(
    findings.filter(({ severity }: any) => severity === 'error').map(({ code, path }: any) => [code, path]),
  ).toEqual([
    ['render-failed', 'spec.components.pools.values.pools[1].mode'],
    ['object-refused', 'spec.components.port.values.name'],
    ['render-failed', 'spec.components.schema.values.a.b'],
    ['render-failed', undefined],
  ]);
  expect(stdout).toContain('cannot use (hidden)');
});
