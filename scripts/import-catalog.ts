/**
 * Rewrites a built-in catalog and its effects from a Cozystack checkout: `npm run import-catalog -- FOLDER`.
 * A folder that holds only upstream's data files keeps the templates' facts and the effects that are there.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { writeCrdFiles } from './crd-files';
import { importCatalog } from '../src/catalog/importer/import-catalog';
import { isMirrored } from '../src/catalog/kept-charts';
import { chartsBelow } from '../src/probe/charts';
import { deriveEffects, NO_CHART } from '../src/probe/derive-effects';
import { formatEffects } from '../src/probe/effects-file';

const DATA = path.join(__dirname, '../src/catalog/data');

async function main(folder?: string): Promise<void> {
  if (!folder) throw new Error('usage: npm run import-catalog -- FOLDER');
  const name = `${importCatalog(folder).version}.json`;
  const [file, effectsFile] = [path.join(DATA, name), path.join(DATA, 'effects', name)];
  const base = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  const catalog = importCatalog(folder, { base });
  const unknown = [catalog.platform, catalog.installer].find(({ templatesDigest }) => !isMirrored(templatesDigest));
  if (unknown) throw new Error(`the chart with the fingerprint ${unknown.templatesDigest} is not in MIRRORED_CHARTS`);
  writeFileSync(file, `${JSON.stringify(catalog, undefined, 1)}\n`);
  await writeCrdFiles(folder, catalog);

  const kinds = Object.values(catalog.kinds);
  const { effects, obstacles } = await deriveEffects(kinds, chartsBelow(folder, catalog.sources, kinds), {
    onProgress: (kind) => console.error(`Probed ${kind}`),
  });
  const hasNoCharts = kinds.every(({ kind }) => obstacles[kind] === NO_CHART);
  if (hasNoCharts && existsSync(effectsFile)) return;
  const problems = Object.entries(obstacles).map(([kind, obstacle]) => `${kind} was not probed: ${obstacle}`);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  writeFileSync(effectsFile, formatEffects(effects));
}

void main(process.argv[2]);
