import { appendFileSync, cpSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { cozy8s } from './support/cli';
import { readTree, ROOT, tempFolder } from './support/files';

const STORED = path.join(ROOT, 'test/fixtures/stored');

describe.each(readdirSync(STORED))('the files of format %s', (format) => {
  const copy = () => {
    const folder = tempFolder();
    cpSync(path.join(STORED, format), folder, { recursive: true });
    return {
      fleet: path.join(folder, 'fleet.yaml'),
      output: path.join(folder, 'output'),
      catalog: path.join(folder, 'catalog.json'),
    };
  };

  test('the fleet, its lock and its catalog still give the stored output', async () => {
    const { fleet, output, catalog } = copy();
    const { exitCode, stdout } = await cozy8s(
      'diff',
      path.join(output, 'prod'),
      fleet,
      '--cozystack',
      catalog,
      '--format',
      'json',
    );
    expect([exitCode, JSON.parse(stdout).hasChanges]).toEqual([0, false]);
  });

  test('the output folder is still taken for ours, under the same names', async () => {
    const { fleet, output } = copy();
    const before = Object.keys(readTree(output));
    // A file that is just what would be written is taken over, with or without a record.
    for (const name of before.filter((each) => each.endsWith('.yaml')))
      appendFileSync(path.join(output, name), '# Old.\n');
    expect(await cozy8s('synth', '-f', fleet, '-o', output)).toMatchObject({ exitCode: 0 });
    expect(Object.keys(readTree(output))).toEqual(before);
  });
});
