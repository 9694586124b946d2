import { GeneratedFile } from './generated-file';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../../src/catalog/built-in';
import { unique } from '../../src/core/collections';

/** A constant for every package of any built-in catalog, so that one never disappears when a release drops it. */
export function packageNames(): GeneratedFile[] {
  const catalogs = BUILT_IN_VERSIONS.map((version) => builtInCatalog(version));
  const names = unique(catalogs.flatMap((catalog) => Object.keys(catalog.sources))).sort();
  const constants = names.map((name) => {
    const constant = name.replace('cozystack.', '').replace(/\W/g, '_').toUpperCase();
    const newest = catalogs.filter((catalog) => name in catalog.sources).at(-1);
    const variants = newest?.sources[name].spec.variants?.map((variant) => `\`${variant.name}\``).join(', ');
    return `/** \`${name}\`. Variants: ${variants}. */\npublic static readonly ${constant}: string = '${name}';`;
  });
  const text = `/** The names of Cozystack's packages. */
export class Packages {
${constants.join('\n')}

private constructor() {}
}`;
  return [{ path: 'src/constructs/package-names.ts', text }];
}
