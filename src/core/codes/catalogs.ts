import { error, fatal, warning } from './definition';

/** Catalogs and typed applications. */
export const CATALOGS_CODES = {
  'no-such-output': fatal(
    'A call such as `passwordOf(user)` asks for a user, a subnet or a Secret that the chart will not create.',
  ),
  'stale-output': fatal(
    "An application's values changed after you read an output that depends on them, such as `host`.",
  ),
  'wrong-reference': error(
    'An application refers to something that is declared but that it cannot use, such as a disk in another tenant.',
  ),
  'doubtful-reference': warning(
    'An application refers to a name that is neither declared nor shipped with Cozystack, and looks like a mistake.',
  ),
  'one-sided-peering': error('A VPC lists a peer, but the peer does not list that VPC in return.'),
  'missing-addon': error('An addon of a `Kubernetes` application needs another addon that is disabled.'),
  'missing-platform-feature': error('An application needs OIDC or Kube-OVN, which the platform does not have.'),
  'refused-by-chart': error("An application's values pass the schema, but its Helm chart would fail on them."),
  'unescaped-value': error(
    "A text or a map key breaks the YAML of its application's chart, which prints it without escaping.",
  ),
  'version-skew': warning('A `KubernetesNodes` pool has a different Kubernetes version from its cluster.'),
  'retired-setting': warning('A key, a preset or a default is deprecated. It still works, but has a replacement.'),
  'inline-password': warning("An application's values hold a password or another credential in plain text."),
  'unchecked-kind': warning(
    'A HelmRelease belongs to an application kind that the catalog does not have, so its values are not checked.',
  ),
  'no-backup-strategy': error(
    "The BackupClass of a backup Plan has no strategy that can back up the Plan's application.",
  ),
  'duplicate-kind': error('Two ApplicationDefinitions declare the same kind.'),
  'nothing-to-import': fatal(
    '`cozy8s import` was given a source that is not a Cozystack checkout and holds no ApplicationDefinition.',
  ),
  'templated-definition': fatal(
    '`cozy8s import` found an ApplicationDefinition that is a Helm template. Render it first.',
  ),
  'crds-not-derived': warning(
    "`import` could not read the CRDs of a checkout's packages, so objects are checked against a built-in release's.",
  ),
  'unverified-rules': warning(
    "`import` found a kind whose chart is not that of a built-in release, so the kind's own checks may not fit it.",
  ),
  'unverified-output': warning(
    '`import` could not confirm that the imported chart has the Service, Secret or port behind an output such as `host`.',
  ),
  'borrowed-crds': warning(
    "`import` was given a package artifact, which lacks the operator's CRDs, and took those of a built-in release.",
  ),
  'effects-not-derived': warning(
    "`import` could not probe a kind's chart, so `diff` knows less about what that kind's values do.",
  ),
  'unknown-platform-chart': warning(
    'The imported checkout lacks the templates of its platform chart, so only `--mode managed` works.',
  ),
};
