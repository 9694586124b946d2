import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { useEmptyHome } from './support/chart-repository';
import {
  chartAt,
  configMap,
  crd,
  custom,
  dataOf,
  echo,
  helmRelease,
  renderWith,
  secret,
  suite,
  suiteChart,
} from './support/rendering';
import { toYaml, toYamlStream } from '../../src/core/yaml-writer';
import { cozy8s, inputFile } from '../support/cli';
import { readTree, tempFile, tempFolder } from '../support/files';
import { application, find, namesOf, tenant } from '../support/objects';

useEmptyHome();

describe('nested releases', () => {
  test('are followed from the root tenant through a module and a sub-tenant to an application and its guest cluster', async () => {
    const platformChart = (name: string) => ({
      chartRef: { kind: 'ExternalArtifact', name, namespace: 'cozy-system' },
      valuesFrom: [{ kind: 'Secret', name: 'cozystack-values' }],
    });
    const valuesOf = (namespace: string) =>
      secret('cozystack-values', { 'values.yaml': `owner: ${namespace}` }, namespace);
    const kubeConfig = { secretRef: { name: 'kubernetes-web-admin-kubeconfig' } };
    const packages = tempFolder({
      ...chartAt('apps/tenant', {
        'templates/t.yaml': `{{ if ne .Release.Name "tenant-root" }}\n${toYamlStream([valuesOf('tenant-shop')])}{{ end }}
{{ if .Values.etcd }}\n${toYamlStream([helmRelease('etcd', { ...suiteChart('echo'), values: { fromChart: true } }, 'tenant-root')])}{{ end }}`,
      }),
      ...chartAt('apps/kubernetes', {
        'templates/t.yaml':
          configMap('echo', { owner: '.Values.owner' }) +
          toYamlStream([
            {
              apiVersion: 'controlplane.cluster.x-k8s.io/v1alpha1',
              kind: 'KamajiControlPlane',
              metadata: { name: 'kubernetes-web' },
              spec: { version: 'v1.32.13' },
            },
            helmRelease(
              'web-addon',
              { ...suiteChart('echo'), kubeConfig, releaseName: 'echo', targetNamespace: 'tenant-shop' },
              'tenant-shop',
            ),
          ]),
      }),
      ...chartAt('library/cozy-lib', {}, 'type: library\n'),
    });
    const basics = toYamlStream([
      valuesOf('tenant-root'),
      helmRelease('tenant-root', platformChart('cozystack-tenant-application-default-tenant'), 'tenant-root'),
    ]);
    const input = inputFile(
      tenant('root', { etcd: true, ingress: true }),
      application('Etcd', 'etcd', { replicas: 5 }, 'tenant-root'),
      tenant('shop'),
      application('Kubernetes', 'web', {}, 'tenant-shop'),
      ...suite([{ name: 'echo', path: 'echo' }]).slice(0, 1),
      helmRelease('basics', { chartRef: { kind: 'OCIRepository', name: 'basics' } }),
    );
    const sources = {
      'cozystack-packages': packages,
      acme: tempFolder(echo('echo')),
      basics: tempFolder(chartAt('basics', { 'templates/t.yaml': basics })),
    };
    const output = tempFolder();
    const flags = Object.entries(sources).flatMap(([name, folder]) => ['--source', `${name}=${folder}`]);
    const results = [];
    for (const form of ['helm-release', 'api-object']) {
      const { exitCode, stderr } = await cozy8s(
        'render',
        '-f',
        input,
        '-o',
        output,
        '--application-form',
        form,
        ...flags,
      );
      expect({ exitCode, stderr }).toEqual({
        exitCode: 0,
        stderr: expect.stringContaining('Rendered 6 releases with Helm 4.'),
      });
      results.push(readTree(output));
    }
    const [files] = results;
    expect(results[1]).toEqual(files);
    expect(files['host/tenant-root/etcd.yaml']).toContain(JSON.stringify('{"fromChart":true,"replicas":5}'));
    expect(files['host/tenant-shop/kubernetes-web.yaml']).toContain(`owner: ${JSON.stringify('"tenant-shop"')}`);
    const guest = files['guests/tenant-shop/kubernetes-web/tenant-shop/web-addon.yaml'];
    expect(guest).toMatch(
      /name: echo\n {2}namespace: tenant-shop[^]*guest-cluster: tenant-shop\/kubernetes-web[^]*v1\.32\.13/,
    );
  });

  test('wait for values that another release writes, optional ones too, and are blocked by those that none does', async () => {
    const files = {
      ...echo('echo'),
      ...chartAt('writer', {
        'templates/t.yaml': toYamlStream([secret('shared', { port: '8080', 'values.yaml': 'a: 1' })]),
      }),
    };
    const reader = (name: string, ...valuesFrom: object[]) =>
      helmRelease(
        name,
        { ...suiteChart('echo'), valuesFrom: valuesFrom.map((each) => ({ kind: 'Secret', ...each })) },
        'acme',
      );
    const { exitCode, stderr, objects } = await renderWith(files, [
      ...suite(['writer', { name: 'echo', path: 'echo' }]),
      reader('optional', { name: 'shared', optional: true }, { name: 'never', optional: true }),
      reader('path', { name: 'shared', valuesKey: 'port', targetPath: 'server.port' }),
      reader('stuck', { name: 'bucket' }),
    ]);
    expect(dataOf(find(objects, 'ConfigMap', 'optional')).values).toEqual({ a: 1 });
    expect(dataOf(find(objects, 'ConfigMap', 'path')).values).toEqual({ server: { port: 8080 } });
    expect(stderr).toMatch(
      /input.yaml:\d+: warning \[render-blocked\] the release acme\/stuck is blocked: it reads values from Secret acme\/bucket/,
    );
    expect(exitCode).toBe(0);
  });

  test('include the Packages that a chart creates', async () => {
    const [inner, innerPackage] = JSON.parse(
      JSON.stringify(suite(['echo'], { echo: { a: 1 } })).replaceAll('acme.suite', 'acme.inner'),
    );
    const files = {
      ...echo('echo'),
      ...chartAt('bundle', { 'templates/t.yaml': toYamlStream([inner, innerPackage]) }),
    };
    const { objects } = await renderWith(files, suite(['bundle']));
    expect(dataOf(find(objects, 'ConfigMap', 'echo')).values).toEqual({ a: 1 });
  });
});

