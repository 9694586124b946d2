import { existsSync, readFileSync } from 'node:fs';
import { AddressInfo, connect, createServer } from 'node:net';
import { once } from 'node:events';
import * as path from 'node:path';
import {
  ChartRepository,
  packagedChart,
  pushCharts,
  startChartRepository,
  useEmptyHome,
} from './support/chart-repository';
import { output } from './support/programs';
import { Registry, startRegistry } from './support/registry';
import { overlay } from '../../src/core/merge';
import { toYaml } from '../../src/core/yaml-writer';
import { FLEET_TYPE } from '../../src/fleet/fleet-file';
import { digestOf } from '../../src/tools/oci';
import { cozy8s, objectsIn, printed } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';

let repository: ChartRepository;
let upstream: Registry;
let mirror: Registry;
let archives: Record<'web1' | 'web2' | 'webAgain' | 'db1' | 'db2', string>;

beforeAll(async () => {
  useEmptyHome();
  const [web1, web2, webAgain, db1, db2] = await Promise.all([
    packagedChart('web', '1.0.0'),
    packagedChart('web', '1.1.0'),
    packagedChart('web', '1.0.0', { 'values.yaml': 'other: true\n' }),
    packagedChart('db', '2.0.0+build.7'),
    packagedChart('db', '2.1.0'),
  ]);
  archives = { web1, web2, webAgain, db1, db2 };
});
beforeEach(async () => {
  useEmptyHome();
  [repository, upstream, mirror] = await Promise.all([startChartRepository(), startRegistry(), startRegistry()]);
  await Promise.all([repository.publish(archives.web1), pushCharts(`oci://${upstream.host}/charts`, archives.db1)]);
});
afterEach(() => Promise.all([repository, upstream, mirror].map((server) => server.stop())));

/** A fleet with one chart from a Helm repository and one from a registry. */
class Fleet {
  public readonly folder = tempFolder({
    'extra.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-extra\n',
  });
  public readonly file = path.join(this.folder, 'fleet.yaml');
  public readonly lockFile = path.join(this.folder, 'fleet.lock');

  private document: object = {
    ...FLEET_TYPE,
    repositories: { classic: { helm: repository.url }, modern: { oci: `oci://${upstream.host}/charts` } },
    releases: {
      web: { repository: 'classic', namespace: 'web', version: '^1' },
      db: { repository: 'modern', namespace: 'db' },
    },
    clusters: { prod: {} },
  };

  constructor(settings: object = {}) {
    this.set(settings);
  }

  public set(settings: object): void {
    this.document = overlay(this.document, settings);
    writeFiles(this.folder, { 'fleet.yaml': toYaml(this.document) });
  }

  public run(command: string, ...flags: string[]) {
    return cozy8s(command, '-f', this.file, ...flags);
  }

  /** What a command prints. It must succeed. */
  public async must(command: string, ...flags: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await this.run(command, ...flags);
    if (exitCode !== 0) throw new Error(stderr);
    return stdout;
  }

  public lockText(): string {
    return readFileSync(this.lockFile, 'utf8');
  }

  public locked(name: string): any {
    return objectsIn(this.lockText())[0].charts.find((chart: any) => chart.name === name);
  }

  public async synthesized(kind: string): Promise<any[]> {
    return (await printed('synth', '-f', this.file, '--stdout')).filter((object) => object.kind === kind);
  }
}

const failure = (pattern: RegExp) => ({ exitCode: 1, stderr: expect.stringMatching(pattern) });
const manifestDigest = async (reference: string) =>
  (await output('oras', ['resolve', '--plain-http', reference])).trim();

async function mirroredFleet(settings: object = {}, host = mirror.host): Promise<Fleet> {
  const fleet = new Fleet({ mirror: { url: `oci://${host}/copies` }, ...settings });
  await fleet.must('lock');
  return fleet;
}

