import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { GeneratedFile } from './generated-file';
import { kebabCase } from '../../src/core/kebab-case';
import { KindDescription } from '../../src/cozystack/kind-description';

const FOLDER = 'src/cozystack/kinds';

/** The description in each file or folder of `src/cozystack/kinds`. It does not read the list, which may be stale. */
export function kindDescriptions(): KindDescription[] {
  const folder = path.join(__dirname, '../..', FOLDER);
  const names = readdirSync(folder).map((entry) => path.basename(entry, '.ts'));
  return names
    .filter((name) => name !== 'index' && name !== 'shared' && !name.startsWith('.'))
    .sort()
    .map((name) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- the folder decides what is loaded
      const { description } = require(path.join(folder, name)) as { description?: KindDescription };
      if (!description || kebabCase(description.kind) !== name)
        throw new Error(`${FOLDER}/${name} must export a description, and be named after its kind in kebab case`);
      return description;
    });
}

/** The list of the described kinds. */
export function kindList(): GeneratedFile[] {
  const loaders = kindDescriptions().map(({ kind }) => `${kind}: () => require('./${kebabCase(kind)}').description,`);
  const text = `/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only the kinds that it meets */
import type { KindDescription } from '../kind-description';

/** Loads the description of each kind in this folder. Call \`describeKind\` to get one. */
export const KIND_LOADERS: Readonly<Record<string, () => KindDescription>> = {
${loaders.join('\n')}
};`;
  return [{ path: `${FOLDER}/index.ts`, text }];
}
