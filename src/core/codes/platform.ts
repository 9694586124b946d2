import { error, fatal, warning } from './definition';

/** Faults of the platform's settings. */
export const PLATFORM_CODES = {
  'multiple-platforms': fatal('One cluster has two platforms, or both modes at once.'),
  'managed-mode-only': fatal("The catalog's platform chart has logic that is not known, so it cannot be expanded."),
  'late-value': fatal(
    'A lazy or resolved value decides which objects exist, or stands where a construct needs a plain one.',
  ),
  'bundle-conflict': error('A bundle cannot run on the system variant.'),
  'package-not-optional': error('`enabledPackages` names a package that no bundle can install.'),
  'variant-overridden': warning("A package is given another variant than the platform's settings call for."),
  'packages-stay-installed': warning('Disabling a package or a bundle does not uninstall it from a live cluster.'),
  'invalid-address': error('An address, range, host name or URL is malformed.'),
  'address-conflict': error('Address ranges overlap, or the pod gateway is outside the pod range.'),
  'api-address-required': error('A generic cluster has no usable API server address.'),
  'api-port-assumed': warning('The API server URL has no port, so 6443 is used, even for `https`.'),
  'installer-mismatch': warning("The installer's variant is not the one that the platform's variant needs."),
  'cluster-ca-required': error("OIDC is on in expanded mode, and the cluster's CA certificate is missing or not PEM."),
  'invalid-source': error('The URL or the ref of a source is one that the operator or Flux refuses.'),
  'git-source-managed': error("In managed mode the packages come from Git, which upstream's stock tree cannot do."),
  'certificate-settings': error('The solver or the issuer lacks something that the charts require.'),
  'invalid-mirror': error('A registry mirror would break the chart, the Secret or the containerd file.'),
  'mirror-skips-tls': warning('A mirror endpoint has no `config` entry, so its certificate is not verified.'),
  'migrations-off': warning('Migrations are off, so an upgrade would skip them.'),
  'telemetry-still-on': warning('One of the two telemetry senders is off and the other is on.'),
  'root-out-of-step': warning('A platform setting and the matching module of the root tenant disagree.'),
};
