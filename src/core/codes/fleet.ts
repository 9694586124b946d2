import { error, fatal, warning } from './definition';

/** Fleets, their secrets, and `sync`. */
export const FLEET_CODES = {
  'import-cycle': fatal('The `imports` of fleet files form a cycle.'),
  'unknown-name': fatal('A name matches no cluster, repository, release or input object of the fleet.'),
  'repository-kind': fatal("An entry of a fleet's `repositories` must set exactly one of `helm`, `oci` and `git`."),
  'shared-folder': fatal(
    "Two clusters sync to the same folder of the same branch, or one cluster's folder is inside the other's.",
  ),
  'cluster-needed': fatal('The command works on one cluster, but the fleet has several. Choose one with `--cluster`.'),
  'fleet-usage': fatal(
    'A fleet was combined with input or flags that it does not allow, or a command that needs a fleet was given none.',
  ),
  'fleet-program-failed': fatal('A program that defines a fleet failed, or never called `synth()`.'),
  'invalid-secret': fatal(
    'An object is encrypted in a way that Flux cannot decrypt, or a file of secret values is not encrypted.',
  ),
  'needs-sync': warning(
    'An object of a fleet holds secrets that Flux cannot decrypt until `cozy8s sync` encrypts them for the cluster.',
  ),
  'plaintext-credential': error('`sync` would commit a credential that is not encrypted.'),
  'sops-failed': fatal(
    'sops could not decrypt or encrypt: the key is wrong or missing, or the encrypted file was edited without sops.',
  ),
  'sync-failed': fatal("A cluster's repository could not be cloned, committed to or pushed to."),
  'push-rejected': fatal(
    'The Git repository refused the push of `cozy8s sync`. Nothing in the repository has changed.',
  ),
};
