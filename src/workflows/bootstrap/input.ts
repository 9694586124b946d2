import { Command } from 'commander';
import { deliveryOf } from '../../cli/commands/synth';
import { buildTarget } from './delivery-target';
import { InputFlags, inputPaths, requireSound } from '../input';
import { Invocation } from '../../cli/io';
import { DiagnosticError } from '../../core/diagnostic';
import { compact, mapValues, unlessEmpty } from '../../core/json';
import { fileLabel, readText } from '../../core/text-file';
import { isBranchName } from '../../fleet/addresses';
import { readAgeKey } from '../../fleet/bootstrap/age-key';
import { GitCredentials } from '../../fleet/bootstrap/handover';
import { readOutputDelivery } from '../../fleet/bootstrap/output-delivery';
import { BootstrapInput } from '../../fleet/bootstrap/plan';
import { deliveryOf as fleetDelivery } from '../../fleet/synthesis';

/** The flags that say what a bootstrap applies. */
export interface BootstrapInputFlags extends InputFlags {
  /** False with `--no-repository`. */
  readonly repository: boolean;
  readonly fluxSource?: string;
  readonly fluxPath?: string;
  readonly decryptionSecret?: string;
  readonly gitUrl?: string;
  readonly gitBranch?: string;
  readonly gitUsername?: string;
  readonly gitPasswordFile?: string;
  readonly gitSshKeyFile?: string;
  readonly gitKnownHostsFile?: string;
  readonly gitCaFile?: string;
  readonly ageKeyFile?: string;
}

/** Reads and checks the input, the repository's settings and the secrets. */
export function readBootstrapInput(
  flags: BootstrapInputFlags,
  command: Command,
  invocation: Invocation,
): BootstrapInput {
  const paths = inputPaths(flags, command);
  const named = deliveryOf(flags, command);
  if (flags.gitBranch !== undefined && !isBranchName(flags.gitBranch))
    command.error('error: --git-branch is not the name of a branch');
  const credentials = readCredentials(flags, command);
  const ageKey = flags.ageKeyFile === undefined ? undefined : readAgeKey(flags.ageKeyFile);
  const target = requireSound(buildTarget(paths, flags), invocation);
  const { git, sops } = target;
  const output = paths.length === 1 ? readOutputDelivery(paths[0], target.stages) : undefined;

  // Flux reads what synth or sync wrote, and a flag here could not change that.
  const writer = sops ? "the cluster's git settings" : output ? '--flux-source and --flux-path of synth' : undefined;
  if (writer && named) command.error(`error: where Flux finds these stages is set by ${writer}`);
  const delivery = flags.repository ? (fleetDelivery(target) ?? output?.delivery ?? named) : undefined;
  if (!delivery && (flags.gitUrl ?? flags.gitBranch ?? unlessEmpty(credentials)))
    command.error(`error: Flux would not know where the stages are: give ${writer ?? '--flux-source and --flux-path'}`);
  const handover = delivery && {
    delivery,
    url: flags.gitUrl ?? git?.fluxUrl,
    branch: flags.gitBranch ?? git?.branch,
    secretName: git?.secretName,
    credentials,
    ageKey,
    recipients: sops?.recipients,
  };
  const stages = output?.stages ?? target.stages;
  return { cluster: target.cluster, stages, handover, openStages: () => target.openStages(ageKey) };
}

function readCredentials(flags: BootstrapInputFlags, command: Command): GitCredentials {
  const { gitUsername: username, gitPasswordFile, gitSshKeyFile, gitKnownHostsFile, gitCaFile } = flags;
  if ((gitSshKeyFile === undefined) !== (gitKnownHostsFile === undefined))
    command.error('error: --git-ssh-key-file and --git-known-hosts-file go together');
  // Beside a key, the password is the key's passphrase.
  if (gitSshKeyFile === undefined && (username === undefined) !== (gitPasswordFile === undefined))
    command.error('error: --git-username and --git-password-file go together');
  const files = {
    password: gitPasswordFile,
    identity: gitSshKeyFile,
    known_hosts: gitKnownHostsFile,
    'ca.crt': gitCaFile,
  };
  const texts = mapValues(compact(files), (file, key) => {
    const text = readText(String(file)).replaceAll('\r\n', '\n').replace(/\n+$/, '');
    if (text !== '') return key === 'password' ? text : `${text}\n`;
    const [message, next] = ['the file is empty', 'Name the file that holds the credential.'];
    throw new DiagnosticError({ code: 'bootstrap-incomplete', file: fileLabel(String(file)), message, next });
  });
  return compact({ username, ...texts });
}
