import { existsSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { CrdFacts } from '../src/catalog/crds/types';
import { CatalogData } from '../src/catalog/types';
import { deriveCrds, NO_CHARTS } from '../src/probe/derive-crds';

const DATA = path.join(__dirname, '../src/catalog/data/crds');

/** Rewrites the CRD facts of a built-in catalog. A folder without charts keeps those that are there. */
export async function writeCrdFiles(folder: string, { version, sources }: CatalogData): Promise<CrdFacts | undefined> {
  const [kindsFile, schemasFile] = ['json', 'schemas.json'].map((ending) => path.join(DATA, `${version}.${ending}`));
  const { facts, obstacle } = await deriveCrds(folder, sources);
  if (obstacle === NO_CHARTS && existsSync(kindsFile)) return undefined;
  if (!facts) throw new Error(`the CRDs were not read: ${obstacle}`);
  const { roots, parts } = facts.schemas;
  writeFileSync(kindsFile, `${lineByLine(facts.kinds)}\n`);
  writeFileSync(schemasFile, `{"roots": ${lineByLine(roots)},\n"parts": ${lineByLine(parts)}}\n`);
  return facts;
}

/** JSON with one entry on each line, so that a change of a CRD is a short diff. */
function lineByLine(map: object): string {
  const lines = Object.entries(map).map(([key, value]) => ` ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n}`;
}
