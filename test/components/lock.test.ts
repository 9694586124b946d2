import { builtInCatalog } from '../../src/catalog/built-in';
import { overlay } from '../../src/core/merge';
import { loadFleet } from '../../src/fleet/load';
import { applyLock, applyMirroredPackages } from '../../src/fleet/lock/apply';
import { formatLock, Lock, readLock } from '../../src/fleet/lock/lock-file';
import { OPERATOR } from '../../src/cozystack/platform/operator-objects';
import { PLATFORM } from '../../src/cozystack/platform/settings';
import { cozy8s } from '../support/cli';
import { tempFile } from '../support/files';
import { fleetFile } from '../support/fleet';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const URL = 'https://charts.example.com';
const MIRROR = { url: 'oci://registry.example.com/copies' };
const LOCK: Lock = {
  charts: [{ repository: URL, name: 'web', requested: '^1', version: '1.2.0', digest: DIGEST }],
  packages: [],
};

const FLEET = {
  repositories: { charts: { helm: URL } },
  releases: { web: { repository: 'charts', namespace: 'web', version: '^1' } },
  clusters: { prod: {} },
};
const fleetWith = (settings: object = {}, lock?: Lock) =>
  fleetFile(overlay(FLEET, settings) as object, lock && { 'fleet.lock': formatLock(lock) });
const clusterWith = (settings?: object) => loadFleet(fleetWith(settings)).clusters[0];
const web = (settings: object) => ({ releases: { web: settings } });
const codes = ({ diagnostics }: ReturnType<typeof applyLock>) => diagnostics.map(({ code }) => code);
const PATCH = { patches: [{ file: 'values.yaml', append: 'a: 1' }] };

describe('a lock', () => {
  it('gives a range its version', () => {
    expect(applyLock(clusterWith(), LOCK)).toMatchObject({
      cluster: { releases: [{ version: '1.2.0' }] },
      diagnostics: [],
    });
  });

  it.each([
    web({ version: '^1.1' }),
    web({ version: '1.2.0' }),
    web({ chart: 'other' }),
    { repositories: { charts: { helm: `${URL}/new` } } },
  ])('is stale after the change %j', (change) =>
    expect(codes(applyLock(clusterWith(change), LOCK))).toEqual(['stale-lock']),
  );

  it('can be absent only for exact versions without a mirror', () => {
    const exact = web({ version: '1.2.0' });
    const outcomes = [exact, {}, { ...exact, mirror: MIRROR }].map((each) =>
      codes(applyLock(clusterWith(each), undefined)),
    );
    expect(outcomes).toEqual([[], ['stale-lock'], ['stale-lock']]);
  });

  it('never lets a release run without its patches', () => {
    expect(codes(applyLock(clusterWith(web(PATCH)), LOCK))).toEqual(['invalid-chart-patch']);
    expect(codes(applyLock(clusterWith({ ...web(PATCH), mirror: MIRROR }), LOCK))).toEqual(['stale-lock']);
  });
});

