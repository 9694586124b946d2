import { applied, owner, ready, stage } from './support';
import { overlay } from '../../src/core/merge';
import { DESTROY, diff, object, release, synth } from '../review/support';
import { cozy8s, inputFile } from '../support/cli';
import { chartsRelease } from '../support/live-cluster';
import { application, pkg } from '../support/objects';

const SHOP = 'tenant-shop';
const values = (given: object) => ({ spec: { values: given } });
const output = (kind: string, given: object, metadata = {}, ...flags: string[]) =>
  synth([application(kind, 'main', given, SHOP, metadata)], ...flags);
const listing = ({ drift }: any) =>
  drift.map(({ verdict, name, fields }: any) => [verdict, name, ...fields.map(({ path }: any) => path)].join(' '));

/** Compares an application with a cluster on which others have edited it. */
async function edited(kind: string, given: object, edits: Record<string, object>, ofStage = {}) {
  const [manifest] = await output(kind, given);
  return diff([applied(manifest, SHOP, edits), stage(SHOP, [manifest], ofStage)], [manifest]);
}

describe('a field', () => {
  test.each([
    ['that Git lacks stays', { 'cozystack-api': values({ external: true }) }, ['stays main external']],
    ['that Git sets is reverted', { 'cozystack-api': values({ replicas: 3 }) }, ['reverted main replicas']],
    ['that kubectl added is reverted', { 'kubectl-edit': values({ external: true }) }, ['reverted main external']],
    [
      'that kubectl shares with another stays',
      { 'kubectl-edit': values({ external: true }), k9s: values({ external: true }) },
      ['stays main external'],
    ],
    ['that only repeats a default is no drift', { 'cozystack-api': values({ size: '1Gi', resources: {} }) }, []],
    ['that a controller added is no drift', { 'cozystack-controller': { metadata: { labels: { shard: 'a' } } } }, []],
    ['that suspends a release stays', { flux: { spec: { suspend: true } } }, ['stays main spec.suspend']],
  ])('%s', async (_, edits, expected) => {
    expect(listing(await edited('Redis', { replicas: 2 }, edits))).toEqual(expected);
  });

  test('that stays is no change in the review', async () => {
    const review = await edited('Redis', { replicas: 2 }, { 'cozystack-api': values({ external: true, size: '9Gi' }) });
    expect(review).toMatchObject({ changes: [], risks: [], exitCode: 0 });
    expect(review.drift?.[0].setBy).toEqual([{ manager: 'cozystack-api' }]);
  });

  test('whose reverting shrinks a volume is destructive', async () => {
    const review = await edited('Redis', { size: '2Gi' }, { 'cozystack-api': values({ size: '9Gi' }) });
    expect(review).toMatchObject({ ids: ['shrink:Redis/tenant-shop/main:size'], exitCode: 3 });
  });

  test('stays while its stage is suspended, and waits while it fails', async () => {
    const edits = { 'cozystack-api': values({ replicas: 3 }) };
    expect((await edited('Redis', { replicas: 2 }, edits, { spec: { suspend: true } })).drift).toMatchObject([
      { verdict: 'stays', undo: { command: 'flux resume kustomization -n cozy-system cozystack-tenant-shop' } },
    ]);
    expect((await edited('Redis', { replicas: 2 }, edits, { status: ready('False') })).drift).toMatchObject([
      { verdict: 'reverted', notes: [expect.stringContaining('ready again')] },
    ]);
  });

  test('stays where the object on the cluster tells Flux to keep off', async () => {
    const annotations = { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' };
    const review = await edited(
      'Redis',
      { replicas: 2 },
      { 'kubectl-edit': { ...values({ replicas: 3 }), metadata: { annotations } } },
    );
    expect(review.drift?.map(({ verdict }) => verdict)).toEqual(['stays']);
  });

  test('that Git has changed or dropped is pending', async () => {
    const [[old], [now]] = [
      await output('Redis', { replicas: 2, external: true }),
      await output('Redis', { replicas: 3 }),
    ];
    expect(listing(await diff([applied(old, SHOP), stage(SHOP, [old])], [now]))).toEqual([
      'pending main external replicas',
    ]);
  });

  test("stays where Flux writes through Cozystack's API, which drops no key", async () => {
    const [manifest] = await output('Redis', { replicas: 2 }, {}, '--application-form', 'api-object');
    const [stored] = await output('Redis', { replicas: 2, external: true });
    const live = overlay(stored, {
      metadata: { uid: 'a', managedFields: [owner('cozystack-api', { spec: stored.spec })] },
    });
    const review = await diff([live, stage(SHOP, [manifest])], [manifest]);
    expect(listing(review)).toEqual(['stays main external']);
  });

  test('with a new user is removed whole, and shows no password', async () => {
    const review = await edited(
      'Postgres',
      {},
      { 'cozystack-api': values({ users: { 'a/b': { password: 'correct-horse' } } }) },
    );
    expect(review.drift?.[0].undo?.command).toContain('"path":"/spec/values/users/a~1b"');
    expect(JSON.stringify(review)).not.toContain('correct-horse');
  });

  test.each([
    [
      'Postgres',
      { databases: { audit: { extensions: ['hstore'] } } },
      /^Remove the field from the cluster\. That is destructive: databases\.audit is removed\. The database is dropped/,
    ],
    ['Redis', { size: '9Gi' }, /That is destructive: size changes from "9Gi" to "1Gi"/],
    ['Redis', { external: true }, /^Remove the field from the cluster\.$/],
  ])('added to a %s, %j, is undone with a word of what that destroys', async (kind, added, advice) => {
    const review = await edited(kind, {}, { 'cozystack-api': values(added) });
    expect(review.drift?.map(({ undo }) => undo?.advice)).toEqual([expect.stringMatching(advice)]);
    expect(review.exitCode).toBe(0);
  });

  test('added to a Package is undone with a word that this is not judged', async () => {
    const manifest = pkg('cozystack.monitoring-agents', { variant: 'default' });
    const added = { spec: { components: { 'monitoring-agents': { values: { keep: true } } } } };
    const review = await diff(
      [applied(manifest, 'packages', { k9s: added }), stage('packages', [manifest])],
      [manifest],
    );
    expect(review.drift?.map(({ undo }) => undo?.advice)).toEqual([expect.stringContaining('may uninstall some')]);
  });

  test('of a module that Git does not declare was never in Git, and deleting the module is not the remedy', async () => {
    const [manifest] = await output('Redis', {});
    const tuned = values({ replicas: 5 });
    const ingress = chartsRelease('Ingress', 'ingress', SHOP);
    const managedFields = [owner('helm-controller', { spec: ingress.spec }, 'Apply'), owner('cozystack-api', tuned)];
    const dump = [
      applied(manifest, SHOP),
      stage(SHOP, [manifest]),
      overlay(ingress, tuned, { metadata: { uid: 'a', managedFields } }),
    ];
    const review = await diff(dump, [manifest]);
    expect(listing(review)).toEqual(['never-in-git ingress replicas']);
    expect(review.drift?.[0].undo?.command).toMatch(/^kubectl patch /);
  });
});

describe('an object that the manifests lack', () => {
  const [kept, gone] = [release('kept'), release('gone')];
  const compared = (...others: object[]) => diff([applied(kept, 'extras'), ...others], [kept]);

  test('is deleted if it is in the inventory', async () => {
    const review = await compared(applied(gone, 'extras'), stage('extras', [kept, gone]));
    expect([listing(review), review.listing, review.exitCode]).toEqual([
      ['pending gone'],
      ['removed HelmRelease gone'],
      3,
    ]);
  });

  test.each([
    ['is in no inventory', [applied(gone, 'extras'), stage('extras', [kept])]],
    [
      'is in a stage that does not prune',
      [applied(gone, 'extras'), stage('extras', [kept, gone], { spec: { prune: false } })],
    ],
    ['is in a stage that left', [applied(gone, 'own'), stage('extras', [kept]), stage('own', [gone])]],
    ['has the label of another stage', [applied(gone, 'own'), stage('extras', [kept, gone])]],
  ])('is an orphan if it %s', async (_, dump) => {
    const review = await compared(...dump);
    expect([listing(review), review.listing, review.exitCode]).toEqual([
      ['orphaned gone'],
      ['orphaned HelmRelease gone'],
      0,
    ]);
  });

  test("is left out if another Kustomization applies it, or it lies outside the manifests' namespaces", async () => {
    const other = overlay(stage('apps', [gone]), { spec: { path: './elsewhere/apps' } });
    const far = release('far', {}, { namespace: 'other', uid: 'far' });
    const review = await compared(applied(gone, 'apps'), far, stage('extras', [kept]), other);
    expect(review).toMatchObject({
      drift: [],
      changes: [],
      notes: [expect.stringContaining('Other Flux Kustomizations apply 1 object')],
    });
  });

  test("is no orphan for a copy of Flux's label", async () => {
    const labels = { 'kustomize.toolkit.fluxcd.io/name': 'cozystack-extras' };
    const copy = object(
      'v1',
      'ConfigMap',
      'copy',
      {},
      { uid: 'a', labels, managedFields: [owner('reflector', { metadata: { labels } })] },
    );
    expect(listing(await compared(copy, stage('extras', [kept])))).toEqual([]);
  });
});

describe('a dump that lacks', () => {
  test('the Kustomizations cannot tell an orphan, and counts its deletion as destructive', async () => {
    const served = (name: string, labels = {}) => release(name, {}, { uid: name, labels });
    const dump = [served('same'), served('by-hand'), served('by-flux', { 'kustomize.toolkit.fluxcd.io/name': 'apps' })];
    const review = await diff(dump, [release('same')]);
    expect(listing(review)).toEqual(['never-in-git by-hand', 'unknown by-flux']);
    expect(review.risks).toMatchObject([
      { subject: 'HelmRelease shop/by-flux', message: expect.stringMatching(/^The dump cannot tell/) },
    ]);
  });

  test('the owners claims no change of a field that Git lacks, and still fears the worst', async () => {
    const [[manifest], [live]] = [await output('Redis', {}, DESTROY), await output('Redis', { size: '9Gi' }, DESTROY)];
    const review = await diff([overlay(live, { metadata: { uid: 'a' } }), stage(SHOP, [manifest])], [manifest]);
    expect(review).toMatchObject({ changes: [], ids: ['shrink:Redis/tenant-shop/main:size'] });
    expect(review.drift).toMatchObject([
      { verdict: 'unknown', notes: [expect.stringContaining('--show-managed-fields')] },
    ]);
  });
});

describe('the command line', () => {
  const manifest = object('v1', 'ConfigMap', 'settings', { data: { a: '1' } });
  const sides = () => [
    inputFile(applied(manifest, 'extras', { '<b>@me': { data: { "it's": '`<i>' } } }), stage('extras', [manifest])),
    inputFile(manifest),
  ];

  test('exits with 4 for drift only with --fail-on drift', async () => {
    expect((await cozy8s('diff', ...sides())).exitCode).toBe(0);
    expect((await cozy8s('diff', ...sides(), '--fail-on', 'drift')).exitCode).toBe(4);
  });

  test('shows words in parentheses as words in Markdown', async () => {
    const live = applied(manifest, 'extras', { 'cozystack-api': { data: { b: '2' } } });
    const { stdout } = await cozy8s(
      'diff',
      inputFile(live, stage('extras', [manifest])),
      inputFile(manifest),
      '--format=markdown',
    );
    expect(stdout).toContain("Set by cozystack-api (Cozystack's dashboard or API).");
  });

  test("keeps the cluster's text as text", async () => {
    const report = async (format: string) => (await cozy8s('diff', ...sides(), '--format', format)).stdout;
    expect(await report('text')).toContain(`-p '[{"op":"remove","path":"/data/it'\\''s"}]' -n shop configmap/settings`);
    expect(await report('markdown')).toContain('Set by `<b>@me`.');
    expect(await report('html')).not.toMatch(/<[bi]>/);
  });

  test.each([
    [['--context', 'prod', 'a', 'b'], /give only the other/],
    [['--context', 'prod', '--base', 'HEAD', 'a'], /cannot be used with/],
    [['--context', '', 'a'], /value is empty/],
    [['--kubeconfig', 'file', 'a', 'b'], /needs --context/],
  ])('refuses %j', async (args, message) => {
    expect(await cozy8s('diff', ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });
});
