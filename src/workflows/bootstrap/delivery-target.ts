import { buildFrom, buildOneCluster, fleetIn, InputOptions } from '../input';
import { asLocated, withSecretsDecrypted } from '../../fleet/cluster-input';
import { GitDefinition, SopsDefinition } from '../../fleet/definition';
import { Keyring, SealedSynthesis } from '../../fleet/secrets/keyring';
import { SecretSources } from '../../fleet/secrets/sources';
import { readInput } from '../../manifests/read';
import { Stage } from '../../model/stages';

/** One cluster's stages, with what a fleet says about their way there. */
export interface DeliveryTarget extends SealedSynthesis {
  /** The cluster's name in its fleet. */
  readonly name?: string;
  /** Absent for plain input, and for a cluster without a repository. */
  readonly git?: GitDefinition;
  /** Absent for plain input. */
  readonly sops?: SopsDefinition;
  /**
   * The stages with their secrets decrypted by sops, to be applied directly. Those in `stages` hold ciphertext that
   * may have moved, and must not be applied or decrypted. Never print or write these.
   * @param ageKey a private key to try beside those that sops finds
   */
  openStages(ageKey?: string): Promise<readonly Stage[]>;
}

/** What `-f` and `--cluster` name, ready for `requireSound`. This module loads cdk8s. */
export function buildTarget(paths: readonly string[], options: InputOptions): DeliveryTarget {
  const opening = (sealed: SealedSynthesis) => ({
    ...sealed,
    openStages: (ageKey?: string) => new Keyring(ageKey).openStages(sealed),
  });
  const fleet = fleetIn(paths, options);
  if (fleet !== undefined) {
    const cluster = buildOneCluster(fleet, options);
    const { name, git, sops } = cluster.definition;
    return { ...opening(cluster), name, git, sops };
  }
  const input = readInput(paths);
  const secrets = new SecretSources();
  for (const source of input.objects) secrets.add(asLocated(source));
  return opening({
    ...buildFrom(input, options),
    secretFiles: secrets.files,
    rebuild: (reveal) => buildFrom({ ...input, objects: withSecretsDecrypted(input.objects, reveal) }, options),
  });
}
