import { symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { assembleArtifact, CopyOperation } from '../../src/render/assemble-artifact';
import { chartOf } from '../../src/render/chart-files';
import { chartRoot } from '../../src/tools/chart-archive';
import { parseObjects } from '../../src/tools/chart-yaml';
import { Sources } from '../../src/render/sources';
import { tempFolder } from '../support/files';

const FILES = {
  'app/a.yaml': 'a',
  'app/.dot': 'dot',
  'app/sub/b.yaml': 'b',
  'app/notes.md': 'notes',
  'top.txt': 'top',
};

function assemble(operations: CopyOperation[], folder = tempFolder(FILES)) {
  const artifact = assembleArtifact(operations, new Map([['src', { folder }]]));
  return Object.fromEntries(Array.from(artifact, ([name, content]) => [name, content.toString()]));
}

test.each([
  ['@src/app/**', '@artifact/x/', ['x/.dot', 'x/a.yaml', 'x/notes.md', 'x/sub/b.yaml']],
  ['@src/app/sub', '@artifact/x/', ['x/sub/b.yaml']],
  ['@src/app/*.yaml', '@artifact/x/', ['x/app/a.yaml']],
  ['@src/top.txt', '@artifact/x/', ['x/top.txt']],
  ['@src/top.txt', '@artifact/renamed.txt', ['renamed.txt']],
])('copying %s to %s', (from, to, names) => {
  expect(Object.keys(assemble([{ from, to }])).sort()).toEqual(names);
});

test('excluded files are left out', () => {
  const operation = { from: '@src/app/**', to: '@artifact/', exclude: ['*.md', 'sub/**'] };
  expect(Object.keys(assemble([operation])).sort()).toEqual(['.dot', 'a.yaml']);
});

test('a merge keeps null, and reads a file with a byte order mark, CRLF, a repeated key and two documents', () => {
  const folder = tempFolder({
    'a.yaml': 'm: { a: 1, b: 1 }\n',
    'b.yaml': '\ufeffm:\r\n  a: 2\r\n  a: null\r\n---\r\nz: yes\r\n',
  });
  const merge = (file: string) => ({ from: `@src/${file}`, to: '@artifact/values.yaml', strategy: 'Merge' });
  expect(assemble([merge('a.yaml'), merge('b.yaml')], folder)).toEqual({
    'values.yaml': 'm:\n  a: null\n  b: 1\nz: true\n',
  });
});

test.each(['missing/**', '../app/**', 'link/**', 'link/b.yaml'])('nothing is found at %s', (pattern) => {
  const folder = path.join(tempFolder({ ...FILES, 'source/file': '' }), 'source');
  symlinkSync('../app/sub', path.join(folder, 'link'));
  expect(() => assemble([{ from: `@src/${pattern}`, to: '@artifact/' }], folder)).toThrow(`has nothing at ${pattern}`);
});

test.each([
  ['OCIRepository', 'apps/**'],
  ['GitRepository', 'packages/apps/**'],
])("a checkout or its packages folder stands for the platform's %s", (kind, pattern) => {
  const checkout = tempFolder({ 'packages/apps/file': 'found' });
  for (const folder of [checkout, path.join(checkout, 'packages')]) {
    const source = { apiVersion: 'source.toolkit.fluxcd.io/v1', kind, metadata: { name: 'cozystack-platform' } };
    const tree = new Sources(new Map([['cozystack-packages', folder]])).givenFor(source);
    const artifact = assembleArtifact([{ from: `@src/${pattern}`, to: '@artifact/' }], new Map([['src', tree!]]));
    expect([...artifact.keys()]).toEqual(['file']);
  }
});

test("a chart's digest follows names and contents, and not their order", () => {
  const digest = (files: Record<string, string>) =>
    chartOf(new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))).digest;
  expect(digest({ a: '1', b: '2' })).toBe(digest({ b: '2', a: '1' }));
  expect(new Set([digest({ a: '1' }), digest({ a: '2' }), digest({ b: '1' }), digest({ a1: '' })]).size).toBe(4);
});

test('an artifact without a chart says so', () => {
  expect(() => chartRoot(new Map([['app/values.yaml', Buffer.alloc(0)]]))).toThrow('no Chart.yaml');
});

describe("Helm's output", () => {
  test('may hold lists, empty documents and numbers beyond 2^53', () => {
    const item = '{ apiVersion: v1, kind: A, metadata: { name: a }, maximum: 9223372036854775807, mode: 0644 }';
    const objects = parseObjects(`---\n# only a comment\n---\nkind: List\nitems: [${item}]\n`, 'output');
    expect(objects).toEqual([{ apiVersion: 'v1', kind: 'A', metadata: { name: 'a' }, maximum: 2 ** 63, mode: 420 }]);
  });

  test('is not quoted where it is broken, since it may hold a password', () => {
    expect(() => parseObjects('password: hunter2\n a: [', 'output')).toThrow(
      /^output is not valid YAML: (?!.*hunter2).* line 2$/,
    );
  });
});