describe('lock', () => {
  it('pins ranges and latest, after which synth needs no repository', async () => {
    const fleet = new Fleet();
    expect(await fleet.run('synth', '--stdout')).toMatchObject(failure(/fleet.yaml:\d+: error \[stale-lock\]/));
    await fleet.must('lock');
    const digest = await manifestDigest(`${upstream.host}/charts/db:2.0.0_build.7`);
    expect(fleet.locked('web')).toMatchObject({ version: '1.0.0', digest: digestOf(readFileSync(archives.web1)) });
    expect(fleet.locked('db')).toMatchObject({ requested: 'latest', version: '2.0.0+build.7', manifestDigest: digest });

    await Promise.all([repository.stop(), upstream.stop()]);
    useEmptyHome();
    expect((await fleet.synthesized('HelmRelease')).flatMap(({ spec }) => spec.chart?.spec.version ?? [])).toEqual([
      '1.0.0',
    ]);
    expect((await fleet.synthesized('OCIRepository'))[0].spec.ref.digest).toBe(digest);
    expect(await fleet.must('lock')).toBe('');
  });

  it('moves only what an update names', async () => {
    const fleet = new Fleet();
    await fleet.must('lock');
    await Promise.all([repository.publish(archives.web2), pushCharts(`oci://${upstream.host}/charts`, archives.db2)]);
    const versions = () => ['web', 'db'].map((name) => fleet.locked(name).version);
    await fleet.must('lock');
    expect(await fleet.must('lock', '--update', 'web', '--dry-run')).toBe(
      `~ ${repository.url}/web (^1): 1.0.0 -> 1.1.0\n`,
    );
    expect(versions()).toEqual(['1.0.0', '2.0.0+build.7']);
    await fleet.must('lock', '--update', 'web');
    expect(versions()).toEqual(['1.1.0', '2.0.0+build.7']);
    await fleet.must('lock', '--update');
    expect(versions()).toEqual(['1.1.0', '2.1.0']);
  });

  it('accepts a version that was published again only by name', async () => {
    const fleet = new Fleet();
    await fleet.must('lock');
    await repository.publish(archives.webAgain);
    expect(await fleet.run('lock', '--update')).toMatchObject(failure(/chart-digest-mismatch.*\n.*--update web/));
    expect(await fleet.must('lock', '--update', 'web')).toContain('published again');
  });

  it('keeps the file whole where one chart fails, and names every failure', async () => {
    const fleet = new Fleet();
    await fleet.must('lock');
    const before = fleet.lockText();
    await upstream.stop();
    fleet.set({ releases: { web: { version: '^3' } } });
    const { exitCode, stdout, stderr } = await fleet.run('lock', '--update');
    expect([exitCode, stdout, fleet.lockText()]).toEqual([1, '', before]);
    expect(stderr).toContain('The newest versions there: 1.0.0.');
    expect(stderr).toMatch(/fleet.yaml:\d+: error \[chart-unavailable\] oci:.*connection refused/);
  });
});

