import { Command, Option } from 'commander';
import { withClusterOptions } from '../cluster-options';
import { repeated } from '../../workflows/input';
import { Invocation } from '../io';
import type { AdoptFlags } from '../../workflows/adopt';

/** `cozy8s adopt` */
export function adoptCommand(program: Command, invocation: Invocation): void {
  withClusterOptions(program.command('adopt'))
    .description('write the input that describes a running cluster; it only reads')
    .addOption(
      new Option('-f, --file <path>', 'a dump from kubectl get -o yaml, in place of a cluster; repeats')
        .argParser(repeated)
        .conflicts(['kubeconfig', 'context']),
    )
    .option('-o, --output <dir>', 'the folder to write; no file in it is overwritten')
    .addOption(new Option('--stdout', 'print the manifests or the app').conflicts('output'))
    .addOption(
      new Option('--language, --format <language>', 'what the cluster is written in')
        .choices(['yaml', 'typescript'])
        .default('yaml'),
    )
    .option('--cozystack <version>', "the Cozystack release, or an imported catalog (default: the operator's)")
    .addHelpText('after', '\nExample:\n  cozy8s adopt --context prod -o prod/')
    .action(async (flags: AdoptFlags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      await (require('../../workflows/adopt') as typeof import('../../workflows/adopt')).runAdopt(flags, invocation);
    });
}
