import { error, fatal, warning } from './definition';

/** Fleets, their secrets, and `sync`. */
export const FLEET_CODES = {
  'import-cycle': fatal('Fleet files import each other.'),
  'unknown-name': fatal('A cluster, a repository, a release or an overridden object is not in the fleet.'),
  'repository-kind': fatal('A repository is not exactly one of Helm, OCI and Git.'),
  'shared-folder': fatal('Two clusters have one folder of one branch, or one inside the other.'),
  'cluster-needed': fatal('A command works on one cluster, and `--cluster` does not say which.'),
  'fleet-usage': fatal('A fleet is mixed with other input or flags, or a fleet command is given no fleet.'),
  'fleet-program-failed': fatal('A program that defines a fleet failed, or never called `synth()`.'),
  'invalid-secret': fatal('Ciphertext is where Flux could not decrypt it, or a secret file is not encrypted.'),
  'needs-sync': warning('An object holds secrets that only `sync` can encrypt for the cluster.'),
  'plaintext-credential': error('`sync` would commit a credential that is not encrypted.'),
  'sops-failed': fatal('sops could not decrypt or encrypt: the key is wrong or missing, or the file was changed.'),
  'sync-failed': fatal("A cluster's repository could not be cloned, committed to or pushed to."),
  'push-rejected': fatal('The repository refused the push. Nothing there has changed.'),
};