describe('lookup', () => {
  const files = (size: number) => ({
    ...chartAt('types', {
      'templates/t.yaml':
        crd('Size', 'Cluster') +
        custom('Size', 'small', { cpus: size }) +
        toYamlStream([secret('login', { word: 'open' })]),
    }),
    ...chartAt('disk', {
      'templates/t.yaml': `{{ $_ := (lookup "example.com/v1" "Size" "" "small").spec.cpus }}\n${custom('Volume', 'data')}`,
    }),
    ...chartAt('vm', {
      'templates/t.yaml':
        custom('Machine', 'vm') +
        configMap('vm', {
          cpus: '(lookup "example.com/v1" "Size" "" "small").spec.cpus',
          volume: '(lookup "example.com/v1" "Volume" "acme" "data").metadata.name',
          word: '(lookup "v1" "Secret" "acme" "login").data.word | b64dec',
          sizes: 'len (lookup "example.com/v1" "Size" "" "").items',
          unknown: 'lookup "nowhere.example.com/v1" "Thing" "acme" "x"',
        }),
    }),
  });

  test("is answered from what is rendered, follows it when it changes, and never reaches the user's cluster", async () => {
    const requests: unknown[] = [];
    const cluster = createServer((request, response) => response.end(String(requests.push(request.url))));
    await new Promise<void>((resolve) => cluster.listen(0, '127.0.0.1', resolve));
    const server = `http://127.0.0.1:${(cluster.address() as AddressInfo).port}`;
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'c',
      clusters: [{ name: 'c', cluster: { server } }],
      contexts: [{ name: 'c', context: { cluster: 'c' } }],
    };
    Object.assign(process.env, {
      KUBECONFIG: tempFile(toYaml(kubeconfig)),
      HELM_KUBEAPISERVER: server,
      HELM_KUBECONTEXT: 'c',
    });
    try {
      for (const [cpus, cached] of [
        [2, undefined],
        [2, '(3 cached)'],
        [4, undefined],
      ] as const) {
        const { objects, stderr } = await renderWith(files(cpus), suite(['vm', 'disk', 'types']));
        expect(/\(\d+ cached\)/.exec(stderr)?.[0]).toBe(cached);
        expect(dataOf(find(objects, 'ConfigMap', 'vm'))).toEqual({
          cpus,
          volume: 'data',
          word: 'open',
          sizes: 1,
          unknown: {},
        });
      }
    } finally {
      for (const name of ['KUBECONFIG', 'HELM_KUBEAPISERVER', 'HELM_KUBECONTEXT']) delete process.env[name];
      cluster.close();
    }
    expect(requests).toEqual([]);
  });

  test('of nodes blocks a chart that cannot do without, and does not trouble one that can', async () => {
    const needy = `{{ if not (lookup "v1" "Node" "" "").items }}{{ fail "no nodes" }}{{ end }}`;
    const tolerant = `{{ if lookup "v1" "Namespace" "" "acme" }}${needy}{{ end }}\n${configMap('tolerant')}`;
    const charts = {
      ...chartAt('needy', { 'templates/t.yaml': needy }),
      ...chartAt('tolerant', { 'templates/t.yaml': tolerant }),
    };
    const optional = helmRelease(
      'needy',
      { ...suiteChart('needy'), valuesFrom: [{ kind: 'Secret', name: 'none', optional: true }] },
      'acme',
    );
    const { exitCode, stderr, objects } = await renderWith(charts, [
      ...suite([{ name: 'needy', path: 'needy' }, 'tolerant']),
      optional,
    ]);
    expect(stderr).toMatch(/acme\/needy is blocked: its chart looks up nodes.*no nodes/);
    expect([exitCode, namesOf(objects, 'ConfigMap')]).toEqual([0, ['tolerant']]);
  });
});
