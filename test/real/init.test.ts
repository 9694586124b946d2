import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { output } from './support/programs';
import { runStep } from './support/workflow';
import { runJob } from './support/pipeline';

const env = { CI: 'true', npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
/** Checking types is most of a synth, and the workflow's steps show that they pass. */
const UNTYPED = { ...env, TS_NODE_TRANSPILE_ONLY: 'true' };
const [yaml, typescript] = [tempFolder(), tempFolder()];
const npm = (cwd: string, ...args: string[]) => output('npm', args, { cwd, env });
const read = (...parts: string[]) => readFileSync(path.join(...parts), 'utf8');

async function commit(cwd: string): Promise<void> {
  await output('git', ['add', '--all'], { cwd });
  await output('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Change'], {
    cwd,
  });
}

async function synthAndCommit(cwd: string): Promise<void> {
  await output('npm', ['run', 'synth'], { cwd, env: UNTYPED });
  await output('git', ['init', '-q'], { cwd });
  await commit(cwd);
}

const step = (cwd: string, name: string, variables: Record<string, string> = {}) =>
  runStep(cwd, name, { ...env, ...variables });

beforeAll(async () => {
  await output('node', [CLI, 'init', yaml, '--language', 'yaml']);
  await npm(yaml, 'install');
  // The second project is made by the copy that the first one installed from a tarball.
  const flags = ['--variant', 'isp-full-generic', '--cozystack', 'v1.5.4', '--mode', 'managed'];
  await npm(yaml, 'exec', '--no', '--', 'cozy8s', 'init', typescript, ...flags);
  await npm(typescript, 'install');
  await Promise.all([yaml, typescript].map(synthAndCommit));
});

describe('a new project', () => {
  test.concurrent.each([
    ['YAML', yaml, ['Check', 'Synthesize', 'Test']],
    // Its Check synthesizes too, and compiling is slow.
    ['TypeScript', typescript, ['Check', 'Test']],
  ])('in %s passes the steps of its workflow, which change no file, and actionlint', async (_, cwd, steps) => {
    for (const name of steps) expect({ name, ...(await step(cwd, name)) }).toMatchObject({ name, status: 0 });
    expect(await output('git', ['status', '--porcelain'], { cwd })).toBe('');
    expect(read(cwd, 'manifests/flux/kustomization.yaml')).toContain('packages');
    expect(await output('actionlint', [], { cwd })).toBe('');
  });

  test.concurrent('installs its copy of the library from the lockfile, in a clone', async () => {
    const clone = tempFolder();
    await output('git', ['clone', '-q', yaml, clone]);
    // Jest is nearly all of an install, and has been installed above.
    expect(await step(clone, 'Install', { npm_config_omit: 'dev' })).toMatchObject({ status: 0 });
    expect(existsSync(path.join(clone, 'node_modules/.bin/cozy8s'))).toBe(true);
  });
});

describe('later on', () => {
  test.concurrent(
    'npm run diff sees an edit that has not been synthesized, and says where it wrote the output',
    async () => {
      writeFiles(typescript, { 'src/cluster.ts': read(typescript, 'src/cluster.ts').replace('10Gi', '5Gi') });
      expect(
        await runProgram('npm', ['run', 'diff', '--', '--base', 'HEAD'], { cwd: typescript, env: UNTYPED }),
      ).toMatchObject({
        status: 3,
        stderr: expect.stringContaining('Wrote the stages to manifests'),
      });
    },
  );

  test.concurrent(
    'a destructive change fails the workflow until it is synthesized, accepted and in the snapshot',
    async () => {
      writeFiles(yaml, { 'cluster/shop.yaml': read(yaml, 'cluster/shop.yaml').replace('10Gi', '5Gi') });
      expect(await step(yaml, 'Synthesize')).toMatchObject({ status: 1, log: expect.stringContaining('out of date') });
      await commit(yaml);

      const refused = await step(yaml, 'Diff', { DESCRIPTION: '$(touch ran)' });
      expect(refused).toMatchObject({ status: 3, summary: expect.stringContaining('5Gi') });
      const [, id] = /--accept[ =]([^\s`<]+)/.exec(refused.summary) ?? [];
      expect(await step(yaml, 'Diff', { DESCRIPTION: `Smaller.\r\nAccept: ${id}\r\n` })).toMatchObject({ status: 0 });
      expect(existsSync(path.join(yaml, 'ran'))).toBe(false);

      expect(refused.log).toContain('::error::A destructive change');
      const report = Buffer.from(refused.output.trim().slice('report='.length), 'base64');
      expect(gunzipSync(report).toString()).toBe(refused.summary);

      expect(await step(yaml, 'Test')).toMatchObject({ status: 1, log: expect.stringContaining('1 snapshot failed') });
      await npm(yaml, 'run', 'test:update');
      expect(await step(yaml, 'Test')).toMatchObject({ status: 0 });

      const base = (await output('git', ['rev-parse', 'HEAD^'], { cwd: yaml })).trim();
      const request = { ...env, RENDER: '', CI_MERGE_REQUEST_IID: '7', CI_MERGE_REQUEST_DIFF_BASE_SHA: base };
      const onGitLab = (description: string, isTruncated: boolean) =>
        runJob(yaml, 'review', {
          ...request,
          CI_MERGE_REQUEST_DESCRIPTION: description,
          CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: String(isTruncated),
        });
      expect(await onGitLab(`$(touch ran)\nAccept: ${id}`, true)).toMatchObject({ status: 3 });
      expect(read(yaml, 'review.md')).toBe(refused.summary);
      expect(JSON.parse(read(yaml, 'gl-code-quality-report.json'))).toEqual([]);
      expect(await onGitLab(`Smaller.\r\nAccept: ${id}`, false)).toMatchObject({ status: 0 });
      expect(existsSync(path.join(yaml, 'ran'))).toBe(false);
    },
  );

  test.concurrent('a tarball is copied into the project, and another package is refused', async () => {
    const [folder, other] = [tempFolder(), tempFolder()];
    const tarball = 'vendor/cdk8s-cozystack.tgz';
    writeFileSync(path.join(other, 'package.json'), '{"name": "other", "version": "1.0.0"}');
    expect((await cozy8s('init', folder, '--library', other)).stderr).toContain('[invalid-library]');
    expect(await cozy8s('init', folder, '--library', path.join(yaml, tarball))).toMatchObject({ exitCode: 0 });
    expect(readFileSync(path.join(folder, tarball)).equals(readFileSync(path.join(yaml, tarball)))).toBe(true);
  });
});
