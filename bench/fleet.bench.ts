import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, medians, runNode } from './measure';
import { application } from '../test/support/objects';

/** A fleet of isp-full clusters on both releases, each with ten tenants, a database for each, and a release. */
function fleetOf(count: number): string {
  const tenants = Array.from({ length: 10 }, (_, index) => [
    application('Tenant', `t${index}`, {}, 'tenant-root'),
    application('Postgres', 'orders', {}, `tenant-t${index}`),
  ]);
  const clusters = Array.from({ length: count }, (_, index) => {
    const host = `c${index}.example.com`;
    const platformValues = { publishing: { host, apiServerEndpoint: `https://api.${host}:443` } };
    return [`c${index}`, { cozystack: index % 2 ? 'v1.5.4' : 'v1.6.2', platformValues }];
  });
  return JSON.stringify({
    apiVersion: 'cozy8s/v1',
    kind: 'Fleet',
    variant: 'isp-full',
    inputs: tenants.flat(),
    git: { url: 'https://git.example.com/fleet.git' },
    repositories: { charts: { helm: 'https://charts.example.com' } },
    releases: { web: { repository: 'charts', namespace: 'web', version: '1.0.0' } },
    clusters: Object.fromEntries(clusters),
  });
}

export const benchmark: Benchmark = (scratch) => {
  const files = [5, 50].map((count) => {
    const file = path.join(scratch, `fleet-${count}.json`);
    writeFileSync(file, fleetOf(count));
    return file;
  });
  let runs = 0;
  const [synthFew, synthMany, checkFew, checkMany] = medians(
    3,
    ...files.map((file) => () => runNode([CLI, 'synth', '-f', file, '-o', path.join(scratch, `out-${runs++}`)])),
    ...files.map((file) => () => runNode([CLI, 'check', '-f', file])),
  );
  return [
    atMost(12, '`synth -o` of 50 clusters, against 5', synthMany.seconds, synthFew.seconds),
    atMost(12, '`check` of 50 clusters, against 5', checkMany.seconds, checkFew.seconds),
  ];
};
