import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { builtInCatalog } from '../../src/catalog/built-in';
import { emitInterfaces } from '../../src/codegen/interfaces';
import { schemaAt } from '../../src/core/schema';
import { describeKind } from '../../src/cozystack/describe-kind';
import { readTree } from '../support/files';

const CONSTRUCTS = path.join(__dirname, '../../src/constructs');
const CLASSES = readTree(path.join(CONSTRUCTS, 'apps'));
const GENERATED = [...Object.values(CLASSES), readFileSync(path.join(CONSTRUCTS, 'module-settings.ts'), 'utf8')];

const placeholdersIn = (source: string) => source.match(/The chart's `[^`]+`\.(?= \*\/|$)/gm) ?? [];

test('no prop of a generated class has a placeholder for its doc comment', () => {
  const undocumented = emitInterfaces({ properties: { size: {} } }, { name: 'Values', description: '' });
  expect(placeholdersIn(undocumented.text)).toHaveLength(1);
  expect(GENERATED.flatMap(placeholdersIn)).toEqual([]);
});

test('every optional prop of a generated class gives its default', () => {
  const props = GENERATED.flatMap((source) => source.match(/\/\*\*(?:(?!\*\/)[^])*\*\/\s+readonly [a-z]\w*\?/g) ?? []);
  expect(props.length).toBeGreaterThan(500);
  expect(props.filter((prop) => !prop.includes('@default'))).toEqual([]);
});

test("every generated class links to Cozystack's manual, unless that has no page for its kind", () => {
  const unlinked = Object.values(CLASSES).flatMap((source) => {
    const [, comment, name] = /(.*\n.*)\nexport class (\w+)/.exec(source) ?? [];
    return name && !comment.includes('@see https://cozystack.io/docs/v1.6/') ? [name] : [];
  });
  expect(unlinked.sort()).toEqual(['ExternalDNS', 'Info', 'OpenSearch']);
});

test.each(Object.values(builtInCatalog().kinds))('$kind documents only fields that it has', ({ kind, schema }) => {
  const { fieldDocs = {}, deprecatedFields } = describeKind(kind);
  const has = (at: typeof schema | undefined, [step, ...rest]: string[]): boolean =>
    at !== undefined &&
    (step === undefined ||
      has(step === '*' ? (at.items ?? at.entries) : schemaAt({ properties: at.properties }, [step]), rest));
  const paths = [...Object.keys(fieldDocs), ...(deprecatedFields?.paths ?? [])];
  expect(paths.filter((each) => !has(schema, each.split('.')))).toEqual([]);
});