describe('mirror', () => {
  const PATCHED = {
    releases: {
      web: {
        patches: [
          { file: 'templates/config.yaml', regex: '^  (greeting):', replace: '  patched-$1:' },
          { file: 'templates/config.yaml', append: '  added: "yes"' },
        ],
        extraTemplates: ['extra.yaml'],
      },
    },
  };

  it('copies the charts, points the releases at them, and then skips them without the origin', async () => {
    const fleet = await mirroredFleet();
    expect(await fleet.run('synth', '--stdout')).toMatchObject(failure(/not-mirrored/));
    const before = fleet.lockText();
    expect(await fleet.must('mirror', '--dry-run')).toMatch(/^(?:missing .*\n){2}$/);
    expect(fleet.lockText()).toBe(before);
    expect(await fleet.must('mirror')).toMatch(/^(?:copied .*\n){2}$/);

    await Promise.all([repository.stop(), upstream.stop()]);
    useEmptyHome();
    const after = fleet.lockText();
    expect(await fleet.must('mirror')).toMatch(/^(?:present .*\n){2}$/);
    expect(fleet.lockText()).toBe(after);
    expect(await fleet.synthesized('HelmRepository')).toEqual([]);
    const sources = (await fleet.synthesized('OCIRepository')).map(({ spec }) => spec);
    expect(sources.map(({ url }) => url)).toEqual(
      ['modern/db', 'classic/web'].map((chart) => `oci://${mirror.host}/copies/${chart}`),
    );
    const pulled = tempFolder();
    await output('helm', ['pull', '--plain-http', sources[0].url, '--version=2.0.0+build.7', '-d', pulled]);
    expect(readFileSync(path.join(pulled, 'db-2.0.0+build.7.tgz'))).toEqual(readFileSync(archives.db1));
    expect(sources[1].ref.digest).toBe(await manifestDigest(`${mirror.host}/copies/classic/web:1.0.0`));
  });

  it('gives a patched chart a version of its own, which Helm renders with the changes', async () => {
    const fleet = await mirroredFleet(PATCHED);
    const unmirrored = fleet.lockText();
    await fleet.must('mirror');
    const [{ version }] = fleet.locked('web').mirrors;
    expect(version).toMatch(/^1\.0\.0-patched-[0-9a-f]{10}$/);
    const url = `oci://${mirror.host}/copies/classic/web`;
    const rendered = await output('helm', ['template', 'shop', url, '--version', version, '--plain-http']);
    expect(
      objectsIn(rendered)
        .filter(({ kind }) => kind)
        .map(({ metadata, data }) => [metadata.name, data]),
    ).toEqual([
      ['shop', { 'patched-greeting': 'hello', added: 'yes' }],
      ['shop-extra', undefined],
    ]);

    // As after a run that was killed before it could write the lockfile.
    const mirrored = fleet.lockText();
    writeFiles(fleet.folder, { 'fleet.lock': unmirrored });
    expect(await fleet.must('mirror')).not.toContain('copied');
    expect(fleet.lockText()).toBe(mirrored);

    writeFiles(fleet.folder, { 'extra.yaml': '# nothing\n' });
    expect(await fleet.run('synth', '--stdout')).toMatchObject(failure(/stale-lock.*\n.*cozy8s mirror/));
    await fleet.must('mirror');
    expect(fleet.locked('web').mirrors).toEqual([
      expect.objectContaining({ version: expect.not.stringContaining(version) }),
    ]);
  });

  it.each([
    [{ regex: 'replicas', replace: '' }, /matches nothing/],
    [{ append: '{{ if true }}' }, /does not render/],
    [{ append: 'not: [yaml' }, /does not render/],
  ])('refuses the patch %j, and still copies the other chart', async (patch, message) => {
    const fleet = await mirroredFleet({
      releases: { web: { patches: [{ file: 'templates/config.yaml', ...patch }] } },
    });
    const result = await fleet.run('mirror');
    expect(result).toMatchObject(failure(message));
    expect(result.stderr).toMatch(/fleet.yaml:\d+: error \[invalid-chart-patch\]/);
    expect(await output('oras', ['repo', 'ls', '--plain-http', mirror.host])).toBe('copies/modern/db\n');
  });

  it('refuses a chart that is no longer the locked one', async () => {
    const fleet = await mirroredFleet();
    await repository.publish(archives.webAgain);
    useEmptyHome();
    expect(await fleet.run('mirror')).toMatchObject(failure(/chart-digest-mismatch/));
  });

  it('never replaces a version that holds something else', async () => {
    const fleet = await mirroredFleet();
    await pushCharts(`oci://${mirror.host}/copies/classic`, archives.webAgain);
    const theirs = await manifestDigest(`${mirror.host}/copies/classic/web:1.0.0`);
    expect(await fleet.run('mirror')).toMatchObject(failure(/mirror-conflict/));
    expect(await manifestDigest(`${mirror.host}/copies/classic/web:1.0.0`)).toBe(theirs);
  });

  it('keeps what it has copied when the registry goes away in the middle, and goes on from there', async () => {
    let [isDown, hasFailed] = [false, false];
    const relay = createServer((client) => {
      const server = connect(Number(mirror.host.split(':')[1]), '127.0.0.1');
      for (const socket of [client, server])
        socket.on('error', () => {}).on('close', () => [client, server].forEach((each) => each.destroy()));
      server.pipe(client);
      client.on('data', (piece) => {
        if (!hasFailed && piece.includes('PUT /v2/copies/classic/')) isDown = hasFailed = true;
        if (isDown) client.destroy();
        else server.write(piece);
      });
      client.unref();
      server.unref();
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    try {
      const fleet = await mirroredFleet({}, `127.0.0.1:${(relay.address() as AddressInfo).port}`);
      expect(await fleet.run('mirror')).toMatchObject(
        failure(/registry-failed.*classic\/web: the registry cannot be reached/),
      );
      expect(['db', 'web'].map((name) => fleet.locked(name).mirrors?.length)).toEqual([1, undefined]);
      isDown = false;
      expect(await fleet.must('mirror')).toMatch(/^present .*db.*\ncopied .*web.*\n$/);
    } finally {
      relay.close();
    }
  });

  it('forgets nothing when the registry is gone', async () => {
    const fleet = await mirroredFleet();
    await fleet.must('mirror');
    const before = fleet.lockText();
    await mirror.stop();
    expect(await fleet.run('mirror')).toMatchObject(failure(/the registry cannot be reached/));
    expect(fleet.lockText()).toBe(before);
  });

  it("copies Cozystack's packages under their digest, and points the operator at them", async () => {
    const source = `${upstream.host}/cozystack/cozystack-packages`;
    await output('oras', ['push', '--plain-http', `${source}:v1`, 'packages.tgz'], {
      cwd: tempFolder({ 'packages.tgz': 'charts' }),
    });
    const digest = await manifestDigest(`${source}:v1`);
    const fleet = new Fleet({
      mirror: { url: `oci://${mirror.host}/copies`, secretName: 'mirror-login' },
      variant: 'isp-full',
      platformValues: { publishing: { host: 'example.org', apiServerEndpoint: 'https://api.example.org:443' } },
      installerValues: { cozystackOperator: { platformSourceUrl: `oci://${source}`, platformSourceRef: 'tag=v1' } },
    });
    expect(await fleet.run('mirror')).toMatchObject(failure(/stale-lock/));
    expect(existsSync(fleet.lockFile)).toBe(false);
    await fleet.must('lock');
    await fleet.must('mirror');
    await upstream.stop();
    expect(await fleet.must('mirror')).not.toContain('copied');

    const copy = `${mirror.host}/copies/cozystack-packages`;
    const pulled = tempFolder();
    await output('oras', ['pull', '--plain-http', `${copy}@${digest}`, '--output', pulled]);
    expect(readFileSync(path.join(pulled, 'packages.tgz'), 'utf8')).toBe('charts');
    const [operator] = await fleet.synthesized('Deployment');
    expect(operator.spec.template.spec.containers[0].args).toEqual(
      expect.arrayContaining([
        `--platform-source-url=oci://${copy}`,
        `--platform-source-ref=digest=${digest}`,
        '--platform-source-secret=mirror-login',
      ]),
    );
    expect(await fleet.must('synth', '--stdout')).not.toContain(upstream.host);
  });
});
