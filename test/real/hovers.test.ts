/** Compares the doc comments of the generated classes with the descriptions in upstream's schemas. */
import * as path from 'node:path';
import { SHARED } from './support/programs';
import { DEFAULT_VERSION } from '../../src/catalog/built-in';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { Schema } from '../../src/core/schema';
import { describeKind } from '../../src/cozystack/describe-kind';
import { KindDescription } from '../../src/cozystack/kind-description';
import { fieldDoc } from '../../src/cozystack/kinds/shared/field-docs';

const { kinds } = importCatalog(path.join(SHARED, 'cozystack', DEFAULT_VERSION), { keepDescriptions: true });

function descriptionsIn(schema: Schema, at: string[] = []): [path: string[], text: string][] {
  const inner = schema.items ?? schema.entries;
  return [
    [at, schema.description ?? ''],
    ...Object.entries(schema.properties ?? {}).flatMap(([key, each]) => descriptionsIn(each, [...at, key])),
    ...(inner ? descriptionsIn(inner, [...at, '*']) : []),
  ];
}

describe.each(Object.values(kinds))('$kind', ({ kind, schema }) => {
  const description = describeKind(kind) as KindDescription;
  const upstream = descriptionsIn(schema);

  test('deprecates the props that upstream deprecates', () => {
    const deprecated = upstream.filter(([, text]) => /^deprecated\b/i.test(text)).map(([at]) => at.join('.'));
    expect([...(description.deprecatedFields?.paths ?? [])].sort()).toEqual(deprecated.sort());
  });

  test("shares no run of seven words with upstream's description of a prop", () => {
    const runsOf = (text = '') => {
      const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
      return words.slice(6).map((_, from) => words.slice(from, from + 7).join(' '));
    };
    const shared = upstream.flatMap(([at, text]) =>
      runsOf(fieldDoc(description, at)).filter((run) => runsOf(text).includes(run)),
    );
    expect(shared).toEqual([]);
  });
});
