import { Command, Option } from 'commander';
import { describe } from '../../core/manifest';
import { counted } from '../../core/wording';
import type { BootstrapInput } from '../../fleet/bootstrap/plan';
import type { Step } from '../../fleet/bootstrap/steps';
import type * as Bootstrapping from '../../workflows/bootstrap/bootstrap';
import { confirmsContext, withWriteOptions, WriteFlags } from '../write-options';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Exit, Invocation } from '../io';
import { printingListener, printLines } from '../report';

interface BootstrapFlags extends InputFlags, WriteFlags, Bootstrapping.BootstrapOptions {
  readonly dryRun?: boolean;
}

const REPOSITORY_FLAGS = {
  '--flux-source <[kind/]name[.namespace]>': 'the Flux source that holds the output, as given to synth',
  '--flux-path <path>': "the output folder's path inside that source",
  '--decryption-secret <name>': 'the Secret with the SOPS key, as given to synth (default: sops-age)',
  '--git-url <url>': 'the URL of the Git repository, if the input declares no GitRepository for it',
  '--git-branch <name>': 'the Git branch (default: main)',
  '--git-username <name>': 'the user name with which Flux reads the repository over HTTPS',
  '--git-password-file <file>': 'a file with the password or token of --git-username',
  '--git-ssh-key-file <file>': 'the private key with which Flux reads the repository over SSH',
  '--git-known-hosts-file <file>': "the Git server's host keys",
  '--git-ca-file <file>': "the certificate of the Git server's own CA",
};

/** `cozy8s bootstrap` */
export function bootstrapCommand(program: Command, invocation: Invocation): void {
  const bootstrap = withWriteOptions(withInputOptions(program.command('bootstrap'))).description(
    'install Cozystack on a new cluster with kubectl, then hand the cluster over to Flux',
  );
  const ofRepository = Object.entries(REPOSITORY_FLAGS).map(([flags, help]) => new Option(flags, help));
  for (const option of ofRepository) bootstrap.addOption(option);
  bootstrap
    .addOption(
      new Option('--no-repository', 'apply every stage with kubectl, even if a Git repository is configured').conflicts(
        ofRepository.map((option) => option.attributeName()),
      ),
    )
    .option(
      '--force',
      'overwrite fields that other field managers own, another release or mode of Cozystack, and the path that Flux applies',
    )
    .option('--dry-run', 'print the steps; no cluster is contacted')
    .addHelpText(
      'after',
      '\nExample:\n  cozy8s bootstrap -f clusters/prod --context prod --git-url https://git.example.com/fleet.git',
    )
    .action(async (flags: BootstrapFlags, command: Command) => {
      const workflow: typeof Bootstrapping = require('../../workflows/bootstrap/bootstrap');
      const [paths, listener] = [inputPaths(flags, command), printingListener(invocation)];
      if (flags.dryRun) {
        printLines(workflow.bootstrapSteps(paths, flags, listener).flatMap(describeStep), invocation.stdout);
        return;
      }
      const confirm = () => confirmsContext(flags, invocation);
      const applied = await workflow.bootstrap(paths, flags, { ...listener, confirm });
      printLines([applied ? outcome(applied) : 'Nothing was written'], invocation.stderr);
      if (!applied) invocation.exitCode = Exit.wrongInput;
    });
}

function describeStep({ name, objects, awaited }: Step): string[] {
  return [
    `${name}:`,
    ...objects.map((object) => `  apply ${describe(object)}`),
    ...awaited.map((object) => `  wait for ${describe(object)}`),
  ];
}

function outcome({ stages, handover }: BootstrapInput): string {
  return handover
    ? `Flux now applies the ${counted(stages.length, 'stage')}. To follow it: kubectl get kustomizations --all-namespaces --watch`
    : `Applied ${counted(stages.length, 'stage')}. To follow the releases: kubectl get helmreleases --all-namespaces --watch`;
}
