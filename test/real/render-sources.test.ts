import { cpSync } from 'node:fs';
import * as path from 'node:path';
import { packagedChart, pushCharts, startChartRepository, useEmptyHome } from './support/chart-repository';
import { output } from './support/programs';
import { startRegistry } from './support/registry';
import { BARE_PLATFORM, chartAt, configMap, dataOf, helmRelease, render, source, suite } from './support/rendering';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { find } from '../support/objects';

beforeEach(useEmptyHome);

const saying = (word: string) => ({
  'values.yaml': `word: ${word}\n`,
  'templates/t.yaml': configMap('{{ .Release.Name }}', { word: '.Values.word' }),
});
const wordOf = ({ objects, stderr }: { objects: any[]; stderr: string }, name = 'app') =>
  objects.length > 0 ? dataOf(find(objects, 'ConfigMap', name)).word : stderr;
const fromChart = (name: string, kind: string, spec: object) =>
  helmRelease(name, { chart: { spec: { sourceRef: { kind, name: 'acme' }, ...spec } } });

async function pushArtifact(url: string, word: string, ...flags: string[]): Promise<string> {
  const folder = tempFolder(chartAt('app', saying(word)));
  const args = [
    'push',
    'artifact',
    url,
    `--path=${folder}`,
    '--source=test',
    '--revision=test',
    '--output=json',
    ...flags,
  ];
  return JSON.parse(await output('flux', args)).digest;
}

test('an OCI artifact is pulled by tag, range or digest, and by digest it needs the registry only once', async () => {
  const registry = await startRegistry();
  const url = `oci://${registry.host}/acme/packages`;
  const at = (ref: object) =>
    render([
      source('OCIRepository', 'acme', { url, ref }),
      ...suite(['app', { name: 'twin', path: 'app', install: { namespace: 'acme' } }]),
    ]);
  let digest: string;
  try {
    digest = await pushArtifact(`${url}:1.0.0`, 'first');
    await pushArtifact(`${url}:1.1.0`, 'second');
    expect([wordOf(await at({ tag: '1.0.0' })), wordOf(await at({ semver: '>=1.0.0, <2' }))]).toEqual([
      'first',
      'second',
    ]);
    await pushArtifact(`${url}:1.0.0`, 'moved');
    expect(wordOf(await at({ tag: '1.0.0' }))).toBe('moved');
    expect(wordOf(await at({ tag: '9.9.9' }))).toContain('answers 404 Not Found for 9.9.9');
  } finally {
    await registry.stop();
  }
  expect(wordOf(await at({ digest, tag: '1.1.0' }))).toBe('first');
  const down = await at({ tag: '1.1.0' });
  expect(down.stderr.match(/\[[\w-]+\].*/g)?.filter((line) => /source-|render-/.test(line))).toEqual([
    expect.stringMatching(
      /^\[source-unavailable\] OCIRepository cozy-system\/acme cannot be fetched: .*cannot be reached/,
    ),
  ]);
  expect(down).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('--source acme=DIR') });
});

test("a registry that asks for a login gets the one in Docker's configuration", async () => {
  const chart = tempFolder(chartAt('hash', { 'templates/t.yaml': 'line: {{ htpasswd "user" "sesame" }}' }));
  const htpasswd = /line: (.*)/.exec(await output('helm', ['template', path.join(chart, 'hash')]))?.[1];
  const registry = await startRegistry(htpasswd);
  try {
    const url = `oci://${registry.host}/acme/packages`;
    await pushArtifact(`${url}:latest`, 'private', '--creds=user:sesame');
    const input = [source('OCIRepository', 'acme', { url }), ...suite(['app'])];
    expect(wordOf(await render(input))).toMatch(/401 Unauthorized[^]*docker login/);
    writeFiles(String(process.env.DOCKER_CONFIG), {
      'config.json': JSON.stringify({ auths: { [registry.host]: { auth: btoa('user:sesame') } } }),
    });
    expect(wordOf(await render(input))).toBe('private');
  } finally {
    await registry.stop();
  }
});

