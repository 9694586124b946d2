import { chmodSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import * as path from 'node:path';
import { useEmptyHome } from './support/chart-repository';
import {
  ACME,
  BARE_PLATFORM,
  chartAt,
  configMap,
  crd,
  custom,
  dataOf,
  echo,
  helmRelease,
  render,
  renderWith,
  secret,
  suite,
  suiteChart,
} from './support/rendering';
import { run } from '../../src/cli/program';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, inputFile } from '../support/cli';
import { readTree, tempFile, tempFolder, writeFiles } from '../support/files';
import { find, namesOf } from '../support/objects';

useEmptyHome();

describe('assembling a chart as Flux does', () => {
  let objects: any[];
  beforeAll(async () => {
    const folder = tempFolder({
      ...chartAt('app', {
        '.helmignore': 'hack\n',
        'hack/spec.txt': 'kept',
        'logo.png': 'not packed',
        'values.yaml': 'replaced: true\n',
        'values-a.yaml': 'map: { a: 1, b: 1 }\nlist: [1, 2]\nsub: { backup: null }\n',
        'values-b.yaml': 'map: { b: 2 }\nlist: [3]\n',
        'crds/widget.yaml': crd('Widget', 'Cluster'),
        'templates/again.yaml': crd('Widget', 'Cluster'),
        'templates/widget.yaml': custom('Widget', 'one'),
        'templates/all.yaml': configMap('app', {
          hack: '.Files.Get "hack/spec.txt"',
          logo: '.Files.Get "logo.png"',
          linked: '.Files.Get "linked.txt"',
          values: 'pick .Values "replaced" "map" "list" "mine"',
          host: 'index .Values._cluster "root-host"',
          library: 'include "lib.word" .',
        }),
      }),
      ...chartAt('app/charts/sub', {
        'values.yaml': 'backup: { on: true }\n',
        'templates/t.yaml': `{{ if .Values.backup }}\n${configMap('backup')}{{ end }}`,
      }),
      ...chartAt('library/lib', { 'templates/_lib.tpl': '{{ define "lib.word" }}shared{{ end }}' }, 'type: library\n'),
    });
    symlinkSync('hack/spec.txt', path.join(folder, 'app/linked.txt'));
    symlinkSync('../../library/lib', path.join(folder, 'app/charts/lib'));
    const component = {
      name: 'app',
      path: 'app',
      libraries: ['lib'],
      valuesFiles: ['values-a.yaml', 'values-b.yaml'],
      install: { namespace: 'acme' },
    };
    const input = suite([component], { app: { mine: '0o755' } }, { libraries: [{ path: 'library/lib' }] });
    const result = await render([ACME, ...input], '--source', `acme=${folder}`);
    if (result.exitCode !== 0) throw new Error(result.stderr);
    ({ objects } = result);
  });

  test('.helmignore hides nothing, while links and pictures never arrive', () => {
    expect(dataOf(find(objects, 'ConfigMap', 'app'))).toMatchObject({
      hack: 'kept',
      logo: '',
      linked: '',
      library: 'shared',
    });
  });

  test("the first values file replaces the defaults, later ones merge, and the cluster's and the user's values follow", () => {
    const { values, host } = dataOf(find(objects, 'ConfigMap', 'app'));
    expect(values).toEqual({ map: { a: 1, b: 2 }, list: [3], mine: '0o755' });
    expect(host).toBe('cloud.example.com');
  });

  test("a null in a wrapper's values removes its subchart's default", () => {
    expect(namesOf(objects, 'ConfigMap')).toEqual(['app']);
  });

  test('a CRD that is printed twice comes once, and only namespaced kinds get the namespace', () => {
    expect(find(objects, 'CustomResourceDefinition', 'widgets.example.com').metadata.namespace).toBeUndefined();
    expect(find(objects, 'Widget', 'one').metadata.namespace).toBeUndefined();
    expect(find(objects, 'ConfigMap', 'app').metadata.namespace).toBe('acme');
  });
});

test('a chart is told of built-in kinds, of CRDs that another release brings, and of those that the flag names', async () => {
  const has = (name: string) => `.Capabilities.APIVersions.Has "${name}"`;
  const asks = {
    builtIn: has('policy/v1/PodDisruptionBudget'),
    crd: has('example.com/v1/Widget'),
    flag: has('flag.example.com/v1'),
    absent: has('cilium.io/v2/CiliumNetworkPolicy'),
  };
  const files = {
    ...chartAt('asks', {
      'templates/t.yaml': configMap('asks', { ...asks, kube: '.Capabilities.KubeVersion.Version' }),
    }),
    ...chartAt('crds', { 'crds/widget.yaml': crd('Widget') }),
  };
  const { objects } = await renderWith(
    files,
    suite(['asks', 'crds']),
    '--api-versions',
    'flag.example.com/v1',
    '--kube-version',
    'v1.31',
  );
  expect(dataOf(find(objects, 'ConfigMap', 'asks'))).toEqual({
    builtIn: true,
    crd: true,
    flag: true,
    absent: false,
    kube: 'v1.31.0',
  });
});

