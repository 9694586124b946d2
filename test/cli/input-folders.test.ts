import { mkdirSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s, printed } from '../support/cli';
import { tempFile, tempFolder } from '../support/files';
import { tenant } from '../support/objects';

test('a kustomization may list a file that was already read by another path', async () => {
  const folder = tempFolder({
    'kustomization.yaml': toYaml({ resources: ['tenants/shop.yaml'] }),
    'tenants/shop.yaml': toYaml(tenant('shop')),
  });
  const tenants = path.relative('.', path.join(folder, 'tenants'));
  expect(await cozy8s('check', '-f', tenants, '-f', folder)).toMatchObject({ exitCode: 0 });
});

const SHOP = { 'shop.yaml': toYaml(tenant('shop')) };
const LIST = toYaml({ resources: ['shop.yaml'] });
const refusal = (pattern: RegExp) => ({ exitCode: 1, stderr: expect.stringMatching(pattern) });

describe.each(['kustomization.yaml', 'kustomization.yml', 'Kustomization'])('a folder with %s', (name) => {
  const check = (files: Record<string, string>) =>
    cozy8s('check', '-f', tempFolder({ ...SHOP, [name]: LIST, ...files }));

  test('may hold other YAML that is not listed', async () => {
    const others = { 'tasks.yml': 'tasks: {}', 'chart/templates/a.yaml': '{{ if }} [', 'package.json': '{}' };
    expect(await check(others)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/^No findings in 1 object$/m),
    });
  });

  test.each([
    ['an object that is not listed', { 'more/a.yaml': toYaml(tenant('a')) }, /leaves out more.a\.yaml/],
    ['a listed file that is no object', { 'shop.yaml': 'tasks: {}' }, /shop\.yaml.*no apiVersion/],
    ['a setting that changes objects', { [name]: `${LIST}namespace: other\n` }, /sets namespace/],
  ])('is refused with %s', async (_, files, pattern) => {
    expect(await check(files)).toMatchObject(refusal(pattern));
  });
});

test('two kustomizations in one folder are refused, as Kustomize refuses them', async () => {
  const folder = tempFolder({ ...SHOP, 'kustomization.yml': LIST, Kustomization: LIST });
  expect(await cozy8s('check', '-f', folder)).toMatchObject(refusal(/two kustomizations/));
});

test('a link to a missing folder is refused', async () => {
  const folder = tempFolder(SHOP);
  symlinkSync('../missing', path.join(folder, 'shared'));
  expect(await cozy8s('check', '-f', folder)).toMatchObject(refusal(/shared.*leads to \.\.\/missing/));
});

test('an empty folder is refused only where it is a submodule', async () => {
  const folder = tempFolder({
    'prod/shop.yaml': SHOP['shop.yaml'],
    '.gitmodules': '[submodule "a"]\n\tpath = prod/shared\n',
  });
  const check = () => cozy8s('check', '-f', path.join(folder, 'prod'));
  mkdirSync(path.join(folder, 'prod/empty'));
  expect(await check()).toMatchObject({ exitCode: 0 });
  mkdirSync(path.join(folder, 'prod/shared'));
  expect(await check()).toMatchObject(refusal(/shared.*submodule is not checked out/));
});

describe('a stream of JSON objects', () => {
  const objects = ['a', 'b', 'c'].map((name) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: 'default' },
    data: { text: '}{ \\" }\n{\\' },
  }));

  test.each([
    ['one on each line', '\n', undefined],
    ['indented, with CRLF', '\r\n', 2],
    ['indented with tabs', '\n\n', '\t'],
    ['with nothing between them', '', undefined],
  ])('is read, %s', async (_, separator, indent) => {
    const text = objects.map((each) => JSON.stringify(each, undefined, indent)).join(separator);
    expect(await printed('synth', '--stdout', '-f', tempFile(text, 'all.json'))).toEqual(objects);
  });

  test('is refused, with the cause, where a comment comes first', async () => {
    const file = tempFile(`// Exported\n${objects.map((each) => JSON.stringify(each)).join('\n')}`, 'all.json');
    expect(await cozy8s('check', '-f', file)).toMatchObject(refusal(/Remove the comment/));
  });

  test('has a fault reported at its own line', async () => {
    const text = objects.map((each) => JSON.stringify(each)).join('\n');
    const file = tempFile(text.slice(0, -1), 'all.json');
    expect(await cozy8s('check', '-f', file)).toMatchObject(refusal(/all\.json:[34]\b.*invalid-yaml/));
  });
});
