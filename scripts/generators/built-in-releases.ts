import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { compare } from 'semver';
import { GeneratedFile } from './generated-file';
import { CatalogData } from '../../src/catalog/types';

/** The folder of the built-in catalogs. */
export const CATALOG_DATA = path.join(__dirname, '../../src/catalog/data');

/** The list of the releases that have a catalog in that folder. */
export function builtInReleases(): GeneratedFile[] {
  const versions = readdirSync(CATALOG_DATA).flatMap((file) => /^(v.+)\.json$/.exec(file)?.[1] ?? []);
  const loader = (file: string) => `() => require('./data/${file}.json') as typeof import('./data/${file}.json')`;
  const entries = versions.sort(compare).map((version) => {
    const file = path.join(CATALOG_DATA, `${version}.json`);
    const { platform, installer } = JSON.parse(readFileSync(file, 'utf8')) as CatalogData;
    return `['${version}', {
      charts: ['${platform.templatesDigest}', '${installer.templatesDigest}'],
      catalog: ${loader(version)},
      effects: ${loader(`effects/${version}`)},
      crdKinds: ${loader(`crds/${version}`)},
      crdSchemas: ${loader(`crds/${version}.schemas`)},
    }],`;
  });
  const text = `/* eslint-disable @typescript-eslint/no-require-imports -- a run reads only the files that it uses */

/** The files of a built-in release. Naming one in a type makes the compiler copy it. */
export interface BuiltInRelease extends Record<'catalog' | 'effects' | 'crdKinds' | 'crdSchemas', () => unknown> {
  /** The fingerprints of its platform and installer charts, whose logic \`src/cozystack/platform\` mirrors. */
  readonly charts: readonly string[];
}

/** The releases that ship with the library, oldest first. */
export const BUILT_IN_RELEASES: ReadonlyMap<string, BuiltInRelease> = new Map<string, BuiltInRelease>([
${entries.join('\n')}
]);`;
  return [{ path: 'src/catalog/releases.ts', text }];
}