test("a failure names the release and the chart with Helm's own line, and the other releases go on", async () => {
  const files = {
    ...echo('fine'),
    ...chartAt('broken', { 'templates/t.yaml': '{{ required "size is needed" .Values.size }}' }),
  };
  const { exitCode, stderr, objects } = await renderWith(files, suite(['broken', 'absent', 'fine']));
  expect(stderr).toMatch(
    /error \[render-failed\] the release acme\/broken of the chart acme-suite-default-broken cannot be rendered: Error: execution error at \(broken\/templates\/t.yaml:1:3\): size is needed\n/,
  );
  expect(stderr).toMatch(/acme\/absent .*: the source acme has nothing at absent\/\*\*/);
  expect([exitCode, namesOf(objects, 'ConfigMap')]).toEqual([1, ['fine']]);
});

test("a release's post-renderers, common metadata and install settings apply", async () => {
  const hook = toYamlStream([
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'hook', annotations: { 'helm.sh/hook': 'pre-install' } } },
  ]);
  const pod = toYamlStream([
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'web' },
      spec: { containers: [{ name: 'web', image: 'nginx:1' }] },
    },
  ]);
  const patches = [{ target: { kind: 'Pod' }, patch: '- { op: add, path: /spec/hostname, value: patched }' }];
  const { objects } = await renderWith(
    chartAt('web', { 'crds/w.yaml': crd('Widget'), 'templates/t.yaml': pod + hook }),
    [
      ...suite([{ name: 'web', path: 'web' }]),
      helmRelease('web', {
        ...suiteChart('web'),
        install: { crds: 'Skip', disableHooks: true },
        commonMetadata: { labels: { team: 'shop' } },
        postRenderers: [{ kustomize: { patches, images: [{ name: 'nginx', newTag: '2' }] } }],
      }),
    ],
  );
  expect(objects).toMatchObject([
    { metadata: { labels: { team: 'shop' } }, spec: { hostname: 'patched', containers: [{ image: 'nginx:2' }] } },
  ]);
});

test("post-renderers and common metadata reach the CRDs among a chart's templates, and not those in crds", async () => {
  const patches = [
    { target: { kind: 'CustomResourceDefinition' }, patch: '- { op: add, path: /spec/scope, value: Cluster }' },
  ];
  const { objects } = await renderWith(
    chartAt('web', { 'crds/w.yaml': crd('Widget'), 'templates/crds/g.yaml': crd('Gadget') }),
    [
      ...suite([{ name: 'web', path: 'web' }]),
      helmRelease('web', {
        ...suiteChart('web'),
        commonMetadata: { labels: { team: 'shop' } },
        postRenderers: [{ kustomize: { patches } }],
      }),
    ],
  );
  expect(objects.map(({ metadata, spec }) => [spec.names.kind, spec.scope, metadata.labels])).toEqual([
    ['Widget', 'Namespaced', undefined],
    ['Gadget', 'Cluster', { team: 'shop' }],
  ]);
});

test('a run that is killed in a post-renderer leaves no rendered Secret on disk', async () => {
  const [cache, programs] = [tempFolder(), tempFolder({ kubectl: '#!/bin/sh\nkill -KILL $PPID\n' })];
  chmodSync(path.join(programs, 'kubectl'), 0o755);
  const folder = tempFolder(chartAt('web', { 'templates/t.yaml': toYamlStream([secret('db', { word: 'hunter2' })]) }));
  const release = helmRelease('web', { ...suiteChart('web'), postRenderers: [{ kustomize: { images: [] } }] });
  const input = inputFile(BARE_PLATFORM, ACME, ...suite([{ name: 'web', path: 'web' }]), release);
  const args = [CLI, 'render', '--stdout', '-f', input, '--source', `acme=${folder}`];
  const env = { COZY8S_CACHE_DIR: cache, PATH: programs + path.delimiter + process.env.PATH };
  expect((await runProgram(process.execPath, args, { env })).status).toBeNull();
  const leftovers = JSON.stringify(readTree(cache));
  expect(leftovers).toContain('kustomization.yaml');
  expect(leftovers).not.toContain('hunter2');
});

test('a render removes what has not been used for a month, and keeps what it uses', async () => {
  const cache = (process.env.COZY8S_CACHE_DIR = tempFolder());
  const charts = { ...echo('one'), ...echo('two') };
  await renderWith(charts, suite(['one', 'two']));
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  for (const name of Object.keys(readTree(cache))) utimesSync(path.join(cache, name), longAgo, longAgo);
  await renderWith(charts, suite(['one']));
  expect((await renderWith(charts, suite(['one', 'two']))).stderr).toContain('(1 cached)');
});

