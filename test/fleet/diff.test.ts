import { cozy8s } from '../support/cli';
import { tempFile } from '../support/files';
import { fleetFile } from '../support/fleet';
import { application, platformPackage } from '../support/objects';

const database = (size: string) => ({ inputs: [application('Postgres', 'orders', { size })] });
const BEFORE = fleetFile({ clusters: { prod: database('20Gi'), staging: database('20Gi') } });
const AFTER = fleetFile({ clusters: { prod: database('30Gi'), staging: database('5Gi') } });

async function reviewsOf(...args: string[]) {
  const { exitCode, stdout, stderr } = await cozy8s('diff', ...args, '--format', 'json');
  return { exitCode, stderr, reviews: JSON.parse(stdout).reviews };
}

test('reports each cluster, and a change is accepted for one cluster', async () => {
  const { exitCode, reviews } = await reviewsOf(BEFORE, AFTER);
  expect(exitCode).toBe(3);
  expect(reviews).toMatchObject([
    { cluster: 'prod', risks: [] },
    { cluster: 'staging', risks: [{ id: expect.stringMatching(/^staging.*shrink/) }] },
  ]);
  expect((await reviewsOf(BEFORE, AFTER, '--accept', reviews[1].risks[0].id)).exitCode).toBe(0);
});

test('--cluster picks some', async () => {
  expect(await reviewsOf(BEFORE, AFTER, '--cluster', 'prod')).toMatchObject({
    exitCode: 0,
    reviews: [{ cluster: 'prod' }],
  });
});

test('a new cluster is all additions, and one that leaves is named', async () => {
  const { stderr, reviews } = await reviewsOf(
    BEFORE,
    fleetFile({ clusters: { prod: database('20Gi'), edge: database('1Gi') } }),
  );
  expect(reviews).toMatchObject([
    { cluster: 'edge', changes: [{ action: 'added' }] },
    { cluster: 'prod', changes: [] },
  ]);
  expect(stderr).toContain('staging leaves the fleet');
});

test('a fleet equals its own output', async () => {
  const output = tempFile((await cozy8s('synth', '-f', BEFORE, '--cluster', 'prod', '--stdout')).stdout);
  expect(await reviewsOf(output, BEFORE, '--cluster', 'prod')).toMatchObject({
    exitCode: 0,
    reviews: [{ changes: [] }],
  });
});

test('each cluster has its own release, and going back is destructive', async () => {
  const at = (cozystack: string) => fleetFile({ inputs: [platformPackage()], clusters: { prod: { cozystack } } });
  const upgrade = await cozy8s('diff', at('v1.5.4'), at('v1.6.2'));
  expect(upgrade).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('cozystack.securitygroup-controller') });
  expect(await cozy8s('diff', at('v1.6.2'), at('v1.5.4'))).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('downgrade'),
  });
});

test.each([
  ['an unknown cluster', [BEFORE, AFTER, '--cluster', 'prd'], 'Did you mean prod?'],
  ['a faulty cluster', [BEFORE, fleetFile({ clusters: { prod: database('big') } })], '[invalid-value]'],
  ['a fleet of several against a file', [tempFile('{}'), AFTER], '[cluster-needed]'],
  ['--cluster without a fleet', [tempFile('{}'), tempFile('{}'), '--cluster', 'prod'], '[fleet-usage]'],
])('%s is an error, never "no changes"', async (_, args, words) => {
  expect(await cozy8s('diff', ...args)).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});
