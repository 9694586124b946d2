import { Command, Option } from 'commander';
import { hasErrors, printable } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import type { AdoptOptions } from '../../workflows/adopt';
import { withClusterOptions } from '../cluster-options';
import { repeated } from '../input-options';
import { Exit, Invocation } from '../io';
import { printDiagnostics, printingListener } from '../report';

/** `cozy8s adopt` */
export function adoptCommand(program: Command, invocation: Invocation): void {
  withClusterOptions(program.command('adopt'))
    .description('write input files that describe a running cluster, without changing the cluster')
    .addOption(
      new Option('-f, --file <path>', 'a dump from kubectl get -o yaml, in place of a cluster; repeats')
        .argParser(repeated)
        .conflicts(['kubeconfig', 'context']),
    )
    .option('-o, --output <dir>', 'the folder to write; no file in it is overwritten')
    .addOption(
      new Option('--stdout', 'print the manifests or the TypeScript app, and write no files').conflicts('output'),
    )
    .addOption(
      new Option('--language, --format <language>', 'the language of the files to write')
        .choices(['yaml', 'typescript'])
        .default('yaml'),
    )
    .option(
      '--cozystack <version>',
      'the Cozystack release, or an imported catalog (default: the release that the operator runs)',
    )
    .addHelpText('after', '\nExample:\n  cozy8s adopt --context prod -o prod/')
    .action(async (flags: AdoptOptions & { stdout?: boolean }, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      const { adoptCluster } = require('../../workflows/adopt') as typeof import('../../workflows/adopt');
      const adopted = await adoptCluster(flags, printingListener(invocation));
      if (adopted.text !== undefined) invocation.stdout.write(adopted.text);
      printDiagnostics(adopted.diagnostics, invocation.stderr);
      invocation.stderr.write(
        `Adopted ${counted(adopted.objectCount, 'object')} of Cozystack ${printable(adopted.version)}\n` +
          (flags.output ? `To synthesize them, run in ${printable(flags.output)}:\n  ${adopted.synthCommand}\n` : ''),
      );
      if (hasErrors(adopted.diagnostics)) invocation.exitCode = Exit.wrongInput;
    });
}
