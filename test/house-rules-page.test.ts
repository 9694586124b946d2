import { spawnSync } from 'node:child_process';
import { CLI } from './support/cli';
import { readTree } from './support/files';
import { blocksOf, follow } from './support/manual';
import { userProject } from './support/user-project';

const PROGRAMS: Record<string, string> = { cozy8s: CLI, 'ts-node': require.resolve('ts-node/dist/bin') };
const compilerOptions = { strict: true, skipLibCheck: true, target: 'es2022', module: 'node16', types: [] };

test("the manual's house rules find what it shows, on YAML, in a fleet and in a program", async () => {
  const cwd = userProject({ 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  // The Python block runs in test/real/packaging.test.ts.
  const blocks = blocksOf('house-rules.md').filter(({ language }) => language !== 'python');
  await follow(
    blocks,
    () => cwd,
    async (command) => {
      const [program, ...args] = command.trim().split(' ');
      const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAMS[program], ...args], {
        cwd,
        encoding: 'utf8',
      });
      return { status, output: stdout + stderr };
    },
  );
  expect(Object.values(readTree(`${cwd}/dist`)).join('')).toContain('waive.cozy8s/acme.backups-required');
}, 120_000);