test('ordinary releases get their charts from a Helm repository, a registry, or a folder that stands for one', async () => {
  const [registry, repository] = [await startRegistry(), await startChartRepository()];
  try {
    const archives = [
      await packagedChart('app', '1.0.0', { ...saying('old'), 'values-prod.yaml': 'word: prod' }),
      await packagedChart('app', '1.2.0', saying('new')),
    ];
    await repository.publish(...archives);
    await pushCharts(`oci://${registry.host}/charts`, ...archives);
    const releases = [
      fromChart('app', 'HelmRepository', { chart: 'app', version: '1.x' }),
      fromChart('prod', 'HelmRepository', {
        chart: 'app',
        version: '1.0.0',
        valuesFiles: ['values.yaml', 'values-prod.yaml'],
      }),
    ];
    const folder = tempFolder();
    for (const archive of archives) cpSync(archive, path.join(folder, path.basename(archive)));
    const indexed = [source('HelmRepository', 'acme', { url: repository.url }), ...releases];
    for (const result of [
      await render(indexed),
      await render([
        source('HelmRepository', 'acme', { type: 'oci', url: `oci://${registry.host}/charts` }),
        ...releases,
      ]),
      await render(
        [source('HelmRepository', 'acme', { url: 'https://charts.invalid' }), ...releases],
        '--source',
        `acme=${folder}`,
      ),
    ])
      expect([wordOf(result), wordOf(result, 'prod')]).toEqual(['new', 'prod']);

    const chart = source('OCIRepository', 'acme', { url: `oci://${registry.host}/charts/app`, ref: { tag: '1.0.0' } });
    const direct = [
      chart,
      helmRelease('app', { chartRef: { kind: 'OCIRepository', name: 'acme' }, targetNamespace: 'shop' }),
    ];
    expect(find((await render(direct)).objects, 'ConfigMap', 'shop-app', 'shop')).toBeDefined();
    const { stdout } = await cozy8s('images', '-f', inputFile(BARE_PLATFORM, ...indexed));
    expect(stdout).toMatch(new RegExp(`^${repository.url}/app 1.2.0 sha256:\\w{64}$`, 'm'));
  } finally {
    await Promise.all([registry.stop(), repository.stop()]);
  }
});

test('a Git source is cloned at its commit, tag, range or branch, and a chart there gets its dependencies', async () => {
  const folder = tempFolder();
  const git = (...args: string[]) =>
    output('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  const commit = async (word: string) => {
    const dependencies = 'dependencies: [{ name: inner, version: 1.0.0, repository: "file://../inner" }]\n';
    const ignoring = { '.helmignore': 'templates/ignored.yaml\n', 'templates/ignored.yaml': configMap('ignored') };
    writeFiles(folder, {
      ...chartAt('charts/app', ignoring, dependencies),
      ...chartAt('charts/inner', saying(word)),
      'prod.yaml': 'inner: { word: prod }',
    });
    await git('add', '.');
    await git('commit', '-m', word);
    return (await git('rev-parse', 'HEAD')).trim();
  };
  await git('init', '--initial-branch=master');
  const first = await commit('first');
  await commit('tagged');
  await git('tag', '--annotate', '-m', 'release', 'v1.2.0');
  await commit('latest');
  // Flux takes no local URL, so Git is told where this one really is.
  const url = 'https://git.invalid/acme';
  Object.assign(process.env, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${folder}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
  });
  const at = (ref?: object, spec = {}) =>
    render([
      source('GitRepository', 'acme', { url, ref }),
      fromChart('app', 'GitRepository', { chart: './charts/app', ...spec }),
    ]);
  const words = [];
  for (const ref of [
    { commit: first.slice(0, 10) },
    { commit: first },
    { tag: 'v1.2.0' },
    { semver: '1.x' },
    undefined,
  ])
    words.push(wordOf(await at(ref)));
  expect(words).toEqual(['first', 'first', 'tagged', 'tagged', 'latest']);
  const withFile = await at(undefined, { valuesFiles: ['prod.yaml'] });
  expect([wordOf(withFile), withFile.objects.length]).toEqual(['prod', 1]);
  expect(wordOf(await at({ branch: 'gone' }))).toContain('the repository has no refs/heads/gone');
});
