import * as path from 'node:path';
import { Command, Option } from 'commander';
import { BUILT_IN_VERSIONS, DEFAULT_VERSION } from '../../catalog/built-in';
import { SYSTEM_VARIANTS } from '../../cozystack/platform/values';
import type { InitOptions } from '../../workflows/init/init';
import { modeOption } from '../input-options';
import { Invocation } from '../io';
import { printLines } from '../report';

/** `cozy8s init` */
export function initCommand(program: Command, invocation: Invocation): void {
  program
    .command('init')
    .description(
      'start a project, with a snapshot test and a CI pipeline that reviews each change; no file is overwritten',
    )
    .argument('[folder]', 'the folder for the project', '.')
    .addOption(
      new Option('--language <language>', 'the language in which you describe the cluster')
        .choices(['typescript', 'yaml'])
        .default('typescript'),
    )
    .addOption(new Option('--variant <variant>', "the platform's variant").choices(SYSTEM_VARIANTS).default('isp-full'))
    .addOption(
      new Option('--ci <service>', 'the CI service that reviews each change')
        .choices(['github', 'gitlab'])
        .default('github'),
    )
    .addOption(modeOption())
    .option('--cozystack <version>', `the Cozystack release: ${BUILT_IN_VERSIONS.join(' or ')}`, DEFAULT_VERSION)
    .option('--host <domain>', 'the domain that the platform is published under', 'cloud.example.com')
    .option('--api-server-endpoint <url>', "the address of the cluster's API (default: https://api.<host>:443)")
    .option('--git-url <url>', "where Flux will find the project's repository", 'https://git.example.com/cloud.git')
    .option(
      '--addresses <range>',
      'the unused addresses that Services get: a range or a CIDR',
      '192.0.2.200-192.0.2.250',
    )
    // No disk has this name, so that a default never formats one.
    .option('--disk <device>', 'the empty disk of each node that holds the storage pool', '/dev/sdX')
    .option(
      '--library <source>',
      'where the project gets cdk8s-cozystack: a tarball, a folder, a git URL or a version (default: a copy of the version that is running)',
    )
    .option('--dry-run', 'list the files, and write nothing')
    .addHelpText('after', '\nExample:\n  cozy8s init cloud --language yaml --host cloud.example.org')
    .action(async (folder: string, flags: InitOptions) => {
      const { initProject } = require('../../workflows/init/init') as typeof import('../../workflows/init/init');
      const { written, kept } = await initProject(folder, flags);
      printLines(written, invocation.stdout);
      const notes = kept.map(({ file, advice }) => `Kept your ${file}. ${advice}`.trimEnd());
      const steps = `Next, in ${path.resolve(folder)}: npm install && npm run synth && npm test, and commit everything.`;
      printLines([...notes, flags.dryRun ? 'Nothing was written.' : steps], invocation.stderr);
    });
}
