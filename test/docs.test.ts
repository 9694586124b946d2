import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import ts from 'typescript';
import { cozy8s } from './support/cli';
import { ROOT, tempFile } from './support/files';
import { userProject } from './support/user-project';

const PAGES = [
  'README.md',
  ...readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(path.join(ROOT, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  Array.from(textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm')), ([, code]) => code);

describe('the TypeScript examples', () => {
  // Every block of the README counts. On the other pages, those that are whole programs do.
  const isProgram = (code: string) =>
    /^import /.test(code) && /^app\.synth\(\);$/m.test(code) && !/from '\.|Rendered/.test(code);
  const examples = PAGES.flatMap((page) =>
    blocksOf(page, 'ts')
      .filter((code) => page === 'README.md' || isProgram(code))
      .map((code, index) => [`${path.basename(page, '.md')}-${index + 1}`, code]),
  );
  const folder = userProject(Object.fromEntries(examples.map(([name, code]) => [`${name}.ts`, code])));

  test('compile', () => {
    const options = {
      strict: true,
      skipLibCheck: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Node16,
      types: [],
    };
    const program = ts.createProgram(
      examples.map(([name]) => path.join(folder, `${name}.ts`)),
      options,
    );
    program.emit();
    expect(
      ts
        .getPreEmitDiagnostics(program)
        .map((each) => `${each.file?.fileName}: ${ts.flattenDiagnosticMessageText(each.messageText, '\n')}`),
    ).toEqual([]);
  });

  test.each(examples.map(([name]) => name))('%s synthesizes', (name) => {
    const { status, stderr } = spawnSync(process.execPath, [`${name}.js`], {
      cwd: folder,
      env: { ...process.env, CDK8S_OUTDIR: name },
      encoding: 'utf8',
    });
    expect({ status, errors: stderr.includes('error') ? stderr : '' }).toEqual({ status: 0, errors: '' });
    expect(readdirSync(path.join(folder, name))).not.toEqual([]);
  });
});

test("the README's report is what diff prints for the change that it describes", async () => {
  const [before] = blocksOf('README.md', 'yaml');
  const after = before.replace('replicas: 2', 'replicas: 3').replace(', audit: {}', '');
  const [report] = blocksOf('README.md', 'text');
  expect(await cozy8s('diff', tempFile(before), tempFile(after), '--synth')).toMatchObject({
    exitCode: 3,
    stdout: report,
  });
});

test.each(PAGES)('the links of %s lead to files', (page) => {
  const targets = Array.from(textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, target]) => target);
  expect(targets.filter((target) => !existsSync(path.join(ROOT, path.dirname(page), target)))).toEqual([]);
});
