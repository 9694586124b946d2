/**
 * Rewrites a built-in catalog and its effects from a Cozystack checkout: `npm run import-catalog -- FOLDER`.
 * A folder that holds only upstream's data files keeps the templates' facts and the effects that are there.
 */
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { writeCrdFiles } from './crd-files';
import { effectsFile, writeCatalog, writeEffects } from './release/data-files';
import { unmirroredCharts } from './release/report';
import { findBuiltInCatalog } from '../src/catalog/built-in';
import { importCatalog } from '../src/catalog/importer/import-catalog';
import { chartsBelow } from '../src/probe/charts';
import { deriveEffects, NO_CHART } from '../src/probe/derive-effects';

async function main(folder?: string): Promise<void> {
  if (!folder) throw new Error('usage: npm run import-catalog -- FOLDER');
  // A folder that is named after a release is that release, whatever tag its images have.
  const base = findBuiltInCatalog(path.basename(folder)) ?? findBuiltInCatalog(importCatalog(folder).version);
  if (!base) throw new Error(`${folder} is not a built-in release. Add it with npm run add-release.`);
  const catalog = importCatalog(folder, { version: base.version, base });
  const [unknown] = unmirroredCharts(catalog);
  if (unknown) throw new Error(`the ${unknown} chart in ${folder} is not that of ${base.version}`);
  writeCatalog(catalog);
  await writeCrdFiles(folder, catalog);

  const kinds = Object.values(catalog.kinds);
  const { effects, obstacles } = await deriveEffects(kinds, chartsBelow(folder, catalog.sources, kinds), {
    onProgress: (kind) => console.error(`Probed ${kind}`),
  });
  const hasNoCharts = kinds.every(({ kind }) => obstacles[kind] === NO_CHART);
  if (hasNoCharts && existsSync(effectsFile(catalog.version))) return;
  const problems = Object.entries(obstacles).map(([kind, obstacle]) => `${kind} was not probed: ${obstacle}`);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  writeEffects(catalog.version, effects);
}

void main(process.argv[2]);
