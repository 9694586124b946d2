import { buildTarget } from './delivery-target';
import { DiagnosticError } from '../../core/diagnostic';
import { compact, mapValues, unlessEmpty } from '../../core/json';
import { fileLabel, readText } from '../../core/text-file';
import { isBranchName } from '../../fleet/addresses';
import { readAgeKey } from '../../fleet/bootstrap/age-key';
import { GitCredentials } from '../../fleet/bootstrap/handover';
import { readOutputDelivery } from '../../fleet/bootstrap/output-delivery';
import { BootstrapInput } from '../../fleet/bootstrap/plan';
import { deliveryOf as fleetDelivery } from '../../fleet/synthesis';
import { guestsLeftOut, hostStages } from '../../model/guest-stages';
import { deliveryOf, DeliveryOptions } from '../delivery';
import { InputOptions, requireSound } from '../input';
import { Listener } from '../listener';
import { UsageError } from '../usage-error';

/** The options that say what a bootstrap applies. */
export interface BootstrapInputOptions extends InputOptions, DeliveryOptions {
  /** False applies every stage with kubectl, even where a repository is known. */
  readonly repository?: boolean;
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
  paths: readonly string[],
  options: BootstrapInputOptions,
  listener: Listener,
): BootstrapInput {
  const named = deliveryOf(options);
  if (options.gitBranch !== undefined && !isBranchName(options.gitBranch))
    throw new UsageError('--git-branch is not the name of a branch');
  const credentials = readCredentials(options);
  const ageKey = options.ageKeyFile === undefined ? undefined : readAgeKey(options.ageKeyFile);
  const target = requireSound(buildTarget(paths, options), listener);
  const { git, sops } = target;
  const output = paths.length === 1 ? readOutputDelivery(paths[0], target.stages) : undefined;

  // Flux reads what synth or sync wrote, and a flag here could not change that.
  const writer = sops ? "the cluster's git settings" : output ? '--flux-source and --flux-path of synth' : undefined;
  if (writer && named)
    throw new UsageError(
      `leave out --flux-source and --flux-path: where Flux finds these stages is already set by ${writer}`,
    );
  const delivery = options.repository === false ? undefined : (fleetDelivery(target) ?? output?.delivery ?? named);
  if (!delivery && (options.gitUrl ?? options.gitBranch ?? unlessEmpty(credentials)))
    throw new UsageError(`Flux would not know where the stages are: give ${writer ?? '--flux-source and --flux-path'}`);
  const handover = delivery && {
    delivery,
    url: options.gitUrl ?? git?.fluxUrl,
    branch: options.gitBranch ?? git?.branch,
    secretName: git?.secretName,
    credentials,
    ageKey,
    recipients: sops?.recipients,
  };
  const stages = output?.stages ?? target.stages;
  if (!handover) listener.onDiagnostics?.(guestsLeftOut(stages));
  return { cluster: target.cluster, stages: hostStages(stages), handover, openStages: () => target.openStages(ageKey) };
}

function readCredentials(options: BootstrapInputOptions): GitCredentials {
  const { gitUsername: username, gitPasswordFile, gitSshKeyFile, gitKnownHostsFile, gitCaFile } = options;
  if ((gitSshKeyFile === undefined) !== (gitKnownHostsFile === undefined))
    throw new UsageError('--git-ssh-key-file and --git-known-hosts-file must be given together');
  // Beside a key, the password is the key's passphrase.
  if (gitSshKeyFile === undefined && (username === undefined) !== (gitPasswordFile === undefined))
    throw new UsageError('--git-username and --git-password-file must be given together');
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