test('the cache follows the content of charts and values, is private, and keeps no values', async () => {
  const cache = (process.env.COZY8S_CACHE_DIR = path.join(tempFolder(), 'cache'));
  const quiet = chartAt('quiet', { 'templates/t.yaml': configMap('quiet', { length: 'len .Values.password' }) });
  const folder = tempFolder({ ...echo('one'), ...quiet });
  const summary = async (password: string, ...flags: string[]) => {
    const { exitCode, stderr } = await render(
      [ACME, ...suite(['one', 'quiet'], { quiet: { password } })],
      '--source',
      `acme=${folder}`,
      ...flags,
    );
    expect(exitCode).toBe(0);
    return /\((\d) cached\)/.exec(stderr)?.[1] ?? '0';
  };
  expect([await summary('hunter2'), await summary('hunter2'), await summary('hunter22')]).toEqual(['0', '2', '1']);
  writeFiles(folder, { 'one/values.yaml': 'a: 1' });
  expect([await summary('hunter2'), await summary('hunter2', '--kube-version', '1.30')]).toEqual(['1', '0']);
  expect(JSON.stringify(readTree(cache))).not.toContain('hunter2');
  expect(readdirSync(path.join(cache, 'scratch'))).toEqual([]);
  const entries = readdirSync(cache, { recursive: true, encoding: 'utf8' });
  expect(entries.filter((name) => statSync(path.join(cache, name)).mode & 0o077)).toEqual([]);
});

test('a value that the chart never mentions earns a warning at its line, which can be waived', async () => {
  const files = { ...chartAt('lb', {}), ...chartAt('lb/charts/metallb', { 'values.yaml': 'speaker: {}\n' }) };
  const input = suite(['lb'], { lb: { speaker: { enabled: false } } });
  const { stderr, exitCode } = await renderWith(files, input);
  expect(stderr).toMatch(
    /input.yaml:\d+: warning \[unmentioned-value\] .* lb of acme.suite never mentions speaker\n.*write metallb.speaker/,
  );
  expect(exitCode).toBe(0);
  expect(await renderWith(files, input, '--waive', 'unmentioned-value=for the next release')).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('unmentioned'),
  });
});

test('the output of synth renders alike, and the output of render is refused as input', async () => {
  const [stages, rendered, flags] = [tempFolder(), tempFolder(), ['--source', `acme=${tempFolder(echo('echo'))}`]];
  const input = inputFile(BARE_PLATFORM, ACME, ...suite(['echo']));
  await cozy8s('synth', '-f', input, '-o', stages);
  const { stdout } = await cozy8s('render', '-f', input, '--stdout', ...flags);
  await cozy8s('render', '-f', stages, '-o', rendered, ...flags);
  expect(readTree(rendered)).toMatchObject({
    'host/acme/echo.yaml': stdout,
    '.sourceignore': '*\n',
    '.gitignore': '*\n',
  });
  for (const again of [rendered, tempFile(stdout)])
    expect(await cozy8s('synth', '-f', input, '-f', again, '--stdout')).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining('[rendered-input]'),
    });
});

test('progress is shown on a terminal only', async () => {
  const args = [
    'render',
    '--stdout',
    '-f',
    inputFile(BARE_PLATFORM, ACME, ...suite(['echo'])),
    '--source',
    `acme=${tempFolder(echo('echo'))}`,
  ];
  let shown = '';
  await run(args, { stdout: { write() {} }, stderr: { isTTY: true, write: (text) => (shown += text) } });
  expect(shown).toContain('\r\x1b[KRendering 1 of 1 release\r\x1b[K');
  expect((await cozy8s(...args)).stderr).not.toContain('\r');
});

test('images lists what is declared and rendered, and says what it cannot see', async () => {
  const digest = `sha256:${'a'.repeat(64)}`;
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: { containers: [{ name: 'web', image: `nginx:1@${digest}` }] },
  };
  const folder = tempFolder(chartAt('web', { 'templates/t.yaml': toYamlStream([pod]) + custom('Database', 'db') }));
  const stuck = helmRelease('stuck', { ...suiteChart('web'), valuesFrom: [{ kind: 'Secret', name: 'later' }] });
  const args = ['images', '-f', inputFile(BARE_PLATFORM, ACME, ...suite(['web']), stuck), '--source', `acme=${folder}`];
  const { stdout, stderr } = await cozy8s(...args);
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      `docker.io/library/nginx:1@${digest}`,
      'oci://registry.invalid/acme:v1',
      expect.stringMatching(/cozystack-operator:v1.6.2@sha256/),
      expect.stringMatching(/^oci:.*cozystack-packages@sha256/),
    ]),
  );
  expect(stderr).toMatch(
    /Not seen: the workloads that operators create .*Database.example.com\nNot seen: cozy-system\/stuck \(blocked\)/,
  );
  const json = JSON.parse((await cozy8s(...args, '--format', 'json')).stdout);
  expect(json.images[0]).toEqual({
    image: `docker.io/library/nginx:1@${digest}`,
    tag: '1',
    digest,
    uses: [{ release: 'acme/web', object: 'Pod acme/web', as: 'container' }],
  });
  expect(json).toMatchObject({
    formatVersion: 1,
    unseen: { customKinds: [{ kind: 'Database.example.com', count: 1 }], releases: [{ status: 'blocked' }] },
  });
});
