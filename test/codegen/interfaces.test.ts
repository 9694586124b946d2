import fc from 'fast-check';
import * as ts from 'typescript';
import { isMemberName, memberName, typeName } from '../../src/codegen/identifiers';
import { emitInterfaces, InterfaceOptions } from '../../src/codegen/interfaces';
import { restoreKeys } from '../../src/codegen/renamed-keys';
import { Schema } from '../../src/core/schema';
import { SEEDED } from '../support/arbitraries';

const object = (properties: Record<string, Schema>, more: Schema = {}): Schema => ({
  type: 'object',
  properties,
  ...more,
});
const emit = (schema: Schema, options: Partial<InterfaceOptions> = {}) =>
  emitInterfaces(schema, { name: 'Values', description: 'The values.', ...options });
const statementsOf = (text: string) => ts.createSourceFile('a.ts', text, ts.ScriptTarget.ES2022).statements;

test('a field shows its type, limits, default and immutability', () => {
  const { text } = emit(
    object({
      size: { type: 'quantity', default: '10Gi', immutable: true, description: 'The volume.' },
      port: { type: 'integer', minimum: 1, maximum: 65535 },
      modes: { type: 'array', items: { type: 'string', enum: ['a', 'b'] } },
    }),
  );
  expect(text).toMatch(/The volume\.[^/]*Immutable[^/]*@default "10Gi"\s+\*\/\s+readonly size\?: string \| number;/);
  expect(text).toContain('A whole number. At least 1. At most 65535.');
  expect(text).toContain('readonly modes?: Array<"a" | "b">;');
});

test("a required key is optional only where Helm fills in the chart's default", () => {
  const group = object({ size: { type: 'integer', default: 1 } }, { required: ['size'], default: {} });
  const { text } = emit(object({ main: group, groups: { type: 'object', entries: group } }));
  expect(text).toMatch(/interface ValuesMain \{[^}]*readonly size\?: number/);
  expect(text).toMatch(/interface ValuesGroup \{[^}]*readonly size: number/);
});

test('a key that jsii refuses gets another name, and its own back', () => {
  const item = object({ POD_CIDR: { type: 'string' } });
  const { text, renamed } = emit(object({ 'kube-ovn': { type: 'array', items: item }, kubeOvn: {}, build: {} }));
  expect(text.match(/(?<=readonly )\w+/g)).toEqual(['kubeOvn2', 'kubeOvn', 'keyBuild', 'podCidr']);
  expect(restoreKeys({ kubeOvn2: [{ podCidr: 'x' }], kubeOvn: 1, keyBuild: 2 }, renamed)).toEqual({
    'kube-ovn': [{ POD_CIDR: 'x' }],
    kubeOvn: 1,
    build: 2,
  });
});

test('verbatim keys are quoted, and none is renamed', () => {
  const { text, renamed } = emit(object({ 'a.b/c': {}, snake_case: {} }), { verbatimKeys: true });
  expect(text).toMatch(/readonly "a\.b\/c"\?: any;[^]*readonly snake_case\?: any;/);
  expect(renamed).toEqual([]);
});

test('any text gives legal names, and stays text in the source', () => {
  const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constantFrom('*/ x(); /*', '__proto__'));
  fc.assert(
    fc.property(anyText, anyText, fc.boolean(), (key, text, verbatimKeys) => {
      const field: Schema = { type: 'string', description: text, default: text, pattern: text, enum: [text] };
      const source = emit(object({ [key]: object({ [key]: field }) }), { verbatimKeys }).text;
      expect(statementsOf(source).map((each) => ts.isInterfaceDeclaration(each) && each.members.length)).toEqual([
        1, 1,
      ]);
      expect(isMemberName(memberName(key))).toBe(true);
      expect(typeName(key)).toMatch(/^[A-Z][A-Za-z0-9]*$/);
    }),
    { ...SEEDED, numRuns: 300 },
  );
});
