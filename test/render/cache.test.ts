import { readdirSync, utimesSync } from 'node:fs';
import * as path from 'node:path';
import { cachedFolder, cacheKey, readCached, sweepCache } from '../../src/tools/cache';
import { readTree, tempFolder } from '../support/files';

test("a sweep removes unused entries and old work folders, and nothing of the user's", async () => {
  const [used, unused, recent] = ['used', 'unused', 'recent'].map((name) => cacheKey(name));
  const kept = [`renders/${used}`, `renders/${recent}`, `sources/${used}/a`, 'charts/mine/Chart.yaml', 'scratch/new/a'];
  const gone = [`renders/${unused}`, `sources/${unused}/a`, `charts/sha256-${unused}.tgz`, 'scratch/killed/a'];
  const cache = (process.env.COZY8S_CACHE_DIR = tempFolder(
    Object.fromEntries([...kept, ...gone].map((name) => [name, ''])),
  ));
  const days = { [`renders/${recent}`]: 29, 'scratch/new': 0.9, 'scratch/killed': 1.1 };
  for (const name of readdirSync(cache, { recursive: true, encoding: 'utf8' })) {
    const changed = new Date(Date.now() - (days[name] ?? 31) * 86_400_000);
    utimesSync(path.join(cache, name), changed, changed);
  }
  readCached('renders', used);
  await cachedFolder('sources', used, () => Promise.reject(new Error('it is fetched again')));
  sweepCache();
  expect(Object.keys(readTree(cache))).toEqual(kept.sort());
});
