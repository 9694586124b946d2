import { error, fatal, warning } from './definition';

/** Faults of the platform's settings. */
export const PLATFORM_CODES = {
  'multiple-platforms': fatal('One cluster has two platforms, or mixes expanded and managed mode.'),
  'managed-mode-only': fatal(
    'The catalog lacks its platform chart, or expanded mode cannot use it. Use `--mode managed`.',
  ),
  'platform-refused': fatal('The platform or installer chart of an imported release fails on its values.'),
  'hook-left-out': error("An imported platform or installer chart has a Helm hook that cozy8s's output would not run."),
  'chart-reads-cluster': warning(
    'An imported platform or installer chart reads the cluster or generates values, which a render cannot predict.',
  ),
  'values-unchecked': warning(
    'An imported platform chart has rearranged its values, so the rules for them did not run.',
  ),
  'late-value': fatal(
    "A cdk8s `Lazy` or a token is used where a plain value is needed, such as a name or a bundle's `enabled`.",
  ),
  'bundle-conflict': error(
    "A bundle is enabled that the system bundle's variant does not support, such as IaaS on `isp-hosted`.",
  ),
  'package-not-optional': error('`enabledPackages` names a package that no bundle can install.'),
  'variant-overridden': warning(
    "A Package has a different variant from the one that the platform's settings would give it.",
  ),
  'packages-stay-installed': warning(
    'A package or a bundle is disabled. That does not uninstall it from a running cluster.',
  ),
  'invalid-address': error('An address, range, host name or URL is malformed.'),
  'address-conflict': error('Address ranges overlap, or the pod gateway is outside the pod range.'),
  'api-address-required': error(
    "The installer variant `generic` needs the API server's address, and no usable address is set.",
  ),
  'api-port-assumed': warning('The API server URL has no port, so 6443 is used, even for `https`.'),
  'installer-mismatch': warning("The installer's variant does not match the platform's variant."),
  'cluster-ca-required': error(
    "OIDC is enabled in expanded mode, but the cluster's CA certificate (`clusterCa`) is missing or not PEM.",
  ),
  'invalid-source': error("Cozystack's operator or Flux would refuse the URL or the ref of a source."),
  'git-source-managed': error(
    "Cozystack's packages come from Git, which Cozystack's platform chart does not support. Use expanded mode.",
  ),
  'certificate-settings': error('`publishing.certificates` lacks a setting that the chosen solver or issuer requires.'),
  'invalid-mirror': error(
    "A registry mirror in `registries` would break the platform chart, its Secret or containerd's configuration.",
  ),
  'mirror-skips-tls': warning('A mirror endpoint has no `config` entry, so its certificate is not verified.'),
  'migrations-off': warning('Migrations are off, so an upgrade would skip them.'),
  'telemetry-still-on': warning(
    "Cozystack's operator and its controller both send telemetry, and only one of them has it disabled.",
  ),
  'root-out-of-step': warning(
    "A platform setting disagrees with the root tenant's module, such as `gateway.enabled` with the root's `gateway`.",
  ),
};
