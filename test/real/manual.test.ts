/** The tutorial and the how-to pages, with their own commands and files. */
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { output } from './support/programs';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s } from '../support/cli';
import { readTree, tempFolder, writeFiles } from '../support/files';
import { applyBlock, blocksOf, fileOf, follow, Shell } from '../support/manual';
import { userProject } from '../support/user-project';

const TS_NODE = require.resolve('ts-node/dist/bin');
const SHIM = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`;

/** A terminal in a folder, with `cozy8s` installed. A local repository stands in for the pages' Git server. */
function terminal(start: string, variables: Record<string, string> = {}) {
  const home = tempFolder({ 'bin/cozy8s': SHIM });
  const server = path.join(home, 'server');
  chmodSync(path.join(home, 'bin/cozy8s'), 0o755);
  writeFiles(home, {
    gitconfig: `[user]\nname = Test\nemail = test@example.com\n[url "${server}/"]\ninsteadOf = https://git.example.org/\n`,
    cwd: start,
  });
  const env = {
    PATH: `${home}/bin:${process.env.PATH}`,
    GIT_CONFIG_GLOBAL: path.join(home, 'gitconfig'),
    LC_ALL: 'C',
    SOPS_DISABLE_VERSION_CHECK: '1',
    npm_config_audit: 'false',
    npm_config_prefer_offline: 'true',
    npm_config_update_notifier: 'false',
    ...variables,
  };
  const folder = () => readFileSync(path.join(home, 'cwd'), 'utf8').trim();
  const shell: Shell = async (commands) => {
    const { status, stdout } = await runProgram('bash', ['-ec', `exec 2>&1\n${commands}\npwd >"${home}/cwd"`], {
      cwd: folder(),
      env,
    });
    // sops prints a value with no line end.
    return { status, output: stdout.toString().replace(/(?<=[^\n])$/, '\n') };
  };
  return { server, folder, shell };
}

test.concurrent('the tutorial leads from an empty folder to a branch that is ready for review', async () => {
  // `npm run check` checks the types, and need not be repeated by every synth.
  const { server, folder, shell } = terminal(tempFolder(), { TS_NODE_TRANSPILE_ONLY: 'true' });
  const repository = path.join(server, 'ops/cloud.git');
  await output('git', ['init', '--quiet', '--bare', repository]);
  await follow(blocksOf('tutorial.md'), folder, shell);
  const pushed = await output('git', ['diff', '--name-only', 'main', 'add-carts'], { cwd: repository });
  expect(pushed).toMatch(/redis-carts[^]*src\/cluster.ts\n.*cluster.test.ts.snap/);
  expect(await output('git', ['status', '--porcelain'], { cwd: folder() })).toBe('');
});

/** What `init` writes, with nothing installed. */
async function starter(folder: string, language: string, cozystack: string): Promise<string> {
  const flags = ['--language', language, '--cozystack', cozystack, '--library', '0.0.0'];
  expect(await cozy8s('init', folder, ...flags)).toMatchObject({ exitCode: 0 });
  return folder;
}

const CARTS = {
  yaml: 'apiVersion: apps.cozystack.io/v1alpha1\nkind: Redis\nmetadata: { name: carts, namespace: tenant-shop }\n',
  typescript: '# src/cluster.ts\n+  new apps.Redis(shop, "Carts", { name: "carts" });\n   return app;\n',
};

test.concurrent.each([
  { page: 'add-a-tenant.md' },
  { page: 'remove-a-database.md', hasCarts: true },
  { page: 'keep-a-secret.md', hasSecret: true },
  { page: 'upgrade.md', cozystack: 'v1.5.4' },
])(
  '$page does what it says, and its TypeScript the same',
  async ({ page, hasCarts, hasSecret, cozystack = 'v1.6.2' }) => {
    const project = await starter(path.join(tempFolder(), 'cloud'), 'yaml', cozystack);
    writeFiles(project, { 'node_modules/.bin/cozy8s': SHIM, ...(hasCarts && { 'cluster/carts.yaml': CARTS.yaml }) });
    chmodSync(path.join(project, 'node_modules/.bin/cozy8s'), 0o755);
    const { folder, shell } = terminal(project, { npm_config_offline: 'true' });
    const setUp = 'npm run -s synth; git init -b main; git add --all; git commit -m Start';
    expect(await shell(setUp)).toMatchObject({ status: 0 });

    const blocks = blocksOf(page);
    const inTypeScript = blocks.filter((block) => fileOf(block) === 'src/cluster.ts');
    const reviewed: Record<string, string>[] = [];
    await follow(
      blocks.filter((block) => !inTypeScript.includes(block)),
      folder,
      async (commands) => {
        const result = await shell(commands);
        if (commands.includes(' diff ')) reviewed.push(readTree(path.join(project, 'manifests')));
        return result;
      },
    );
    const written = JSON.stringify(reviewed);
    expect(written).not.toContain('replace-with-your-token');
    expect(/decryption:.{0,80}sops-age/.test(written)).toBe(hasSecret === true);

    for (const block of inTypeScript) {
      const twin = userProject({});
      cpSync(await starter(tempFolder(), 'typescript', cozystack), twin, { recursive: true });
      if (hasCarts) applyBlock(twin, { ...block, code: CARTS.typescript });
      applyBlock(twin, block);
      await output(process.execPath, [TS_NODE, '--transpile-only', 'src/main.ts'], { cwd: twin });
      expect(readTree(path.join(twin, 'manifests'))).toEqual(reviewed[0]);
    }
  },
);