describe('the package source', () => {
  const catalog = builtInCatalog();
  const defaults = catalog.installer.defaults.cozystackOperator as Record<string, string>;
  const copy = {
    url: defaults.platformSourceUrl,
    ref: defaults.platformSourceRef,
    mirror: `${MIRROR.url}/cozystack-packages`,
    digest: DIGEST,
  };
  const lock = { charts: [], packages: [copy] };
  const apply = (settings: object, manifests: any[] = [PLATFORM], release = catalog) =>
    applyMirroredPackages(clusterWith({ mirror: MIRROR, ...settings }), lock, { catalog: release, manifests });
  const operatorAt = (url: string) => ({
    ...OPERATOR,
    spec: {
      template: {
        spec: { containers: [{ args: [`--platform-source-url=${url}`, `--platform-source-ref=${copy.ref}`] }] },
      },
    },
  });

  it("moves to the mirror, and leaves the origin's login behind", () => {
    const { cluster } = apply({ installerValues: { cozystackOperator: { platformSourceSecret: 'origin' } } });
    expect(cluster.installerValues?.value).toEqual({
      cozystackOperator: {
        platformSourceUrl: copy.mirror,
        platformSourceRef: `digest=${DIGEST}`,
        platformSourceSecret: '',
      },
    });
  });

  it('must be mirrored again for another release of Cozystack', () => {
    expect(codes(apply({}, [PLATFORM], builtInCatalog('v1.5.4')))).toEqual(['not-mirrored']);
  });

  it('stays where the operator could not pull from the mirror', () => {
    expect(codes(apply({ mirror: { ...MIRROR, insecure: true } }))).toEqual(['packages-stay-upstream']);
    expect(codes(apply({ mirror: { ...MIRROR, secretName: 'login' } }, [PLATFORM], builtInCatalog('v1.5.4')))).toEqual([
      'packages-stay-upstream',
    ]);
  });

  it('is no concern of a cluster without a platform', () => {
    expect(apply({}, [], builtInCatalog('v1.5.4'))).toMatchObject({
      cluster: { installerValues: undefined },
      diagnostics: [],
    });
  });

  it('of a finished operator must be pointed there by the user', () => {
    expect(apply({}, [operatorAt(copy.url)]).diagnostics).toMatchObject([
      { code: 'not-mirrored', next: expect.stringContaining(copy.mirror) },
    ]);
    expect(codes(apply({}, [operatorAt(copy.mirror)]))).toEqual([]);
  });
});

describe('the lockfile', () => {
  const text = formatLock(LOCK);

  it('reads back as it was written, also with a byte order mark and CRLF', () => {
    expect([text, `\uFEFF${text.replaceAll('\n', '\r\n')}`].map((each) => readLock(tempFile(each)))).toEqual([
      LOCK,
      LOCK,
    ]);
  });

  it.each([
    ['a newer format', text.replace('formatVersion: 1', 'formatVersion: 2'), /:2: error \[invalid-lock\].*\n.*Upgrade/],
    ['nothing', '', /invalid-lock/],
    ['a cut digest', text.slice(0, -10), /invalid-/],
    [
      'a range as its answer',
      formatLock({ ...LOCK, charts: [{ ...LOCK.charts[0], version: '^1' }] }),
      /:8: error \[invalid-lock\]/,
    ],
    ['one chart twice', formatLock({ ...LOCK, charts: [...LOCK.charts, ...LOCK.charts] }), /twice/],
    ['the marks of a merge', text.replace('charts:', '<<<<<<< HEAD\ncharts:'), /invalid-yaml/],
  ])('is refused where it holds %s', (_what, content, message) => {
    expect(() => readLock(tempFile(content))).toThrow(message);
  });
});

describe('without a network', () => {
  it('lock --check fails for a missing entry and for an unused one', async () => {
    const check = (settings: object) => cozy8s('lock', '--check', '-f', fleetWith(settings, LOCK));
    expect((await check({})).exitCode).toBe(0);
    const { exitCode, stderr } = await check(web({ version: '^2' }));
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/no release asks for .*\^1 any more[^]*asks for web \^2/);
  });

  it('lock removes what nothing asks for', async () => {
    const file = fleetWith(web({ enabled: false }), LOCK);
    expect((await cozy8s('lock', '-f', file)).stdout).toBe(`- ${URL}/web (^1): 1.2.0\n`);
    expect(readLock(file.replace(/yaml$/, 'lock'))?.charts).toEqual([]);
  });

  it('lock --update refuses a name that the fleet does not have', async () => {
    expect(await cozy8s('lock', '-f', fleetWith({}, LOCK), '--update', 'wbe')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Did you mean web?'),
    });
  });

  it('mirror needs a mirror', async () => {
    expect(await cozy8s('mirror', '-f', fleetWith({}, LOCK))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Set mirror.url'),
    });
  });
});
