/** Needs helm, and `COZYSTACK_CHECKOUT`: the path of a checkout of cozystack/cozystack v1.6.2. */
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, medians, runNode } from './measure';
import { PLATFORM } from './render-fixtures';
import { importCatalog } from '../src/catalog/importer/import-catalog';

export const benchmark: Benchmark = (scratch) => {
  const checkout = process.env.COZYSTACK_CHECKOUT;
  if (!checkout) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
  const [input, catalog] = ['platform.yaml', 'catalog.json'].map((name) => path.join(scratch, name));
  writeFileSync(input, JSON.stringify(PLATFORM));
  // Under other fingerprints, Helm renders the very charts that the model mirrors.
  const { platform, installer, ...rest } = importCatalog(checkout, { keepCharts: true, keepDescriptions: true });
  const unmirrored = { templatesDigest: 'other', bundles: undefined };
  const facts = { ...rest, platform: { ...platform, ...unmirrored }, installer: { ...installer, ...unmirrored } };
  writeFileSync(catalog, JSON.stringify(facts));

  let runs = 0;
  const synth = (cache: string, ...flags: string[]) => {
    const environment = { COZY8S_CACHE_DIR: path.join(scratch, cache) };
    return runNode([CLI, 'synth', '-f', input, '-o', path.join(scratch, `out-${runs++}`), ...flags], 0, environment);
  };
  synth('warm', '--cozystack', catalog);
  const [modelled, cold, warm] = medians(
    Number(process.env.ROUNDS ?? 9),
    () => synth('unused'),
    () => synth(`cold-${runs}`, '--cozystack', catalog),
    () => synth('warm', '--cozystack', catalog),
  );
  return [
    atMost(3, '`synth -o` of isp-full through Helm, against the built-in model', cold.seconds, modelled.seconds),
    atMost(1.5, 'The same from the cache', warm.seconds, modelled.seconds),
  ];
};
