import { StagedApp } from '../../src';
import { toYaml } from '../../src/core/yaml-writer';
import { diff, object } from '../review/support';
import { cozy8s, inputFile } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { tenant } from '../support/objects';

const claim = (annotations?: object) =>
  object('v1', 'PersistentVolumeClaim', 'data', {}, annotations && { annotations });
const CLAIM = toYaml(claim());
const synthTo = (folder: string, ...flags: string[]) =>
  cozy8s('synth', '-f', inputFile(tenant('shop')), '-o', folder, ...flags);

describe("the user's own files in an output folder", () => {
  test.each([
    ['data.yaml', CLAIM],
    ['tenant-root/data.yml', CLAIM],
    ['.hidden/data.yaml', CLAIM],
    ['apps/Kustomization', 'resources: [../../base]'],
  ])('are named in a warning where Flux would have applied them: %s', async (file, text) => {
    const { exitCode, stderr } = await synthTo(tempFolder({ [file]: text }));
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining(`does not list ${file},`)]);
  });

  test('raise nothing where they are no manifests, or where the warning is waived', async () => {
    const others = { 'README.md': CLAIM, 'tasks.yml': 'tasks: {}', '.github/a.yaml': CLAIM };
    expect((await synthTo(tempFolder(others))).stderr).toMatch(/^Wrote/);
    const waived = await synthTo(tempFolder({ 'data.yaml': CLAIM }), '--waive', 'unlisted-manifests=Applied by hand');
    expect(waived.stderr).toMatch(/^Wrote/);
  });

  test('are named by a StagedApp too', () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    new StagedApp({ outdir: tempFolder({ 'data.yaml': CLAIM }) }).synth();
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('[unlisted-manifests]'));
    warn.mockRestore();
  });

  test('count as removed in the change that gives the folder its kustomization', async () => {
    const [before, after] = [1, 2].map(() => tempFolder({ 'apps/data.yaml': CLAIM }));
    await synthTo(after);
    expect(await cozy8s('diff', before, after)).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('delete:PersistentVolumeClaim/shop/data'),
    });
  });

  test.each(['kustomization.yaml', 'kustomization.yml', 'Kustomization', 'tenant-root/kustomization.yml'])(
    'stop the run where one is the kustomization %s',
    async (file) => {
      const files = { [file]: 'resources: []\n', '.git/HEAD': '' };
      const folder = tempFolder(files);
      expect(await synthTo(folder)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('output-conflict') });
      expect(readTree(folder)).toEqual(files);
    },
  );
});

describe('the annotation local-config', () => {
  const marked = (value: string) => claim({ 'config.kubernetes.io/local-config': value });

  test.each([
    ['true', true],
    ['False', true],
    ['', true],
    ['false', false],
  ])('with the value %j is an error: %s', async (value, isError) => {
    const { stderr } = await cozy8s('check', '-f', inputFile(marked(value)));
    expect(stderr.includes('[local-config]')).toBe(isError);
  });

  test('removes an object for diff, as it does for Flux', async () => {
    expect((await diff([claim()], [marked('true')])).ids).toEqual(['delete:PersistentVolumeClaim/shop/data']);
  });
});
